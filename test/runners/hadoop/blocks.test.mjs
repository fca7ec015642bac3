import { expect, test } from 'vitest';
import { expectSameJob, hdfs, linesOf, site } from './site.mjs';

const rows = (count, row) => Array.from({ length: count }, (_, index) => `${row(index)}\n`).join('');
const SHUFFLE = ['--strategy', 'repartition', '--reducers', '2'];

const TABLES = {
  'users.tsv': rows(300, (n) => `${n % 290}\tuser ${n}`),
  'posts.tsv': rows(6000, (n) => `${n % 3 === 0 ? 7 : n % 400}\tpost ${n}`),
};

test('a shuffle is of blocks, unless it has to sort or goes in rounds', async () => {
  const own = site(TABLES);
  const tables = Object.keys(TABLES).map(hdfs);
  const explained = async (...args) => (await own.onHadoop(...args, '--explain')).stdout;
  const [blocks, edges, ...lines] = await Promise.all([
    explained('join', ...tables, ...SHUFFLE),
    explained('self-join', tables[0]),
    explained('join', ...tables, '--sorted'),
    explained('self-join', tables[0], '--closure'),
  ]);
  for (const text of [blocks, edges]) expect(text).toMatch(/rows travel in blocks.*BinaryPartitioner/s);
  for (const text of lines) expect(text).toContain('KeyFieldBasedPartitioner');
});

test('three tables give the rows and the report of the local runner', () =>
  expectSameJob(site(TABLES), ['join', 'users.tsv', 'posts.tsv', 'users.tsv'], ['--type', 'full'], SHUFFLE));

test('tables too large to hold are shuffled, with a filter, and a hot key on both reducers', async () => {
  const own = site(TABLES);
  const tuning = { inlineBytes: 0, blockBytes: 1000, windowBytes: 500 };
  const options = ['--memory', '1k', '--reducers', '2', '--node', process.execPath, '-o', hdfs('out')];
  const [hadoop, local] = await Promise.all([
    own.launch(['join', ...Object.keys(TABLES).map(hdfs), ...options], {
      env: { MRJOIN_TUNING: JSON.stringify(tuning) },
    }).done,
    own.mrjoin('join', ...Object.keys(TABLES)),
  ]);
  expect(hadoop.stderr.replaceAll('hdfs:///', '')).toBe(local.stderr);
  expect(linesOf(own.cat('out'))).toEqual(linesOf(local.stdout));
  for (const part of ['part-00000', 'part-00001']) expect(own.read(`out/${part}`)).toMatch(/^7\tuser 7\t/m);
});

test('--validate finds a repeat in the largest table', async () => {
  const { status, stderr } = await site(TABLES).onHadoop('join', ...Object.keys(TABLES).map(hdfs), '--validate', 'm:1');
  expect(stderr).toContain('the right table repeats the key');
  expect(status).not.toBe(0);
});
