// Works out where each name is in a tree whose nodes are all in memory.
//
// The names are indexed, and each node is linked to its parent's. Then the leaves are listed, and each parent is added to
// the list once all its children are in it. That order needs no stack however deep the tree is, and a name that never gets
// into it is in a cycle. Descendants and aggregates are summed along the list, and roots, depths and the lengths of paths
// are handed down against it. Every pass takes linear time.
import { copyBytes } from '../../base/bytes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import type { Tally } from '../../rules/tally.js';
import type { Arena } from '../hash/arena.js';
import type { TreeJob } from '../job.js';
import { cycleError, longPathError, mostPathBytes, twoParentsError } from './faults.js';
import { DEPTH, DESCENDANTS, nodeAfter, PATH, PATH_BYTES, positionBytes, REPEAT, ROOT, UP } from './held-nodes.js';
import { MissingParents } from './missing-parents.js';
import { allocateIndex, type IndexPlace, NameIndex, NO_NODE } from './name-index.js';
import { compareTexts, endOf, isRoot, labelOf, NAME, PARENT, startOf, textOf } from './nodes.js';
import { rankSiblings } from './rank-siblings.js';
import { hasPaths, PATH_SEPARATOR } from './tree.js';

/** Nodes that lie end to end. */
export interface Stretch {
  address: number;
  count: number;
}

/** While the names are put in order, this word counts a node's children that are not in the list yet. */
const WAITING = DEPTH;

/** So many nodes and their parents stay in the fastest cache. */
const NODES_AT_ONCE = 128;

/** A name with so many descendants has its path stored, while those take no more than so many bytes for each name. */
const FEWEST_BELOW_STORED_PATH = 12;
const STORED_PATH_BYTES = 16;

export class HeldTree {
  /** The sum of what was touched. It is kept so that the compiler does not remove those loops. */
  touched = 0;
  readonly index: IndexPlace;
  /** The node of each row that has a name, in the order of the table. */
  private readonly rows: Int32Array;
  private readonly missing: MissingParents;
  private readonly batch: Rows;
  private pathRoom = { next: 0, end: 0 };

  constructor(
    private readonly job: TreeJob,
    private readonly arena: Arena,
    private readonly stretches: Stretch[],
    private readonly tally: Tally,
  ) {
    this.rows = this.list(stretches.reduce((rows, { count }) => rows + count, 0));
    this.index = allocateIndex(arena, this.rows.length);
    this.batch = new Rows(arena.view);
    this.missing = new MissingParents(arena, tally);
  }

  /** It yields between its passes, so that the caller can heed a signal. */
  *build(): Generator<void> {
    const { job, arena, rows } = this;
    const index = new NameIndex(arena, this.index, job.tuning.hashMask);
    let row = 0;
    for (const stretch of this.stretches) row = this.addNames(stretch, row, index);
    yield;
    const order = this.childrenFirst(this.linkParents(index));
    yield;
    if (job.tree.isSorted) rankSiblings(arena, order);
    if (job.tree.aggregation)
      (require('./roll-up.js') as typeof import('./roll-up.js')).rollUp(job, arena, rows, order);
    yield;
    // Stored paths only save time, so they get no more than the memory that is left.
    const room = hasPaths(job.tree) ? Math.min(STORED_PATH_BYTES * order.length, arena.freeBytes & ~7) : 0;
    const next = arena.allocate(room);
    this.pathRoom = { next, end: next + room };
    for (let to = order.length; to > 0; to -= NODES_AT_ONCE) this.handDown(order, Math.max(to - NODES_AT_ONCE, 0), to);
  }

  private list(length: number): Int32Array {
    return new Int32Array(this.arena.heap.buffer, this.arena.allocate(4 * length), length);
  }

  /** Returns the number of the next row. */
  private addNames({ address, count }: Stretch, first: number, index: NameIndex): number {
    const { view, words } = this.arena;
    const batch = this.batch.clear();
    const gap = positionBytes(this.job.tree);
    for (let row = 0, node = address + gap; row < count; row++) {
      batch.add(node, node, startOf(view, node, NAME), endOf(view, node, NAME));
      node = nodeAfter(view, node, gap);
    }
    const found = index.find(batch, true);
    for (let row = 0; row < count; row++) {
      const node = batch.starts[row];
      this.rows[first + row] = node;
      if (found[row] === node) continue;
      if (compareTexts(view, node, PARENT, view, found[row], PARENT) !== 0)
        throw twoParentsError(textOf(view, node, NAME), this.job);
      words[(node >> 2) + UP] = found[row];
      words[(node >> 2) + DEPTH] = REPEAT;
      this.tally.counts.tree.repeatedRows++;
    }
    return first + count;
  }

  /** Returns the number of names. */
  private linkParents(index: NameIndex): number {
    const { rows } = this;
    const { graph, tree } = this.tally.counts;
    for (let from = 0; from < rows.length; from += BATCH_ROWS)
      this.linkBatch(rows.subarray(from, from + BATCH_ROWS), index);
    graph.parentsWithNoRow = this.missing.makeNodes(positionBytes(this.job.tree), (child, parent) =>
      this.link(child, parent),
    );
    graph.edges = rows.length - tree.repeatedRows - graph.roots;
    graph.names = graph.edges + graph.roots + graph.parentsWithNoRow;
    return graph.names;
  }

