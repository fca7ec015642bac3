// What the driver does for a table must not depend on how many bytes the table has.
import { expect, test } from 'vitest';
import { joinHugeTable } from './huge-table.mjs';

const FILES = 1200;
const KINDS = ['CSV, shuffled', 'gzipped CSV', 'Parquet in partitions, filtered', 'Delta Lake'];

test.each(KINDS)('%s: a hundred times the bytes take no more requests or reading', async (kind) => {
  const options = ['--reducers', '5'];
  const [small, large] = await Promise.all(
    [1e11, 1e13].map((bytes) => joinHugeTable(kind, { files: FILES, bytes: Math.ceil(bytes / FILES) }, options)),
  );
  for (const { status, stderr } of [small, large]) expect(status, stderr).toBe(0);
  expect(large.mappers).toBeGreaterThanOrEqual(small.mappers);
  expect(large.requests).toBe(small.requests);
  expect(large.tableBytesRead).toBe(small.tableBytesRead);
  // The numbers in a log or a report get two more digits.
  expect(large.bytesRead).toBeLessThan(1.01 * small.bytesRead);
  expect(large.requests).toBeLessThan(FILES / 10);
  expect(large.mappers).toBeLessThanOrEqual(20_000);
  expect(large.specBytes + large.configurationBytes).toBeLessThan(10_000);
});

const TEN_TERABYTES = { files: FILES, bytes: Math.ceil(1e13 / FILES) };

test('--explain starts no job, and opens only a sample of the files', async () => {
  const run = await joinHugeTable('Parquet', TEN_TERABYTES, ['--explain', '-D', 'mrjoin.driver.files=10']);
  expect(run.stdout, run.stderr).toContain('1,200 files');
  expect(run.jobs).toBe(0);
  expect(run.requests).toBeLessThan(40);
});

test("a job keeps within the site's most mappers", async () => {
  const { status, stderr, mappers } = await joinHugeTable('CSV', TEN_TERABYTES, ['-D', 'mapreduce.job.max.map=900']);
  expect(status, stderr).toBe(0);
  expect(mappers).toBeLessThanOrEqual(900);
});

test.each([
  [['-D', 'mrjoin.max.files=1100'], 1, 'hdfs:///huge: this table has more than 1,100 files'],
  [['-D', 'mapreduce.job.maps=900000'], 2, 'but a job may have only 50,000'],
  [['--fuzzy', 'id=name', '--one-to-one'], 1, "has to hold this table's texts in the driver"],
])('%j is refused before any job, with next to nothing read', async (options, status, message) => {
  const run = await joinHugeTable('CSV', TEN_TERABYTES, options);
  expect(run).toMatchObject({ status, stderr: expect.stringContaining(message), jobs: 0 });
  expect(run.bytesRead).toBeLessThan(2e6);
});
