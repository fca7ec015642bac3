import { expect, test } from 'vitest';
import { lines } from '../support/library.mjs';
import { counters, expectSame, place } from './cluster.mjs';

const FILES = {
  'buyers.csv': `id,country\n${lines(5000, (n) => `${n},c${n % 7}`)}`,
  'orders.csv': `buyer,total,tag\n${lines(200_000, (n) => `${n % 10 ? 7 : n % 6000},${n % 100}.${n % 9}5,"t\n${n % 5}"`)}`,
};

const TASKS = ['--strategy', 'repartition', '--reducers', '2', '-D', 'mapreduce.job.maps=3'];

async function expectSameOnCluster(options, name) {
  const site = await place(FILES);
  const job = `${name}-${site.folder.slice(-8)}`;
  const tables = ['buyers.csv', 'orders.csv'];
  const hadoop = await site.onHadoop(
    'join',
    ...tables.map(site.hdfs),
    ...options,
    ...TASKS,
    '-D',
    `mapreduce.job.name=${job}`,
  );
  expectSame(hadoop, await site.locally('join', ...tables, ...options));
  return counters(job);
}

test('--agg with filters is one shuffle, in which a hot key sends a few bytes', async () => {
  const counted = await expectSameOnCluster(
    [
      ...['--on', 'id=buyer', '--type', 'left', '--left-where', "country != 'c3'", '--right-where', 'total > 1'],
      ...['--agg', 'count(*) as n, sum(total) as spent, last(tag) as tag', '--where', 'n != 30'],
    ],
    'agg',
  );
  expect(counted['Map output bytes']).toBeLessThan(FILES['orders.csv'].length / 10);
});

test('--group-by gives the sums of one machine', () =>
  expectSameOnCluster(
    [
      ...['--on', 'id=buyer', '--type', 'full', '--where', 'total > 50 or id < 100', '--group-by', 'country'],
      ...['--select', 'country, sum(total), avg(total / 7), count(distinct buyer), min(tag)'],
    ],
    'group-by',
  ));