  private linkBatch(nodes: Int32Array, index: NameIndex): void {
    const { view, words } = this.arena;
    const batch = this.batch.clear();
    for (let row = 0; row < nodes.length; row++) {
      const node = nodes[row];
      if (!isRoot(view, node)) batch.add(node, node, startOf(view, node, PARENT), endOf(view, node, PARENT));
      else if (words[(node >> 2) + DEPTH] !== REPEAT) this.tally.counts.graph.roots++;
    }
    const found = index.find(batch);
    for (let row = 0; row < batch.count; row++) {
      if (found[row] === NO_NODE) this.missing.addChild(batch.starts[row]);
      else this.link(batch.starts[row], found[row]);
    }
  }

  private link(child: number, parent: number): void {
    const { words } = this.arena;
    if (words[(child >> 2) + DEPTH] === REPEAT) return;
    words[(child >> 2) + UP] = parent;
    words[(parent >> 2) + WAITING]++;
  }

  /** Lists every name after all of its children, and counts its descendants. */
  private childrenFirst(names: number): Int32Array {
    const order = this.list(names + 1);
    let length = listLeaves(this.arena.words, this.rows, order);
    for (let from = 0; from < length; ) {
      const to = Math.min(from + NODES_AT_ONCE, length);
      this.touch(order, from, to);
      length = handUp(this.arena.words, order, from, to, length);
      from = to;
    }
    if (length < names) throw this.cycle();
    return order.subarray(0, names);
  }

  /** Reads some nodes and their parents in a loop with no branches, so that the processor can wait for many at once. */
  private touch(order: Int32Array, from: number, to: number): void {
    const { words } = this.arena;
    let touched = 0;
    for (let at = from; at < to; at++) touched ^= words[(order[at] >> 2) + UP];
    for (let at = from; at < to; at++)
      touched ^= words[((words[(order[at] >> 2) + UP] || order[at]) >> 2) + DESCENDANTS];
    this.touched = touched;
  }

  /** Names the first in byte order of all names that are in a cycle, as the rounds do. */
  private cycle(): Error {
    const { view, words } = this.arena;
    const members = this.rows.filter((node) => words[(node >> 2) + WAITING] > 0);
    const first = members.reduce((a, b) => (compareTexts(view, a, NAME, view, b, NAME) <= 0 ? a : b));
    return cycleError(textOf(view, first, NAME), this.job);
  }

  private handDown(order: Int32Array, from: number, to: number): void {
    const { view, words } = this.arena;
    const { tree } = this.job;
    const mostBytes = hasPaths(tree) ? mostPathBytes(this.job) : 0;
    this.touch(order, from, to);
    for (let at = to - 1; at >= from; at--) {
      const node = order[at];
      const own = node >> 2;
      const parent = words[own + UP] >> 2;
      words[own + DEPTH] = parent === NO_NODE ? 0 : words[parent + DEPTH] + 1;
      words[own + ROOT] = parent === NO_NODE ? node : words[parent + ROOT];
      if (mostBytes === 0) continue;
      const label = labelOf(view, node);
      const start = startOf(view, node, label);
      const length = endOf(view, node, label) - start;
      const bytes = parent === NO_NODE ? length : words[parent + PATH_BYTES] + 1 + length;
      if (bytes > mostBytes) throw longPathError(textOf(view, node, NAME), words[own + DEPTH], this.job);
      words[own + PATH_BYTES] = bytes;
      if (parent === NO_NODE) words[own + PATH] = start;
      else if (words[own + DESCENDANTS] >= FEWEST_BELOW_STORED_PATH) this.storePath(own, parent, start, length);
    }
  }

  /** Stores a path that many rows start with, if there is room for it. Both nodes are given as numbers of words. */
  private storePath(own: number, parent: number, label: number, labelBytes: number): void {
    const { view, words } = this.arena;
    const bytes = words[own + PATH_BYTES];
    if (words[parent + PATH] === 0 || bytes > this.pathRoom.end - this.pathRoom.next) return;
    const path = this.pathRoom.next;
    copyBytes(view, words[parent + PATH], bytes - labelBytes - 1, view, path);
    view.setUint8(path + bytes - labelBytes - 1, PATH_SEPARATOR);
    copyBytes(view, label, labelBytes, view, path + bytes - labelBytes);
    words[own + PATH] = path;
    this.pathRoom.next += bytes;
  }
}

function listLeaves(words: Int32Array, rows: Int32Array, order: Int32Array): number {
  let length = 0;
  for (let row = 0; row < rows.length; row++) {
    order[length] = rows[row];
    length += Number(words[(rows[row] >> 2) + WAITING] === 0);
  }
  return length;
}

/** Adds some names to their parents' descendants, lists each parent that has no child left, and returns the list's length. */
function handUp(words: Int32Array, order: Int32Array, from: number, to: number, listed: number): number {
  let length = listed;
  for (let at = from; at < to; at++) {
    const own = order[at] >> 2;
    const parent = words[own + UP];
    if (parent === NO_NODE) continue;
    words[(parent >> 2) + DESCENDANTS] += words[own + DESCENDANTS] + 1;
    order[length] = parent;
    length += Number(--words[(parent >> 2) + WAITING] === 0);
  }
  return length;
}
