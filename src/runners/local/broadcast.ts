// The two stages of a broadcast join. The first builds hash tables in shared memory, and the second probes them on
// every thread.

import { sum } from '../../base/sum.js';
import { createHeap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { SHARDS } from '../../kernel/records.js';
import { Arena } from '../../operators/hash/arena.js';
import { addPages, HashTables, noPages } from '../../operators/hash/build-table.js';
import { allocateMatchCounts, MATCH_COUNT_BYTES } from '../../operators/hash/match-counts.js';
import { firstRepeat } from '../../operators/hash/unique-keys.js';
import { isCross, type JoinJob, stepsOf } from '../../operators/job.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import { makeRepeatable } from '../../plan/inputs.js';
import type { BuildStage, ProbeStage } from '../../plan/stages.js';
import { productOf, Tally } from '../../rules/tally.js';
import { readFor, readOf, type StageContext, type StageResult } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import type { PendingStates } from './pending-states.js';
import type { ResultOf } from './tasks.js';
import { BLOCKS_PER_MORSEL, inBlocksOf } from './worker-pool.js';
import type { Workers } from './workers.js';

const PAGES_PER_MORSEL = 128;
const MOST_FILTERED_GROWTH = 64;

/**
 * Returns the bytes that one thread's match counts take, with 8 to spare because the arena rounds each allocation up.
 */
const countsBytes = (arena: Arena): number => MATCH_COUNT_BYTES * arena.rows + 8;

const buildBytes = (arena: Arena): number => arena.top + countsBytes(arena);

/**
 * Runs the build stage, which loads every table but the probe side into hash tables. If it throws OutOfRoom, the tables
 * can all be read again by the next plan.
 */
export async function build(
  stage: BuildStage,
  workers: Workers,
  context: StageContext,
  states?: PendingStates,
): Promise<StageResult> {
  const { job, probe } = stage;
  const { sinks, scope } = context;
  const numbers = [...job.tables.keys()].filter((table) => table !== probe);
  for (const table of numbers) await makeRepeatable(context.tables[table], job.tables[table].format, job, scope);
  const tally = new Tally(job);
  const held = sum(context.buildSides.map(({ heap }) => buildBytes(new Arena(heap))));
  const budget = memoryBudget(
    numbers.map((table) => context.tables[table]),
    job,
    stage.memory - held,
  );
  if (budget <= 0) throw new OutOfRoom();
  const heap = createHeap(Arena.sizeFor(budget), stage.threads || 1);
  const pool = (await workers.within(stage, held + Math.min(stage.need, budget), states?.setup.memory)).withAreaIn(
    heap,
  );
  const hashTables = new HashTables(new Arena(heap), job.tuning.hashMask, Kernel.of(heap, 0));

  // All build tables are loaded in one phase and indexed in another, because setting up a phase takes time for every
  // table of the job.
  const phase = { setup: (thread: number) => ({ job, thread, heap }), tally, sinks };
  const loaded = job.tables.map(noPages);
  const add = ([table, pages]: ResultOf<'load'>): void => addPages(loaded[table], pages);
  if (states) {
    const setup = (thread: number) => ({ ...phase.setup(thread), merging: states.setup });
    await pool.run({ ...phase, task: 'loadGroups', setup }, states.partitions(), (pages, partition) => {
      add(pages);
      states.noteDone(partition);
    });
    states.files.close();
  } else {
    // The WebAssembly kernel takes a block of the internal row format only if the whole block fits in its input buffer.
    // So a table of aggregated rows, which has that format, is read in blocks of the usual size and not in larger ones.
    const reads = numbers.map((table) =>
      stage.inputs[table] === 'groups'
        ? readFor(stage, table, 'loading', context)
        : inBlocksOf(BLOCKS_PER_MORSEL, readOf(job, table, 'loading', context)),
    );
    await pool.scan({ task: 'load', ...phase }, await Promise.all(reads), add);
  }
  const tables = loaded.map((pages, table) => (table === probe ? null : hashTables.layOut(pages)));
  const morsels = tables.flatMap((built, table) => {
    const threads = Math.ceil((pool.size * loaded[table].rows) / Math.max(hashTables.arena.rows, 1));
    return built ? shardRanges(Math.min(threads || 1, SHARDS)).map((range) => ({ table, built, ...range })) : [];
  });
  const repeats = tables.map(() => 0);
  await pool.run({ task: 'index', ...phase }, morsels, (own, { table }) => {
    repeats[table] += own.repeats;
    tally.counts.tied[table] += own.ties;
  });
  for (const [table, built] of tables.entries()) {
    const repeat = built && repeats[table] > 0 && firstRepeat(job, table, built, hashTables);
    if (repeat) throw repeat;
    if (job.tables[table].keep) tally.counts.dropped[table] += loaded[table].leftOut + repeats[table];
  }
  if (stage.onlyValidates) return {};
  if (hashTables.arena.freeBytes < countsBytes(hashTables.arena)) throw new OutOfRoom();
  return { tally, buildSide: { heap, tables } };
}

const shardRanges = (count: number) =>
  Array.from({ length: count }, (_, part) => ({
    from: Math.floor((SHARDS * part) / count),
    to: Math.floor((SHARDS * (part + 1)) / count),
  }));

export async function probe(stage: ProbeStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const { job, probe: table } = stage;
  const { sinks, buildSides: sides } = context;
  const arenas = sides.map(({ heap }) => new Arena(heap));
  const all = await workers.within(stage, sum(arenas.map(({ top }) => top)), sum(arenas.map(countsBytes)));
  const pool = all.atMost(
    Math.min(
      ...arenas.flatMap((arena) => [all.withAreaIn(arena.heap).size, Math.floor(arena.freeBytes / countsBytes(arena))]),
    ),
  );
  const counts = arenas.map((arena) => Array.from({ length: pool.size }, () => allocateMatchCounts(arena)));
  const tally = new Tally(job);
  const phase = { setup: (thread: number) => ({ job, thread, sides, counts }), tally, sinks };
  // Work units are made smaller when a cross join multiplies the rows, but only up to a limit if the probe side has a
  // filter. The filter may drop most rows, and handing out tiny work units would then cost more than joining them.
  const mostGrowth = job.tables[table].computing?.where ? MOST_FILTERED_GROWTH : Infinity;
  const blocks = BLOCKS_PER_MORSEL / Math.min(growthOf(job, arenas), mostGrowth);
  await pool.scan({ task: 'probe', ...phase }, [inBlocksOf(blocks, readOf(job, table, 'joining', context))]);
  // Each join's hash tables are now swept for unmatched rows. Joins that ran together in one pass are swept one after
  // another, because a join's match counts are complete only once every thread has swept the joins before it.
  for (const [step, { tables }] of sides.entries()) {
    const morsels = tables.flatMap((built, table) =>
      inMorsels(built?.pages ?? []).map((pages) => ({ step, table, pages })),
    );
    await pool.run({ task: 'sweep', ...phase }, morsels);
  }
  return { tally };
}

/**
 * Estimates how many times larger the result is than the probe side, because of cross joins. Work units are made
 * smaller by that factor, as a thread can work ahead of the others only while its output fits in its ring buffer.
 */
const growthOf = (job: JoinJob, arenas: Arena[]): number =>
  productOf(stepsOf(job).map((own, step) => (isCross(own) ? 2 * arenas[step].rows || 1 : 1)));

export const inMorsels = (pages: number[]): number[][] =>
  Array.from({ length: Math.ceil(pages.length / PAGES_PER_MORSEL) }, (_, morsel) =>
    pages.slice(morsel * PAGES_PER_MORSEL, (morsel + 1) * PAGES_PER_MORSEL),
  );
