import { withHeader } from '../data/tables';
import { type JoinJob, joinedRows, keyOf, withoutRightKey } from '../workloads/join-job';
import type { Contender, Peer } from '../workloads/workload';

export const MILLER: Peer = {
  id: 'miller',
  name: 'Miller',
  programs: ['mlr'],
  versionArguments: ['--version'],
  takesMemoryLimit: false,
  canTakeMinutes: true,
};

/** Miller holds the left table and streams the right one. It joins by name, so it reads copies with headers. */
export function miller(job: JoinJob): Contender {
  const [left, right] = [withHeader(job.left), withHeader(job.right)];
  const file = `out.${left.format}`;
  const isSelfJoin = job.left === job.right;
  const keys = ['-l', job.leftKey, '-r', keyOf(right), '-j', isSelfJoin ? 'via' : job.leftKey];
  const dropKey = isSelfJoin ? ['then', 'cut', '-x', '-f', 'via'] : [];
  return {
    name: MILLER.name,
    peer: MILLER,
    inputs: [left, right],
    argv: ['mlr', `--${left.format}`, '--infer-none', 'join', ...keys, '-f', left.file, ...dropKey, right.file],
    stdout: file,
    output: { file, rows: joinedRows(withoutRightKey({ ...job, left, right })) },
  };
}
