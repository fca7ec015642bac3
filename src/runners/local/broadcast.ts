// The two stages of a broadcast join: hash tables in shared memory, and the probe side's rows past them on every thread.
import { sum } from '../../base/sum.js';
import { SHARDS } from '../../kernel/records.js';
import { Arena } from '../../operators/hash/arena.js';
import { addPages, type BuildSide, HashTables, noPages } from '../../operators/hash/build-table.js';
import { allocateMatchCounts, MATCH_COUNT_BYTES } from '../../operators/hash/match-counts.js';
import { dropOtherRecords } from '../../operators/hash/thin.js';
import { firstRepeat } from '../../operators/hash/unique-keys.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import { heapFor } from '../../operators/table-scanner.js';
import { makeRepeatable } from '../../plan/inputs.js';
import type { BuildStage, ProbeStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { readOf, type StageContext, type StageResult } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import { BLOCKS_PER_MORSEL, inBlocksOf, type WorkerPool } from './worker-pool.js';

const PAGES_PER_MORSEL = 128;

/** Allocating rounds a size up. */
const countsBytes = (arena: Arena): number => MATCH_COUNT_BYTES * arena.rows + 8;

const heldBytes = (arena: Arena): number => arena.top + countsBytes(arena);

/** If it throws OutOfRoom, the tables can all be read again. */
export async function build(stage: BuildStage, all: WorkerPool, context: StageContext): Promise<StageResult> {
  const { job, probe } = stage;
  const { sinks, scope } = context;
  const numbers = [...job.tables.keys()].filter((table) => table !== probe);
  for (const table of numbers) await makeRepeatable(context.tables[table], job.tables[table].format, job, scope);
  const tally = new Tally(job);
  const budget = memoryBudget(
    numbers.map((table) => context.tables[table]),
    job,
    stage.memory - sum(context.buildSides.map(({ heap }) => heldBytes(new Arena(heap)))),
  );
  if (budget <= 0) throw new OutOfRoom();
  const heap = heapFor(Arena.sizeFor(budget), stage.kernel ? all.size : 0, tally);
  const pool = all.withAreaIn(heap);
  const hashTables = new HashTables(new Arena(heap), job.tuning.hashMask);
  const side: BuildSide = { heap, tables: job.tables.map(() => null) };

  for (const table of numbers) {
    const loaded = noPages();
    await pool.scan(
      { handler: 'load', setup: (thread) => ({ job, thread, table, heap }), tally, sinks },
      inBlocksOf(BLOCKS_PER_MORSEL, readOf(job, table, 'loading', context)),
      (pages) => addPages(loaded, pages),
    );
    const built = hashTables.layOut(loaded);
    let repeats = 0;
    await pool.run(
      { handler: 'index', setup: (thread) => ({ job, thread, built, heap }), tally, sinks },
      shardRanges(Math.min(pool.size, SHARDS)),
      async (_, result) => {
        repeats += await result;
      },
    );
    const repeat = repeats > 0 && firstRepeat(job, table, built, hashTables);
    if (repeat) throw repeat;
    if (repeats > 0 && job.tables[table].keep) {
      const setup = () => ({ job, table, address: built.address, heap });
      await pool.run({ handler: 'thin', setup, tally, sinks }, inMorsels(built.pages));
      tally.counts.dropped[table] += dropOtherRecords(hashTables.arena, built.pages);
    }
    side.tables[table] = built;
  }
  if (stage.onlyValidates) return {};
  if (hashTables.arena.freeBytes < countsBytes(hashTables.arena)) throw new OutOfRoom();
  return { tally, buildSide: side };
}

const shardRanges = (count: number): [number, number][] =>
  Array.from({ length: count }, (_, part) => [
    Math.floor((SHARDS * part) / count),
    Math.floor((SHARDS * (part + 1)) / count),
  ]);

export async function probe(
  { job, probe: table }: ProbeStage,
  all: WorkerPool,
  context: StageContext,
): Promise<StageResult> {
  const { sinks, buildSides: sides } = context;
  const arenas = sides.map(({ heap }) => new Arena(heap));
  const pool = all.atMost(
    Math.min(
      ...arenas.flatMap((arena) => [all.withAreaIn(arena.heap).size, Math.floor(arena.freeBytes / countsBytes(arena))]),
    ),
  );
  const counts = arenas.map((arena) => Array.from({ length: pool.size }, () => allocateMatchCounts(arena)));
  const tally = new Tally(job);
  const phase = { setup: (thread: number) => ({ job, thread, sides, counts }), tally, sinks };
  await pool.scan(
    { handler: 'probe', ...phase },
    inBlocksOf(BLOCKS_PER_MORSEL, readOf(job, table, 'joining', context)),
  );
  // A step's counts are whole only once every thread has swept the steps before it.
  for (const [step, { tables }] of sides.entries()) {
    const morsels = tables.flatMap((built, table) =>
      inMorsels(built?.pages ?? []).map((pages) => ({ step, table, pages })),
    );
    await pool.run({ handler: 'sweep', ...phase }, morsels);
  }
  return { tally };
}

const inMorsels = (pages: number[]): number[][] =>
  Array.from({ length: Math.ceil(pages.length / PAGES_PER_MORSEL) }, (_, morsel) =>
    pages.slice(morsel * PAGES_PER_MORSEL, (morsel + 1) * PAGES_PER_MORSEL),
  );
