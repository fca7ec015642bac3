// Holds --components and --multiply to DuckDB's recursive queries, in every way that they can run.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hdfs, site } from '../runners/hadoop/site.mjs';
import { library, watch } from './driver.mjs';
import { inFolder } from './files.mjs';
import { flagsOf } from './flags.mjs';
import { forAll } from './property.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
const query = async (sql) => (await database.runAndReadAll(sql)).getRowsJS();

/** Each key rule has the spellings of name number N, and the SQL that makes a key of a cell. */
const RULES = [
  { options: {}, key: (cell) => cell, spellings: (n) => [[`n${n}`, `é, "${n}"`, `${'long'.repeat(70)}${n}`][n % 3]] },
  { options: { ignoreCase: true }, key: (cell) => `lower(${cell})`, spellings: (n) => [`ab${n}`, `Ab${n}`, `aB${n}`] },
  { options: { trim: true }, key: (cell) => `trim(${cell})`, spellings: (n) => [`x${n}`, ` x${n}`, `x${n} `] },
  { options: { numeric: true }, key: (cell) => `${cell}::DOUBLE`, spellings: (n) => [`${n}`, `00${n}`, `${n}.0`] },
];

const QUANTITIES = ['1', '2', '3', '0', '-2', '0.5', '1.25', '2.00', '-0.1', '9973'];

/** With `isAcyclic`, each edge leads to a higher number. A cell that is null is empty. */
function cases({ names, rows, isAcyclic }) {
  const end = fc.tuple(fc.nat(names), fc.nat(2), fc.nat(11));
  const row = fc.tuple(end, end, fc.constantFrom(...QUANTITIES));
  return fc
    .tuple(fc.constantFrom(...RULES), fc.array(row, { maxLength: rows, size: 'max' }), fc.constantFrom(-1, -1, 3))
    .map(([rule, drawn, hashMask]) => {
      const cell = ([n, spelling, luck]) => (luck === 0 ? null : (rule.spellings(n)[spelling] ?? rule.spellings(n)[0]));
      const edges = drawn
        .filter(([a, b]) => !isAcyclic || a[0] !== b[0])
        .map(([a, b, qty]) => (isAcyclic && a[0] > b[0] ? [cell(b), cell(a), qty] : [cell(a), cell(b), qty]));
      return { rule, edges, hashMask };
    });
}

