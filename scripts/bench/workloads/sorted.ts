import { posts, users } from '../data/tables';
import { DUCKDB, duckdb } from '../peers/duckdb';
import { fasterThan } from '../targets';
import { DEFAULT_MEMORY_MIB, joinedRows, joinJob } from './join-job';
import { MRJOIN, mrjoinJoin } from './mrjoin';
import type { Workload } from './workload';

/** Both order the keys as text. The check of the outputs does not look at their order; the tests do. */
export function sortedWorkload(): Workload {
  const job = joinJob(users, posts);
  const rows = joinedRows(job);
  const peer = duckdb({ ...rows, query: `${rows.query} ORDER BY l.id` }, [users, posts], DEFAULT_MEMORY_MIB);
  return {
    id: 'sorted',
    title: 'Small × large, sorted by key',
    contenders: [mrjoinJoin(job, ['--sorted']), { ...peer, output: { file: 'out.tsv', rows } }],
    targets: [fasterThan(MRJOIN, DUCKDB.name, { must: 1, aim: 2 })],
  };
}
