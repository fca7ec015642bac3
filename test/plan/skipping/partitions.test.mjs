import { expect, test } from 'vitest';
import { save, written } from '../../formats/parquet/support.mjs';
import { filesAt, join, lines } from '../../support/library.mjs';
import { filtered, NO_ROWS } from './support.mjs';

const PARTS = {
  csv: (id) => `id,v\n${id},x\n`,
  jsonl: (id) => `{"id":${id},"v":"x"}\n`,
  parquet: (id) => written({ id: [id], v: ['x'] }),
};
const DAYS = ['2024-01-30', '2024-01-31', '2024-02-01'];
const days = (format) => Object.fromEntries(DAYS.map((day, id) => [`t/day=${day}/a.${format}`, PARTS[format](id)]));

const FORMATS = Object.keys(PARTS);

test.each(FORMATS)('folders of %s that are ruled out may be damaged, even the first', async (format) => {
  const damaged = Object.fromEntries([0, 2].map((day) => [`t/day=${DAYS[day]}/a.${format}`, '"\0']));
  const at = filesAt({ ...NO_ROWS, ...days(format), ...damaged });
  expect(await filtered('t', at, "day = '2024-01-31'", { leftOn: 'id' })).toEqual({
    header: 'id,v,day',
    rows: ['1,x,2024-01-31'],
    skipped: '2 of 3 files',
  });
  await expect(filtered('t', at, "day >= '2024-01-31'", { leftOn: 'id' })).rejects.toThrow(/day=2024-02-01/);
});

test.each(FORMATS)('a table of %s that is skipped whole still has its columns', async (format) => {
  const at = filesAt({ ...NO_ROWS, ...days(format) });
  expect(await filtered('t', at, "day > '2025-01-01'")).toEqual({
    header: 'id,v,day',
    rows: [],
    skipped: '3 of 3 files',
  });
});

test.each([
  ['month(day::date) = 1', '1 of 3 files', 2],
  ["day like '%-01' and v = 'x'", '2 of 3 files', 1],
  ["day = '2024-01-30' and id = 0 or day = '2024-01-31' and id = 0", '1 of 3 files', 1],
  ["day = '2024-01-30' or id = 2", undefined, 2],
])('%s skips %s', async (condition, skipped, count) => {
  const result = await filtered('t', filesAt({ ...NO_ROWS, ...days('csv') }), condition);
  expect([result.skipped, result.rows.length]).toEqual([skipped, count]);
});

test('the first part gives the order of the columns although it is skipped, unless it has others', async () => {
  const later = { 't/n=2/a.csv': 'v,id\nx,1\n', 'p/n=2/a.parquet': written({ v: ['x'], id: [1] }) };
  const same = filesAt({ ...NO_ROWS, ...later, 't/n=1/a.csv': PARTS.csv(0), 'p/n=1/a.parquet': PARTS.parquet(0) });
  const older = filesAt({ ...NO_ROWS, ...later, 't/n=1/a.csv': 'id\n0\n', 'p/n=1/a.parquet': written({ id: [0] }) });
  for (const path of ['t', 'p']) {
    expect(await filtered(path, same, 'n = 2')).toMatchObject({ header: 'id,v,n', rows: ['1,x,2'] });
    expect(await filtered(path, older, 'n = 2')).toMatchObject({ header: 'v,id,n', rows: ['x,1,2'] });
  }
});

test('under --union-by-name, a skipped part still gives its columns and types', async () => {
  const at = filesAt({
    ...NO_ROWS,
    ...days('parquet'),
    't/day=2025-01-01/a.parquet': written({ id: [9], more: [true] }),
  });
  const result = await filtered('t', at, "day = '2024-01-31'", { unionByName: true });
  expect(result).toEqual({ header: 'id,v,more,day', rows: ['1,x,,2024-01-31'], skipped: '3 of 4 files' });
});

test("a column of the files hides a folder of its name, and no part is skipped by the folder's value", async () => {
  const at = filesAt({
    ...NO_ROWS,
    't/n=1/a.parquet': written({ n: [5] }),
    't/n=2/a.parquet': written({ n: { data: [3n, 2n ** 40n], type: 'INT64' } }),
    't/n=3/a.parquet': written({ n: [1, 4] }),
  });
  expect((await filtered('t', at, 'n >= 3')).rows).toEqual(['1099511627776', '3', '4', '5']);
});

test('a null partition is skipped as a null is, and a value that does not fit is reported', async () => {
  const at = filesAt({
    ...NO_ROWS,
    't/n=1/a.csv': 'id\n1\n',
    't/n=__HIVE_DEFAULT_PARTITION__/a.csv': 'id\n2\n',
    't/n=x/a.csv': 'id\n3\n',
  });
  expect(await filtered('t', at, 'n is null', { leftOn: 'id' })).toMatchObject({
    rows: ['2,'],
    skipped: '2 of 3 files',
  });
  await expect(filtered('t', at, 'n < 5', { leftOn: 'id' })).rejects.toThrow(/n=x\/a\.csv:2: .*try_cast/s);
});

test('--where skips the folders of the table that it names, where that keeps the rows', async () => {
  const at = filesAt(days('parquet'));
  const explained = (options) =>
    join([at('t'), at('t')], { on: 'v', where: "right.day = '2024-01-31'", ...options }).explain();
  expect(await explained()).toMatch(
    /left: .* 3 files.*\n# right: .* 1 file.*\n# {3}filter as it is read: right.day = '2024-01-31'\n# {3}skipped by its condition: 2 of 3 files\n/,
  );
  expect(await explained({ type: 'left' })).toMatch(/right: .* 3 files.*\n# filter the joined rows: right.day = /);
});

test('a table that fits in memory only once it is pruned is held', async () => {
  const part = `id,text\n${lines(2000, (id) => `${id},${'x'.repeat(100)}`)}`;
  const at = filesAt(Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`t/n=${n}/a.csv`, part])));
  const explained = (options) => join([at('t'), at('t')], { on: 'id', memory: '1m', ...options }).explain();
  expect(await explained()).toContain('strategy: partition');
  expect(await explained({ rightWhere: 'n = 3' })).toContain('strategy: broadcast');
});

test('a field of a structure is read beside partition columns, and rules out files', async () => {
  const at = filesAt({ ...NO_ROWS, 't/n=1/_SUCCESS': '', 't/n=2/_SUCCESS': '' });
  for (const n of [1, 2]) await save(`SELECT ${n} id, {'k': ${n}0} st`, at(`t/n=${n}/a.parquet`));
  const result = await filtered('t', at, 'st.k = 20', { select: 'st.k', drop: undefined });
  expect(result).toMatchObject({ rows: ['20'], skipped: '1 of 2 files and 1 of 2 row groups' });
});
