// The tasks that turn a self-join's partitions into a graph of numbers, and walk that graph.

import type { Heap } from '../kernel/heap.js';
import { Kernel } from '../kernel/kernel.js';
import type { Stores } from '../operators/exchange/spill.js';
import { spoolOf } from '../operators/exchange/spill.js';
import { AncestorWalk } from '../operators/graph/ancestor-walk.js';
import { ComponentLists, type Components, ROW_BYTES } from '../operators/graph/components.js';
import type { PartitionSize } from '../operators/graph/edge-lists.js';
import { EdgeLists } from '../operators/graph/edge-lists.js';
import { EndNumberer, type NumberedNames } from '../operators/graph/end-numberer.js';
import type { Graph, GraphPart } from '../operators/graph/graph.js';
import type { StoredSizes } from '../operators/graph/graph-texts.js';
import { StoredTexts, textsInMemory } from '../operators/graph/graph-texts.js';
import { NameNumberer } from '../operators/graph/name-numberer.js';
import type { SelfJoinJob } from '../operators/job.js';
import type { Task } from '../operators/task.js';
import { resultTask } from '../operators/task.js';
import { multiplies } from '../rules/rounds.js';
import type { Tally } from '../rules/tally.js';
import type { OpenFile } from '../storage/scratch-file.js';
import { ScratchFile } from '../storage/scratch-file.js';

interface Numbering {
  job: SelfJoinJob;
  stores: Stores;
  /** The most bytes and the most rows of any partition. */
  largest: PartitionSize;
}

export function numberNames({ job, stores, largest }: Numbering, tally: Tally): Task<Float64Array, GraphPart> {
  const lists = new EdgeLists(EdgeLists.bytesFor(largest), NameNumberer.bytesFor(largest), job, tally);
  const numberer = new NameNumberer(lists, largest.rows);
  return resultTask((pieces) => {
    lists.link(spoolOf(pieces, stores));
    const part = numberer.number();
    if (!multiplies(job.ancestry)) return part;
    const { takeQuantities } =
      require('../operators/graph/edge-quantities.js') as typeof import('../operators/graph/edge-quantities.js');
    return { ...part, quantities: takeQuantities(part) };
  });
}

/** Makes the task that numbers the names in one partition of edges' ends, for --components. */
export function numberEnds({ job, stores, largest }: Numbering): Task<Float64Array, NumberedNames> {
  const numberer = new EndNumberer(largest, job.tuning.hashMask);
  return resultTask((pieces) => numberer.number(spoolOf(pieces, stores)));
}

interface SharedComponents {
  job: SelfJoinJob;
  components: Components;
  heap: Heap;
  thread: number;
}

/**
 * Makes the task that unites the child and the parent of each row in the shared union-find. Each input is a range of
 * rows.
 */
export function uniteRows({ components, heap, thread }: SharedComponents): Task<NameRange> {
  const { wasm } = Kernel.of(heap, thread);
  return { take: ([from, to]) => wasm.uniteEnds(ROW_BYTES * from, ROW_BYTES * to, components.up) };
}

/** Makes the task that works out each component's size and its first name. Each input is a range of names' numbers. */
export function findFirsts({ components: { up, places, firsts }, heap, thread }: SharedComponents): Task<NameRange> {
  const { wasm } = Kernel.of(heap, thread);
  return { take: ([from, to]) => wasm.findFirsts(from, to, up, places, firsts) };
}

/** Makes the task that writes each name with its component. Each input is a range of names' numbers. */
export function labelNames({ job, components, heap, thread }: SharedComponents, tally: Tally): Task<NameRange> {
  const { pairs } = textsInMemory(job, heap, thread, tally);
  const lists = new ComponentLists(heap, components);
  return { take: ([from, to]) => lists.write(from, to, pairs, tally.components) };
}

export type TextsSetup = { heap: Heap; thread: number } | { file: OpenFile; sizes: StoredSizes };

export type NameRange = [from: number, to: number];

/**
 * Makes the task that writes the ancestors of a range of names. Its result is a name in that range that is its own
 * ancestor, if there is one.
 */
export function walk(
  { job, graph, texts }: { job: SelfJoinJob; graph: Graph; texts: TextsSetup },
  tally: Tally,
): Task<NameRange, number | undefined> {
  const opened =
    'heap' in texts
      ? textsInMemory(job, texts.heap, texts.thread, tally)
      : new StoredTexts(job, new ScratchFile(texts.file.folder, texts.file.descriptor), texts.sizes, tally);
  const walker = graph.quantities
    ? new (
        require('../operators/graph/quantity-walk.js') as typeof import('../operators/graph/quantity-walk.js')
      ).QuantityWalk(graph, graph.quantities, opened)
    : new AncestorWalk(job, graph, opened, tally);
  let cycleMember: number | undefined;
  return {
    *take([from, to]) {
      cycleMember = yield* walker.walk(from, to);
    },
    result: () => cycleMember,
  };
}
