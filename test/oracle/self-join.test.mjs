import { expect, test } from 'vitest';
import { bash } from '../support/shell.mjs';
import { selfJoinCases } from './cases.mjs';
import { library, watch } from './driver.mjs';
import { asWritten, cellsIn, inAnyOrder, inFolder, outputDelimiter, store } from './files.mjs';
import { flagsOf } from './flags.mjs';
import { forAll } from './property.mjs';
import { selfJoinInSql } from './sql.mjs';

const GRANDPARENTS = [{}, { via: true }, { distinct: true }];
const DEPTHS = [1, 3, 4, 5, 6, 7].map((depth) => ({ depth }));
const CLOSURE = { closure: true };

function headerOf({ closure, depth, via }) {
  if (closure) return ['child', 'ancestor', 'steps'];
  return depth ? ['child', 'ancestor'] : ['child', 'grandparent', ...(via ? ['parent'] : [])];
}

const byCells = (a, b) => (a.join('\0') < b.join('\0') ? -1 : 1);

function check({ table, options, tuning }, expected, way = {}) {
  return inFolder(async (folder) => {
    const [child, parent] = table.key.map((column) => table.names?.[column] ?? column + 1);
    const own = { ...options, child, parent, delimiter: table.delimiter, ...way.options };
    const input = store(table, folder, 'edges');
    const run = await watch({ ...tuning, ...way.tuning }, (watchers) =>
      library.selfJoin(input, { ...own, ...watchers }),
    );

    const delimiter = outputDelimiter(options, table);
    const found = cellsIn(run.bytes, delimiter);
    const rows = expected.rows.toSorted(byCells).map((row) => asWritten(row, delimiter));
    if (table.names) expect(found.shift()).toEqual(headerOf(options));
    if (options.sorted) expect(found).toEqual(rows);
    else expect(inAnyOrder(found)).toEqual(inAnyOrder(rows));

    const { tables, output, cycles } = run.report;
    const { length } = table.rows;
    expect(output.rows).toBe(rows.length);
    expect(tables).toMatchObject(
      expected.matched.map((matched) => ({
        rows: length,
        matched,
        unmatched: length - matched,
        nullKeys: expected.nullKeys,
      })),
    );
    if (options.closure) {
      expect(cycles.members).toBe(expected.cycleSteps.length);
      expect(cycles.example[0]).toBe(cycles.example.at(-1));
      expect(cycles.members > 0 ? expected.cycleSteps : [-1]).toContain(cycles.example.length - 1);
    }
    return run;
  });
}

test('a self-join in memory agrees with SQL', () =>
  forAll(selfJoinCases({ goals: [...GRANDPARENTS, ...DEPTHS, CLOSURE, CLOSURE, CLOSURE] }), 120, async (job) => {
    const { report } = await check(job, await selfJoinInSql(job));
    expect(report.rounds).toBeUndefined();
  }));

test('a self-join on threads gives the bytes of one thread', () =>
  forAll(selfJoinCases({ goals: [{ via: true }, { depth: 3 }, CLOSURE] }), 6, async (job) => {
    const expected = await selfJoinInSql(job);
    const threaded = await check(job, expected, { options: { threads: 2 }, tuning: { inlineBytes: 0 } });
    expect(threaded.threads).toBe(2);
    expect(threaded.bytes).toEqual((await check(job, expected)).bytes);
  }));

const ROUTES = [{}, { via: true }];
const PARTITION = { strategy: 'partition' };

test('grandparents from partitions agree with SQL', () =>
  forAll(selfJoinCases({ goals: ROUTES }), 100, async (job) => {
    const { report, phases } = await check(job, await selfJoinInSql(job), { options: PARTITION });
    expect(phases).toContain('joining');
    expect(report.rounds).toBeUndefined();
  }));

test('partitions on threads give the bytes of one thread', () =>
  forAll(selfJoinCases({ goals: ROUTES }), 5, async (job) => {
    const expected = await selfJoinInSql(job);
    const threaded = await check(job, expected, { options: { ...PARTITION, threads: 2 }, tuning: { inlineBytes: 0 } });
    expect(threaded.threads).toBe(2);
    expect(threaded.bytes).toEqual((await check(job, expected, { options: PARTITION })).bytes);
  }));

test.each([
  ['grandparents', 6, GRANDPARENTS],
  ['--depth', 3, DEPTHS],
  ['--closure', 4, [CLOSURE]],
])('%s in rounds agrees with SQL, and reports the cycle that memory does', (_, runs, goals) =>
  forAll(selfJoinCases({ goals }), runs, async (job) => {
    const expected = await selfJoinInSql(job);
    const { report } = await check(job, expected, { options: { strategy: 'repartition' } });
    expect(report.rounds).toBeGreaterThan(0);
    if (job.options.depth) expect(report.rounds).toBe(Math.ceil(Math.log2(job.options.depth)) + 1);
    expect(report.cycles).toEqual((await check(job, expected)).report.cycles);
  }),
);

test.each([
  ['partition', ROUTES],
  ['repartition', [{ distinct: true }]],
])('edges that outgrow memory go on under %s', (strategy, goals) =>
  forAll(selfJoinCases({ goals }), 3, async (job) => {
    const { report } = await check(job, await selfJoinInSql(job), { options: { strategy: 'broadcast', memory: 100 } });
    if (job.table.rows.length === 0) return;
    expect(report.notes).toContain(`The broadcast strategy outgrew its memory, so ${strategy} took over.`);
  }),
);

test('the bare pipe agrees with SQL', () =>
  forAll(selfJoinCases({ bare: true, goals: GRANDPARENTS }), 7, (job) =>
    inFolder(async (cwd) => {
      const { via, distinct, ...keyOptions } = job.options;
      const [child, parent] = job.table.key.map((column) => column + 1);
      store(job.table, cwd, 'edges', 'file');
      const map = `mrjoin-map --self-join ${flagsOf({ ...keyOptions, child, parent })} < edges`;
      const line = `${map} | sort | mrjoin-reduce ${flagsOf({ via, distinct })}`;
      const { stderr, bytes } = await bash(line, { cwd, env: { MRJOIN_TUNING: JSON.stringify(job.tuning) } });
      expect(stderr).toBe('');
      expect(inAnyOrder(cellsIn(bytes, '\t'))).toEqual(inAnyOrder((await selfJoinInSql(job)).rows));
    }),
  ));
