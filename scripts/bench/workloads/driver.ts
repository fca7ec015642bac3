import * as tables from '../data/tables';
import { peersFor } from '../peers';
import { clickhouseThreeTables } from '../peers/clickhouse';
import { DUCKDB, duckdb } from '../peers/duckdb';
import { polarsThreeTables } from '../peers/polars';
import {
  fasterThan,
  fasterThanEveryPeer,
  MEMORY_ALLOWANCE_MIB,
  memoryWithin,
  noMoreMemoryThan,
  timeAgainst,
} from '../targets';
import { DEFAULT_MEMORY_MIB, type JoinJob, joinJob, scanOf } from './join-job';
import { againstEveryPeer, MRJOIN, mrjoin, mrjoinJoin } from './mrjoin';
import { type Contender, type ExpectedRows, pipeline, type Workload } from './workload';

const SMALL_BY_LARGE = joinJob(tables.users, tables.posts);
const LARGE_BY_LARGE = joinJob(tables.manyUsers, tables.spreadPosts, 256);

/** The workloads of the `mrjoin` command. */
export function driverWorkloads(): Workload[] {
  return [
    againstEveryPeer('csv', 'Quoted CSV', joinJob(tables.csvUsers, tables.csvPosts), { must: 1.5, aim: 3 }),
    smallByLarge(),
    { ...againstEveryPeer('large-large', 'Large × large, in 256 MB', LARGE_BY_LARGE), runsFactor: 2 / 3 },
    againstEveryPeer('skew', 'One key has a third of the rows', joinJob(tables.users, tables.skewedPosts)),
    againstEveryPeer('sparse', '1% of the rows match', joinJob(tables.users, tables.sparsePosts), {
      must: 1.5,
      aim: 3,
    }),
    threeTables(),
    startUp(),
    { ...tenTimes('ten-times', 'Ten times the rows, small × large', SMALL_BY_LARGE), repeatsAnother: true },
    { ...tenTimes('ten-times-large', 'Ten times the rows, large × large', LARGE_BY_LARGE), repeatsAnother: true },
  ];
}

function smallByLarge(): Workload {
  const workload = againstEveryPeer('small-large', 'Small × large', SMALL_BY_LARGE, { must: 1.5, aim: 3 });
  return { ...workload, targets: [...workload.targets, noMoreMemoryThan(MRJOIN, DUCKDB.name)] };
}

function threeTables(): Workload {
  const { users, emails, posts } = tables;
  const query = `FROM ${scanOf(users)} JOIN ${scanOf(emails)} ON id = owner_id JOIN ${scanOf(posts)} ON id = user_id`;
  const rows: ExpectedRows = { query, format: 'tsv', hasHeader: false };
  const inputs: tables.ThreeTables = [users, emails, posts];
  const once = { ...mrjoin('join', inputs, [], rows), name: 'one join' };
  // The small tables go first, which is the faster order for two joins.
  const script = `mrjoin join ${users.file} ${emails.file} -o pair.tsv && mrjoin join pair.tsv ${posts.file} -o out.tsv`;
  const twice = { ...once, name: 'two joins', argv: pipeline(script) };
  return {
    id: 'three-tables',
    title: 'Three tables',
    contenders: [
      once,
      twice,
      duckdb(rows, inputs, DEFAULT_MEMORY_MIB),
      polarsThreeTables(inputs, rows),
      clickhouseThreeTables(inputs, rows),
    ],
    targets: [fasterThan(once.name, twice.name, { must: 1 }), fasterThanEveryPeer(once.name, { must: 1, aim: 2 })],
  };
}

function startUp(): Workload {
  const job = joinJob(tables.tenUsers, tables.tenPosts);
  const idleNode: Contender = { name: 'node -e 0', argv: ['node', '-e', '0'], inputs: [] };
  // A peer that times itself leaves out its start, which is all that this workload measures.
  const peers = peersFor(job).filter(({ timesItself }) => !timesItself);
  return {
    id: 'start-up',
    title: 'Ten rows',
    contenders: [mrjoinJoin(job), idleNode, ...peers],
    targets: [timeAgainst(MRJOIN, idleNode.name, { must: 2.3, aim: 1.5 })],
    runsFactor: 15,
  };
}

export function tenTimes(id: string, title: string, job: JoinJob): Workload {
  const tenth = { ...job, left: tables.tenthOf(job.left), right: tables.tenthOf(job.right) };
  return againstATenth(id, title, [mrjoinJoin(job), mrjoinJoin(tenth)], job.memoryMib);
}

/** The two contenders do the same job, on all rows and on a tenth of them. */
export function againstATenth(
  id: string,
  title: string,
  [all, tenth]: [Contender, Contender],
  memoryMib: number,
): Workload {
  const full = { ...all, name: 'all rows' };
  const small = { ...tenth, name: 'a tenth' };
  return {
    id,
    title,
    contenders: [full, small],
    targets: [
      timeAgainst(full.name, small.name, { must: 12 }),
      memoryWithin([full.name, small.name], memoryMib + MEMORY_ALLOWANCE_MIB),
    ],
  };
}
