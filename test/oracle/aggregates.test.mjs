// Random jobs with --agg and --group-by, against DuckDB.
import { readFileSync, writeFileSync } from 'node:fs';
import { join as pathOf } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { library, watch } from './driver.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

const orNull = (value) => fc.option(value, { freq: 6 });
const key = orNull(fc.constantFrom('a', 'b', 'c', 'd', 'e,"\t'));
const small = fc.integer({ min: 0, max: 9 }).map(String);
const text = fc.constantFrom('x', 'y', 'xy', 'long text 1', 'long text 2', 'é"\n,', 'x\ty', 'x\x0by');
const price = fc.constantFrom(
  '1',
  '1.0',
  '1.00',
  '-2.5',
  '0.125',
  '10',
  '9',
  '9007199254740991',
  '-12345678901234567890.01',
);
const day = fc.constantFrom('2024-01-31', '2023-12-01', '2024-02-29');

/** For each table, its columns with their values and their types in SQL. */
const TABLES = {
  l: { k: [key, 'VARCHAR'], city: [orNull(text), 'VARCHAR'], pos: [orNull(small), 'INT'] },
  r: {
    rk: [key, 'VARCHAR'],
    tag: [orNull(text), 'VARCHAR'],
    price: [orNull(price), 'DECIMAL(30, 3)'],
    qty: [orNull(small), 'INT'],
    sold: [orNull(day), 'DATE'],
    low: [fc.constantFrom('0', '2', '4'), 'INT'],
    high: [fc.constantFrom('4', '5', '8'), 'INT'],
  },
};

const AGGREGATES = [
  ...['count(*)', 'count(tag)', 'count(distinct tag)', 'count(distinct price * 1)', 'sum(price)', 'sum(qty * price)'],
  ...['avg(qty)', 'avg(price)', 'sum(qty / 4)', 'min(price)', 'max(price)', 'min(tag)', 'max(tag)', 'max(sold)'],
  ...['min(qty - 3)', 'sum(qty) + count(*)', 'coalesce(max(qty), -1)', "string_agg(tag, ';')"],
];
const BY_ORDER = ['first(tag)', 'last(price)', 'last(qty + 1)'];
const GROUP_KEYS = ['k', 'city', 'tag', 'pos % 3', 'price * 2', 'year(sold)', 'qty > 4', 'upper(city)'];
const CONDITIONS = {
  equal: [{ on: 'k=rk' }, 'k = rk'],
  between: [{ on: 'k=rk', between: 'pos=low,high' }, 'k = rk AND pos BETWEEN low AND high'],
  // A range whose ends are null is open on both sides.
  overlaps: [{ overlaps: 'pos,pos=low,high' }, 'coalesce(pos <= high AND low <= pos, low IS NOT NULL)'],
};

/** The first row has a value in every column, so that each column's kind can be found. */
function rowsOf(columns, first) {
  const row = fc.tuple(...Object.values(columns).map(([value]) => value));
  // A line of nothing but separators is no row.
  return fc.array(row, { maxLength: 30 }).map((rows) => [first, ...rows.filter((own) => own.some(Boolean))]);
}

const some = (items, minLength = 1) => fc.shuffledSubarray(items, { minLength, maxLength: 3 });

const jobs = fc.record({
  l: rowsOf(TABLES.l, ['z', 'x', '1']),
  r: rowsOf(TABLES.r, ['y', 'x', '1', '1', '2024-01-01', '0', '4']),
  shape: fc.constantFrom('agg', 'agg', 'group', 'group', 'chain', 'agg and group'),
  condition: fc.constantFrom('equal', 'equal', 'between', 'overlaps'),
  type: fc.constantFrom('inner', 'left', 'full'),
  partners: some([...AGGREGATES, ...BY_ORDER]),
  members: some(AGGREGATES),
  keys: some(GROUP_KEYS, 0),
  filters: fc.boolean(),
  savesUnmatched: fc.boolean(),
  sorted: fc.boolean(),
});

const named = (items, prefix) => items.map((item, at) => `${item} as ${prefix}${at}`).join(', ');
const inOrder = (sql, order) => sql.replace(/((?:string_agg|first|last)\([^)]*)\)/g, `$1 ORDER BY ${order})`);

/** Returns mrjoin's options for a job, and the query that gives its rows in the order that mrjoin promises, if any. */
function describe({ shape, condition, type: given, partners, members, keys, filters, sorted }, right) {
  const [on, matches] = CONDITIONS[condition];
  if (shape === 'group') {
    const where = filters ? 'qty > 2 or pos > 7' : undefined;
    const select = [named(keys, 'g'), named(members, 'a')].filter(Boolean).join(', ');
    const groupBy = keys.length > 0 ? keys.join() : undefined;
    const grouping = groupBy ? `GROUP BY ${groupBy} ORDER BY ${keys.map((_, at) => `g${at} NULLS LAST`)}` : '';
    const sql = `SELECT ${inOrder(select, 'tag')} FROM l ${given} JOIN r ON ${matches} WHERE ${where ?? true} ${grouping}`;
    return { options: { ...on, type: given, select, groupBy, where, sorted }, sql, isInOrder: sorted };
  }
  const type = given === 'full' ? 'left' : given;
  const agg = `count(*) as n, ${named(partners, 'a')}`;
  const lateral = (items, test) => `LATERAL (SELECT ${inOrder(items, 'r.line')} FROM r WHERE ${test})`;
  const kept = `${type === 'left' || 'n > 0'} AND ${!filters || 'n != 2'}`;
  const options = { ...on, type, agg, where: filters ? 'n != 2' : undefined };
  const from = `l, ${lateral(agg, matches)} one`;
  if (shape === 'agg and group') {
    const select = 'city, count(*) as c, sum(n) as s';
    const sql = `SELECT ${select} FROM ${from} WHERE ${kept} GROUP BY city ORDER BY city NULLS LAST`;
    return { options: { ...options, groupBy: 'city', select, sorted }, sql, isInOrder: sorted };
  }
  if (shape === 'agg') {
    const order = sorted && condition === 'equal' ? 'k NULLS LAST, line' : 'line';
    const sql = `SELECT k, city, pos, one.* FROM ${from} WHERE ${kept} ORDER BY ${order}`;
    return { options: { ...options, sorted }, sql, isInOrder: !sorted || condition === 'equal' };
  }
  const later = named(members, 'b');
  return {
    options: { ...options, with: [{ table: right, on: 'n=qty', type: 'left', agg: later }] },
    sql: `SELECT k, city, pos, one.*, two.* FROM ${from}, ${lateral(later, 'n = qty')} two WHERE ${kept}`,
  };
}

