import { withHeader } from '../data/tables';
import { type JoinJob, joinedRows, keyOf, withoutRightKey } from '../workloads/join-job';
import type { Contender, Peer } from '../workloads/workload';

export const QSV: Peer = {
  id: 'qsv',
  name: 'qsv',
  programs: ['qsv'],
  versionArguments: ['--version'],
  takesMemoryLimit: false,
  canTakeMinutes: true,
};

/**
 * `joinp` is many times as fast as `qsv join`. It needs headers, so it reads copies that have them. It is left to
 * infer types, because its all-text mode, `--cache-schema -1`, takes a TSV header for a single column.
 */
export function qsv(job: JoinJob): Contender {
  const [left, right] = [withHeader(job.left), withHeader(job.right)];
  const file = `out.${left.format}`;
  const projection =
    job.left === job.right ? ['--sql-filter', 'SELECT child, parent_right AS parent FROM join_result'] : [];
  return {
    name: QSV.name,
    peer: QSV,
    inputs: [left, right],
    argv: ['qsv', 'joinp', ...projection, job.leftKey, left.file, keyOf(right), right.file, '-o', file],
    output: { file, rows: joinedRows(withoutRightKey({ ...job, left, right })) },
  };
}
