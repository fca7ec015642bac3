// A planned job's tasks in this process, with this file as Hadoop's sort. Each way gives its channels and its tallies.
import { ok, rejects } from 'node:assert';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { textAt } from '../../src/base/bytes';
import { formatOf } from '../../src/formats/formats';
import { createHeap } from '../../src/kernel/heap';
import { Kernel } from '../../src/kernel/kernel';
import { BloomFilter } from '../../src/operators/hash/bloom-filter';
import { PartitionJoin } from '../../src/operators/hash/partition-join';
import { inOrder, scannerOf } from '../../src/operators/table-scanner';
import { buildReport } from '../../src/rules/report';
import { Tally } from '../../src/rules/tally';
import { ByteReader } from '../../src/storage/byte-reader';
import { BlockJoiner } from '../../src/tasks/blocks/block-joiner';
import { BlockWriter } from '../../src/tasks/blocks/block-writer';
import { Tagger } from '../../src/tasks/map/tagger';
import { ReduceWork } from '../../src/tasks/reduce/reduce-work';
import { decodeSpec } from '../../src/tasks/task-spec';
import { isMisleadingStart } from './check.mjs';
import { joinArguments, library, withTuning } from './driver.mjs';
import { expectReport, expectRows, expectUnmatched } from './expected.mjs';

/** What the driver tells its tasks, with each table's bytes. Undefined if the job was rightly refused. */
export async function specOf(job, folder) {
  const [inputs, options] = joinArguments(job, folder, 'file');
  const explained = await withTuning({ ...job.tuning, orderedBytes: 0 }, () =>
    library.join(inputs, { ...options, strategy: 'repartition' }).explain(),
  ).catch((error) => ok(isMisleadingStart(error), error));
  if (!explained) return undefined;
  const spec = decodeSpec(/--job (\S+)/.exec(explained)[1]);
  return { ...spec, texts: spec.files.map(([{ path }]) => readFileSync(path)) };
}

/** `probe` is taken modulo the number of tables. */
export const taskWays = fc.record({
  probe: fc.nat(3),
  partitions: fc.constantFrom(1, 2, 5, 40),
  memory: fc.constantFrom(1 << 22, 1 << 22, 1, 300, 5000),
  usesKernel: fc.boolean(),
  hotKeys: fc.nat(3),
  shares: fc.integer({ min: 1, max: 4 }),
  filters: fc.boolean(),
});

const HEAP = createHeap(64 << 20, 1);
const KERNEL = Kernel.of(HEAP, 0);
const kernelOf = ({ usesKernel }) => (usesKernel ? KERNEL : undefined);

async function blocksOf({ job, texts }) {
  const tables = job.tables.map(() => []);
  for (const [table, { format }] of job.tables.entries()) {
    const allocate = (size) => Buffer.allocUnsafe(size);
    const sizes = {
      ...job,
      tuning: { ...job.tuning, blockBytes: Math.min(job.tuning.blockBytes, texts[table].length + 2) },
    };
    for await (const block of formatOf(format).blocks(ByteReader.of('table', texts[table]), sizes, { allocate })) {
      tables[table].push(block);
    }
  }
  return tables;
}

function* batchesOf(job, table, blocks, tally, kernel) {
  const scan = inOrder(scannerOf(job, table, tally, kernel));
  for (const block of blocks[table]) yield* scan(block);
}

function eachKey(job, table, blocks, visit) {
  for (const { count, view, keyStarts, keyEnds } of batchesOf(job, table, blocks, new Tally(job))) {
    for (let row = 0; row < count; row++) if (keyStarts[row] >= 0) visit(view, keyStarts[row], keyEnds[row]);
  }
}

/** The types that write no row of the left table, and of the right, unless it has a partner. */
const MAY_FILTER = [
  ['inner', 'right', 'semi'],
  ['inner', 'left', 'semi', 'anti'],
];

/** As the planner allows them, but with the probe side's first keys as the hot ones. */
export async function hintsFor(spec, { probe, hotKeys, shares, filters }, blocks) {
  const { job } = spec;
  if (job.tables.length > 2 || job.tables[probe].unique) return {};
  const own = blocks ?? (await blocksOf(spec));
  const keys = new Set();
  if (hotKeys > 0) eachKey(job, probe, own, (...key) => keys.add(textAt(...key)));
  const spread = { table: probe, shares, keys: [...keys].slice(0, hotKeys) };
  if (!filters || !MAY_FILTER[probe].includes(job.type) || job.tables[probe].saveUnmatched) return { spread };
  const bloom = BloomFilter.forKeys(5000);
  eachKey(job, 1 - probe, own, (...key) => bloom.add(...key));
  return { spread, filter: { table: probe, bloom } };
}

const keepIn = (channels, chunks) => {
  for (const { channel, bytes } of chunks) channels[channel].push(Buffer.from(bytes));
};

