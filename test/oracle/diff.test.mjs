// Random diffs against DuckDB and against their own definition: applying a diff to the old table gives the new one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sql } from '../formats/parquet/support.mjs';
import { library, watch } from './driver.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';

const TEXTS = [
  'a',
  'A',
  'b',
  ' a',
  '',
  'é',
  'a,b',
  'say "a"',
  'two\nlines',
  'a\tb',
  '\x10t',
  '1',
  '1.0',
  'x'.repeat(1100),
];
const NUMBERS = ['', 'n/a', '1', '1.00', '1.01', '+1.02', '0.99', '1e0', '-1', '0', '100', '101', '101.01', '0099'];

/** Tiny sizes reach several partitions, splits, keys too large to hold, spills and hash collisions with a few rows. */
const ways = fc.record({
  tuning: fc.record(
    {
      blockBytes: fc.constantFrom(64, 300),
      chunkBytes: fc.constantFrom(1, 200),
      spillBytes: fc.constantFrom(64, 1000),
      hashMask: fc.constantFrom(0, 0x70000000),
      inlineBytes: fc.constantFrom(0, ...Array(9).fill(1 << 20)),
    },
    { requiredKeys: [] },
  ),
  memory: fc.constantFrom('1k', '1g', '1g'),
  strategy: fc.constantFrom('broadcast', 'partition'),
});

/** Two tables of the same columns, of which the first `keyWidth` are the key. The new one is an edited, shuffled copy. */
const tablePairs = (cells) =>
  fc
    .record({ width: fc.integer({ min: 2, max: 4 }), keyWidth: fc.nat(2), keys: fc.constantFrom(2, 9, 200) })
    .chain((shape) => {
      const key = fc.nat(shape.keys).map((number) => (number === 0 ? '' : `k${number}`));
      const row = fc.tuple(...Array.from({ length: shape.width }, (_, at) => (at < shape.keyWidth ? key : cells)));
      const edit = fc.record({
        row,
        other: row,
        kept: fc.array(fc.nat(3), { minLength: 4, maxLength: 4 }),
        fate: fc.nat(9),
        place: fc.nat(),
      });
      const names = Array.from({ length: shape.width }, (_, at) => `c${at}`);
      return fc
        .record({
          edits: fc.array(edit, { maxLength: 60, size: 'max' }),
          newNames: fc.shuffledSubarray(names, { minLength: names.length }),
          formats: fc.tuple(...Array(2).fill(fc.constantFrom('csv', 'csv', 'jsonl'))),
        })
        .map(({ edits, ...rest }) => {
          const edited = ({ row, other, kept, fate }) =>
            fate > 5 ? row.map((cell, at) => (at < shape.keyWidth || kept[at] > 1 ? cell : other[at])) : row;
          const now = edits.filter(({ fate }) => fate !== 0).sort((a, b) => a.place - b.place);
          return {
            ...shape,
            ...rest,
            names,
            old: edits.filter(({ fate }) => fate !== 1).map(({ row }) => row),
            now: now.map(edited),
          };
        });
    });

