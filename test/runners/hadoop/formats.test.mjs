// Formats, codecs and folders in tasks, under the fake `hadoop`.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { expectSame, save } from '../../formats/parquet/support.mjs';
import { lines } from '../../support/library.mjs';
import { expectSameJob, hdfs, linesOf, site } from './site.mjs';

const PLANS = [
  ['map-only', []],
  ['shuffled', ['--strategy', 'repartition', '--reducers', '2']],
];
const SPLIT = ['-D', 'mapreduce.job.maps=3'];
const FULL = ['--on', 'id', '--type', 'full'];
const LOOKUP = 'id,name\n1,ann\n-1,nobody\n';
const TYPED_ROWS = `SELECT i % 3 AS id, (i / 8)::DECIMAL(12, 3) AS price, DATE '2024-01-01' + i::INT AS day,
  if(i % 5 = 0, NULL, md5(i::VARCHAR)) AS note FROM range(6000) t(i)`;

describe.each(PLANS)('a %s job', (_, plan) => {
  test('splits JSON Lines, and writes parts that are read back as one table', async () => {
    const events = lines(600, (n) =>
      JSON.stringify({ id: n % 3, text: `a\n"${n}"`, ...(n === 599 && { late: true }) }),
    );
    const own = site({ 'l.jsonl': events, 'r.csv': LOOKUP });
    const job = await own.onHadoop(
      'join',
      hdfs('l.jsonl'),
      hdfs('r.csv'),
      ...FULL,
      '-o',
      hdfs('out'),
      ...plan,
      ...SPLIT,
    );
    expect(job.status, job.stderr).toBe(0);
    expect(own.requests('job')[0].mappers).toBeGreaterThan(2);
    expect(own.list('out').filter((name) => !/^part-(\d{5}|z)\.jsonl$/.test(name))).toEqual(['_SUCCESS']);
    const local = linesOf((await own.mrjoin('join', 'l.jsonl', 'r.csv', ...FULL)).stdout);
    expect(linesOf(own.cat('out'))).toEqual(local);
    const back = await own.mrjoin('join', 'out', 'r.csv', '--on', 'id', '--type', 'left', '--select', 'left.*');
    expect(linesOf(back.stdout), back.stderr).toEqual(local);
  });

  test('splits Parquet by row group, and writes parts that DuckDB reads with their types', async () => {
    const own = site({ 'r.csv': LOOKUP });
    const at = (name) => join(own.cwd, name);
    await save(TYPED_ROWS, at('l.parquet'), ', ROW_GROUP_SIZE 2048');
    const args = ['join', hdfs('l.parquet'), hdfs('r.csv'), ...FULL, '--unmatched-left', hdfs('lost.parquet')];
    const job = await own.onHadoop(...args, '-o', hdfs('out.parquet'), ...plan, '-D', 'mapreduce.job.maps=9');
    expect(job.status, job.stderr).toBe(0);
    // There are three row groups, and the lookup table may have a task of its own.
    expect([3, 4]).toContain(own.requests('job')[0].mappers);
    expect(own.list('out.parquet').filter((name) => !/^part-\w+\.parquet$/.test(name))).toEqual(['_SUCCESS']);
    const lookup = `(SELECT id AS id_right, name FROM read_csv('${at('r.csv')}', all_varchar = true))`;
    const joined = `FROM (${TYPED_ROWS}) FULL JOIN ${lookup} ON id::VARCHAR = id_right`;
    await expectSame(`FROM '${at('out.parquet')}/*.parquet'`, joined);
    await expectSame(`FROM '${at('lost.parquet')}/*.parquet'`, `FROM (${TYPED_ROWS}) WHERE id <> 1`);
  });
});

test('a task is sent only the columns of Parquet that are wanted', async () => {
  const own = site({ 'r.csv': LOOKUP });
  await save('SELECT i AS id, repeat(md5(i::VARCHAR), 9) AS note FROM range(30000) t(i)', join(own.cwd, 'l.parquet'));
  const job = await expectSameJob(own, ['join', 'l.parquet', 'r.csv'], ['--on', 'id', '--select', 'id,name']);
  expect(job.stdout).toBe('id,name\n1,ann\n');
  const sent = own.requests('task read').reduce((sum, { bytes }) => sum + bytes, 0);
  expect(sent).toBeGreaterThan(0);
  expect(sent).toBeLessThan(own.read('l.parquet').length / 3);
});

test('a Parquet file that changes under a task fails the job', async () => {
  const own = site({ 'r.csv': LOOKUP });
  await save(TYPED_ROWS, join(own.cwd, 'l.parquet'));
  const job = await own.onHadoop('join', hdfs('l.parquet'), hdfs('r.csv'), ...FULL, '-D', 'fake.trouble=touch');
  expect(job).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/l\.parquet: .*changed/) });
});

test("partition columns reach every split, and a part's columns are matched by name", async () => {
  const own = site({
    'l/dt=2024-01-01/city=a%2Fb/part-0': `id,v\n${lines(600, (n) => `${n % 3},x${n}`)}`,
    'l/dt=2024-01-02/city=__HIVE_DEFAULT_PARTITION__/part-0': `v,id\n${lines(600, (n) => `y${n},${n % 3}`)}`,
    'r.csv': LOOKUP,
  });
  const job = await expectSameJob(own, ['join', 'l', 'r.csv'], FULL, ['-D', 'mapreduce.job.maps=4']);
  expect(job.stdout).toContain('\n1,x598,2024-01-01,a/b,1,ann\n');
  expect(own.requests('job')[0].mappers).toBeGreaterThan(2);
});

test('tasks read zstd', async () => {
  const own = site({ 'l.csv': `id,v\n${lines(600, (n) => `${n % 3},x${n}`)}`, 'r.csv': LOOKUP });
  await own.mrjoin('join', 'l.csv', 'l.csv', '--on', 'id', '--type', 'semi', '-o', 'l.csv.zst');
  const job = await expectSameJob(own, ['join', 'l.csv.zst', 'r.csv'], FULL, ['--strategy', 'repartition']);
  expect(job.stdout).toContain('\n1,x598,1,ann\n');
});

test('a byte-order mark starts the folder once, and is no row of it', async () => {
  const own = site({ 'l.csv': '1,a\n', 'r.csv': '1,b\n' });
  await own.onHadoop('join', hdfs('l.csv'), hdfs('r.csv'), '--bom', '-o', hdfs('out'));
  expect(own.cat('out')).toBe('\xef\xbb\xbf1,a,1,b\n');
  expect((await own.mrjoin('join', 'out', 'r.csv', '--type', 'semi', '-d', ',')).stdout).toBe('1,a,1,b\n');
});
