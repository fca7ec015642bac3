// What the two kinds of walk stage share: the one that finds ancestors, and the one that finds components.
import { createHeap, type Heap, LARGEST_ARENA } from '../../kernel/heap.js';
import type { Spill } from '../../operators/exchange/spill.js';
import { bytesOfPairs, usualPairs } from '../../operators/graph/pair-writer.js';
import type { WalkStage } from '../../plan/stages.js';
import type { Tally } from '../../rules/tally.js';
import type { StageContext } from '../runner.js';
import type { Workers } from './workers.js';

/** A thread may hold this much whatever --memory says, as it holds its buffers. */
export const LEAST_MEMORY = 4 << 20;

/** What the steps of a walk stage work with. */
export interface Walk {
  stage: WalkStage;
  workers: Workers;
  context: StageContext;
  tally: Tally;
  /** The edges, in partitions by name. */
  spill: Spill;
}

export function* piecesOfPartitions(spill: Spill): Generator<Float64Array> {
  for (let number = 0; number < spill.partitions; number++) yield spill.piecesOf(number)[0];
}

/** Makes a heap with room for `mostBytes` of the names' texts and of `otherBytes`, and for each thread's list of pairs. */
export function heapOfTexts({ stage, spill }: Walk, otherBytes = 0): { heap: Heap; mostBytes: number } {
  const { job, memory } = stage;
  const listBytes = (stage.threads || 1) * bytesOfPairs(usualPairs(job));
  const mostBytes = Math.min(spill.partitions * spill.largest().bytes + otherBytes, memory, LARGEST_ARENA - listBytes);
  return { heap: createHeap(mostBytes + listBytes, stage.threads || 1), mostBytes };
}
