// The tasks of an as-of join under --one-to-one whose right table and left values fit in memory, in the order in which
// they run. `operators/one-to-one/left-values.ts` explains the two passes over the left table.
import { Kernel } from '../kernel/kernel.js';
import { Arena } from '../operators/hash/arena.js';
import { changedBetweenReadsError } from '../operators/one-to-one/changed-error.js';
import { keyPairer } from '../operators/one-to-one/key-pairer.js';
import { addValuePage, groupValues, type LeftLists } from '../operators/one-to-one/left-values.js';
import type { OneToOneMatcher } from '../operators/one-to-one/matcher.js';
import { intsAt, type OrderedBuild, OrderedBuildSide, type Place } from '../operators/ordered/build-side.js';
import { Entries } from '../operators/ordered/entries.js';
import { orderedScanner } from '../operators/ordered/operator.js';
import { OrderedJoin } from '../operators/ordered/ordered-join.js';
import { LEFT, type OrderedJob } from '../operators/ordered/ordering.js';
import { Probe } from '../operators/ordered/probe.js';
import { resultTask, scanning, type TableBlock, type Task } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';

interface Setup {
  job: OrderedJob;
  build: OrderedBuild;
  thread: number;
}

/**
 * The pages of memory that hold the as-of values from one block of the left table. The second scan of that table
 * recognises the block by its `firstRow`.
 */
export interface BlockValues {
  firstRow: number;
  pages: Place[];
}

export function loadLeftValues({ job, build, thread }: Setup, tally: Tally): Task<TableBlock, BlockValues> {
  const kernel = Kernel.of(build.heap, thread);
  const [side, table, arena] = [new OrderedBuildSide(job, build), new Entries(job, LEFT), new Arena(build.heap)];
  const probe = new Probe(kernel, table.values, job.tuning.hashMask);
  let values: BlockValues;
  const { take, lines } = scanning(
    () => orderedScanner(job, LEFT, tally, kernel),
    (batch) => {
      probe.load(side, batch);
      values.pages.push(addValuePage(probe, table, arena));
    },
  );
  return {
    take(block) {
      values = { firstRow: block.firstRow, pages: [] };
      return take(block);
    },
    lines,
    result: () => values,
  };
}

/**
 * Makes the task that groups the left rows' as-of values by key. It has only one input, but runs on a worker thread so
 * that the driver stays free to handle signals.
 */
export function groupLeftValues({ job, build }: Setup): Task<Place[], LeftLists> {
  const side = new OrderedBuildSide(job, build);
  return resultTask((pages) => groupValues(pages, new Entries(job, LEFT), side, new Arena(build.heap)));
}

/**
 * Makes the task that pairs left and right rows under --one-to-one. Each input is a range of the right table's keys.
 */
export function pairKeys(
  { job, build, lists, scratch }: Setup & { lists: LeftLists; scratch: number },
  tally: Tally,
): Task<[from: number, to: number]> {
  const pairing = { side: new OrderedBuildSide(job, build), lists, leftTable: new Entries(job, LEFT), scratch };
  const pair = keyPairer(job, pairing, tally);
  return { take: ([from, to]) => pair(from, to) };
}

/**
 * Scans the left table a second time, and writes each row with its chosen partner. `partners` has the list of each
 * block's partners, by the block's `firstRow`. `file` is the left table's name.
 */
export function writePairs(
  { job, build, thread, partners, file }: Setup & { partners: Map<number, Place>; file: string },
  tally: Tally,
): Task<TableBlock> {
  const kernel = Kernel.of(build.heap, thread);
  const [side, join] = [new OrderedBuildSide(job, build), new OrderedJoin(job, tally, kernel)];
  const matcher = join.matcher as OneToOneMatcher;
  const { take, lines } = scanning(
    () => orderedScanner(job, LEFT, tally, kernel),
    (batch) => {
      if (batch.count > matcher.chosen.length) throw changedBetweenReadsError(file);
      return join.probe(side, batch);
    },
  );
  return {
    *take(block) {
      matcher.chosen = intsAt(build.heap, partners.get(block.firstRow) ?? [0, 0]);
      yield* take(block) ?? [];
      if (matcher.chosen.length > 0) throw changedBetweenReadsError(file);
    },
    lines,
    flush: () => join.flush(),
  };
}
