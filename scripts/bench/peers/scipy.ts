// Connected components as a data scientist finds them: Polars numbers the names, and SciPy searches the graph.
import { THREADS } from '../workloads/join-job';
import type { Command, Peer } from '../workloads/workload';
import { timedPython } from './python';

/** The Python that has Polars and SciPy. `install-peers` makes it. */
const SCIPY_PYTHON = 'mrjoin-peers-scipy';

export const SCIPY: Peer = {
  id: 'scipy',
  name: 'Polars with SciPy',
  programs: [SCIPY_PYTHON],
  versionArguments: ['-c', 'import polars, scipy; print(polars.__version__, "and", scipy.__version__)'],
};

/** The input has the columns `a` and `b`. Casting them to categories is faster than joining them to a list of names. */
export function componentsBySciPy(input: string, output: string): Command {
  const setUp = [
    'import os',
    `os.environ.update(POLARS_MAX_THREADS='${THREADS}')`,
    'import numpy as np',
    'import polars as pl',
    'from scipy.sparse import coo_array',
    'from scipy.sparse.csgraph import connected_components',
  ];
  const work = [
    `edges = pl.read_csv('${input}', infer_schema=False)`,
    "ends = pl.concat([edges['a'], edges['b']]).cast(pl.Categorical)",
    'ids, names = ends.to_physical().to_numpy(), ends.unique()',
    'graph = coo_array((np.ones(edges.height, bool), tuple(ids.reshape(2, -1))), shape=(int(ids.max()) + 1,) * 2)',
    'labels = connected_components(graph, directed=False)[1][names.to_physical().to_numpy()]',
    "labelled = pl.LazyFrame({'name': names.cast(pl.String), 'label': labels})",
    `labelled.select('name', component=pl.col('name').min().over('label')).sink_csv('${output}')`,
  ];
  const { argv, ...command } = timedPython(setUp, work);
  return { ...command, argv: [SCIPY_PYTHON, ...argv.slice(1)] };
}
