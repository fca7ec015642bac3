// Random forests under --tree, against DuckDB's recursive queries.
import { writeFileSync } from 'node:fs';
import { join as pathOf } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { site } from '../runners/hadoop/site.mjs';
import { library, watch } from './driver.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

const orNull = (value) => fc.option(value, { freq: 6 });

/** A row names an earlier one as its parent, by how far back that is. Small steps make deep trees. */
const row = fc.record({
  back: fc.oneof({ arbitrary: fc.constant(1), weight: 3 }, fc.integer({ min: 0, max: 30 })),
  kind: fc.constantFrom(...Array(12).fill('plain'), 'no row', 'repeated', 'nameless'),
  label: orNull(fc.constantFrom('a', 'ab', 'a b', 'b/c', 'é"\n,', 'x\ty', 'a long label of more than 32 bytes')),
  pay: orNull(fc.constantFrom('1.50', '2.25', '-7.00', '90071992547409.91')),
  spellings: fc.tuple(fc.nat(1), fc.nat(1)),
  place: fc.nat(99),
});

/** How names are spelled under each key rule, and their key in SQL. */
const RULES = {
  none: { options: {}, spell: (id) => (id % 7 === 3 ? `n,"${id}` : `n${id}`), key: (cell) => cell },
  folded: {
    options: { trim: true, ignoreCase: true },
    spell: (id, way) => [`n${id}`, `N${id} `][way],
    key: (cell) => `lower(trim(${cell}))`,
  },
  numeric: {
    options: { numeric: true },
    spell: (id, way) => [`${id}`, `0${id}.0`][way],
    key: (cell) => `${cell}::DOUBLE`,
  },
};

const AGGREGATES = ['count(*)', 'count(label)', 'sum(pay)', 'min(pay)', 'max(label)', 'first(pay)', 'last(label)'];
const SHAPES = [
  {},
  {},
  { drop: 'path' },
  { select: 'descendants, label, root, id' },
  { select: 'path' },
  { where: 'depth % 2 = 1 or pay > 2', select: 'id, depth + descendants as reach, path' },
];

const jobs = fc.record({
  rows: fc.array(row, { maxLength: 70, size: 'max' }),
  rule: fc.constantFrom('none', 'none', 'folded', 'numeric'),
  hasLabel: fc.boolean(),
  isComputed: fc.constantFrom(false, false, true),
  aggregates: fc.shuffledSubarray(AGGREGATES, { maxLength: 3 }),
  shape: fc.constantFrom(...SHAPES),
  sorted: fc.boolean(),
});

/** The first row has a value in every column, so that each column's kind can be found. */
function tableOf({ rows, rule }) {
  const { spell } = RULES[rule];
  const made = rows.flatMap(({ back, kind, label, pay, spellings, place }, id) => {
    const parent = (way) => (back === 0 || back > id ? null : spell(id - back, way));
    const cells = [
      kind === 'nameless' ? null : spell(id, spellings[0]),
      parent(spellings[1]),
      label,
      kind === 'nameless' ? '1.50' : pay,
    ];
    const repeat = [spell(id, 1 - spellings[0]), parent(1 - spellings[1]), 'again', '0.25'];
    return { 'no row': [], repeated: [cells, repeat] }[kind]?.map((own) => [place, own]) ?? [[place, cells]];
  });
  return [[spell(100, 0), null, 'a', '1.50'], ...made.sort(([a], [b]) => a - b).map(([, cells]) => cells)];
}

const quoted = (cell, quote) => quote + cell.replaceAll(quote, quote + quote) + quote;

const csvOf = (table) =>
  `id,boss,label,pay\n${table.map((cells) => `${cells.map((cell) => (cell === null ? '' : quoted(cell, '"')))}\n`).join('')}`;

function optionsOf({ rule, hasLabel, isComputed, aggregates, shape, sorted }) {
  const agg = aggregates.map((item, at) => `${item} as a${at}`).join() || undefined;
  const label = hasLabel ? (isComputed ? "label || ''" : 'label') : undefined;
  const parent = isComputed ? "boss || ''" : 'boss';
  return { tree: true, child: 'id', parent, label, agg, sorted, ...RULES[rule].options, ...shape };
}

