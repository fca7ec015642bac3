// Diffs through the library: copies in other formats, typed results, and sizes that reach threads, spills and huge keys.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { save, sql } from '../formats/parquet/support.mjs';
import { AS_IF_LARGE, bytesOf, filesAt, join, library, lines, rowsOf, tune } from '../support/library.mjs';

const { diff } = library;

const EVERY_TYPE = `SELECT n AS id, n / 7 AS ratio, (n * 1.5)::DECIMAL(9, 3) AS price, n % 2 = 0 AS even,
  DATE '2024-01-01' + n::INT AS day, TIMESTAMP '2024-01-01' + to_milliseconds(n * 1500) AS stamp,
  TIMESTAMPTZ '2024-01-01 00:00:00+00' + to_hours(n) AS instant,
  ['', NULL, 'NULL', '\\N', 'é,"', 'a b'][n % 6 + 1] AS word FROM range(40) t(n)`;

test('a table equals its copy in every other format, with a key and without', async () => {
  const at = filesAt({});
  await save(EVERY_TYPE, at('t.parquet'));
  await sql(`COPY (${EVERY_TYPE}) TO '${at('duck.csv')}'; COPY (${EVERY_TYPE}) TO '${at('duck.jsonl')}'`);
  await sql(`COPY (SELECT * REPLACE (upper(even::VARCHAR) AS even) FROM (${EVERY_TYPE})) TO '${at('caps.csv')}'`);
  const ours = ['t.csv', 't.tsv', 't.jsonl', 't.json'];
  for (const name of ours)
    await join(at('t.parquet'), at('t.parquet'), { on: 'id', type: 'semi', output: at(name) }).run();
  const pairs = [
    ...[...ours, 'duck.csv', 'duck.jsonl', 'caps.csv'].map((name) => ['t.parquet', name]),
    ['t.tsv', 't.csv'],
  ];
  for (const pair of pairs) {
    for (const on of ['id', undefined]) {
      const report = await diff(...pair.map(at), { on }).run();
      expect(report.diff, `${pair} on ${on}`).toMatchObject({ differs: false, same: 40 });
    }
  }
});

test('a typed result keeps the types of the columns', async () => {
  const at = filesAt({});
  await save('SELECT 1 AS id, 1.5::DECIMAL(4, 1) AS price', at('a.parquet'));
  await save('SELECT 1::BIGINT AS id, 1.25::DECIMAL(4, 2) AS price', at('b.parquet'));
  const read = async (name, options) => {
    await diff(at('a.parquet'), at('b.parquet'), { on: 'id', output: at(name), ...options }).run();
    return sql(`SELECT *, typeof(id), typeof(#3) FROM '${at(name)}'`);
  };
  expect(await read('rows.parquet', { rows: true })).toEqual([
    ['changed', '1', '1.25', 'price', 'BIGINT', 'DECIMAL(5,2)'],
  ]);
  expect(await read('cells.parquet')).toEqual([['changed', '1', 'price', '1.5', '1.25', 'BIGINT', 'VARCHAR']]);
});

test('columns whose types can’t be compared are refused by name', async () => {
  const at = filesAt({ 'naive.csv': 'id,at\n1,2024-01-01 10:00\n' });
  await save("SELECT 1 AS id, TIMESTAMPTZ '2024-01-01 10:00:00+00' AS at", at('a.parquet'));
  await save('SELECT 1 AS id, 5 AS at', at('b.parquet'));
  const runWith = (name, options) => diff(at('a.parquet'), at(name), { on: 'id', ...options }).run();
  await expect(runWith('b.parquet')).rejects.toThrow(/a\.at holds dates.*b\.at holds numbers.*`ignore`/s);
  await expect(runWith('naive.csv')).rejects.toThrow(/naive\.csv: in the column "at",.*timeZone/s);
  await expect(runWith('a.parquet', { tolerance: { at: 1 } })).rejects.toThrow('"at" holds times');
  expect((await runWith('naive.csv', { timeZone: 'UTC' })).diff.differs).toBe(false);
});

test('objects in and out, and the whole report', async () => {
  const old = [
    { id: 1, n: 1, 'a,b': 'x', gone: 0 },
    { id: 2, n: 2, 'a,b': 'x' },
    { id: 3, n: 3, 'a,b': 'x' },
  ];
  const now = [
    { id: 1, n: 1.5, 'a,b': 'y' },
    { id: 2, n: null, 'a,b': 'y' },
    { id: 4, n: 4, 'a,b': 'y' },
  ];
  const job = diff(old, now, { on: 'id', rows: true, ignore: ['a,b'], tolerance: { n: 0.5 } });
  expect(await job.toArray()).toEqual([
    { change: 'changed', id: 2, n: null, columns: 'n' },
    { change: 'removed', id: 3, n: 3, columns: null },
    { change: 'added', id: 4, n: 4, columns: null },
  ]);
  expect((await job.report).diff).toEqual({
    ...{ differs: true, added: 1, removed: 1, changed: 1, same: 1, key: ['id'], columns: [{ name: 'n', changed: 1 }] },
    ...{ onlyInOld: ['gone'], onlyInNew: [], ignored: ['a,b'], repeatedKeys: 0 },
    samples: [
      { change: 'changed', key: ['2'], cells: [{ column: 'n', old: '2', new: null }] },
      { change: 'removed', key: ['3'], cells: [] },
      { change: 'added', key: ['4'], cells: [] },
    ],
  });
});

