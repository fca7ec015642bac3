// The block shuffle's mapper and reducer against SQL, with this file as Hadoop's sort.
import { ok } from 'node:assert';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textAt } from '../../src/base/bytes';
import { formatOf } from '../../src/formats/formats';
import { BloomFilter } from '../../src/operators/hash/bloom-filter';
import { inOrder, kernelFor, scannerOf } from '../../src/operators/table-scanner';
import { keepsLoneRows } from '../../src/rules/join-types';
import { buildReport } from '../../src/rules/report';
import { Tally } from '../../src/rules/tally';
import { openFile } from '../../src/storage/local/read';
import { BlockJoiner } from '../../src/tasks/blocks/block-joiner';
import { BlockWriter } from '../../src/tasks/blocks/block-writer';
import { decodeSpec } from '../../src/tasks/task-spec';
import { joinCases, TYPES } from './cases.mjs';
import { isMisleadingStart } from './check.mjs';
import { DIALECTS, plainCell } from './dialects.mjs';
import { joinArguments, library, withTuning } from './driver.mjs';
import { expectedOf, expectReport, expectRows, expectUnmatched } from './expected.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';

async function specOf(job, folder) {
  const [inputs, options] = joinArguments(job, folder, 'file');
  const explained = await withTuning({ ...job.tuning, orderedBytes: 0 }, () =>
    library.join(inputs, { ...options, strategy: 'repartition' }).explain(),
  );
  return decodeSpec(/--job (\S+)/.exec(explained)[1]);
}

async function* batchesOf({ job, files }, table, tally = new Tally(job), usesKernel = false) {
  const scan = inOrder(scannerOf(job, table, tally, kernelFor(usesKernel, tally)));
  const reader = await openFile(files[table][0]);
  for await (const block of formatOf(job.tables[table].format).blocks(reader, job, {})) yield* scan(block);
}

async function eachKey(spec, table, visit) {
  for await (const { count, view, keyStarts, keyEnds } of batchesOf(spec, table)) {
    for (let row = 0; row < count; row++) if (keyStarts[row] >= 0) visit(view, keyStarts[row], keyEnds[row]);
  }
}

/** As the planner allows them, but with the probe side's first keys as the hot ones. */
async function hintsFor(spec, { probe, hotKeys, shares, filters }) {
  const { tables, type } = spec.job;
  if (tables.length > 2 || tables[probe].unique) return {};
  const keys = new Set();
  await eachKey(spec, probe, (...key) => keys.add(textAt(...key)));
  const spread = { table: probe, shares, keys: [...keys].slice(0, hotKeys) };
  if (!filters || keepsLoneRows(type, probe) || tables[probe].saveUnmatched) return { spread };
  const bloom = BloomFilter.forKeys(5000);
  await eachKey(spec, 1 - probe, (...key) => bloom.add(...key));
  return { spread, filter: { table: probe, bloom } };
}

/** Two mappers take turns at the batches of every table. */
async function map(spec, shuffle, hints) {
  const tally = new Tally(spec.job);
  const writers = [0, 1].map((mapper) => new BlockWriter(spec.job, shuffle, mapper, tally, hints));
  const records = [];
  const keep = (chunks) => {
    for (const { bytes } of chunks) records.push(Buffer.from(bytes));
  };
  for (const table of spec.job.tables.keys()) {
    for await (const rows of batchesOf(spec, table, tally, shuffle.usesKernel))
      keep(writers.reverse()[0].emit(table, rows));
  }
  for (const writer of writers) keep(writer.finish());
  return { records: records.sort(Buffer.compare), tally };
}

const asInput = (records) => Buffer.concat(records.flatMap((record) => [record, Buffer.from('\n')]));

function reduce(job, shuffle, spread, input, channels = [[], [], []]) {
  const work = new BlockJoiner(job, shuffle, shuffle.usesKernel, spread);
  let at = 0;
  const read = (into) => {
    const count = input.copy(into.subarray(0, 1000), 0, at);
    at += count;
    return count;
  };
  for (const step of [() => work.take(read), () => work.finish()]) {
    for (const { channel, bytes } of step()) channels[channel].push(Buffer.from(bytes));
  }
  return work.tally.toJSON();
}

