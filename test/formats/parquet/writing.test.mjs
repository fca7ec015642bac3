// The pages, dictionaries and statistics of the Parquet files that we write.
import { statSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../../oracle/property.mjs';
import { filesAt, lines, tune } from '../../support/library.mjs';
import { expectSame, footerOf, NO_MATCH, save, sql, through } from './support.mjs';

/** Writes the query's rows with DuckDB, and again with mrjoin. A sorted result is never copied from its input. */
async function rewritten(query) {
  const at = filesAt(NO_MATCH);
  await save(query, at('in.parquet'));
  await through(at('in.parquet'), at, { output: at('out.parquet'), sorted: true }).run();
  return [at('in.parquet'), at('out.parquet')];
}

const statisticsOf = (path) =>
  sql(`SELECT path_in_schema, stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata('${path}')`);

test("columns that repeat have a dictionary, and the file is about as small as DuckDB's", async () => {
  const [theirs, ours] =
    await rewritten(`SELECT i, 'city ' || hash(i) % 50 city, DATE '2020-01-01' + (hash(i, 1) % 2000)::INT AS day,
    md5(i::VARCHAR) AS token, hash(i, 2) % 2 = 0 flag, [hash(i, 3) % 9, NULL] list FROM range(30000) t(i)`);
  const chunks = footerOf(ours).row_groups[0].columns.map(({ meta_data }) => meta_data);
  const coded = chunks.filter((chunk) => chunk.dictionary_page_offset).map((chunk) => chunk.path_in_schema[0]);
  expect(coded).toEqual(['city', 'day', 'list']);
  expect(statSync(ours).size / statSync(theirs).size).toBeLessThan(1.1);
  await expectSame(`FROM '${ours}'`, `FROM '${theirs}'`);
});

/** Each makes a value of a whole number `n`, which may be negative. */
const VALUES = [
  'n::INT',
  'n * 1000000007 * 10007',
  '(4294967295 - abs(n) * 40000)::UINTEGER',
  '(abs(n)::UBIGINT * 184467440737095)::UBIGINT',
  '(n / 8)::FLOAT',
  'n / 7',
  '(n / 8)::DECIMAL(30,3)',
  '(n / 4)::DECIMAL(9,2)',
  "DATE '1970-01-01' + n::INT",
  'n % 3 = 0',
  'md5(n::VARCHAR)::UUID',
  `repeat(e'\\t', abs(n) % 3) || repeat('k', abs(n) % 20) || n`,
];

/** Each gives `n` for the row `i`: few values, runs, many values, and columns that change from one to another. */
const NUMBERS = [
  '(hash(i) % 5)::BIGINT - 2',
  'i // 37 - 20',
  '(hash(i) % 700)::BIGINT - 350',
  '(hash(i) % 100000)::BIGINT - 50000',
  'if(i < 2500, i % 3 + 1, -i)',
  'if(i < 2500, i + 1, i % 3 + 1)',
];

const column = fc.record({
  value: fc.constantFrom(...VALUES),
  number: fc.constantFrom(...NUMBERS),
  isNull: fc.constantFrom('false', 'hash(i, 1) % 4 = 0', 'i BETWEEN 100 AND 3000', 'true'),
});

test("any mix of pages and dictionaries reads back, with the statistics that DuckDB's own file has", () =>
  forAll(
    fc.tuple(fc.array(column, { minLength: 8, maxLength: 8 }), fc.constantFrom(300, 40_000, 200_000)),
    12,
    async ([columns, chunkBytes]) => {
      const cells = columns.map(
        ({ value, number, isNull }, place) =>
          `if(${isNull}, NULL, ${value.replaceAll(/\bn\b/g, `(${number})`)}) c${place}`,
      );
      tune(JSON.stringify({ chunkBytes }));
      const [theirs, ours] = await rewritten(`SELECT i, ${cells} FROM range(5001) t(i)`);
      await expectSame(`FROM '${ours}'`, `FROM '${theirs}'`);
      const unsignedZeros = (rows) => rows.map((row) => row.map((cell) => (cell === '-0.0' ? '0.0' : cell)));
      expect(unsignedZeros(await statisticsOf(ours))).toEqual(unsignedZeros(await statisticsOf(theirs)));
    },
  ));

test('a float has no bounds beside a NaN, and a zero as a bound stands for both zeros', async () => {
  const [, ours] = await rewritten(
    `FROM (VALUES (1, 'NaN'::DOUBLE, 0::DOUBLE, '-2.5'::FLOAT), (2, 1, 0, '-0.0'::FLOAT)) t(i, a, b, c)`,
  );
  expect((await statisticsOf(ours)).slice(1)).toEqual([
    ['a', null, null, '0'],
    ['b', '-0.0', '0.0', '0'],
    ['c', '-2.5', '0.0', '0'],
  ]);
});

test('a sparse result makes a small file, however few rows a thread writes at a time', async () => {
  const at = filesAt({ ...NO_MATCH, 'in.jsonl': lines(300, (row) => `{"id": ${row}, "k${row}": "v${row}"}`) });
  tune(JSON.stringify({ chunkBytes: 2000 }));
  await through(at('in.jsonl'), at, { output: at('out.parquet') }).run();
  expect(statSync(at('out.parquet')).size).toBeLessThan(300 * 200);
  const found = await sql(
    `SELECT count(*)::INT, count(k299)::INT, max(id) FILTER (k7 = 'v7')::INT FROM '${at('out.parquet')}'`,
  );
  expect(found).toEqual([[300, 1, 7]]);
});

test('a footer of several megabytes lists every row group', async () => {
  const names = Array.from({ length: 40 }, (_, column) => `${'long name '.repeat(3000)}${column}`);
  const at = filesAt(NO_MATCH);
  await save(
    `SELECT i, ${names.map((name) => `NULL::INT "${name}"`)} FROM range(5000) t(i)`,
    at('in.parquet'),
    ', ROW_GROUP_SIZE 2048',
  );
  // With blocks this small, each row group of the table becomes one of the result.
  tune(JSON.stringify({ blockBytes: 4096 }));
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  expect(footerOf(at('out.parquet')).metadata_length).toBeGreaterThan(3 << 20);
  expect(await sql(`SELECT count(*)::INT, sum(i)::INT FROM '${at('out.parquet')}'`)).toEqual([[5000, 12_497_500]]);
});
