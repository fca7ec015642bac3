import { hotPosts, hotUser, posts, type Table, users } from '../data/tables';
import { MAWK } from '../peers';
import { SORT_JOIN, sortAndJoin, sortCommand } from '../peers/sort-join';
import { fasterThan, memoryWithin, timeAgainst } from '../targets';
import { joinedRows, joinJob, scanOf } from './join-job';
import { type Contender, pipeline, type Workload } from './workload';

type Side = 'left' | 'right';

/** The workloads of `mrjoin-map` and `mrjoin-reduce`. */
export function streamingWorkloads(): Workload[] {
  return [shellPipe(), mapper(), hotKey()];
}

function shellPipe(): Workload {
  const job = joinJob(users, posts);
  const ours: Contender = {
    name: 'mrjoin pipe',
    inputs: [users, posts],
    argv: pipeline(
      `mrjoin-map --left ${users.file} --right ${posts.file} | ${sortCommand(job.memoryMib)} | mrjoin-reduce`,
    ),
    stdout: 'out.tsv',
    output: { file: 'out.tsv', rows: joinedRows(job) },
  };
  return {
    id: 'pipe',
    title: 'Mapper, sort and reducer in a pipe',
    contenders: [ours, sortAndJoin(job)],
    targets: [fasterThan(ours.name, SORT_JOIN.name, { must: 1.1, aim: 1.5 })],
    runsFactor: 1 / 3,
  };
}

function mapper(): Workload {
  const tagging: Omit<Contender, 'name' | 'argv'> = {
    inputs: [posts],
    stdin: posts.file,
    stdout: 'out.tsv',
    output: {
      file: 'out.tsv',
      rows: { query: `FROM ${scanOf(posts)}`, format: 'tsv', hasHeader: false },
      // Each tool spells the key and the tag in its own way.
      ignoredLeadingCells: 2,
    },
  };
  const ours: Contender = { ...tagging, name: 'mrjoin-map', argv: ['mrjoin-map', '--side', 'right'] };
  return {
    id: 'mapper',
    title: 'The mapper alone',
    contenders: [
      ours,
      { ...tagging, name: MAWK.name, peer: MAWK, argv: ['mawk', '-F\\t', '{ print $1 "\\tR\\t" $0 }'] },
    ],
    targets: [timeAgainst(ours.name, MAWK.name, { must: 2 })],
  };
}

function hotKey(): Workload {
  const contenders = [
    reduceOneKey('large right, left first', { left: hotUser, right: hotPosts }, ['left', 'right']),
    reduceOneKey('large right, right first', { left: hotUser, right: hotPosts }, ['right', 'left']),
    reduceOneKey('large left, left first', { left: hotPosts, right: hotUser }, ['left', 'right']),
    reduceOneKey('large left, right first', { left: hotPosts, right: hotUser }, ['right', 'left']),
  ];
  const names = contenders.map(({ name }) => name);
  return {
    id: 'hot-key',
    title: 'One key through the reducer',
    contenders,
    targets: [memoryWithin(names, 300)],
    runsFactor: 1 / 3,
  };
}

/** With a single key the mapper's lines need no sorting, so the sides can come in either order. */
function reduceOneKey(name: string, tables: Record<Side, Table>, order: [Side, Side]): Contender {
  const mapped = `${name.replace(/\W+/g, '-')}.txt`;
  const mappers = order.map((side) => `mrjoin-map --side ${side} < ${tables[side].file}`);
  return {
    name,
    inputs: [tables.left, tables.right],
    prepare: [{ argv: pipeline(mappers.join(' && ')), stdout: mapped }],
    argv: ['mrjoin-reduce'],
    stdin: mapped,
    stdout: 'out.tsv',
    output: { file: 'out.tsv', rows: joinedRows(joinJob(tables.left, tables.right)) },
  };
}