const inQuotes = (cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

/** Rows of nothing but empty cells would be blank lines of CSV, so each row gets a last cell that is the same in all. */
function store({ names, newNames, formats, old, now }, folder) {
  return [old, now].map((rows, table) => {
    const order = table === 0 ? names : newNames;
    const cellsOf = (row) => [...order.map((name) => row[names.indexOf(name)]), 'z'];
    const format = rows.length === 0 ? 'csv' : formats[table];
    const objectOf = (row) => Object.fromEntries(cellsOf(row).map((cell, at) => [order[at] ?? 'z', cell || null]));
    const lines =
      format === 'csv'
        ? [[...order, 'z'], ...rows.map(cellsOf)].map((cells) => cells.map(inQuotes).join())
        : rows.map((row) => JSON.stringify(objectOf(row)));
    const path = join(folder, `${table === 0 ? 'old' : 'new'}.${format}`);
    writeFileSync(path, `${lines.join('\n')}\n`);
    return path;
  });
}

async function run(tables, paths, options, { tuning, ...way } = { tuning: {} }) {
  const on = tables.names.slice(0, tables.keyWidth).join() || undefined;
  const own = { on, ignore: 'z', outputFormat: 'csv', threads: 2, ...options, ...way };
  const { bytes, report } = await watch(tuning, (watching) => library.diff(...paths, { ...own, ...watching }));
  return { rows: parse(bytes).slice(1), diff: report.diff };
}

const inOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort();

function applied({ old, keyWidth, names }, changes, cellChanges) {
  const rows = old.map((row) => [...row]);
  const placeOf = (cells) => rows.findIndex((row) => cells.every((cell, at) => row[at] === cell));
  for (const [change, ...cells] of changes) {
    const row = cells.slice(0, -1);
    if (change === 'added') rows.push(row);
    else if (change === 'removed') expect(rows.splice(placeOf(row) >>> 0, 1)).toEqual([row]);
    else if (!cellChanges) rows[placeOf(row.slice(0, keyWidth))] = row;
  }
  for (const [change, ...cells] of cellChanges ?? []) {
    if (change !== 'changed') continue;
    const [row, [name, before, after]] = [rows[placeOf(cells.slice(0, keyWidth))], cells.slice(keyWidth)];
    expect(row.splice(names.indexOf(name), 1, after)).toEqual([before]);
  }
  return rows;
}

/** DuckDB counts the rows of one table that the other lacks. */
async function lacking(rows, others) {
  const listOf = (own) => `SELECT unnest([${inOrder(own).map((row) => `'${row}'`)}]::VARCHAR[])`;
  return Number((await sql(`SELECT count(*) FROM (${listOf(rows)} EXCEPT ALL ${listOf(others)})`))[0][0]);
}

test('applying a diff to the old table gives the new one, and no smaller diff would', () =>
  forAll(fc.tuple(tablePairs(fc.constantFrom(...TEXTS)), ways, fc.boolean()), 60, ([tables, way, sorted]) =>
    inFolder(async (folder) => {
      const { old, now, keyWidth } = tables;
      const paths = store(tables, folder);
      const { rows, diff } = await run(tables, paths, { rows: true, sorted }, way);
      expect(inOrder(applied(tables, rows))).toEqual(inOrder(now));
      expect([diff.removed + diff.changed, diff.added + diff.changed, diff.removed + diff.changed + diff.same]).toEqual(
        [await lacking(old, now), await lacking(now, old), old.length],
      );

      const keyOf = (row) => row.slice(0, keyWidth).join('\t');
      const counts = (key) => [old, now].map((own) => own.filter((row) => keyOf(row) === key).length);
      const keys = keyWidth === 0 ? [] : [...new Set([...old, ...now].map(keyOf))];
      expect(diff.repeatedKeys).toBe(keys.filter((key) => Math.max(...counts(key)) > 1).length);
      const changed = rows.filter(([change]) => change === 'changed').map((row) => keyOf(row.slice(1)));
      const isChanged = (key) =>
        `${counts(key)}` === '1,1' && new Set(inOrder([...old, ...now].filter((row) => keyOf(row) === key))).size > 1;
      expect(changed.toSorted()).toEqual(keys.filter(isChanged).sort());
      const order = rows.map((row) => keyOf(row.slice(1)));
      if (sorted) expect(order).toEqual(order.toSorted());

      const plain = await run(tables, paths, { sorted });
      expect(plain.diff).toEqual(diff);
      if (keyWidth > 0) expect(inOrder(applied(tables, rows, plain.rows))).toEqual(inOrder(now));
    }),
  ));

test('a key that is computed to be its own columns finds the same changes', () =>
  forAll(fc.tuple(tablePairs(fc.constantFrom(...TEXTS)), ways, fc.boolean()), 20, ([tables, way, sorted]) =>
    inFolder(async (folder) => {
      if (tables.keyWidth === 0) return;
      const paths = store(tables, folder);
      const on = tables.names.slice(0, tables.keyWidth).with(0, 'lower(upper(c0))').join();
      const [plain, computed] = [await run(tables, paths, {}), await run(tables, paths, { on, sorted }, way)];
      expect(inOrder(computed.rows)).toEqual(inOrder(plain.rows));
    }),
  ));

const hundredths = (cell) => (/^[-+\d]/.test(cell) ? Math.round(100 * Number(cell)) : undefined);

/** Whether two cells are equal under each set of options, in whole numbers that need no rounding. */
const RULES = [
  [{ numeric: true }, (a, b) => a === b],
  [{ tolerance: 0.01 }, (a, b) => Math.abs(a - b) <= 1],
  [{ tolerance: '1%' }, (a, b) => 100 * Math.abs(a - b) <= Math.abs(a)],
  [
    { tolerance: ['0.02', '1%'], trim: true, ignoreCase: true },
    (a, b) => Math.abs(a - b) <= Math.max(2, Math.abs(a) / 100),
  ],
];

test('under a tolerance, every way leaves the same rows, and no two of them are equal', () =>
  forAll(
    fc.tuple(tablePairs(fc.constantFrom(...NUMBERS)), ways, fc.constantFrom(...RULES)),
    61,
    ([tables, way, [rule, isClose]]) =>
      inFolder(async (folder) => {
        const paths = store(tables, folder);
        const options = { ...rule, rows: true };
        const { rows, diff } = await run(tables, paths, options, way);
        const shuffled = store({ ...tables, old: tables.old.toReversed(), now: tables.now.toReversed() }, folder);
        const plain = await run(tables, shuffled, options);
        expect([inOrder(rows), diff]).toEqual([inOrder(plain.rows), plain.diff]);

        const isEqual = (a, b) =>
          a === b || (![a, b].map(hundredths).includes(undefined) && isClose(hundredths(a), hundredths(b)));
        const changesIn = (a, b) => tables.names.filter((_, at) => !isEqual(a[at], b[at]));
        const rowsThatWere = (change) => rows.filter(([own]) => own === change).map((row) => row.slice(1, -1));
        for (const removed of rowsThatWere('removed'))
          for (const added of rowsThatWere('added')) expect(changesIn(removed, added)).not.toEqual([]);

        const sameKey = (own, row) =>
          own.filter((other) => other.every((cell, at) => at >= tables.keyWidth || cell === row[at]));
        const expected = tables.now.flatMap((row) => {
          const [old, now] = [tables.old, tables.now].map((own) => sameKey(own, row));
          const changes = tables.keyWidth > 0 && old.length === 1 && now.length === 1 ? changesIn(old[0], row) : [];
          return changes.length > 0 ? [['changed', ...row, changes.join(';')]] : [];
        });
        expect(inOrder(rows.filter(([change]) => change === 'changed'))).toEqual(inOrder(expected));
      }),
  ));
