// One file over many tasks.
import { describe, expect, test } from 'vitest';
import { lines } from '../../support/library.mjs';
import { expectSameJob, hdfs, site } from './site.mjs';

const maps = (count) => ['-D', `mapreduce.job.maps=${count}`];
const KEYS = 'id,w\n1,one\n2,two\n';
const mappersOf = (own) => own.requests('job').map(({ mappers }) => mappers);

describe('a large file is split, and gives the same rows', () => {
  test.each([
    ['CSV with line breaks in cells', 'l.csv', `id,v\n${lines(9000, (n) => `${n % 3},"a\n1,""b""\n${n}"`)}`],
    ['CSV with no quotes, and CRLF', 'l.csv', `id,v\r\n${lines(9000, (n) => `${n % 3},${n}\r`)}`],
    [
      'titles that are longer than a split',
      'l.tsv',
      `${'\n'.repeat(70_000)}Sales\nid\tv\n${lines(9000, (n) => `${n % 3}\t${n}`)}`,
    ],
  ])('%s', async (_, name, text) => {
    const own = site({ [name]: text, 'r.csv': KEYS });
    await expectSameJob(own, ['join', name, 'r.csv'], ['--on', 'id', '--type', 'left'], maps(5));
    expect(mappersOf(own)).toHaveLength(1);
    expect(mappersOf(own)[0]).toBeGreaterThan(1);
  });

  test('line breaks that a backslash escapes', async () => {
    const own = site({ l: lines(9000, (n) => `${n % 3}\ta\\\n1\\\nb\\\n${n}`), r: '1\tx\n' });
    await expectSameJob(own, ['join', 'l', 'r'], ['--escape', 'backslash'], maps(5));
    expect(mappersOf(own)).toEqual([5]);
  });

  test.each([[[]], [['--strategy', 'repartition']]])('a long cell that looks like rows, with %j', async (plan) => {
    const cell = (row) => `"${lines(200_000, () => row)}"`;
    const text = `id,v\n1,${cell('2,not a row')}\n2,b\n1,${cell('no,row,"",either')}\n${lines(50_000, (n) => `3,${n}`)}`;
    const own = site({ 'l.csv': text, 'r.csv': KEYS });
    const job = await expectSameJob(own, ['join', 'l.csv', 'r.csv'], ['--on', 'id'], [...plan, ...maps(5)]);
    expect(job.stderr).toContain('50,003 rows, 3 matched');
    expect(mappersOf(own)).toHaveLength(2);
    expect(mappersOf(own)[1]).toBeGreaterThan(1);
  });
});

test('a file whose rows end in CR is read whole', async () => {
  const own = site({ l: lines(9000, (n) => `${n % 3}\t${n}`).replace(/\n(?!1\t)/g, '\r'), r: '1\tx\n' });
  await expectSameJob(own, ['join', 'l', 'r'], [], maps(4));
});

test('a bad row in a later split of CSV is named by its own line, and no second job is run', async () => {
  const own = site({ 'l.csv': `id,v\n${lines(30_000, (n) => `1,"a\n${n}"`)}2,"open\n`, 'r.csv': KEYS });
  const job = await own.onHadoop('join', hdfs('l.csv'), hdfs('r.csv'), '--on', 'id', ...maps(3));
  expect(job).toMatchObject({ status: 1, stderr: expect.stringContaining('hdfs:///l.csv:60002: ') });
  expect(mappersOf(own)).toEqual([3]);
});

test('a quote that never closes, splits before the end, is named by its own line', async () => {
  const rows = lines(30_000, (n) => `1,${n}`);
  const own = site({ 'l.csv': `id,v\n${rows}2,"open\n${rows}${rows}`, 'r.csv': KEYS });
  const job = await own.onHadoop('join', hdfs('l.csv'), hdfs('r.csv'), '--on', 'id', ...maps(4));
  expect(job).toMatchObject({ status: 1, stderr: expect.stringContaining('hdfs:///l.csv:30002: ') });
});

test("a file is split by its own line ends, and not by those of its table's first", async () => {
  const own = site({ 'l/1': '1\ta\r1\tb\r', 'l/2': `1\tc\n${lines(9000, (n) => `${n % 3}\td\r${n}`)}`, r: '1\tx\n' });
  await expectSameJob(own, ['join', 'l', 'r'], [], maps(4));
});

test('a quoted line break in TSV is refused wherever a split would fall', async () => {
  const rows = lines(20_000, (n) => `${n}\ta\tb`);
  const own = site({ l: `${rows}1\t"two${'\nx\ty'.repeat(200)}"\tc\n${rows}`, r: '1\tx\n' });
  const job = await own.onHadoop('join', hdfs('l'), hdfs('r'), ...maps(2));
  expect(job).toMatchObject({ status: 1, stderr: expect.stringContaining('--csv-quotes') });
});
