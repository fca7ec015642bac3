// Runs --components in memory, on several threads. `operators/graph/components.ts` explains the algorithm.
import { ComponentBuilder } from '../../operators/graph/components.js';
import { EndNumberer } from '../../operators/graph/end-numberer.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import type { NameRange } from '../../tasks/graph-tasks.js';
import { pauseIn } from './pause.js';
import { heapOfTexts, LEAST_MEMORY, piecesOfPartitions, type Walk } from './walk-context.js';

/**
 * The assumed size of a result row in bytes. Each work unit gets as many names as would give one block of such rows.
 */
const RESULT_ROW_BYTES = 16;
/**
 * Under --components, the most bytes of memory that an edge takes beside the texts of its two names: two 32-bit
 * integers for the edge, and two for each name.
 */
const MOST_ROW_BYTES = 24;

export async function holdComponents(walk: Walk): Promise<undefined> {
  const { stage, workers, context, tally, spill } = walk;
  const { job, memory } = stage;
  const { sinks, scope } = context;
  const { rows } = tally.counts.sides[0];
  const largest = spill.largest();
  // Giving each name in a partition a number takes half as much memory again, for a copy of the names and of the ends
  // of the edges.
  const partitionBytes = 1.5 * EndNumberer.bytesFor(largest);
  if (partitionBytes > Math.max(memory, LEAST_MEMORY)) throw new OutOfRoom();
  const { heap, mostBytes } = heapOfTexts(walk, MOST_ROW_BYTES * (rows + 1));
  const builder = new ComponentBuilder(heap, mostBytes, rows);

  let done = 0;
  const numbering = await workers.within(stage, mostBytes, partitionBytes);
  const setup = () => ({ job, stores: spill.stores, largest });
  await numbering.run({ task: 'numberEnds', setup, tally, sinks }, piecesOfPartitions(spill), async (part) => {
    scope.progress({ phase: 'numbering names', done: done++, total: spill.partitions, unit: 'partitions' });
    builder.add(part);
    await pauseIn(scope);
  });

  const { components } = builder;
  const pool = (await workers.within(stage, builder.bytesUsed)).withAreaIn(heap);
  const step = Math.ceil(job.tuning.blockBytes / RESULT_ROW_BYTES);
  function inRanges(task: 'uniteRows' | 'findFirsts' | 'labelNames', [first, end]: NameRange, phase: string) {
    function* ranges(): Generator<NameRange> {
      for (let from = first; from < end; from += step) yield [from, Math.min(from + step, end)];
    }
    return pool.run(
      { task, setup: (thread) => ({ job, components, heap, thread }), tally, sinks },
      ranges(),
      (_, [, to]) => {
        scope.progress({ phase, done: Math.floor((100 * to) / end), total: 100, unit: 'percent' });
        return pauseIn(scope);
      },
    );
  }
  await inRanges('uniteRows', [0, rows], 'linking names');
  builder.listPlaces();
  await inRanges('findFirsts', [1, components.size + 1], 'naming components');
  await inRanges('labelNames', [1, components.size + 1], 'writing');
}
