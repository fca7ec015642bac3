// The tasks of an as-of or a range join whose right table fits in memory. The mappers of a map-only job run
// `searchRight`.

import type { Heap } from '../kernel/heap.js';
import { Kernel } from '../kernel/kernel.js';
import { Arena } from '../operators/hash/arena.js';
import type { Pages } from '../operators/ordered/build.js';
import { addPage, indexRows } from '../operators/ordered/build.js';
import type { OrderedBuild } from '../operators/ordered/build-side.js';
import { OrderedBuildSide } from '../operators/ordered/build-side.js';
import { Entries } from '../operators/ordered/entries.js';
import { orderedScanner } from '../operators/ordered/operator.js';
import { OrderedJoin } from '../operators/ordered/ordered-join.js';
import type { OrderedJob } from '../operators/ordered/ordering.js';
import { LEFT, RIGHT } from '../operators/ordered/ordering.js';
import { passingThrough } from '../operators/pass-through.js';
import type { TableBlock, Task } from '../operators/task.js';
import { resultTask, scanning } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';

interface OnThread {
  job: OrderedJob;
  thread: number;
}

export function loadRight({ job, heap, thread }: OnThread & { heap: Heap }, tally: Tally): Task<TableBlock, Pages> {
  const [table, arena] = [new Entries(job, RIGHT), new Arena(heap)];
  const loaded: Pages = { pages: [], rows: 0 };
  return {
    ...scanning(
      () => orderedScanner(job, RIGHT, tally, Kernel.of(heap, thread)),
      (batch) => addPage(job, table, batch, arena, loaded),
    ),
    result() {
      const { rows } = loaded;
      loaded.rows = 0;
      return { pages: loaded.pages.splice(0), rows };
    },
  };
}

/**
 * Makes the task that sorts each key's right rows by value. It has only one input, but runs on a worker thread so that
 * the driver stays free to handle signals.
 */
export function sortRight(
  { job, heap }: { job: OrderedJob; heap: Heap },
  tally: Tally,
): Task<Pages, OrderedBuild['lists']> {
  return resultTask((pages) => indexRows(job, new Entries(job, RIGHT), pages, new Arena(heap), tally).image.lists);
}

export function searchRight(
  { job, thread, build }: OnThread & { build: OrderedBuild },
  tally: Tally,
): Task<TableBlock> {
  const kernel = Kernel.of(build.heap, thread);
  return passingThrough(job, (own) => {
    const [side, join] = [new OrderedBuildSide(own, build), new OrderedJoin(own, tally, kernel)];
    return {
      ...scanning(
        () => orderedScanner(own, LEFT, tally, kernel),
        (batch) => join.probe(side, batch),
      ),
      flush: () => join.flush(),
    };
  });
}

/** Makes the task that runs after the last left row. It counts the right rows, and writes those that are unmatched. */
export function sweepRight({ job, build }: { job: OrderedJob; build: OrderedBuild }, tally: Tally): Task<object> {
  return { take: () => new OrderedJoin(job, tally, Kernel.of(build.heap, 0)).sweep(new OrderedBuildSide(job, build)) };
}