async function shuffled(spec, shuffle) {
  const hints = await hintsFor(spec, shuffle);
  const { records, tally } = await map(spec, shuffle, hints);
  const channels = [[], [], []];
  for (const reducer of [0, 1]) {
    const input = asInput(records.filter((record) => record[4] % 2 === reducer));
    tally.merge(reduce(spec.job, shuffle, hints.spread, input, channels));
  }
  return { channels: channels.map((chunks) => Buffer.concat(chunks)), tally };
}

function check(job, { windowBytes, ...shuffle }) {
  return inFolder(async (folder) => {
    const spec = await specOf({ ...job, tuning: { ...job.tuning, windowBytes } }, folder).catch((error) =>
      ok(isMisleadingStart(error), error),
    );
    if (!spec) return undefined;
    const run = () => shuffled(spec, { ...shuffle, probe: shuffle.probe % job.tables.length });
    const expected = await expectedOf(job);
    if (expected.isInvalid) return expect(run()).rejects.toMatchObject({ code: 'REPEATED_KEY' });
    const { channels, tally } = await run();
    expectRows(channels[0], { ...expected, header: undefined }, 'any');
    for (const [side, { saveUnmatched }] of spec.job.tables.entries()) {
      if (saveUnmatched) expectUnmatched(channels[side + 1], job.tables[side], expected.sides[side].unmatched);
    }
    expectReport(
      buildReport(spec.job, { tally, names: ['left', 'right'], condition: expected.condition, notes: [] }),
      expected,
    );
    return tally;
  });
}

const shuffles = fc.record({
  probe: fc.nat(3),
  partitions: fc.constantFrom(1, 2, 5, 40),
  memory: fc.constantFrom(1 << 22, 1 << 22, 1, 300, 5000),
  windowBytes: fc.constantFrom(1 << 17, 64),
  usesKernel: fc.boolean(),
  hotKeys: fc.nat(3),
  shares: fc.integer({ min: 1, max: 4 }),
  filters: fc.boolean(),
});

test('blocks agree with SQL, however little a reducer may hold, and with a filter and spread keys', () =>
  forAll(
    fc.tuple(joinCases({ fixed: { sorted: undefined } }), shuffles),
    200,
    async (own) => void (await check(...own)),
  ));

function tableOf(keys) {
  const rows = keys.map((key, number) => [key, `v${number}`].map((text) => plainCell(text)));
  return { dialect: DIALECTS.tsv, header: false, lineEnd: '\n', key: [0], lines: rows, rows };
}

const many = (count, key) => Array.from({ length: count }, (_, number) => key(number));
const ROOMY = { probe: 1, partitions: 2, memory: 1 << 22, usesKernel: true, hotKeys: 0, shares: 1 };

test.each(TYPES.flatMap((type) => [0, 1].map((probe) => [type, probe])))(
  'hot keys with rows in every share: --type %s, probing with table %i',
  async (type, probe) => {
    const tables = [tableOf([...'hbh']), tableOf(many(600, (n) => 'hxhy'[n % 4]))];
    const job = { tables: probe ? tables : tables.reverse(), options: { type }, tuning: { blockBytes: 200 } };
    const tally = await check(job, { ...ROOMY, probe, hotKeys: 2, shares: 3, windowBytes: 64 });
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
  );
});

test('blocks that are out of order or cut short fail the task', () =>
  inFolder(async (folder) => {
    const spec = await specOf({ tables: [tableOf(['a']), tableOf(['a'])], options: {}, tuning: {} }, folder);
    const { records } = await map(spec, ROOMY, {});
    const reducing = (input) => () => reduce(spec.job, ROOMY, undefined, input);
    expect(reducing(asInput(records))().counts.written).toBe(1);
    expect(reducing(asInput(records.toReversed()))).toThrow('not in order');
    expect(reducing(asInput([records[0], ...records]))).toThrow('not in order');
    expect(reducing(asInput(records).subarray(0, -1))).toThrow('not whole');
  }));
