// The threads' part of the build and the probe stage.
import type { Block } from '../../formats/blocks.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import {
  type BuildSide,
  type BuildTable,
  HashTables,
  type LoadedPages,
  noPages,
} from '../../operators/hash/build-table.js';
import { FusedJoins } from '../../operators/hash/fused-joins.js';
import type { MatchCounts } from '../../operators/hash/match-counts.js';
import { chooseRecords } from '../../operators/hash/thin.js';
import type { JoinJob, Keep } from '../../operators/job.js';
import { checkingValues, Keeper } from '../../operators/keep.js';
import { scannerOf } from '../../operators/table-scanner.js';
import type { Tally } from '../../rules/tally.js';
import { type Handler, type Scanned, withoutRows } from './handler.js';

interface OnThread {
  job: JoinJob;
  thread: number;
}

export function load(
  { job, thread, table, heap }: OnThread & { table: number; heap: Heap },
  tally: Tally,
): Handler<Block, Scanned & LoadedPages> {
  const kernel = Kernel.of(heap, thread);
  const scanner = checkingValues(scannerOf(job, table, tally, kernel), job.tables[table]);
  const tables = new HashTables(new Arena(heap), job.tuning.hashMask, kernel);
  return withoutRows((block) => {
    const loaded = noPages();
    for (const rows of scanner.scan(block)) {
      tally.read(table, rows);
      tables.appendPage(rows, loaded);
    }
    return { ...loaded, lines: scanner.lines };
  });
}

/** A morsel is a range of shards, and its result the number of repeated keys in them. */
export function index({
  job,
  thread,
  built,
  heap,
}: OnThread & { built: BuildTable; heap: Heap }): Handler<[from: number, to: number], number> {
  const tables = new HashTables(new Arena(heap), job.tuning.hashMask, Kernel.of(heap, thread));
  return withoutRows(([from, to]) => tables.fillShards(built, from, to));
}

/** A morsel is some pages. */
export function thin(setup: { job: JoinJob; table: number; address: number; heap: Heap }): Handler<number[]> {
  const { job, table, address, heap } = setup;
  const tables = new HashTables(new Arena(heap), job.tuning.hashMask);
  const keeper = new Keeper(job.tables[table].keep as Keep);
  return withoutRows((pages) => chooseRecords(tables, address, pages, keeper));
}

interface Probing extends OnThread {
  /** By step, and the counts then by thread. */
  sides: readonly BuildSide[];
  counts: MatchCounts[][];
}

const heldBy = ({ thread, sides, counts }: Probing) =>
  sides.map((side, step) => ({ side, counts: counts[step][thread], kernel: Kernel.of(side.heap, thread) }));

export function probe(setup: Probing, tally: Tally): Handler<Block, Scanned> {
  const held = heldBy(setup);
  const scanner = scannerOf(setup.job, held[0].side.tables.indexOf(null), tally, held[0].kernel);
  const joins = new FusedJoins(setup.job, held, tally);
  return function* (block) {
    for (const rows of scanner.scan(block)) yield* joins.probe(rows);
    yield* joins.flush();
    return { lines: scanner.lines };
  };
}

export function sweep(setup: Probing, tally: Tally): Handler<{ step: number; table: number; pages: number[] }> {
  const joins = new FusedJoins(setup.job, heldBy(setup), tally);
  return ({ step, table, pages }) => joins.sweep(step, table, pages, setup.counts[step]);
}