async function store(job, name, folder) {
  const columns = Object.entries(TABLES[name]);
  const quoted = (cell, quote) => quote + cell.replaceAll(quote, quote + quote) + quote;
  const lines = job[name].map((row) => row.map((cell) => (cell === null ? '' : quoted(cell, '"'))));
  const path = pathOf(folder, `${name}.csv`);
  writeFileSync(path, [columns.map(([column]) => column), ...lines].map((row) => `${row}\n`).join(''));
  const values = job[name].map(
    (row, line) => `(${row.map((cell) => (cell === null ? 'NULL' : quoted(cell, "'")))}, ${line})`,
  );
  const types = columns.map(([column, [, type]]) => `${column} ${type}`);
  await database.run(`CREATE OR REPLACE TABLE ${name} (${types}, line INT); INSERT INTO ${name} VALUES ${values}`);
  return path;
}

/** DuckDB gives every decimal the same scale, and works out an average with a rounding of its own. */
function comparable(cell, name, averages) {
  if (cell === null || !/^-?\d+(\.\d+)?(e\+?\d+)?$/.test(cell)) return cell ?? '';
  return averages.includes(name) ? Number(cell).toPrecision(12) : cell.replace(/(\.\d*?)0+$/, '$1').replace(/\.$/, '');
}

const countsOf = (report) => {
  const [{ left, right }] = report.steps ?? [report];
  return [left, right].map(({ rows, matched, unmatched, nullKeys }) => ({ rows, matched, unmatched, nullKeys }));
};

async function check(job, tuning, settings, alsoWith) {
  await inFolder(async (folder) => {
    const [left, right] = [await store(job, 'l', folder), await store(job, 'r', folder)];
    const { options, sql, isInOrder } = describe(job, right);
    const unmatchedRight = (name) => (job.savesUnmatched && !options.with ? pathOf(folder, name) : undefined);
    const run = (own, name, ownTuning = tuning) =>
      watch(ownTuning, (watching) =>
        library.join(left, right, { ...settings, ...own, ...watching, unmatchedRight: unmatchedRight(name) }),
      );
    const { bytes, report } = await run(options, 'grouped.csv');

    const [names, ...rows] = parse(bytes);
    const averages = [
      ...`${options.select ?? options.agg}, ${options.with?.[0].agg}`.matchAll(/avg\(\w+\) as (\w+)/g),
    ].map(([, name]) => name);
    const wanted = (await database.runAndReadAll(`SELECT COLUMNS(*)::VARCHAR FROM (${sql})`)).getRowsJS();
    const keepsOrder = isInOrder && (options.sorted || tuning.orderedBytes !== 0);
    const [got, expected] = [rows, wanted].map((own) => {
      const lines = own.map((row) => JSON.stringify(row.map((cell, at) => comparable(cell, names[at], averages))));
      return keepsOrder ? lines : lines.sort();
    });
    expect(got, JSON.stringify(options)).toEqual(expected);
    expect(report.output.rows).toBe(rows.length);

    // The counts and the unmatched rows are those of the same join with no aggregates.
    const plain = await run({ ...CONDITIONS[job.condition][0], type: options.type }, 'plain.csv');
    expect(countsOf(report)).toEqual(countsOf(plain.report));
    const saved = (name) => unmatchedRight(name) && parse(readFileSync(unmatchedRight(name))).sort();
    expect(saved('grouped.csv')).toEqual(saved('plain.csv'));
    if (alsoWith) expect((await run({ ...options, threads: 3 }, 'again.csv', alsoWith)).bytes).toEqual(bytes);
  });
}

const SMALL_BLOCKS = { blockBytes: 60, chunkBytes: 50 };

test.each([
  ['in memory', 60, {}, {}],
  ['in many blocks, with keys that collide', 25, { ...SMALL_BLOCKS, orderedBytes: 0, hashMask: 3 }, {}],
  ['beyond memory', 15, { ...SMALL_BLOCKS, spillBytes: 300 }, { strategy: 'partition', memory: 1 }],
])('aggregates agree with SQL %s', (_, runs, tuning, settings) =>
  forAll(jobs, runs, (job) => check(job, tuning, settings)),
);

test('threads give the bytes that one thread gives', () =>
  forAll(jobs, 4, (job) => check(job, SMALL_BLOCKS, {}, { ...SMALL_BLOCKS, inlineBytes: 0 })));
