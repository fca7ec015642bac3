import { expect, test } from 'vitest';
import { lines } from '../../support/library.mjs';
import { expectSameJob, hdfs, site } from './site.mjs';

const TABLES = {
  'old.csv': `id,n,word\n${lines(900, (n) => `${n < 300 ? 'hot' : n},${n}.00,${n % 7 ? 'a' : ''}`)}`,
  'new.jsonl': lines(900, (n) =>
    JSON.stringify({ word: n % 7 ? 'a' : '', id: n < 310 ? 'hot' : `${n}`, n: n + (n % 5) / 100 }),
  ),
};
const SPLITS = ['-D', 'mapreduce.input.fileinputformat.split.maxsize=9000'];

test.each([
  [
    ['--on', 'id', '--tolerance', '0.03'],
    ['--reducers', '2', '--memory', '1k'],
  ],
  [['--sorted', '--left-where', 'n > 5'], []],
  [['--on', 'upper(id)'], []],
])('a diff with %j gives the rows and the report of the local runner', async (options, way) => {
  const { stderr } = await expectSameJob(site(TABLES), ['diff', ...Object.keys(TABLES)], options, [...SPLITS, ...way]);
  expect(stderr).toMatch(/rows: [1-9]\d+ added, [1-9]\d+ removed/);
});

test('tables on this machine are uploaded, and --exit-code still writes the result', async () => {
  const own = site({ 'a.tsv': 'id\tv\nNULL\t1\n', 'b.csv': 'id,v\n,2\n' });
  const { status } = await own.onHadoop('diff', 'a.tsv', 'b.csv', '--on', 'id', '--exit-code', '-o', hdfs('out.csv'));
  expect([status, own.cat('out.csv')]).toEqual([3, 'change,id,column,old,new\nchanged,,v,1,2\n']);
});
