import { type JoinJob, joinedRows } from '../workloads/join-job';
import type { Contender, Peer } from '../workloads/workload';
import { DUCKDB, duckdb } from './duckdb';
import { MILLER, miller } from './miller';
import { QSV, qsv } from './qsv';
import { SORT_JOIN, sortAndJoin } from './sort-join';

export const MAWK: Peer = {
  id: 'mawk',
  name: 'mawk',
  programs: ['mawk'],
  versionArguments: ['-W', 'version'],
  takesMemoryLimit: false,
};

export const PEERS = [DUCKDB, SORT_JOIN, QSV, MILLER, MAWK];

/** Every peer that can do the job. Sort and join can't read quoted cells. */
export function peersFor(job: JoinJob): Contender[] {
  return [
    duckdb(joinedRows(job), [job.left, job.right], job.memoryMib),
    ...(job.left.format === 'tsv' ? [sortAndJoin(job)] : []),
    qsv(job),
    miller(job),
  ];
}
