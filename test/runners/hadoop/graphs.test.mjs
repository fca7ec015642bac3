import { expect, test } from 'vitest';
import { hdfs, site } from './site.mjs';

const TOTALS = ['--child', 'part', '--parent', 'assembly', '--closure', '--multiply', 'qty'];

test('a small graph on this machine is uploaded, and takes two jobs', async () => {
  const own = site({ 'e.jsonl': '{"a":"q","b":"z"}\n{"a":"m","b":"z"}\n{"a":"","b":"k"}\n{"a":"","b":"l"}\n' });
  const options = ['--components', '--where', "name != 'z'", '--report', 'report.json', '-o', hdfs('out.csv')];
  const { status, stderr } = await own.onHadoop('self-join', 'e.jsonl', ...options);
  expect(status, stderr).toBe(0);
  expect(own.cat('out.csv').split('\n').sort()).toEqual(['', 'k,k', 'l,l', 'm,m', 'name,component', 'q,m']);
  expect(JSON.parse(own.read('report.json'))).toMatchObject({ rounds: 2, output: { rows: 4, filtered: 1 } });
});

test.each([
  ['a,b,1\nb,c,\n', 'parts.csv:3: this edge has no quantity'],
  ['a,b,1\nb,a,2\n', '"a" → "b" → "a"'],
])('the parts %j are refused, and leave nothing behind', async (rows, message) => {
  const own = site({ 'parts.csv': `part,assembly,qty\n${rows}` });
  const { status, stderr } = await own.onHadoop('self-join', hdfs('parts.csv'), ...TOTALS, '-o', hdfs('out.csv'));
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect([own.list(), own.leftovers()]).toEqual([['parts.csv', 'tmp'], []]);
});
