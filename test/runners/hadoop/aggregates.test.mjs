// Aggregates on the fake Hadoop, against the local runner.
import { expect, test } from 'vitest';
import { lines, tune } from '../../support/library.mjs';
import { expectSameJob, hdfs, linesOf, site } from './site.mjs';

const FILES = {
  'buyers.csv': `id,country,age\n${lines(300, (n) => `${n % 290 || ''},c${n % 7},${n % 90}`)}`,
  'orders.csv': `buyer,total,low,high\n${lines(3000, (n) => `${(n * 7) % 400 || ''},${n % 100}.${n % 9}5,${n % 80},${(n % 80) + 5}`)}`,
};

const JOIN = ['join', 'buyers.csv', 'orders.csv'];
const AGG = ['--type', 'left', '--agg', "count(*) as n, sum(total) as spent, last(low), string_agg(high, ';')"];
const GROUPS = ['--group-by', 'country', '--select', 'country, avg(total / 3), count(distinct low), max(total)'];
const SHUFFLE = ['--strategy', 'repartition', '--reducers', '2', '-D', 'mapreduce.job.maps=3'];

test.each([
  ['--agg with a right table that fits', AGG, []],
  ['--agg in one shuffle', AGG, SHUFFLE],
  ['--agg in one shuffle, sorted', [...AGG, '--sorted'], []],
  ['--agg with a range', [...AGG, '--between', 'age=low,high'], []],
  ['--group-by, finished in the driver', GROUPS, []],
  ['--group-by after a shuffle', [...GROUPS, '--type', 'full'], SHUFFLE],
])('%s is one job', async (_, options, onHadoop) => {
  const own = site(FILES);
  await expectSameJob(own, JOIN, ['--on', 'id=buyer', ...options], onHadoop);
  expect(own.requests('job')).toHaveLength(1);
});

test('many groups are finished by reducers, and a few are written to the cluster by the driver', async () => {
  const own = site(FILES);
  const options = ['--on', 'id=buyer', '--group-by', 'id,low', '--select', 'id, low, sum(total)'];
  const toFolder = (name) => own.onHadoop('join', hdfs('buyers.csv'), hdfs('orders.csv'), ...options, '-o', hdfs(name));
  const [local, few] = await Promise.all([own.mrjoin(...JOIN, ...options), toFolder('few')]);
  tune('{"spillBytes":300}');
  const many = await toFolder('many');
  expect([few.status, many.status], few.stderr + many.stderr).toEqual([0, 0]);
  expect(linesOf(own.cat('few'))).toEqual(linesOf(local.stdout));
  expect(linesOf(own.cat('many'))).toEqual(linesOf(local.stdout));
  expect(own.requests('job')).toHaveLength(1 + 2);
  expect(own.leftovers()).toEqual([]);
});

test("a range's --agg feeds a later step", async () => {
  const own = site(FILES);
  const chain = (place) => [
    ...[
      'join',
      `${place}buyers.csv`,
      '--with',
      `${place}orders.csv`,
      '--between',
      'age=low,high',
      '--agg',
      'count(*) as n',
    ],
    ...['--with', `${place}orders.csv`, '--on', 'n=buyer', '--agg', 'min(total) as least'],
  ];
  const [hadoop, local] = await Promise.all([own.onHadoop(...chain('hdfs:///')), own.mrjoin(...chain(''))]);
  expect(hadoop.status, hadoop.stderr).toBe(0);
  expect(linesOf(hadoop.stdout)).toEqual(linesOf(local.stdout));
  expect(linesOf(local.stdout).length).toBeGreaterThan(100);
});

test("a right table that is uploaded goes as partial states, and a typed result needs no job for its sum's scale", async () => {
  const own = site(FILES);
  const join = (left) => ['join', left, 'orders.csv', '--on', 'id=buyer', ...AGG, '--select', 'sum(spent), max(n)'];
  const [hadoop, local] = await Promise.all([
    own.onHadoop(...join(hdfs('buyers.csv')), ...SHUFFLE, '--output-format', 'parquet', '-o', hdfs('out')),
    own.mrjoin(...join('buyers.csv')),
  ]);
  expect(hadoop.status, hadoop.stderr).toBe(0);
  expect(hadoop.stderr.replaceAll('hdfs:///', '')).toBe(local.stderr);
  expect(own.requests('job')).toHaveLength(1);
  const read = await own.mrjoin('join', 'out', 'out', '--on', '2', '--type', 'semi');
  expect(read.stdout).toBe(local.stdout);
});