/** Two mappers take turns at the batches of every table. */
async function map(spec, way, emitterOf) {
  const { job } = spec;
  const blocks = await blocksOf(spec);
  const hints = await hintsFor(spec, way, blocks);
  const tally = new Tally(job);
  const mappers = [0, 1].map((mapper) => emitterOf(mapper, tally, hints));
  const chunks = [];
  for (const table of job.tables.keys()) {
    for (const rows of batchesOf(job, table, blocks, tally, kernelOf(way))) {
      keepIn([chunks], mappers.reverse()[0].emit(table, rows));
    }
  }
  for (const mapper of mappers) keepIn([chunks], mapper.finish?.() ?? mapper.flush());
  return { chunks, tally, spread: hints.spread };
}

export async function mapBlocks(spec, way) {
  const { chunks, ...rest } = await map(
    spec,
    way,
    (mapper, tally, hints) => new BlockWriter(spec.job, way, mapper, tally, hints),
  );
  return { ...rest, records: chunks.sort(Buffer.compare) };
}

export const asInput = (records) => Buffer.concat(records.flatMap((record) => [record, Buffer.from('\n')]));

export function reduceBlocks(job, way, spread, input, channels = [[], [], []]) {
  const work = new BlockJoiner(job, way, way.usesKernel, spread);
  let at = 0;
  const read = (into) => {
    const count = input.copy(into.subarray(0, 1000), 0, at);
    at += count;
    return count;
  };
  keepIn(channels, work.take(read));
  keepIn(channels, work.finish());
  return work.tally.toJSON();
}

export async function inBlocks(spec, way) {
  const { records, tally, spread } = await mapBlocks(spec, way);
  const channels = [[], [], []];
  const reduced = [0, 1].map((reducer) => {
    const input = asInput(records.filter((record) => record[4] % 2 === reducer));
    return reduceBlocks(spec.job, way, spread, input, channels);
  });
  return { channels, tallies: [tally.toJSON(), ...reduced] };
}

/** Several reducers, each with a key's lines in no useful order. */
export async function inLines(spec, way) {
  const { job } = spec;
  const { chunks, tally, spread } = await map(spec, way, (_, own, hints) => new Tagger(job, own, hints));
  const groups = new Map();
  for (const [index, line] of (
    Buffer.concat(chunks)
      .toString('latin1')
      .match(/[^\n]*\n/g) ?? []
  ).entries()) {
    const [key] = line.split('\t', 1);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)[index % 3 ? 'unshift' : 'push'](line);
  }
  const sorted = [...groups.keys()].sort();
  const channels = [[], [], []];
  const count = Math.min(way.partitions, 3);
  const reduced = Array.from({ length: count }, (_, reducer) => {
    const work = new ReduceWork({ job, spread });
    const lines = sorted.flatMap((key, at) => (at % count === reducer ? groups.get(key) : []));
    keepIn(channels, work.take({ bytes: Buffer.from(lines.join(''), 'latin1') }));
    keepIn(channels, work.finish());
    return work.tally.toJSON();
  });
  return { channels, tallies: [tally.toJSON(), ...reduced] };
}

/** Any table may be the probe side, whatever its size. */
export async function inHashTables(spec, way) {
  const { job } = spec;
  const blocks = await blocksOf(spec);
  const tally = new Tally(job);
  const kernel = kernelOf(way);
  function* counted(table) {
    for (const rows of batchesOf(job, table, blocks, tally, kernel)) {
      tally.read(table, rows);
      yield rows;
    }
  }
  const join = new PartitionJoin(job, way.probe, HEAP, tally, kernel);
  if (job.tables[way.probe].unique)
    join.checkUnique(way.probe, batchesOf(job, way.probe, blocks, new Tally(job), kernel));
  const channels = [[], [], []];
  keepIn(channels, join.join(counted));
  return { channels, tallies: [tally.toJSON()] };
}

/** Runs it in one way, and checks its rows and its report. Gives the tallies, unless --validate rightly refused it. */
export async function checkTasks(job, expected, spec, run, way) {
  const running = run(spec, { ...way, probe: way.probe % job.tables.length });
  if (expected.isInvalid) return rejects(running, { code: 'REPEATED_KEY' });
  const { channels, tallies } = await running;
  expectRows(Buffer.concat(channels[0]), { ...expected, header: undefined }, 'any');
  for (const [side, { saveUnmatched }] of spec.job.tables.entries()) {
    if (saveUnmatched)
      expectUnmatched(Buffer.concat(channels[side + 1]), job.tables[side], expected.sides[side].unmatched);
  }
  const tally = new Tally(spec.job);
  for (const part of tallies) tally.merge(part);
  const { condition } = expected;
  expectReport(buildReport(spec.job, { tally, names: ['left', 'right'], condition, notes: [] }), expected);
  return { tally, tallies };
}
