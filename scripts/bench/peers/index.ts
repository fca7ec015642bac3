import { type JoinJob, joinedRows } from '../workloads/join-job';
import type { Contender, Peer } from '../workloads/workload';
import { CLICKHOUSE, clickhouseJoin } from './clickhouse';
import { DUCKDB, duckdb } from './duckdb';
import { FASTEXCEL, JETXL, RUSTPY } from './excel';
import { POLARS, polarsJoin } from './polars';
import { QSV } from './qsv';
import { SCIPY } from './scipy';
import { SORT_JOIN, sortAndJoin } from './sort-join';
import { TF_IDF } from './tf-idf';

export const MAWK: Peer = {
  id: 'mawk',
  name: 'mawk',
  programs: ['mawk'],
  versionArguments: ['-W', 'version'],
};

export const BEDTOOLS: Peer = {
  id: 'bedtools',
  name: 'bedtools',
  programs: ['bedtools'],
  versionArguments: ['--version'],
};

export const ENGINES = [DUCKDB, POLARS, CLICKHOUSE];
export const PEERS = [...ENGINES, SORT_JOIN, MAWK, BEDTOOLS, QSV, TF_IDF, SCIPY, FASTEXCEL, JETXL, RUSTPY];

/** Every peer that can do the job. Sort and join can't read quoted cells. */
export function peersFor(job: JoinJob): Contender[] {
  return [
    duckdb(joinedRows(job), [job.left, job.right], job.memoryMib),
    polarsJoin(job),
    clickhouseJoin(job),
    ...(job.left.format === 'tsv' ? [sortAndJoin(job)] : []),
  ];
}
