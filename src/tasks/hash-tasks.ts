// The tasks of a broadcast hash join. Threads run them all, and the mappers of a map-only job run `probe`.

import type { Heap } from '../kernel/heap.js';
import { Kernel } from '../kernel/kernel.js';
import { rankingScanner } from '../operators/exchange/route-rows.js';
import { Arena } from '../operators/hash/arena.js';
import type { BuildSide, BuildTable, Filled, LoadedPages } from '../operators/hash/build-table.js';
import { HashTables, noPages } from '../operators/hash/build-table.js';
import { pageLoader } from '../operators/hash/combiner.js';
import { FusedJoins } from '../operators/hash/fused-joins.js';
import type { MatchCounts } from '../operators/hash/match-counts.js';
import type { JoinJob } from '../operators/job.js';
import { passingThrough } from '../operators/pass-through.js';
import { scannerOf } from '../operators/table-scanner.js';
import type { TableBlock, Task } from '../operators/task.js';
import { resultTask, scanning } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';

interface OnThread {
  job: JoinJob;
  thread: number;
}

interface Building extends OnThread {
  heap: Heap;
}

/**
 * Makes the task that copies the rows of the build side's tables into pages of the heap. A thread gets the tables one
 * after another.
 */
export function load({ job, thread, heap }: Building, tally: Tally): Task<TableBlock, [table: number, LoadedPages]> {
  const kernel = Kernel.of(heap, thread);
  const tables = new HashTables(new Arena(heap), job.tuning.hashMask, kernel);
  let current: { table: number; append: ReturnType<typeof pageLoader> } | undefined;
  let loaded = noPages();
  return {
    ...scanning(
      (table) => rankingScanner(job, table, tally, kernel),
      (rows, { table }) => {
        if (current?.table !== table) current = { table, append: pageLoader(job, table, tables, kernel) };
        tally.read(table, rows);
        current.append(rows, loaded);
      },
    ),
    result() {
      const taken = loaded;
      loaded = noPages();
      return [current?.table ?? 0, taken];
    },
  };
}

export interface Shards {
  table: number;
  built: BuildTable;
  from: number;
  to: number;
}

/** Makes the task that inserts the loaded rows into a hash table. Each input is a range of the table's shards. */
export function index({ job, thread, heap }: Building): Task<Shards, Filled> {
  const tables = new HashTables(new Arena(heap), job.tuning.hashMask, Kernel.of(heap, thread));
  return resultTask(({ table, built, from, to }) => tables.fillShards(built, from, to, job.tables[table].keep));
}

interface Probing extends OnThread {
  /** The hash tables of each join that runs in this pass. One pass may run several joins of a chain. */
  sides: readonly BuildSide[];
  /** How often each build row has matched, for each join of the pass and, within a join, for each thread. */
  counts: MatchCounts[][];
}

const buildSidesOf = ({ thread, sides, counts }: Probing) =>
  sides.map((side, step) => ({ side, counts: counts[step][thread], kernel: Kernel.of(side.heap, thread) }));

export function probe(setup: Probing, tally: Tally): Task<TableBlock> {
  const held = buildSidesOf(setup);
  return passingThrough(setup.job, (job) => {
    const joins = new FusedJoins(job, held, tally);
    return {
      ...scanning(
        (table) => scannerOf(job, table, tally, held[0].kernel),
        (rows) => joins.probe(rows),
      ),
      flush: () => joins.flush(),
    };
  });
}

/**
 * Makes the task that runs after the last probe. It counts the keys in some pages of a build table, and writes their
 * unmatched rows.
 */
export function sweep(setup: Probing, tally: Tally): Task<{ step: number; table: number; pages: number[] }> {
  const joins = new FusedJoins(setup.job, buildSidesOf(setup), tally);
  return { take: ({ step, table, pages }) => joins.sweep(step, table, pages, setup.counts[step]) };
}
