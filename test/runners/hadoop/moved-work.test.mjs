import { expect, test } from 'vitest';
import { hasManyFiles } from '../../../src/plan/cluster.ts';
import { written } from '../../formats/parquet/support.mjs';
import { AS_IF_LARGE, FILES, MOVED_WORK, splitsOf, TUNING, wordsOf } from './moved-work.mjs';
import { hdfs, linesOf, site } from './site.mjs';

/** Runs a join on both runners, and checks that they end in the same way. */
async function onBothRunners(own, line, onHadoop = []) {
  const words = [...wordsOf(line, hdfs), ...onHadoop, ...AS_IF_LARGE, '--node', process.execPath];
  const [hadoop, local] = await Promise.all([
    own.launch(words, { env: { MRJOIN_TUNING: TUNING } }).done,
    own.mrjoin(...wordsOf(line, String)),
  ]);
  expect(hadoop.stderr.replaceAll('hdfs:///', '')).toBe(local.stderr);
  expect(hadoop.status).toBe(local.status);
  expect(own.leftovers()).toEqual([]);
  return { hadoop, local };
}

test.each(MOVED_WORK)('%s', async (_, line, onHadoop, jobs) => {
  const own = site(FILES);
  const { hadoop, local } = await onBothRunners(own, line, onHadoop);
  expect(local.status, local.stderr).toBe(0);
  expect(linesOf(hadoop.stdout)).toEqual(linesOf(local.stdout));
  expect(own.requests('job')).toHaveLength(jobs);
});

test.each([
  ['has other columns', 'typed', { 'typed/day=2/d.parquet': written({ id: [1], other: [1] }) }, 'adds "other"'],
  ['is damaged', 'typed', { 'typed/day=1/bb.parquet': 'PAR1 and no more' }, 'truncated'],
  ['has another header', 'mixed', {}, 'header differs'],
])('a part that %s is refused as on one machine', async (_, table, more, message) => {
  const { local } = await onBothRunners(site({ ...FILES, ...more }), `${table} names.csv --on id`);
  expect(local).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('tasks write unmatched rows to HDFS themselves, and the driver reads none of them', async () => {
  const own = site(FILES);
  const line = 'payments.csv --type left --with names.csv --on id --with invoices.csv --on name=payer';
  const withFiles = (place) =>
    wordsOf(line, place)
      .toSpliced(8, 0, '--unmatched-left', place('a.csv'))
      .concat('--unmatched-left', place('b.jsonl'));
  const [hadoop, local] = await Promise.all([
    own.onHadoop(...withFiles((name) => hdfs(name in FILES ? name : `out/${name}`)), ...splitsOf(1200)),
    own.mrjoin(...withFiles(String)),
  ]);
  expect([hadoop.status, local.status], hadoop.stderr).toEqual([0, 0]);
  for (const name of ['a.csv', 'b.jsonl']) {
    expect(linesOf(own.cat(`out/${name}`))).toEqual(linesOf(own.read(name)));
    expect(own.list(`out/${name}`)).toContain('_SUCCESS');
  }
  expect(own.cat('out/a.csv')).toMatch(/^payment,id\np/);
  expect(own.requests('read').filter(({ path }) => /_mrjoin-(unmatched|parts)/.test(path))).toEqual([]);
});

test('--sorted keeps rows with no partner out of the shuffle, and a sorted result stays on Hadoop', async () => {
  const own = site(FILES);
  await onBothRunners(own, 'payments.csv names.csv --on id --sorted').then(({ hadoop, local }) =>
    expect(hadoop.stdout).toBe(local.stdout),
  );
  expect(own.requests('job')[0].args.join()).toContain('mrjoin-filter');

  const line = 'trades.csv quotes.csv --as-of t --sorted --infer-types --output-format jsonl';
  const { local } = await onBothRunners(own, line, ['-o', hdfs('out')]);
  expect(own.cat('out')).toBe(local.stdout);
  expect(own.requests('write').filter(({ path }) => path.includes('part-z'))).toEqual([]);
});

test('the local runner, which has no cluster to ask, never judges a table by a sample of its files', () => {
  const sources = Array(5000).fill({ remote: true });
  const verdicts = ['hadoop', 'local'].map((runner) => hasManyFiles({ sources, run: { sizes: { runner } } }));
  expect(verdicts).toEqual([true, false]);
});