const csvCell = (cell) => (/[",]/.test(cell ?? '') ? `"${cell.replaceAll('"', '""')}"` : (cell ?? ''));
const csvLine = (cells) => cells.map(csvCell).join();
const csvOf = (edges) => `a,b,qty\n${edges.map((row) => `${csvLine(row)}\n`).join('')}`;

function edgesInSql({ rule, edges }) {
  const literal = (cell) => (cell === null ? 'NULL' : `'${cell}'`);
  const rows = [[null, null, '1'], ...edges].map((row) => `(${row.map((cell) => `${literal(cell)}::VARCHAR`)})`);
  return `edges AS (SELECT *, ${rule.key('a')} AS ka, ${rule.key('b')} AS kb FROM (VALUES ${rows}) t(a, b, qty))`;
}

async function componentsInSql(job) {
  const rows = await query(`WITH RECURSIVE ${edgesInSql(job)},
    links AS (SELECT ka, kb, a FROM edges UNION ALL SELECT kb, ka, b FROM edges),
    names AS (SELECT ka AS key, min(a) AS name FROM links WHERE ka IS NOT NULL GROUP BY ka),
    reach(key, other) AS (SELECT key, name FROM names UNION SELECT kb, other FROM reach JOIN links ON key = ka)
    SELECT name, min(other) FROM names JOIN reach USING (key) GROUP BY name`);
  const sizes = new Map();
  for (const [, component] of rows) sizes.set(component, (sizes.get(component) ?? 0) + 1);
  const [largest] = [...sizes].sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
  const components = {
    count: sizes.size,
    names: rows.length,
    alone: [...sizes.values()].filter((size) => size === 1).length,
    ...(largest && { largest: { component: largest[0], names: largest[1] } }),
  };
  return { lines: ['name,component', ...rows.map(csvLine)], report: { components } };
}

/** Lists every route. A DECIMAL has one scale for all rows, so the digits and the scale are worked out apart. */
async function totalsInSql(job) {
  const rows = await query(`WITH RECURSIVE ${edgesInSql(job)},
    steps AS (SELECT ka, kb, a, b, replace(qty, '.', '')::HUGEINT AS digits, length(split_part(qty, '.', 2)) AS scale
      FROM edges WHERE ka IS NOT NULL AND kb IS NOT NULL),
    routes AS (FROM steps UNION ALL
      SELECT r.ka, s.kb, r.a, s.b, r.digits * s.digits, r.scale + s.scale FROM routes r JOIN steps s ON r.kb = s.ka)
    SELECT min(a), min(b), sum(digits * ('1' || repeat('0', most - scale))::HUGEINT)::VARCHAR, max(scale)::INT
    FROM (SELECT *, max(scale) OVER (PARTITION BY ka, kb) AS most FROM routes) GROUP BY ka, kb`);
  const [[edges]] = await query(`WITH ${edgesInSql(job)}
    SELECT count(DISTINCT (ka, kb))::INT FROM edges WHERE ka IS NOT NULL AND kb IS NOT NULL`);
  const spelled = (digits, scale) =>
    digits.replace(/\d+/, (all) => (scale ? all.padStart(scale + 1, '0').replace(RegExp(`.{${scale}}$`), '.$&') : all));
  const lines = rows.map(([child, ancestor, digits, scale]) => csvLine([child, ancestor, spelled(digits, scale)]));
  return { lines: ['child,ancestor,qty', ...lines], report: { graph: { edges } } };
}

const SMALL = { blockBytes: 256, chunkBytes: 128, windowBytes: 256 };
const IN_ROUNDS = { strategy: 'repartition', memory: 1 };

describe.each([
  ['--components', { components: true }, cases({ names: 60, rows: 70 }), componentsInSql],
  ['--multiply', { closure: true, multiply: 'qty' }, cases({ names: 8, rows: 22, isAcyclic: true }), totalsInSql],
])('%s agrees with SQL', (_, goal, jobs, inSql) => {
  const optionsOf = ({ rule }) => ({ child: 'a', parent: 'b', ...goal, ...rule.options });

  function expectAnswer(text, report, expected) {
    const [header, ...rows] = text.split('\n').slice(0, -1);
    expect([header, ...rows.sort()]).toEqual([expected.lines[0], ...expected.lines.slice(1).sort()]);
    expect(report).toMatchObject({ ...expected.report, output: { rows: rows.length } });
  }

  const check = (job, options = {}, tuning = {}) =>
    inFolder(async (folder) => {
      const path = join(folder, 'edges.csv');
      writeFileSync(path, csvOf(job.edges));
      const run = await watch({ hashMask: job.hashMask, ...tuning }, (watching) =>
        library.selfJoin(path, { ...optionsOf(job), ...options, ...watching }),
      );
      expectAnswer(run.bytes.toString(), run.report, await inSql(job));
      return run;
    });

  const countsOf = ({ left, graph, components }) => ({ ...left, name: '', graph, components });

  test('in memory', () =>
    forAll(jobs, 40, async (job) => {
      expect((await check(job, {}, job.edges.length % 2 ? SMALL : {})).report.rounds).toBeUndefined();
    }));

  test('under --strategy partition', () =>
    forAll(jobs, 10, async (job) => void (await check(job, { strategy: 'partition' }, SMALL))));

  test('in rounds, with the counts that memory gives', () =>
    forAll(jobs, 10, async (job) => {
      const spillBytes = [300, 2500, 6000, 1 << 20][job.edges.length % 4];
      const { report } = await check(job, IN_ROUNDS, { ...SMALL, blockBytes: 1024, spillBytes });
      expect(report.rounds).toBeGreaterThan(0);
      expect(countsOf(report)).toEqual(countsOf((await check(job)).report));
    }));

  test.each([
    ['in memory', {}],
    ['in rounds', IN_ROUNDS],
  ])('on threads %s, with the bytes of one thread', (_, options) =>
    forAll(jobs, 1, async (job) => {
      const tuning = { ...SMALL, inlineBytes: 0, spillBytes: 2500 };
      const threaded = await check(job, { ...options, threads: 2 }, tuning);
      expect(threaded.threads).toBeGreaterThan(1);
      expect(threaded.bytes).toEqual((await check(job, { ...options, threads: 1 }, tuning)).bytes);
    }),
  );

  test('on Hadoop', () =>
    forAll(
      jobs.filter(({ edges }) => edges.length > 15),
      1,
      async (job) => {
        const own = site({ 'edges.csv': csvOf(job.edges) });
        const flags = flagsOf(optionsOf(job)).split(' ');
        const way = ['--runner', 'hadoop', '--node', process.execPath, '--reducers', '2', '--report', 'report.json'];
        const env = { MRJOIN_TUNING: JSON.stringify({ spillBytes: 400 }) };
        const { stdout, stderr, status } = await own.launch(['self-join', hdfs('edges.csv'), ...flags, ...way], { env })
          .done;
        expect(status, stderr).toBe(0);
        expectAnswer(stdout, JSON.parse(Buffer.from(own.read('report.json'), 'latin1')), await inSql(job));
        expect(own.leftovers()).toEqual([]);
      },
    ));
});