test('threads and strategies change neither the bytes nor the report', async () => {
  tune(AS_IF_LARGE);
  const at = filesAt({
    'a.csv': `id,v\n${lines(30_000, (n) => `${n % 29_990},${n % 29_990}`)}`,
    'b.csv': `id,v\n${lines(30_000, (n) => `${30_100 - n},${n % 50 ? 30_100 - n : 'x'}`)}200,200\n`,
  });
  const runWith = async (options) => {
    const own = { on: 'id', report: at('report.json'), overwrite: true, ...options };
    const bytes = await bytesOf((output) => diff(at('a.csv'), at('b.csv'), { ...own, output }));
    return [String(bytes), JSON.parse(readFileSync(at('report.json'))).diff];
  };
  const [text, report] = await runWith({ threads: 1 });
  expect(report).toMatchObject({ removed: 111, added: 112, changed: 596, repeatedKeys: 11, repeatedKeyExample: '0' });
  expect(await runWith({ threads: 3 })).toEqual([text, report]);
  const [partitioned, same] = await runWith({ threads: 2, strategy: 'partition' });
  expect([partitioned.split('\n').sort(), same]).toEqual([text.split('\n').sort(), report]);
  const [sorted] = await runWith({ threads: 2, sorted: true, numeric: true, memory: '1k' });
  const ids = sorted
    .split('\n')
    .slice(1, -1)
    .map((line) => Number(line.split(',')[1]));
  expect([ids.length, ids]).toEqual([819, ids.toSorted((a, b) => a - b)]);
});

test('one key that is too large to hold cancels within its tolerance', async () => {
  tune('{"blockBytes":16384,"spillBytes":65536}');
  const at = filesAt({
    'a.csv': `id,n\n${lines(20_000, (n) => `k,${(n * 7919) % 20_000}`)}`,
    'b.csv': `id,n\n${lines(20_000, (n) => `k,${n + 1}${n % 2 ? '.25' : ''}`)}`,
  });
  expect(await rowsOf(diff(at('a.csv'), at('b.csv'), { on: 'id', rows: true, tolerance: 0.25, memory: '1k' }))).toEqual(
    [
      ['removed', 'k', '0', ''],
      ['added', 'k', '20000.25', ''],
    ],
  );
});

test('rows that are too long or too wide for the kernel', async () => {
  const long = 'x'.repeat(4 << 20);
  const wide = (last) =>
    lines(2, (row) => Array.from({ length: 2000 }, (_, at) => (row === 0 ? `c${at}` : at === 1999 ? last : at)));
  const at = filesAt({
    'a.csv': `id,v\n1,${long}\n2,${long}\n3,a\n`,
    'b.csv': `id,v\n1,${long}\n2,${long}y\n3,b\n`,
    'c.csv': wide('a'),
    'd.csv': wide('b'),
  });
  const lengths = (await rowsOf(diff(at('a.csv'), at('b.csv'), { on: 'id', quiet: true, sorted: true }))).map(
    (row) => row[4].length,
  );
  expect(lengths).toEqual([long.length + 1, 1]);
  expect(await rowsOf(diff(at('c.csv'), at('d.csv'), { on: 'c0', quiet: true }))).toEqual([
    ['changed', '0', 'c1999', 'a', 'b'],
  ]);
});

test('an empty array takes the columns and the types of the other table', async () => {
  const rows = [{ id: 1, at: new Date(0) }];
  for (const on of ['id', undefined]) {
    expect(await diff([], rows, { on, rows: true }).toArray()).toEqual([
      { change: 'added', ...rows[0], columns: null },
    ]);
    expect(await diff(rows, [], { on, rows: true }).toArray()).toEqual([
      { change: 'removed', ...rows[0], columns: null },
    ]);
    expect((await diff([], [], { on }).run()).diff.differs).toBe(false);
  }
});

test.each([
  [{ on: 'id', leftWhere: 'n > 1' }, {}],
  [{ on: 'id', leftWhere: "n > 1 and word <> ''", rightWhere: 'n > 1' }, {}],
  [{ on: 'concat(id, word)' }, { 'concat(id, word)': '1a' }],
])('an empty array takes them too beside %j', async (options, key) => {
  const row = { id: 1, n: 2, word: 'a' };
  const job = diff([], [row], { ...options, rows: true });
  expect(await job.toArray()).toEqual([{ change: 'added', ...key, ...row, columns: null }]);
  expect((await job.report).diff.onlyInNew).toEqual([]);
});
