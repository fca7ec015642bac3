// What a result keeps of the large table's stored bytes, and what it must not keep.
import { readFileSync } from 'node:fs';
import { crc32, gzipSync } from 'node:zlib';
import { compress } from 'snappyjs';
import { beforeEach, expect, test } from 'vitest';
import { filesAt, join, tune } from '../../support/library.mjs';
import { byHand, dataPage, expectSame, footerOf, NO_MATCH, save, sql, through, written } from './support.mjs';

// A row group of eight rows is then large enough to be one of the result's.
beforeEach(() => tune(JSON.stringify({ blockBytes: 256 })));

const chunksOf = (path) =>
  footerOf(path).row_groups.map(({ columns }) =>
    columns.map(({ meta_data: chunk }) => {
      const start = Number(chunk.dictionary_page_offset ?? chunk.data_page_offset);
      return { ...chunk, bytes: readFileSync(path).subarray(start, start + Number(chunk.total_compressed_size)) };
    }),
  );

async function lookUp(at, keys, options) {
  const people = "SELECT n::INT id, (n % 4)::INT team, 'name' || n % 4 || '@example.org' email FROM range(4096) t(n)";
  await save(people, at('people.parquet'), ', COMPRESSION zstd, ROW_GROUP_SIZE 2048');
  await save(`SELECT n::INT team_id, 't' || n title FROM range(${keys}) t(n)`, at('teams.parquet'));
  const tables = [at('people.parquet'), at('teams.parquet')];
  await join(tables, { on: 'team=team_id', output: at('out.parquet'), ...options }).run();
  return [chunksOf(tables[0]), chunksOf(at('out.parquet'))];
}

test('a row group whose rows each have one partner is copied with its codec and its bounds', async () => {
  const [given, result] = await lookUp(filesAt({}), 4);
  const described = (group) =>
    group.slice(0, 3).map(({ bytes, codec, statistics: { null_count } }) => [bytes, codec, null_count]);
  expect(result.map(described)).toEqual(given.map(described));
  expect(result[1][0].statistics).toMatchObject({ min_value: 2048, max_value: 4095 });
});

test('the values of rows that were dropped are in no dictionary and no bound', async () => {
  const [, result] = await lookUp(filesAt({}), 3, { type: 'anti' });
  for (const [, , { bytes, statistics }] of result) {
    expect(bytes.toString('latin1').match(/name\d/g)).toEqual(['name3']);
    expect([statistics.min_value, statistics.max_value]).toEqual(['name3@example.org', 'name3@example.org']);
  }
  expect(result).toHaveLength(2);
});

test('row groups that leave few rows are merged', async () => {
  const [, result] = await lookUp(filesAt({}), 4, { where: 'id % 1000 + team_id < 3' });
  expect(result).toHaveLength(1);
});

const NUMBERS = Buffer.from(Int32Array.from({ length: 300 }, (_, row) => row % 11).buffer);
const CODECS = { SNAPPY: compress, GZIP: gzipSync };

function requiredColumn(codec, edit = (header) => header) {
  const stored = CODECS[codec](NUMBERS);
  const header = { field_2: NUMBERS.length, field_4: crc32(stored) | 0, ...dataPage(300) };
  const pages = [header, edit(header)].map((own) => [own, stored]);
  return byHand('INT32', 600, pages, { codec });
}

test.each(Object.keys(CODECS))('a required column is copied under %s, and may then hold nulls', async (codec) => {
  const at = filesAt({ ...NO_MATCH, 'in.parquet': requiredColumn(codec) });
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  await expectSame(`FROM '${at('out.parquet')}'`, `FROM '${at('in.parquet')}'`);
  const [[chunk]] = chunksOf(at('out.parquet'));
  expect([chunk.codec, chunk.bytes.includes(CODECS[codec](NUMBERS).subarray(2))]).toEqual([codec, true]);
  // Our own reader checks the new checksums.
  expect(await through(at('out.parquet'), at).toArray()).toHaveLength(600);
});

test('pages of the second version are copied from a required column', async () => {
  const names = Array.from({ length: 900 }, (_, row) => `n${row % 7}`);
  const columns = { id: { data: [...names.keys()], nullable: false }, name: { data: names, nullable: false } };
  const at = filesAt({ ...NO_MATCH, 'in.parquet': written(columns, { pageSize: 400 }) });
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  await expectSame(`FROM '${at('out.parquet')}'`, `FROM '${at('in.parquet')}'`);
});

test.each([
  ["a page doesn't match its checksum", (header) => ({ ...header, field_4: 1 })],
  ['there are fewer values than rows', (header) => ({ ...header, ...dataPage(299) })],
])('a chunk that would be copied is refused if %s', async (reason, edit) => {
  const at = filesAt({ 'in.parquet': requiredColumn('SNAPPY', edit), 'one.csv': 'one\n1\n' });
  // A cross join has no key, so nothing else reads the column.
  const job = join([at('in.parquet'), at('one.csv')], { type: 'cross', output: at('out.parquet') });
  await expect(job.run()).rejects.toThrow(`in column "v", ${reason}`);
});

test('a row with very many partners gives row groups of a usual size', async () => {
  const at = filesAt({});
  await save("SELECT n id, 'x' || n x FROM range(1000) t(n)", at('a.parquet'));
  await save('SELECT n other FROM range(400) t(n)', at('b.parquet'));
  await join([at('a.parquet'), at('b.parquet')], { type: 'cross', output: at('out.parquet') }).run();
  await expectSame(`FROM '${at('out.parquet')}'`, `FROM '${at('a.parquet')}', '${at('b.parquet')}'`);
  const [[most]] = await sql(`SELECT max(row_group_num_rows)::INT FROM parquet_metadata('${at('out.parquet')}')`);
  expect(most).toBeLessThan(250_000);
});
