// Encodings, codecs, and row groups that are cut into blocks wherever their pages end.
import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesAt, tune } from '../../support/library.mjs';
import { byHand, dataPage, expectSame, footerOf, NO_MATCH, save, sql, textOf, through, written } from './support.mjs';

const MIXED = `SELECT i id, (hash(i) >> 1)::BIGINT * (i % 2 * 2 - 1) big, (i % 7)::INT few, i % 3 = 0 flag, i / 8 ratio,
  CASE WHEN i % 5 > 0 THEN 'name, ' || i END AS name, CASE WHEN i > 1500 THEN repeat('ab', i % 40) END AS late,
  range(i % 4) list FROM range(3000) t(i)`;

test.each([
  ['uncompressed', 'V1'],
  ['snappy', 'V2'],
  ['gzip', 'V1'],
  ['zstd', 'V2'],
  ['brotli', 'V1'],
  ['lz4_raw', 'V2'],
])("DuckDB's %s pages in the encodings of %s", async (codec, version) => {
  const at = filesAt(NO_MATCH);
  await save(MIXED, at('in.parquet'), `, COMPRESSION ${codec}, PARQUET_VERSION ${version}, ROW_GROUP_SIZE 2048`);
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  await expectSame(`FROM '${at('out.parquet')}'`, MIXED);
});

test.each([
  ["in Hadoop's blocks", [0, 0, 0, 4, 0, 0, 0, 5, 0x40, 7, 0, 0, 0]],
  ["in a block of Hadoop's that has two chunks", [0, 0, 0, 4, 0, 0, 0, 2, 0x10, 7, 0, 0, 0, 4, 0x30, 0, 0, 0]],
  ['bare', [0x40, 7, 0, 0, 0]],
])('the older LZ4, %s', async (_, bytes) => {
  const file = byHand('INT32', 1, [[{ field_2: 4, ...dataPage(1) }, bytes]], { codec: 'LZ4' });
  const at = filesAt({ ...NO_MATCH, 't.parquet': file });
  expect(await textOf(at('t.parquet'), at)).toBe('v\n7\n');
});

test("Spark's INT96 is an instant in UTC that keeps its nanoseconds, and is written as it was", async () => {
  const value = Buffer.alloc(12);
  value.writeBigInt64LE(3_600_000_000_001n);
  value.writeInt32LE(2_440_587, 8);
  const at = filesAt({ ...NO_MATCH, 't.parquet': byHand('INT96', 1, [[dataPage(1), value]]) });
  await through(at('t.parquet'), at, { output: at('out.parquet') }).run();
  expect(footerOf(at('out.parquet')).schema[1].type).toBe('INT96');
  expect(await textOf(at('out.parquet'), at)).toBe('v\n1969-12-31T01:00:00.000000001Z\n');
});

const column = (value) => Array.from({ length: 2500 }, (_, row) => value(row));

const UNEVEN = {
  id: { data: column((row) => row), type: 'INT32', encoding: 'DELTA_BINARY_PACKED' },
  few: column((row) => (row % 9 ? `kind ${row % 3}` : null)),
  text: { data: column((row) => `prefix ${row}`.repeat(row % 5)), type: 'STRING', encoding: 'DELTA_BYTE_ARRAY' },
  plain: { data: column((row) => (row % 100 < 50 ? 'x'.repeat(row % 70) : null)), type: 'STRING', encoding: 'PLAIN' },
  flag: column((row) => (row % 11 ? row % 3 === 0 : null)),
  split: { data: column((row) => row / 4), type: 'DOUBLE', encoding: 'BYTE_STREAM_SPLIT' },
};

test.each([200, 3000, 20_000])('one row group gives the same rows in blocks of %i bytes', async (blockBytes) => {
  const at = filesAt({ ...NO_MATCH, 'theirs.parquet': written(UNEVEN, { pageSize: 700, rowGroupSize: 1e6 }) });
  await save(
    `SELECT i, [{'a': range(i % 3), 'b': i}, NULL] l, {'x': i, 'y': 'y'} s FROM range(2500) t(i)`,
    at('nested.parquet'),
  );
  tune(JSON.stringify({ blockBytes, chunkBytes: 2000 }));
  // Ours has a page for each chunk of rows.
  await through(at('nested.parquet'), at, { output: at('ours.parquet') }).run();
  for (const file of ['theirs.parquet', 'ours.parquet']) {
    expect(footerOf(at(file)).row_groups).toHaveLength(1);
    await through(at(file), at, { output: at('out.parquet') }).run();
    await expectSame(`FROM '${at('out.parquet')}'`, `FROM '${at(file)}'`);
  }
});

test('a large result has several row groups, on any number of threads', async () => {
  const at = filesAt(NO_MATCH);
  await save('SELECT i::INT i FROM range(1200000) t(i)', at('in.parquet'));
  tune(JSON.stringify({ inlineBytes: 0 }));
  // With a fill, the table's own row groups are not copied.
  await through(at('in.parquet'), at, { output: at('out.parquet'), threads: 2, fill: '0' }).run();
  expect(footerOf(at('out.parquet')).row_groups).toHaveLength(4);
  const misplaced = `SELECT count(*)::INT, count_if(i != file_row_number)::INT FROM read_parquet('${at('out.parquet')}', file_row_number = true)`;
  expect(await sql(misplaced)).toEqual([[1_200_000, 0]]);
});

test('rows of megabytes pass, in pages that outgrow the first memory', async () => {
  const at = filesAt(NO_MATCH);
  const long = `SELECT i, CASE WHEN i BETWEEN 2100 AND 2109 THEN repeat('x', 5000000 + i) ELSE '' END AS text FROM range(2200) t(i)`;
  await save(long, at('in.parquet'), ', DICTIONARY_SIZE_LIMIT 0');
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  const sizes = (from) => `SELECT i, strlen(text) AS size FROM ${from}`;
  await expectSame(sizes(`'${at('out.parquet')}'`), sizes(`(${long})`));
  await expect(textOf(at('in.parquet'), at, { maxRowSize: '1m' })).rejects.toThrow(
    /in\.parquet:2101: this row is longer than/,
  );
});

const FOLDER = `${process.env.MRJOIN_DATA}/parquet-testing`;
const PUBLIC = existsSync(FOLDER) ? readdirSync(FOLDER).filter((name) => name.endsWith('.parquet')) : [];

/** What DuckDB does not read, or reads otherwise than the format says. */
const TEXTS = {
  'map_no_value.parquet': '"{""1"":null,""2"":null,""3"":null}","[1,2,3]","[1,2,3]"',
  'nested_structs.rust.parquet': '{""min"":""+052951-07-27T10:00:00Z""',
};

test.skipIf(PUBLIC.length === 0).each(PUBLIC)("the Parquet project's %s", async (name) => {
  const at = filesAt(NO_MATCH);
  const path = `${FOLDER}/${name}`;
  await through(path, at, { output: at('out.parquet') }).run();
  if (name in TEXTS) expect(await textOf(at('out.parquet'), at)).toMatch(TEXTS[name]);
  else await expectSame(`FROM '${at('out.parquet')}'`, `FROM '${path}'`);
});
