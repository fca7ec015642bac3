// The tasks of a fuzzy join, in the order in which they run. The mappers of a map-only job run `matchTexts`.
import type { Heap } from '../kernel/heap.js';
import { Kernel } from '../kernel/kernel.js';
import { FuzzyJoin } from '../operators/fuzzy/fuzzy-join.js';
import { bestFinder, candidatesIn, type LeftTexts, listLeftTexts, pairTexts } from '../operators/fuzzy/pair-texts.js';
import { Searcher } from '../operators/fuzzy/searcher.js';
import type { RowList } from '../operators/fuzzy/stored-rows.js';
import { buildIndex, type FuzzyBuild, type TextIndex } from '../operators/fuzzy/text-index.js';
import type { FuzzyJob } from '../operators/job.js';
import { scannerOf } from '../operators/table-scanner.js';
import { resultTask, scanning, type TableBlock, type Task } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';

interface Setup {
  job: FuzzyJob;
  build: FuzzyBuild;
  thread: number;
}

/**
 * Makes the task that builds the index of the right table's texts. It has only one input, but runs on a worker thread
 * so that the driver stays free to handle signals.
 */
export function indexTexts({
  heap,
}: {
  job: FuzzyJob;
  heap: Heap;
}): Task<RowList & { terms: number; postings: number }, TextIndex> {
  return resultTask(({ terms, postings, ...list }) => buildIndex(heap, list, { terms, postings }));
}

/**
 * Makes the task that lists the left table's texts, which is the first of the three that choose the pairs under
 * --one-to-one.
 */
export function linkLeftTexts({ build }: Setup): Task<RowList, LeftTexts> {
  return resultTask((list) => listLeftTexts(build, list));
}

export function findBestTexts({ job, build, thread, left }: Setup & { left: LeftTexts }): Task<[number, number]> {
  const findBest = bestFinder(new Searcher(build, thread, job.fuzzy.top), build, left, job.fuzzy);
  return {
    take([from, to]) {
      for (let text = from; text < to; text++) findBest(text);
    },
  };
}

export function pairBestTexts({ job, build }: Setup): Task<LeftTexts> {
  return { take: (left) => pairTexts(build, left, job.fuzzy) };
}

/**
 * Makes the task that searches for each left row's matches and writes them. Under --one-to-one, `left` has the partners
 * that were already chosen.
 */
export function matchTexts({ job, build, thread, left }: Setup & { left?: LeftTexts }, tally: Tally): Task<TableBlock> {
  const join = new FuzzyJoin(job, build, thread, tally);
  const partners = left && candidatesIn(build, left.partners, left.rows);
  const [{ format, keyCells }] = job.tables;
  // The fuzzy search occupies the WebAssembly kernel that shares the index's memory, so a scanner that needs a kernel
  // gets a separate one.
  const kernel = format.name === 'inner' && !keyCells ? undefined : Kernel.withOwnHeap();
  let nextRow = 0;
  return {
    ...scanning(
      () => scannerOf(job, 0, tally, kernel),
      (rows, { firstRow }) => {
        nextRow = Math.max(nextRow, firstRow) + rows.count;
        return join.probe(rows, nextRow - rows.count, partners);
      },
    ),
    flush: () => join.flush(),
  };
}

export function sweepTexts({ job, build }: Setup, tally: Tally): Task<object> {
  return { take: () => new FuzzyJoin(job, build, 0, tally).sweep() };
}
