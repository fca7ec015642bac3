import type { Snapshots } from '../data/snapshots';
import { THREADS } from '../workloads/join-job';
import type { Contender, Peer } from '../workloads/workload';

export const QSV: Peer = { id: 'qsv', name: 'qsv', programs: ['qsv'], versionArguments: ['--version'] };

/** qsv has a layout of its own, with both versions of a changed row, so its output is not checked. */
export function qsvDiff(inputs: Snapshots): Contender {
  const files = inputs.map(({ file }) => file);
  return {
    name: QSV.name,
    peer: QSV,
    inputs,
    argv: ['qsv', 'diff', ...files, '--jobs', `${THREADS}`, '-o', 'out.csv'],
  };
}
