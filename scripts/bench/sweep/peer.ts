import { THREADS } from '../workloads/join-job';
import type { Command } from '../workloads/workload';
import type { PeerJob } from './entry';

export const peerName = (job: PeerJob): string => ('name' in job ? job.name : 'DuckDB');

/** DuckDB reads text as text, as mrjoin does, and need not keep the rows in order. */
export function peerCommand(job: PeerJob, files: string[], output: string): Command {
  if ('argv' in job) return job;
  const scanOf = (file: string): string =>
    /\.(parquet|jsonl?)$/.test(file) ? `'${file}'` : `read_csv('${file}', header=true, all_varchar=true)`;
  const tables = files.filter((file) => file.includes('.')).slice(0, 2);
  const statements = [
    `SET threads=${THREADS}`,
    'SET preserve_insertion_order=false',
    ...tables.map((file, at) => `CREATE VIEW ${'lr'[at]} AS FROM ${scanOf(file)}`),
    `COPY (${job.sql}) TO '${output}'`,
  ];
  return { argv: ['duckdb', '-init', '/dev/null', '-c', statements.join('; ')] };
}
