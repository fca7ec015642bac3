import { test } from 'vitest';
import { lines } from '../support/library.mjs';
import { expectSame, place } from './cluster.mjs';

// The tree is two steps deep, so it takes four jobs. Two of its names have most of the others as their children.
const bossOf = (id) => (id === 0 ? '' : id % 4 ? 1 + (id % 2) : id < 400 ? 0 : id % 400);
const FILES = {
  'staff.csv': `id,boss,name,pay\n${lines(60_000, (id) => `${id},${id === 1 || id === 2 ? 'gone' : bossOf(id)},"n,\n${id % 97}",${id % 50}.25`)}`,
};

const TASKS = ['--reducers', '2', '-D', 'mapreduce.job.maps=3'];

async function expectSameOnCluster(options) {
  const site = await place(FILES);
  const all = ['--child', 'id', '--parent', 'boss', ...options];
  const hadoop = await site.onHadoop('self-join', site.hdfs('staff.csv'), ...all, ...TASKS);
  expectSame(hadoop, await site.locally('self-join', 'staff.csv', ...all));
}

test('--tree gives the paths and the totals of one machine', () =>
  expectSameOnCluster(['--tree', '--label', 'name', '--agg', 'sum(pay) as paid, last(name)', '--where', 'id % 3 = 0']));

test('grandparents are filtered in the reducers', () =>
  expectSameOnCluster(['--where', 'child % 7 = 0', '--select', 'grandparent, child * 2 as twice']));
