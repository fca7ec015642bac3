// Works out where each name is in a tree whose nodes are all in memory.
//
// The names are indexed, and threads link each node to its parent's. Then the names are sorted topologically: the
// leaves are listed, and each parent is added once all its children are in the list. That needs no stack however deep
// the tree is, and a name that never gets into the list is in a cycle. Descendants and aggregates are summed in the
// list's order, and anchors.ts passes roots, depths and paths down in the reverse order. Every pass takes linear time.
import { Rows } from '../../base/rows.js';
import { sum } from '../../base/sum.js';
import type { Tally } from '../../rules/tally.js';
import type { Arena } from '../hash/arena.js';
import type { TreeJob } from '../job.js';
import { Anchors } from './anchors.js';
import { cycleError, twoParentsError } from './faults.js';
import { DEPTH, DESCENDANTS, listNodes, type NodeRun, positionBytes, REPEAT, UP } from './memory-nodes.js';
import { MissingParents } from './missing-parents.js';
import { allocateIndex, type IndexPlace, NameIndex, NO_NODE } from './name-index.js';
import { compareTexts, isRoot, NAME, PARENT, textOf } from './nodes.js';
import { NODES_AT_ONCE, prefetchWithParents } from './prefetch.js';
import { rankSiblings } from './rank-siblings.js';

/** During the topological sort, a node's DEPTH field counts its children that have not been listed yet. */
const WAITING = DEPTH;

export class MemoryTree {
  readonly index: IndexPlace;
  /** The address of the tree's record for each row that has a name, in the order of the table. */
  private readonly rows: Int32Array;
  private readonly missing: MissingParents;

  /** Builds the index of names. The caller must link the nodes to their parents before it calls `build`. */
  constructor(
    private readonly job: TreeJob,
    private readonly arena: Arena,
    stretches: NodeRun[],
    private readonly tally: Tally,
  ) {
    this.rows = this.list(sum(stretches.map(({ count }) => count)));
    this.index = allocateIndex(arena, this.rows.length);
    this.missing = new MissingParents(arena, tally);
    const index = new NameIndex(arena, this.index, job.tuning.hashMask);
    const batch = new Rows(arena.view);
    let row = 0;
    for (const stretch of stretches) {
      listNodes(stretch, positionBytes(job.tree), NAME, batch);
      this.addNames(batch, index.find(batch, true), row);
      row += stretch.count;
    }
  }

  /**
   * Works out every name's position. It yields between its passes, so that the caller can check whether the run was
   * cancelled.
   */
  *build(): Generator<void> {
    const { job, arena, rows } = this;
    const { graph, tree } = this.tally.counts;
    for (let from = 0; from < rows.length; from += NODES_AT_ONCE)
      this.countChildren(from, Math.min(from + NODES_AT_ONCE, rows.length));
    graph.parentsWithNoRow = this.missing.makeNodes(positionBytes(job.tree), (child, parent) => {
      if (arena.words[(child >> 2) + DEPTH] === REPEAT) return;
      arena.words[(child >> 2) + UP] = parent;
      arena.words[(parent >> 2) + WAITING]++;
    });
    graph.edges = rows.length - tree.repeatedRows - graph.roots;
    graph.names = graph.edges + graph.roots + graph.parentsWithNoRow;
    yield;
    const anchors = new Anchors(job, arena, this.list(graph.names + 1));
    const order = this.childrenFirst(graph.names, anchors);
    yield;
    if (job.tree.isSorted) rankSiblings(arena, order, job.tree.label !== undefined);
    if (job.tree.aggregation)
      (require('./roll-up.js') as typeof import('./roll-up.js')).rollUp(job, arena, rows, order);
    yield;
    anchors.propagate(graph.names);
  }

  private list(length: number): Int32Array {
    return new Int32Array(this.arena.heap.buffer, this.arena.allocate(4 * length), length);
  }

  /**
   * Lists a batch's tree nodes, marks those that repeat a name, and throws if a name has two parents. `found` has the
   * first node with each row's name, and `first` is the number of the batch's first row.
   */
  private addNames({ count, starts }: Rows, found: Int32Array, first: number): void {
    const { view, words } = this.arena;
    for (let row = 0; row < count; row++) {
      const node = starts[row];
      this.rows[first + row] = node;
      if (found[row] === node) continue;
      if (compareTexts(view, node, PARENT, view, found[row], PARENT) !== 0)
        throw twoParentsError(textOf(view, node, NAME), this.job);
      words[(node >> 2) + UP] = found[row];
      words[(node >> 2) + DEPTH] = REPEAT;
      this.tally.counts.tree.repeatedRows++;
    }
  }

  private countChildren(from: number, to: number): void {
    const { view, words } = this.arena;
    prefetchWithParents(words, this.rows, from, to, WAITING);
    for (let row = from; row < to; row++) {
      const node = this.rows[row];
      const parent = words[(node >> 2) + UP];
      if (words[(node >> 2) + DEPTH] === REPEAT) {
        // This row repeats an earlier row's name. If their parent has no row of its own, this row's spelling of it
        // counts too.
        const firstParent = words[(parent >> 2) + UP];
        if (firstParent === NO_NODE && !isRoot(view, node)) this.missing.addChild(node);
      } else if (parent !== NO_NODE) words[(parent >> 2) + WAITING]++;
      else if (isRoot(view, node)) this.tally.counts.graph.roots++;
      else this.missing.addChild(node);
    }
  }

  /** Lists every name after all of its children, and counts its descendants. */
  private childrenFirst(names: number, anchors: Anchors): Int32Array {
    const { words } = this.arena;
    // The list has one spare element. The loops that fill it always write the next element and only then decide whether
    // to keep it, which spares them a branch that could not be predicted.
    const order = this.list(names + 1);
    let length = listLeaves(words, this.rows, order);
    for (let from = 0; from < length; ) {
      const to = Math.min(from + NODES_AT_ONCE, length);
      prefetchWithParents(words, order, from, to, WAITING);
      length = addToParents(words, order, from, to, length);
      anchors.pickFrom(order, from, to);
      from = to;
    }
    if (length < names) throw this.cycle();
    return order.subarray(0, names);
  }

  /**
   * Returns the error for a cycle. Of all names that are in one, it names the first in byte order, as `rounds.ts` does.
   */
  private cycle(): Error {
    const { view, words } = this.arena;
    let first = NO_NODE;
    for (const node of this.rows) {
      if (words[(node >> 2) + WAITING] <= 0) continue;
      if (first === NO_NODE || compareTexts(view, node, NAME, view, first, NAME) < 0) first = node;
    }
    return cycleError(textOf(view, first, NAME), this.job);
  }
}

function listLeaves(words: Int32Array, rows: Int32Array, order: Int32Array): number {
  let length = 0;
  for (let row = 0; row < rows.length; row++) {
    order[length] = rows[row];
    length += +(words[(rows[row] >> 2) + WAITING] === 0);
  }
  return length;
}

/**
 * Adds a range of listed names to their parents' counts of descendants, and lists each parent whose children are now
 * all done. Returns the list's new length.
 */
function addToParents(words: Int32Array, order: Int32Array, from: number, to: number, listed: number): number {
  let length = listed;
  for (let at = from; at < to; at++) {
    const own = order[at] >> 2;
    const parent = words[own + UP];
    if (parent === NO_NODE) continue;
    words[(parent >> 2) + DESCENDANTS] += words[own + DESCENDANTS] + 1;
    order[length] = parent;
    length += +(--words[(parent >> 2) + WAITING] === 0);
  }
  return length;
}
