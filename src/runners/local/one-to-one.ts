// Joins the left table under --one-to-one on this machine, once the right table is in memory. With an equal key alone,
// that takes one scan. An as-of join takes two: the first loads the left values, the pairs are then chosen key by key,
// and the second scan writes them.
import { sum } from '../../base/sum.js';
import { Arena } from '../../operators/hash/arena.js';
import type { LeftLists } from '../../operators/one-to-one/left-values.js';
import { intsAt, type OrderedBuild, type Place } from '../../operators/ordered/build-side.js';
import { hasValues, type OrderedJob } from '../../operators/ordered/ordering.js';
import { makeRepeatable } from '../../plan/inputs.js';
import { Tally } from '../../rules/tally.js';
import type { BlockValues } from '../../tasks/one-to-one-tasks.js';
import type { StageContext, StageRead } from '../runner.js';
import type { WorkerPool } from './worker-pool.js';

/**
 * When --one-to-one chooses its pairs, the number of left rows in a work unit is `Tuning.blockBytes` divided by this.
 */
const BYTES_PER_PAIRED_ROW = 16;

/**
 * Joins the left table under --one-to-one. If it throws OutOfRoom, it has written no row, and the left table can be
 * read again.
 */
export async function joinOneToOne(
  { job, build, tally }: { job: OrderedJob; build: OrderedBuild; tally: Tally },
  read: StageRead,
  pool: WorkerPool,
  { sinks, scope }: StageContext,
): Promise<void> {
  const setup = (thread: number) => ({ job, build, thread });
  // If rows match on an equal key alone, each left row takes the next unused right row of its key. So a single thread
  // has to see all left rows in their order.
  if (!hasValues(job)) return pool.atMost(1).scan({ task: 'searchRight', setup, tally, sinks }, [read]);

  await makeRepeatable(read.input, read.format, job, scope);
  const blocks: BlockValues[] = [];
  // The first scan gets a tally that is thrown away, as the rows are counted in the second.
  const loading = { task: 'loadLeftValues', setup, tally: new Tally(job), sinks } as const;
  await pool.scan(loading, [{ ...read, phase: 'loading' }], (block) => blocks.push(block));
  let lists!: LeftLists;
  const pages = blocks.flatMap((block) => block.pages);
  await pool.atMost(1).run({ task: 'groupLeftValues', setup, tally, sinks }, [pages], (grouped) => {
    lists = grouped;
  });

  // Each thread needs scratch memory for the key with the most rows, so fewer threads pair the rows if memory is short.
  const arena = new Arena(build.heap);
  const pairers = pool.atMost(Math.floor(arena.freeBytes / (lists.scratchBytes + 8)));
  const scratch = Array.from({ length: pairers.size }, () => arena.allocate(lists.scratchBytes));
  const starts = intsAt(build.heap, lists.starts);
  await pairers.run(
    { task: 'pairKeys', setup: (thread) => ({ ...setup(thread), lists, scratch: scratch[thread] }), tally, sinks },
    stretchesOf(starts, job.tuning.blockBytes / BYTES_PER_PAIRED_ROW),
  );

  const partners = partnersOfBlocks(blocks, lists);
  const writing = (thread: number) => ({ ...setup(thread), partners, file: read.input.name });
  await pool.scan({ task: 'writePairs', setup: writing, tally, sinks }, [read]);
}

/** Divides the keys into ranges of consecutive keys, so that each range has about `rows` left rows. */
function* stretchesOf(starts: Int32Array, rows: number): Generator<[from: number, to: number]> {
  for (let from = 0, to = 1; to < starts.length; to++) {
    if (to < starts.length - 1 && starts[to] - starts[from] < rows) continue;
    yield [from, to];
    from = to;
  }
}

function partnersOfBlocks(blocks: BlockValues[], { partners: [first] }: LeftLists): Map<number, Place> {
  const places = new Map<number, Place>();
  let address = first;
  for (const { firstRow, pages } of blocks) {
    const rows = sum(pages.map(([, count]) => count));
    places.set(firstRow, [address, rows]);
    address += 4 * rows;
  }
  return places;
}
