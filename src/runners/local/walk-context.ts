// The code that is shared by the two kinds of self-join that work on a graph of numbered names: the search for
// ancestors, and --components.
import { createHeap, type Heap, LARGEST_ARENA } from '../../kernel/heap.js';
import type { Spill } from '../../operators/exchange/spill.js';
import { bytesOfPairs, usualPairs } from '../../operators/graph/pair-writer.js';
import type { WalkStage } from '../../plan/stages.js';
import type { Tally } from '../../rules/tally.js';
import type { StageContext } from '../runner.js';
import type { Workers } from './workers.js';

/**
 * A thread may always use this many bytes for a self-join's graph, however low --memory is, just as it always has its
 * buffers.
 */
export const LEAST_MEMORY = 4 << 20;

/** The state that is passed between the phases of a stage that walks a self-join's graph. */
export interface Walk {
  stage: WalkStage;
  workers: Workers;
  context: StageContext;
  tally: Tally;
  /** The self-join's edges, partitioned by name. */
  spill: Spill;
}

export function* piecesOfPartitions(spill: Spill): Generator<Float64Array> {
  for (let number = 0; number < spill.partitions; number++) yield spill.piecesOf(number)[0];
}

/**
 * Allocates a shared heap for the texts of a graph's names, for `otherBytes` more, and for each thread's list of result
 * pairs. The returned `mostBytes` is the heap's room without those lists.
 */
export function heapOfTexts({ stage, spill }: Walk, otherBytes = 0): { heap: Heap; mostBytes: number } {
  const { job, memory } = stage;
  const listBytes = (stage.threads || 1) * bytesOfPairs(usualPairs(job));
  const mostBytes = Math.min(spill.partitions * spill.largest().bytes + otherBytes, memory, LARGEST_ARENA - listBytes);
  return { heap: createHeap(mostBytes + listBytes, stage.threads || 1), mostBytes };
}