async function expectedOf(job, table) {
  const { key } = RULES[job.rule];
  const { select = '*', drop, where = true } = job.shape;
  const values = table.map(
    (cells, line) => `(${cells.map((cell) => (cell === null ? 'NULL' : quoted(cell, "'")))}, ${line})`,
  );
  await database.run(`CREATE OR REPLACE TABLE t (id TEXT, boss TEXT, label TEXT, pay DECIMAL(20, 2), line INT);
    INSERT INTO t VALUES ${values}`);
  const aggregates = job.aggregates.map(
    (item, at) => `, ${item.replace(/^((first|last)\(\w+)/, '$1 ORDER BY line')} a${at}`,
  );
  const rank = job.hasLabel ? 'step' : "''";
  const sql = `WITH RECURSIVE keyed AS (SELECT *, ${key('id')} k, ${key('boss')} up FROM t),
    given AS (SELECT k, up, id, ${job.hasLabel ? 'coalesce(label, id)' : 'id'} step FROM keyed WHERE k IS NOT NULL
      QUALIFY line = min(line) OVER (PARTITION BY k)),
    names AS (FROM given UNION ALL SELECT up, NULL, min(boss), min(boss) FROM keyed
      WHERE k IS NOT NULL AND up NOT IN (SELECT k FROM given) GROUP BY up),
    down AS (SELECT k, id root, 0 depth, step path, [(${rank}, k)] place, [k] above FROM names WHERE up IS NULL UNION ALL
      SELECT n.k, root, depth + 1, path || '/' || step, list_append(place, (${rank}, n.k)), list_append(above, n.k)
      FROM down JOIN names n ON n.up = down.k),
    totals AS (SELECT top k, count(DISTINCT k) - 1 descendants ${aggregates.join('')}
      FROM (SELECT k, unnest(above) top FROM down) JOIN keyed USING (k) GROUP BY top),
    whole AS (SELECT id, boss, label, pay, root, depth, path, totals.* EXCLUDE (k) FROM keyed
      LEFT JOIN down USING (k) LEFT JOIN totals USING (k) ORDER BY ${job.sorted ? 'place NULLS LAST, ' : ''} line)
    SELECT coalesce(COLUMNS(*)::TEXT, '') FROM (SELECT ${drop ? `* EXCLUDE (${drop})` : select} FROM whole WHERE ${where})`;
  return (await database.runAndReadAll(sql)).getRowsJS();
}

function expectRows(bytes, expected, isInOrder, job) {
  const lines = (rows) => rows.map((cells) => JSON.stringify(cells))[isInOrder ? 'slice' : 'sort']();
  expect(lines(parse(bytes).slice(1)), JSON.stringify(optionsOf(job))).toEqual(lines(expected));
}

/** Runs the job in each of these ways. Only the first may be one that holds the tree in memory, which keeps the rows' order. */
function check(job, ...ways) {
  return inFolder(async (folder) => {
    const [table, path] = [tableOf(job), pathOf(folder, 't.csv')];
    writeFileSync(path, csvOf(table));
    const expected = await expectedOf(job, table);
    const runs = [];
    for (const [tuning, settings] of ways) {
      const run = await watch(tuning, (watching) =>
        library.selfJoin(path, { ...optionsOf(job), ...settings, ...watching }),
      );
      expectRows(run.bytes, expected, job.sorted || run.report.rounds === undefined, job);
      expect(run.report.output.rows).toBe(expected.length);
      runs.push(run);
    }
    return runs;
  });
}

const SMALL_BLOCKS = { blockBytes: 90, chunkBytes: 50 };
const IN_MEMORY = [{}, {}];

test('a tree in memory agrees with SQL', () =>
  forAll(jobs, 40, async (job) => {
    const runs = await check(job, IN_MEMORY, [{ ...SMALL_BLOCKS, hashMask: 3 }, {}]);
    for (const { report } of runs) expect(report.rounds).toBeUndefined();
  }));

test.each([
  ['in rounds', 8, [{}, { strategy: 'partition' }]],
  [
    'in rounds that spill',
    4,
    [
      { ...SMALL_BLOCKS, blockBytes: 400, spillBytes: 600 },
      { strategy: 'repartition', memory: 1 },
    ],
  ],
])('a tree %s agrees with SQL, and has the report of one in memory', (_, runs, way) =>
  forAll(jobs, runs, async (job) => {
    const [held, { report }] = await check(job, IN_MEMORY, way);
    expect(report.rounds).toBeGreaterThan(1);
    expect({ ...report, rounds: undefined }).toEqual(held.report);
  }),
);

test('threads give the bytes that one thread gives', () =>
  forAll(fc.tuple(jobs, fc.constantFrom('broadcast', 'partition')), 2, async ([job, strategy]) => {
    const tuning = { ...SMALL_BLOCKS, inlineBytes: 0 };
    const [one, three] = await check(job, [tuning, { strategy, threads: 1 }], [tuning, { strategy, threads: 3 }]);
    expect(three.threads).toBeGreaterThan(1);
    expect(three.bytes).toEqual(one.bytes);
  }));

test('a tree on Hadoop agrees with SQL', () =>
  forAll(fc.tuple(jobs, fc.constantFrom('hdfs:///t.csv', 't.csv')), 2, async ([given, path]) => {
    const job = { ...given, rows: given.rows.slice(0, 8) };
    const table = tableOf(job);
    const own = site({ 't.csv': csvOf(table) });
    const flags = Object.entries(optionsOf(job)).flatMap(([name, value]) => {
      const flag = `--${name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
      return value === true ? [flag] : value ? [flag, value] : [];
    });
    const { status, stderr, bytes } = await own.onHadoop(
      'self-join',
      path,
      ...flags,
      ...(job.sorted ? [] : ['--reducers', '2']),
    );
    expect(status, stderr).toBe(0);
    expectRows(bytes, await expectedOf(job, table), job.sorted, job);
    expect(own.leftovers()).toEqual([]);
  }));
