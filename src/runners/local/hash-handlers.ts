// The threads' part of the build and the probe stage.
import type { Block } from '../../formats/blocks.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import { BuildSweep } from '../../operators/hash/build-sweep.js';
import {
  type BuildSide,
  type BuildTable,
  HashTables,
  type LoadedPages,
  noPages,
} from '../../operators/hash/build-table.js';
import { HashJoin } from '../../operators/hash/hash-join.js';
import type { MatchCounts } from '../../operators/hash/match-counts.js';
import type { JoinJob } from '../../operators/job.js';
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
  const scanner = scannerOf(job, table, tally, kernel);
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

export function probe(
  { job, thread, side, counts }: OnThread & { side: BuildSide; counts: MatchCounts },
  tally: Tally,
): Handler<Block, Scanned> {
  const kernel = Kernel.of(side.heap, thread);
  const table = side.tables.indexOf(null);
  const scanner = scannerOf(job, table, tally, kernel);
  const join = new HashJoin(job, side, tally, kernel);
  return function* (block) {
    for (const rows of scanner.scan(block)) {
      tally.read(table, rows);
      yield* join.probe(rows, counts);
    }
    yield* join.flush();
    return { lines: scanner.lines };
  };
}

export function sweep(
  { job, thread, side, counts }: OnThread & { side: BuildSide; counts: MatchCounts[] },
  tally: Tally,
): Handler<{ table: number; pages: number[] }> {
  const sweeper = new BuildSweep(job, side, tally, Kernel.of(side.heap, thread));
  return ({ table, pages }) => sweeper.sweep(table, pages, counts);
}
