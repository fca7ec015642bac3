// Connected components, and the totals of a parts list.
import { Random } from '../data/random';
import { csvTable, MILLION, scaled } from '../data/tables';
import { duckdb } from '../peers/duckdb';
import { componentsBySciPy, SCIPY } from '../peers/scipy';
import { fasterThan, fasterThanEveryPeer } from '../targets';
import { DEFAULT_MEMORY_MIB } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const csvRows = (...query: string[]): ExpectedRows => ({ query: query.join(' '), format: 'csv', hasHeader: true });

/** Edges between random names. Four in five names are in one giant component, and the rest in small ones. */
const links = csvTable('links.csv', ['a', 'b'], function* (scale) {
  const random = new Random(24);
  const names = scaled(5 * MILLION, scale);
  for (let left = scaled(4 * MILLION, scale); left > 0; left--)
    yield `user-${random.below(names)},user-${random.below(names)}`;
});

function components(): Workload {
  // Each step passes on the labels that have just fallen, until none falls.
  const rows = csvRows(
    `WITH RECURSIVE edges AS MATERIALIZED (FROM read_csv('${links.file}') UNION ALL SELECT b, a FROM read_csv('${links.file}')),`,
    'labels(name, component) USING KEY (name) AS (SELECT a, least(a, min(b)) FROM edges GROUP BY a UNION ALL',
    'SELECT known.name, min(fallen.component) FROM labels fallen JOIN edges ON a = fallen.name',
    'JOIN recurring.labels known ON known.name = b AND fallen.component < known.component GROUP BY known.name)',
    'FROM labels',
  );
  const options = ['--child', 'a', '--parent', 'b', '--components'];
  const peer = { ...componentsBySciPy(links.file, 'out.csv'), output: { file: 'out.csv', rows } };
  return {
    id: 'components',
    title: 'Connected components',
    contenders: [
      mrjoin('self-join', [links], options, rows),
      { name: SCIPY.name, peer: SCIPY, inputs: [links], ...peer },
    ],
    targets: [fasterThan(MRJOIN, SCIPY.name, { must: 2, aim: 4 })],
  };
}

const LEVELS = 6;

/** Each level has a third of the parts of the one below, and each part goes into two assemblies of the next level. */
const parts = csvTable('parts.csv', ['part', 'assembly', 'qty'], function* (scale) {
  const random = new Random(25);
  for (let level = 0, count = scaled(MILLION / 5, scale); level < LEVELS - 1; level++, count = Math.ceil(count / 3)) {
    for (let edge = 0; edge < 2 * count; edge++)
      yield `L${level}-${edge >> 1},L${level + 1}-${random.below(count / 3)},${1 + random.below(8)}`;
  }
});

function billOfMaterials(): Workload {
  const rows = csvRows(
    `WITH RECURSIVE edges AS MATERIALIZED (FROM read_csv('${parts.file}')),`,
    'routes(child, ancestor, qty) AS (FROM edges UNION ALL',
    'SELECT child, assembly, routes.qty * edges.qty FROM routes JOIN edges ON ancestor = part)',
    'SELECT child, ancestor, sum(qty) AS qty FROM routes GROUP BY ALL',
  );
  const options = ['--child', 'part', '--parent', 'assembly', '--closure', '--multiply', 'qty'];
  return {
    id: 'multiply',
    title: 'Totals of a parts list',
    contenders: [mrjoin('self-join', [parts], options, rows), duckdb(rows, [parts], 4 * DEFAULT_MEMORY_MIB)],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 1, aim: 2 })],
  };
}

export const graphWorkloads = (): Workload[] => [components(), billOfMaterials()];
