// The build and the probe stage of a fuzzy join on this machine.
//
// Searching a row takes far longer than scanning it. So the driver scans the tables itself, and gives the threads work
// units of a few hundred left rows. That keeps them all busy even if the left table is one small file or one row group.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { INNER } from '../../formats/format.js';
import { appendKey } from '../../formats/inner/format.js';
import { createHeap, LARGEST_ARENA } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { type LeftTexts, pairingBytes } from '../../operators/fuzzy/pair-texts.js';
import { RowLoader, TextReader } from '../../operators/fuzzy/stored-rows.js';
import { type FuzzyBuild, IndexSize, scratchBytes } from '../../operators/fuzzy/text-index.js';
import { Arena } from '../../operators/hash/arena.js';
import type { FuzzyJob } from '../../operators/job.js';
import { changedBetweenReadsError } from '../../operators/one-to-one/changed-error.js';
import { LEFT, RIGHT } from '../../operators/ordered/ordering.js';
import { scannerOf } from '../../operators/table-scanner.js';
import type { TableBlock } from '../../operators/task.js';
import { formatSize } from '../../options/values.js';
import { makeRepeatable } from '../../plan/inputs.js';
import { tableRows } from '../../plan/read-table.js';
import type { BuildStage, ProbeStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { fuzzyBuildOf, readFor, type StageContext, type StageRead, type StageResult } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import type { WorkerPool } from './worker-pool.js';
import type { Workers } from './workers.js';

/** In a fuzzy join, the number of left rows in a work unit is `Tuning.blockBytes` divided by this. */
const BYTES_PER_SEARCHED_ROW = 2048;

/**
 * A fuzzy join's memory budget is this many times that of a hash join. An index of very short rows takes several times
 * what a hash table of them would, and an expression may lengthen the texts.
 */
const BUDGET_FACTOR = 64;

const MIB = 1 << 20;

const rowsPerMorsel = ({ tuning }: FuzzyJob): number => Math.ceil(tuning.blockBytes / BYTES_PER_SEARCHED_ROW);

const rowsOf = (job: FuzzyJob, read: StageRead, tally: Tally) =>
  tableRows(read, scannerOf(job, read.table, tally, Kernel.withOwnHeap()));

/** Runs the build stage of a fuzzy join, which loads the right table into memory and makes an index of its texts. */
export async function buildFuzzy(stage: BuildStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const job = stage.job as FuzzyJob;
  const { nullMarkers, top } = job.fuzzy;
  const tally = new Tally(job);
  const held = job.oneToOne ? context.tables : [context.tables[RIGHT]];
  const budget = Math.min(BUDGET_FACTOR * memoryBudget(held, job, stage.memory), stage.memory);
  const heap = createHeap(Arena.sizeFor(budget), stage.threads || 1);
  const arena = new Arena(heap);
  const read = await readFor(stage, RIGHT, 'loading', context);
  const [loader, size] = [new RowLoader(arena, new TextReader(nullMarkers[RIGHT]), true), new IndexSize()];
  for await (const rows of rowsOf(job, read, tally)) loader.add(rows, (words, length) => size.add(words, length));
  const need = loader.firstEntry + loader.bytes + size.bytesFor(loader.rows, top);
  if (need > heap.arenaBytes) throw tooLargeError('this table and an index of its texts', need, stage, read, context);

  const pool = (await workers.within(stage, need)).atMost(1);
  const loaded = { ...loader.finish(), terms: size.terms, postings: size.postings };
  const result: StageResult = { tally };
  await pool.run(
    { task: 'indexTexts', setup: () => ({ job, heap }), tally, sinks: context.sinks },
    [loaded],
    (index) => {
      result.fuzzyBuild = { heap, index, scratch: [arena.allocate(scratchBytes(index.termCount, index.rows, top))] };
    },
  );
  return result;
}

export async function probeFuzzy(stage: ProbeStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const job = stage.job as FuzzyJob;
  const { sinks } = context;
  const { heap, index, scratch } = fuzzyBuildOf(context);
  const [arena, tally] = [new Arena(heap), new Tally(job)];
  const read = await readFor(stage, LEFT, 'joining', context);
  const loader = job.oneToOne ? await loadLeftTexts(stage, read, context) : undefined;

  // Each thread of a fuzzy join needs scratch memory to search the index, so fewer threads are used if memory is short.
  const forPairs = loader ? pairingBytes(loader.rows, index) : 0;
  const each = scratchBytes(index.termCount, index.rows, job.fuzzy.top) + 8;
  const all = (await workers.within(stage, arena.top + forPairs, each)).withAreaIn(heap);
  const pool = all.atMost(1 + Math.floor((arena.freeBytes - forPairs) / each));
  const list = loader?.finish();
  const more = Array.from({ length: pool.size - 1 }, () => arena.allocate(each - 8));
  const build: FuzzyBuild = { heap, index, scratch: [...scratch, ...more] };

  const scanned = {
    ...job,
    tables: job.tables.with(LEFT, { ...job.tables[LEFT], format: INNER, keyCells: undefined }),
  };
  let left: LeftTexts | undefined;
  const phase = { setup: (thread: number) => ({ job: scanned, build, thread, left }), tally, sinks };
  if (list) {
    await pool.atMost(1).run({ task: 'linkLeftTexts', ...phase }, [list], (texts) => {
      left = texts;
    });
  }
  if (left) await choosePairs({ job, build, left }, pool, tally, context);
  await pool.run({ task: 'matchTexts', ...phase }, morselsOf(job, read, tally, list?.rows));
  await pool.atMost(1).run({ task: 'sweepTexts', ...phase }, [{}]);
  return { tally };
}

/**
 * Loads each left row's key and the words of its text into memory, for a fuzzy join under --one-to-one. The rows are
 * not counted for the report here, but when the table is read again.
 */
async function loadLeftTexts(stage: ProbeStage, read: StageRead, context: StageContext): Promise<RowLoader> {
  const job = stage.job as FuzzyJob;
  const { heap, index } = fuzzyBuildOf(context);
  await makeRepeatable(read.input, read.format, job, context.scope);
  const loader = new RowLoader(new Arena(heap), new TextReader(job.fuzzy.nullMarkers[LEFT]), false);
  for await (const rows of rowsOf(job, { ...read, phase: 'loading' }, new Tally(job))) loader.add(rows);
  const need = loader.firstEntry + loader.bytes + pairingBytes(loader.rows, index);
  if (need <= heap.arenaBytes) return loader;
  throw tooLargeError("this table's texts beside the right table for --one-to-one", need, stage, read, context);
}

async function choosePairs(
  given: { job: FuzzyJob; build: FuzzyBuild; left: LeftTexts },
  pool: WorkerPool,
  tally: Tally,
  { sinks, scope }: StageContext,
): Promise<void> {
  const phase = { setup: (thread: number) => ({ ...given, thread }), tally, sinks };
  const [total, step] = [given.left.textCount, rowsPerMorsel(given.job)];
  const ranges = Array.from({ length: Math.ceil(total / step) }, (_, morsel): [number, number] => [
    morsel * step,
    Math.min((morsel + 1) * step, total),
  ]);
  await pool.run({ task: 'findBestTexts', ...phase }, ranges, (_, [, done]) =>
    scope.progress({ phase: 'pairing', done, total, unit: 'names' }),
  );
  await pool.atMost(1).run({ task: 'pairBestTexts', ...phase }, [given.left]);
}

/**
 * Scans the left table, and yields its rows as work units in the internal row format. If the table has been read
 * before, `expected` is its number of rows, and any other number is an error.
 */
async function* morselsOf(job: FuzzyJob, read: StageRead, tally: Tally, expected?: number): AsyncGenerator<TableBlock> {
  const lines = new ByteBuffer();
  let [firstRow, nextRow] = [0, 0];
  const morsel = (): TableBlock => {
    const block = { bytes: new Uint8Array(lines.take()), table: LEFT, firstRow };
    firstRow = nextRow;
    return block;
  };
  for await (const rows of rowsOf(job, read, tally)) {
    if (nextRow + rows.count > (expected ?? Infinity)) throw changedBetweenReadsError(read.input.name);
    for (let row = 0; row < rows.count; row++) {
      appendKey(rows, row, lines);
      lines.appendClosed(rows.view, rows.starts[row], rows.ends[row], LF);
      if (++nextRow - firstRow >= rowsPerMorsel(job) || lines.length >= job.tuning.blockBytes) yield morsel();
    }
  }
  if (nextRow < (expected ?? 0)) throw changedBetweenReadsError(read.input.name);
  if (lines.length > 0) yield morsel();
}

function tooLargeError(
  what: string,
  need: number,
  { memory, job }: BuildStage | ProbeStage,
  { input }: StageRead,
  { settings }: StageContext,
): JoinError {
  const inTask = settings.runner === 'hadoop' && !job.oneToOne;
  const megabytes = Math.ceil(need / MIB);
  // The advice allows for overheads: part of --memory is set aside for reading Parquet pages, and a Hadoop task gives
  // its tables only a third of its container.
  const forPages = !inTask && memory < settings.memory ? Math.min(megabytes, 100) : 0;
  const more = `--memory ${megabytes + forPages}m${inTask ? ` and -D mapreduce.map.memory.mb=${3 * megabytes}` : ''}`;
  const less = 'leave out columns with --select, or rows with --right-where';
  return new JoinError(
    'JOB_FAILED',
    `--fuzzy has to hold ${what}, which takes ${formatSize(need)}, but there is room for only ${formatSize(memory)}${inTask ? ' in a task' : ''}`,
    need > LARGEST_ARENA
      ? `No --memory gives room for more than 2 GB, so ${less}.`
      : `Give at least ${more}, or ${less}.`,
    { file: input.name },
  );
}
