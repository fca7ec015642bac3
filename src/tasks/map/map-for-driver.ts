// Runs mrjoin-map when the driver has started it on Hadoop. It runs the same tasks as a worker thread does on one
// machine.

import { readFileSync } from 'node:fs';
import type { RowSizes } from '../../base/tuning.js';
import { oneBuffer } from '../../formats/blocks.js';
import type { FormatSpec } from '../../formats/format.js';
import { formatOf } from '../../formats/formats.js';
import type { Exchange, ExchangePlan } from '../../operators/exchange/exchange.js';
import { operatorOf } from '../../operators/exchange/operators.js';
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
import type { TableBlock, Task } from '../../operators/task.js';
import { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { sample } from '../exchange-tasks.js';
import { readRanges, send } from '../hadoop-streams.js';
import { probe } from '../hash-tasks.js';
import { runTask } from '../run-task.js';
import { partitionOfFirstReducer, RecordWriter } from '../shuffle-records.js';
import { partFilesOf } from '../side-files.js';
import { surveyOf } from '../surveys/surveys.js';
import { endMapper, REPORT_TABLE } from '../task-reports.js';
import type { JobWork, Reporting, SurveyWork, TaskSpec } from '../task-spec.js';
import { BUILD_FILE, FILTER_FILE } from '../task-spec.js';
import { write } from '../write-task.js';
import { splitParts } from './split-parts.js';

/** The rows of each split are numbered from a multiple of this number, which is more rows than any split has. */
const SPLIT_ROWS = 2 ** 35;
/**
 * A mapper gathers at most this many blocks of `Tuning.blockBytes` before it writes a shuffle record for each
 * partition.
 */
const MOST_GATHERED_BLOCKS = 16;
/** A sort needs only a few split points, so it samples one block in this many. */
const BLOCKS_PER_SORT_SAMPLE = 32;

const sendRecord = (record: Buffer): void => send('record', record);

export async function mapForDriver(spec: TaskSpec): Promise<void> {
  if (spec.task === 'survey') return answerSurvey(spec);
  const tally = new Tally(spec.job);
  const shuffle = shuffleOf(spec);
  const writesRows = spec.task !== 'sample' && spec.task !== 'route';
  const parts = writesRows ? partFilesOf(spec, 'map', () => shuffle.split) : new Map();
  const inputs = spec.task === 'settle' ? looseEnds() : blocksOf(spec, shuffle);
  const result = await runTask('map', taskOf(spec, tally, shuffle), inputs, tally, parts);
  endMapper({ tasks: 1, tally: tally.toJSON(), result }, spec, shuffle);
}

async function answerSurvey(spec: SurveyWork & Reporting): Promise<void> {
  const { question, format } = spec;
  const shuffle = new RecordWriter(sendRecord, REPORT_TABLE);
  const result = await surveyOf(question).answer(
    question,
    partsOf(() => format, question, shuffle),
    format,
  );
  endMapper({ tasks: 1, result }, spec, shuffle);
}

/**
 * Makes the writer of a mapper's shuffle records. A sort has one partition for each reducer, and numbers them so that
 * the part files come in order.
 */
function shuffleOf(spec: JobWork): RecordWriter {
  if (spec.task !== 'route') return new RecordWriter(sendRecord, REPORT_TABLE);
  const first = spec.method.operator === 'sort' ? partitionOfFirstReducer(spec.partitions) : 0;
  return new RecordWriter(sendRecord, operatorOf(spec).streamedTable?.(spec), first);
}

function taskOf(spec: JobWork, tally: Tally, exchange: Exchange): Task<TableBlock, unknown> {
  if (spec.task === 'write') return write(spec, tally);
  if (spec.task === 'sample') return sampling(spec);
  if (spec.task === 'settle') return settling(spec, tally);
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
  return { ...task, result: () => packMatchCounts(counts()) };
}

function sampling(plan: ExchangePlan): Task<TableBlock, unknown> {
  const task = sample(plan);
  if (plan.method.operator !== 'sort') return task;
  let blocks = 0;
  return { ...task, take: (block) => (blocks++ % BLOCKS_PER_SORT_SAMPLE === 0 ? task.take(block) : undefined) };
}

/**
 * Makes the task that writes an as-of or a range join's loose ends, the rows whose outcome no single reducer could
 * decide. It first copies them all to the task's own disk, as it reads them several times.
 */
function settling(plan: ExchangePlan, tally: Tally): Task<TableBlock> {
  const file = new ScratchFile();
  return {
    take: ({ bytes }) => void file.append(bytes),
    flush: () => operatorOf(plan).settle?.(plan, file, tally) ?? [],
  };
}

async function* looseEnds(): AsyncGenerator<TableBlock> {
  for await (const given of readRanges()) {
    if ('reader' in given) for await (const bytes of given.reader.chunks()) yield { bytes, table: 0, firstRow: 0 };
  }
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

/**
 * Yields the parts of a mapper's split, and tells the shuffle the split's number. Records are ordered by that number,
 * because it follows the order of the files and the task's own number does not.
 */
async function* partsOf(
  formats: (table: number) => FormatSpec | undefined,
  { maxRowBytes }: RowSizes,
  shuffle: RecordWriter,
) {
  for await (const part of splitParts(formats, maxRowBytes)) {
    shuffle.split = part.label.split;
    yield part;
  }
}

async function* blocksOf({ job }: JobWork, shuffle: RecordWriter): AsyncGenerator<TableBlock> {
  const allocate = oneBuffer();
  const formats = (table: number): FormatSpec => job.tables[table].format;
  for await (const { reader, label, ...part } of partsOf(formats, job, shuffle)) {
    const { table, split } = label;
    for await (const block of formatOf(formats(table)).blocks(reader, job, { ...part, allocate })) {
      yield { ...block, table, firstRow: split * SPLIT_ROWS };
    }
  }
}
