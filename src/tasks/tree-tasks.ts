// The tasks that worker threads run for --tree when the tree is held in memory.
import { copyShared } from '../base/bytes.js';
import { Rows } from '../base/rows.js';
import type { Heap } from '../kernel/heap.js';
import { Kernel } from '../kernel/kernel.js';
import { Arena } from '../operators/hash/arena.js';
import type { TreeJob } from '../operators/job.js';
import { scanning, type TableBlock, type Task } from '../operators/task.js';
import { DEPTH, listNodes, type NodeRun, positionBytes, REPEAT, UP } from '../operators/tree/memory-nodes.js';
import { type IndexPlace, NameIndex } from '../operators/tree/name-index.js';
import { namedRowScanner } from '../operators/tree/named-rows.js';
import { NODE_HEADER_BYTES, NodeScanner, PARENT } from '../operators/tree/nodes.js';
import { TreeRows } from '../operators/tree/tree-rows.js';
import { TreeWriter } from '../operators/tree/tree-writer.js';
import type { Tally } from '../rules/tally.js';

interface OnThread {
  job: TreeJob;
  thread: number;
  heap: Heap;
}

interface Indexed extends OnThread {
  index: IndexPlace;
}

/**
 * Makes the task that turns each row into a tree node in the shared heap. Its result has the address and the number of
 * nodes of each batch that it stored.
 */
export function loadNodes({ job, thread, heap }: OnThread, tally: Tally): Task<TableBlock, NodeRun[]> {
  const [arena, kernel] = [new Arena(heap), Kernel.of(heap, thread)];
  const gap = positionBytes(job.tree);
  const scanner = new NodeScanner(job, tally, kernel, gap);
  const stretches: NodeRun[] = [];
  return {
    ...scanning(
      () => scanner,
      ({ count }) => {
        const nodes = scanner.bytes.take();
        // Each batch of tree nodes is followed by a header of zeros, which tells the second scan where the batch ends.
        const address = arena.allocate(nodes.length + gap + NODE_HEADER_BYTES);
        copyShared(nodes, kernel.bytes, address);
        stretches.push({ address, count });
      },
    ),
    result: () => stretches.splice(0),
  };
}

/**
 * Makes the task that gives each tree node the address of its parent's node. A root's parent is empty, which matches no
 * name.
 */
export function linkNodes({ job, heap, index }: Indexed): Task<NodeRun[]> {
  const arena = new Arena(heap);
  const { words } = arena;
  const [names, batch] = [new NameIndex(arena, index, job.tuning.hashMask), new Rows(arena.view)];
  function link(stretch: NodeRun): void {
    listNodes(stretch, positionBytes(job.tree), PARENT, batch);
    const parents = names.find(batch);
    for (let row = 0; row < batch.count; row++) {
      const node = batch.starts[row] >> 2;
      if (words[node + DEPTH] !== REPEAT) words[node + UP] = parents[row];
    }
  }
  return { take: (stretches) => stretches.forEach(link) };
}

export function writeTree({ job, thread, heap, index }: Indexed, tally: Tally): Task<TableBlock> {
  const [arena, kernel] = [new Arena(heap), Kernel.of(heap, thread)];
  const writer = new TreeWriter(job, tally, kernel);
  const held = new TreeRows(job, arena, new NameIndex(arena, index, job.tuning.hashMask), writer);
  return {
    ...scanning(
      () => namedRowScanner(job, kernel),
      (rows) => held.write(rows),
    ),
    flush: () => writer.flush(),
  };
}
