// The mappers and reducers of an equal join against SQL.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOperator } from '../../src/operators/hash/operator';
import { asInput, reduceInput } from '../tasks/shuffle.mjs';
import { joinCases, TYPES } from './cases.mjs';
import { DIALECTS, plainCell } from './dialects.mjs';
import { expectedOf } from './expected.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';
import { byHash, byMerge, checkTasks, mapByHash, specOf, taskWays } from './tasks.mjs';

function check(job, way, runs = [byHash]) {
  return inFolder(async (folder) => {
    const spec = await specOf(job, folder);
    const expected = await expectedOf(job);
    let checked;
    for (const run of spec ? runs : []) checked = await checkTasks(job, expected, spec, run, way);
    return checked;
  });
}

test('blocks agree with SQL, however little a reducer may hold, and with a filter and spread keys', () =>
  forAll(fc.tuple(joinCases(), taskWays), 200, async (own) => void (await check(...own, [byHash, byMerge]))));

function tableOf(keys) {
  const rows = keys.map((key, number) => [key, `v${number}`].map((text) => plainCell(text)));
  return { dialect: DIALECTS.tsv, header: false, lineEnd: '\n', key: [0], lines: rows, rows };
}

const many = (count, key) => Array.from({ length: count }, (_, number) => key(number));
const ROOMY = { probe: 1, partitions: 2, memory: 1 << 22, hotKeys: 0, shares: 1 };

test.each(TYPES.flatMap((type) => [0, 1].map((probe) => [type, probe])))(
  'hot keys with rows in every share: --type %s, probing with table %i',
  async (type, probe) => {
    const tables = [tableOf([...'hbh']), tableOf(many(600, (n) => 'hxhy'[n % 4]))];
    const job = {
      tables: probe ? tables : tables.reverse(),
      options: { type },
      tuning: { blockBytes: 200, windowBytes: 64 },
    };
    const { tally } = await check(job, { ...ROOMY, probe, hotKeys: 2, shares: 3 });
    expect(tally.counts.sides[probe].matched).toBe(300);
  },
);

test.each([
  ['one key', () => 'k'],
  ['null keys', () => ''],
  ['distinct keys', (number) => `k${number}`],
])('a partition of %s, beyond what the arena could take', async (_, key) => {
  const tables = [tableOf([...many(20_000, key), 'other']), tableOf(['k', 'k7', 'other', '', 'none'])];
  await check(
    { tables, options: { type: 'full' }, tuning: { spillBytes: 1 << 16 } },
    { ...ROOMY, partitions: 1, memory: 1 << 15 },
    [byHash, byMerge],
  );
});

test.each(TYPES.map((type) => [type, ['inner', 'right'].includes(type) ? 0 : 1]))(
  'with --type %s, the filter drops rows of table %i and a hot key is counted once',
  async (type, probe) => {
    const tables = [
      tableOf([...'hxhhxhhxhbb', ...many(4000, (n) => `l${n}`), '']),
      tableOf([...'hyhhyhyhyb', ...many(4000, (n) => `r${n}`), '']),
    ];
    const way = { ...ROOMY, probe, shares: 7, hotKeys: 2, filters: true };
    const { tally, tallies } = await check({ tables, options: { type }, tuning: {} }, way);
    // The one null key is counted by the mapper in any case.
    expect(tallies[0].counts.sides[probe].unmatched > 1).toBe(type !== 'full');
    expect(tally.topMultipliers()[0]).toEqual(['semi', 'anti'].includes(type) ? undefined : ['h', [6, 5]]);
  },
);

test('blocks that are out of order or cut short fail the task', () =>
  inFolder(async (folder) => {
    const spec = await specOf({ tables: [tableOf(['a']), tableOf(['a'])], options: {}, tuning: {} }, folder);
    const { plan, records } = await mapByHash(spec, ROOMY);
    const reducing = (input) => () => reduceInput(hashOperator, plan, input);
    expect(reducing(asInput(records))().counts.written).toBe(1);
    expect(reducing(asInput(records.toReversed()))).toThrow('not in order');
    expect(reducing(asInput([records[0], ...records]))).toThrow('not in order');
    expect(reducing(asInput(records).subarray(0, -1))).toThrow('incomplete');
  }));
