// Finds the components of a self-join in memory. Threads number the names, the driver unites them, and threads write.
import { copyShared } from '../../base/bytes.js';
import { ComponentBuilder } from '../../operators/graph/components.js';
import { EndNumberer } from '../../operators/graph/end-numberer.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import type { NameRange } from '../../tasks/graph-tasks.js';
import { heapOfTexts, LEAST_MEMORY, pauseIn, piecesOfPartitions, type Walk } from './walk-setting.js';

/** A morsel's names should give about a block of rows of this size. */
const ROW_BYTES = 16;

export async function holdComponents(walk: Walk): Promise<undefined> {
  const { stage, workers, context, tally, spill } = walk;
  const { job, memory } = stage;
  const { sinks, scope } = context;
  const { rows } = tally.counts.sides[0];
  const largest = spill.largest();
  // Numbering makes a copy of the names and the ends.
  const partitionBytes = 1.5 * EndNumberer.bytesFor(largest);
  if (partitionBytes > Math.max(memory, LEAST_MEMORY)) throw new OutOfRoom();
  const builder = new ComponentBuilder(rows, memory);
  const { heap, mostBytes } = heapOfTexts(walk);

  let done = 0;
  const numbering = await workers.within(stage, 16 * rows + mostBytes, partitionBytes);
  const setup = () => ({ job, stores: spill.stores, largest });
  await numbering.run({ task: 'numberEnds', setup, tally, sinks }, piecesOfPartitions(spill), async (part) => {
    scope.progress({ phase: 'numbering names', done: done++, total: spill.partitions, unit: 'partitions' });
    builder.add(part);
    if (builder.bytesUsed > memory || builder.textBytes > mostBytes) throw new OutOfRoom();
    copyShared(part.texts, Buffer.from(heap.buffer), builder.textBytes - part.texts.length);
    await pauseIn(scope);
  });
  const components = await builder.finish(new DataView(heap.buffer), tally, () => pauseIn(scope));

  const { size } = components;
  const step = Math.ceil(job.tuning.blockBytes / ROW_BYTES);
  function* ranges(): Generator<NameRange> {
    for (let from = 0; from < size; from += step) yield [from, Math.min(from + step, size)];
  }
  const writing = (await workers.within(stage, builder.bytesUsed)).withAreaIn(heap);
  await writing.run(
    { task: 'labelNames', setup: (thread) => ({ job, components, heap, thread }), tally, sinks },
    ranges(),
    (_, [, to]) => scope.progress({ phase: 'writing components', done: to, total: size, unit: 'names' }),
  );
}
