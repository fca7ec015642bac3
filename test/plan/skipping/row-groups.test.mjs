import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { save, withFooter, written } from '../../formats/parquet/support.mjs';
import { filesAt, join } from '../../support/library.mjs';
import { filtered, filteredLate, NO_ROWS } from './support.mjs';

async function expectSkipped(path, at, condition, skipped) {
  const expected = await filteredLate(path, at, condition);
  expect(await filtered(path, at, condition), condition).toEqual({ ...expected, skipped });
  return expected.rows;
}

test("DuckDB's row groups are skipped by every type of column", async () => {
  const at = filesAt(NO_ROWS);
  const columns = `i, (9223372036854773000::UBIGINT + i)::UBIGINT u, (i / 100)::DECIMAL(30,2) wide, (i / 10)::FLOAT f,
    lpad(i::VARCHAR, 4, '0') || 'x' s, DATE '2000-01-01' + i::INT d, make_timestamp(i * 1000000) ts, i > 4095 b,
    if(i < 2048, NULL, i) n, {'k': i} st`;
  await save(`SELECT ${columns} FROM range(6144) t(i)`, at('t.parquet'), ', ROW_GROUP_SIZE 2048');
  for (const condition of [
    'i between 2048 and 4095',
    'i in (3, 5, 9000)',
    'u > 9223372036854777096',
    'wide = 20.48',
    'f < 204.75',
    "s like '30%'",
    "d < '2000-02-01'",
    "ts >= timestamp '1970-01-01 01:30:00'",
    'b',
    'n is null',
    'not (st.k >= 10)',
  ]) {
    expect(await expectSkipped('t.parquet', at, condition, '2 of 3 row groups')).not.toEqual([]);
  }
  // Numbers are not in the order of their text.
  await expectSkipped('t.parquet', at, "i::varchar < '3'", undefined);
  await expectSkipped('t.parquet', at, 'i < 0', '1 of 1 file and 3 of 3 row groups');
});

test('a row that does not fit keeps its number in the file after skipped row groups', async () => {
  const at = filesAt({
    ...NO_ROWS,
    't.parquet': written({ i: [1, 2, 3, 4], s: ['1', '2', '3', 'x'] }, { rowGroupSize: 2 }),
  });
  await expect(filtered('t.parquet', at, 'i > 2 and s::integer > 0')).rejects.toThrow(/t\.parquet:4: /);
});

test("mrjoin's own files are skipped by their strings", async () => {
  const at = filesAt({ ...NO_ROWS, 'a.csv': 'name\nada\nbram\n', 'b.csv': 'name\ncleo\némile\n', 't/_SUCCESS': '' });
  for (const name of ['a', 'b']) {
    await join([at(`${name}.csv`), at('none.csv')], {
      on: 'name=none',
      type: 'anti',
      output: at(`t/${name}.parquet`),
    }).run();
  }
  expect(await expectSkipped('t', at, "name = 'cleo'", '1 of 2 files and 1 of 2 row groups')).toEqual(['cleo']);
});

test('bounds follow a type that was widened, unless the column became text', async () => {
  const at = filesAt({ ...NO_ROWS, 't/_SUCCESS': '' });
  await save("FROM (VALUES (9, DATE '2024-01-01', 9), (10, DATE '2024-01-02', 10)) t(n, d, s)", at('t/1.parquet'));
  await save("SELECT 0.5 n, TIMESTAMP '2023-01-01 12:00:00' d, 'x' s", at('t/2.parquet'));
  const half = '1 of 2 files and 1 of 2 row groups';
  expect(await expectSkipped('t', at, "n::varchar = '9.0'", half)).toHaveLength(1);
  expect(await expectSkipped('t', at, "n < 9 or d > '2024-01-02'", half)).toHaveLength(1);
  expect(await expectSkipped('t', at, "s like '1%'", half)).toHaveLength(1);
});

const statisticsIn = (footer) => footer.field_4[0].field_1[0].field_3.field_12;
const int32 = (value) => Buffer.from(Int32Array.of(value).buffer);

/** Gives the file only the deprecated bounds, as old writers did, which compared all values as signed. */
const asOld = (least, greatest) => (footer) => {
  footer.field_4[0].field_1[0].field_3.field_12 = { field_1: greatest, field_2: least };
  footer.field_7 = undefined;
};

const typed = (element, data, options) =>
  written(
    { v: data },
    {
      schema: [
        { name: 'root', num_children: 1 },
        { name: 'v', repetition_type: 'OPTIONAL', ...element },
      ],
      ...options,
    },
  );

const WHOLE = '1 of 1 file and 1 of 1 row group';
const OLD_SPARK = { kvMetadata: [{ key: 'org.apache.spark.version', value: '2.4.8' }] };
const DATE = { type: 'INT32', converted_type: 'DATE' };

test.each([
  ['deprecated bounds of signed integers', written({ v: [1, 2] }), asOld(int32(1), int32(2)), 'v > 2', WHOLE],
  [
    'deprecated bounds of strings',
    written({ v: ['a', 'z', 'é'] }),
    asOld(Buffer.from('é'), Buffer.from('z')),
    "v = 'a'",
  ],
  [
    'deprecated bounds of unsigned integers',
    typed({ type: 'INT32', converted_type: 'UINT_32' }, [1, 2 ** 31]),
    asOld(int32(-(2 ** 31)), int32(1)),
    'v = 1',
  ],
  ['no count of nulls', written({ v: [1, null] }), asOld(int32(1), int32(1)), 'v is null'],
  [
    'the total order of floats',
    written({ v: [0.5, 1.5] }),
    (footer) => (footer.field_7 = [{ field_2: {} }]),
    'v < 0',
    WHOLE,
  ],
  ['an unknown order', written({ v: [1, 2] }), (footer) => (footer.field_7 = [{ field_9: {} }]), 'v > 2'],
  [
    'a bound of the wrong length',
    written({ v: [1, 300] }),
    (footer) => (statisticsIn(footer).field_5 = Buffer.of(2)),
    'v > 2',
  ],
  [
    'a greatest string that was cut and not rounded up',
    written({ v: ['a', 'abc'] }),
    (footer) => Object.assign(statisticsIn(footer), { field_5: Buffer.from('ab'), field_7: false }),
    "v = 'abc'",
  ],
  [
    'NaN as a bound',
    written({ v: [Number.NaN, 0.5] }),
    (footer) => (statisticsIn(footer).field_6 = Buffer.from(Float64Array.of(Number.NaN).buffer)),
    'v < 1',
  ],
  [
    'no count of NaN',
    written({ v: [0.5, Number.NaN, 1.5] }),
    (footer) => (statisticsIn(footer).field_9 = undefined),
    'v > 2',
  ],
  ['a count of no NaN', written({ v: [0.5, 1.5] }), (footer) => (statisticsIn(footer).field_9 = 0n), 'v > 2', WHOLE],
  ["old Spark's early dates", typed(DATE, [-354_280, -354_279], OLD_SPARK), () => {}, "v <= date '1000-01-01'"],
  ["old Spark's recent dates", typed(DATE, [0, 1], OLD_SPARK), () => {}, "v > date '1970-01-02'", WHOLE],
])('a footer with %s', async (_, file, edit, condition, skipped = undefined) => {
  const at = filesAt(NO_ROWS);
  writeFileSync(at('t.parquet'), withFooter(file, edit));
  await expectSkipped('t.parquet', at, condition, skipped);
});
