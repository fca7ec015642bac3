// Chains on the fake Hadoop, against the local runner.
import { expect, test } from 'vitest';
import { lines } from '../../support/library.mjs';
import { linesOf, site } from './site.mjs';

const FILES = {
  'items.csv': `item,order\n${lines(300, (n) => `i${n},${n % 50 || ''}`)}`,
  'orders.csv': `id,buyer\n${lines(2000, (n) => `${n + 10},b${n % 7}`)}`,
  'buyers.csv': `id,name\n${lines(12, (n) => `B${(n % 6) + 3},"name, ${n}"`)}`,
};

const chainIn = (place) => [
  ...['join', `${place}items.csv`, '--type', 'full', '--indicator', 'side', '--overwrite'],
  ...['--with', `${place}orders.csv`, '--on', 'order=id'],
  ...['--with', `${place}buyers.csv`, '--on', 'buyer=id', '--ignore-case', '--right-keep', 'last'],
];

test.each([
  ['lookups that fit are one map-only job', [], 1],
  ['a step that does not fit is shuffled', ['--memory', '4k'], 2],
  ['every step is shuffled', ['--strategy', 'repartition'], 2],
])('%s', async (_, options, jobs) => {
  const own = site(FILES);
  const [hadoop, local] = await Promise.all([
    own.onHadoop(...chainIn('hdfs:///'), '--unmatched-left', 'far.csv', '-o', 'hdfs:///out', ...options),
    own.mrjoin(...chainIn(''), '--unmatched-left', 'near.csv'),
  ]);
  expect(hadoop.status, hadoop.stderr).toBe(0);
  expect(linesOf(own.cat('out'))).toEqual(linesOf(local.stdout));
  expect(linesOf(own.read('far.csv'))).toEqual(linesOf(own.read('near.csv')));
  expect(hadoop.stderr.replaceAll('hdfs:///', '')).toBe(local.stderr);
  expect(own.requests('job')).toHaveLength(jobs);
  expect(own.leftovers()).toEqual([]);
});
