// mrjoin-map, as the driver starts it on Hadoop. It runs the same tasks as a thread does on one machine.

import { readFileSync } from 'node:fs';
import { JoinError } from '../../base/errors.js';
import { oneBuffer } from '../../formats/blocks.js';
import type { FilePart } from '../../formats/format.js';
import { formatOf } from '../../formats/formats.js';
import type { Exchange } from '../../operators/exchange/exchange.js';
import { operatorOf } from '../../operators/exchange/operators.js';
import { runOf } from '../../operators/exchange/spill.js';
import type { FuzzyBuild } from '../../operators/fuzzy/text-index.js';
import { Arena } from '../../operators/hash/arena.js';
import { BloomFilter } from '../../operators/hash/bloom-filter.js';
import type { BuildSide } from '../../operators/hash/build-table.js';
import { allocateMatchCounts } from '../../operators/hash/match-counts.js';
import { buildFileOf, loadArena, packMatchCounts } from '../../operators/hash/serialise.js';
import type { FuzzyJob, JoinJob } from '../../operators/job.js';
import { isFuzzy, stepsOf } from '../../operators/job.js';
import type { OrderedBuild } from '../../operators/ordered/build-side.js';
import type { OrderedJob } from '../../operators/ordered/ordering.js';
import { isOrdered } from '../../operators/ordered/ordering.js';
import { RESULT } from '../../operators/outputs.js';
import type { TableBlock, Task } from '../../operators/task.js';
import { Tally } from '../../rules/tally.js';
import { ByteReader } from '../../storage/byte-reader.js';
import { decompressed } from '../../storage/codecs.js';
import { sample } from '../exchange-tasks.js';
import type { GivenRange } from '../hadoop-streams.js';
import { readRanges, send } from '../hadoop-streams.js';
import { probe } from '../hash-tasks.js';
import { runTask } from '../run-task.js';
import { RecordWriter } from '../shuffle-records.js';
import type { TaskSpec } from '../task-spec.js';
import { BUILD_FILE, COUNTS_TABLE, FILTER_FILE } from '../task-spec.js';
import { write } from '../write-task.js';

/** No split has this many rows. */
const SPLIT_ROWS = 2 ** 35;
/** A mapper gathers at most this many of `Tuning.blockBytes` before it writes a record for each partition. */
const MOST_GATHERED_BLOCKS = 16;

export function mapForDriver(spec: TaskSpec): Promise<void> {
  const { job } = spec;
  const tally = new Tally(job);
  const streamed = spec.task === 'route' ? operatorOf(spec).streamedTable?.(spec) : COUNTS_TABLE;
  const shuffle = new RecordWriter((record) => send('record', record), streamed);
  const format = spec.task === 'probe' || spec.task === 'write' ? job.outputs[RESULT] : undefined;
  return runTask('map', taskOf(spec, tally, shuffle), blocksOf(spec, shuffle), tally, format);
}

function taskOf(spec: TaskSpec, tally: Tally, exchange: Exchange): Task<TableBlock, unknown> {
  if (spec.task === 'write') return write(spec, tally);
  if (spec.task === 'sample') return sample(spec);
  if (spec.task === 'route') {
    const { windowBytes, blockBytes } = spec.job.tuning;
    const runBytes = Math.min(spec.partitions * windowBytes, MOST_GATHERED_BLOCKS * blockBytes);
    const filter = spec.hasFilter ? BloomFilter.fromBytes(readFileSync(FILTER_FILE)) : undefined;
    return operatorOf(spec).router(spec, { tally, exchange, runBytes, filter });
  }
  const { task, counts } = isFuzzy(spec.job)
    ? matchingShipped(spec.job, tally)
    : isOrdered(spec.job)
      ? searchingShipped(spec.job, tally)
      : probingShipped(spec.job, tally);
  const result = (): string | undefined => {
    const packed = packMatchCounts(counts());
    if (!spec.sumsCounts) return packed;
    exchange.write(COUNTS_TABLE, runOf({ bytes: Buffer.from(packed, 'latin1'), rows: 1 }));
    return undefined;
  };
  return { ...task, result };
}

function probingShipped(job: JoinJob, tally: Tally) {
  const sides = stepsOf(job).map((_, step) => loadArena<BuildSide>(buildFileOf(BUILD_FILE, step)));
  const counts = sides.map(({ heap }) => [allocateMatchCounts(new Arena(heap))]);
  return { task: probe({ job, thread: 0, sides, counts }, tally), counts: () => counts.flat() };
}

function searchingShipped(job: OrderedJob, tally: Tally) {
  const { searchRight } = require('../ordered-tasks.js') as typeof import('../ordered-tasks.js');
  const { OrderedBuildSide } =
    require('../../operators/ordered/build-side.js') as typeof import('../../operators/ordered/build-side.js');
  const build = loadArena<OrderedBuild>(BUILD_FILE);
  return {
    task: searchRight({ job, thread: 0, build }, tally),
    counts: () => [new OrderedBuildSide(job, build).marksAsCounts()],
  };
}

function matchingShipped(job: FuzzyJob, tally: Tally) {
  const { matchTexts } = require('../fuzzy-tasks.js') as typeof import('../fuzzy-tasks.js');
  const { usesOf } = require('../../operators/fuzzy/searcher.js') as typeof import('../../operators/fuzzy/searcher.js');
  const build = loadArena<FuzzyBuild>(BUILD_FILE);
  return { task: matchTexts({ job, thread: 0, build }, tally), counts: () => [usesOf(build)] };
}

/** Hadoop numbers its tasks by their size, so rows and records are numbered by split, which is in the files' order. */
async function* blocksOf({ job }: TaskSpec, shuffle: RecordWriter): AsyncGenerator<TableBlock> {
  const allocate = oneBuffer();
  for await (const given of readRanges()) {
    const { table, split } = given.label;
    const { reader, ...part } = await partOf(given);
    shuffle.split = split;
    for await (const block of formatOf(job.tables[table].format).blocks(reader, job, { ...part, allocate })) {
      yield { ...block, table, firstRow: split * SPLIT_ROWS };
    }
    // A format that seeks has not used the reader.
    await reader.close();
  }
}

async function partOf(given: GivenRange): Promise<FilePart & { reader: ByteReader }> {
  const { name, headerless, start, length } = given.label;
  if ('file' in given) {
    return { reader: ByteReader.of(name, Buffer.alloc(0)), file: given.file, range: { start, end: start + length } };
  }
  const reader = await decompressed(given.reader, name);
  if (start === 0) await refuseUtf16(reader);
  return { reader, headerless, startsFile: start === 0 };
}

/** The driver decodes a table that needs it, but looks only at the first file. */
async function refuseUtf16(text: ByteReader): Promise<void> {
  if (!['fffe', 'feff'].includes((await text.peek(2)).toString('hex'))) return;
  throw new JoinError(
    'BAD_FILE',
    "this file is UTF-16, unlike its table's first, and Hadoop's tasks do not decode",
    "Give --encoding with that of the table's other files, so that mrjoin decodes them all on this machine.",
    { file: text.name },
  );
}
