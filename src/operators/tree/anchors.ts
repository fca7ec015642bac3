// The anchors of a tree in memory: its roots, and the names that have many descendants.
//
// Only anchors store their root, depth and path. Any other name is at most a few steps below an anchor, and the thread
// that writes its row climbs those steps. So the single-threaded pass from the roots down visits few names, and the
// stored paths take little memory.
import { copyBytes } from '../../base/bytes.js';
import type { Arena } from '../hash/arena.js';
import type { TreeJob } from '../job.js';
import { longPathError, mostPathBytes } from './faults.js';
import { DEPTH, DESCENDANTS, PATH, PATH_BYTES, ROOT, UP } from './memory-nodes.js';
import { NO_NODE } from './name-index.js';
import { endOf, labelOf, NAME, startOf, textOf } from './nodes.js';
import { NODES_AT_ONCE, prefetchWithParents, touched, USUAL_LABEL_END } from './prefetch.js';
import { hasPaths, PATH_SEPARATOR } from './tree.js';

const FEWEST_DESCENDANTS = 8;

/**
 * Paths from the root are cached for some of a tree's names. The cache takes at most this many bytes times the number
 * of names in the tree.
 */
const STORED_PATH_BYTES = 24;

/**
 * Returns 1 if a node is a root or has many descendants, and otherwise 0, without branching. `node` is its address
 * divided by 4.
 */
export const anchorBit = (words: Int32Array, node: number): number =>
  +(words[node + DESCENDANTS] >= FEWEST_DESCENDANTS) | +(words[node + UP] === NO_NODE);

export class Anchors {
  private count = 0;
  /** The start and end of the arena's memory that is left for storing paths from the root. */
  private free = 0;
  private freeEnd = 0;
  private readonly hasPaths: boolean;

  /**
   * Creates an empty set of anchors, which are a tree's roots and its names with many descendants. `list` must have
   * room for every name of the tree, and one more.
   */
  constructor(
    private readonly job: TreeJob,
    private readonly arena: Arena,
    private readonly list: Int32Array,
  ) {
    this.hasPaths = hasPaths(job.tree);
  }

  /**
   * Collects the roots and the names with many descendants from a range of nodes. Their descendants must have been
   * counted, and children must come before their parents.
   */
  pickFrom(nodes: Int32Array, from: number, to: number): void {
    const { list } = this;
    const { words } = this.arena;
    let { count } = this;
    for (let at = from; at < to; at++) {
      list[count] = nodes[at];
      count += anchorBit(words, nodes[at] >> 2);
    }
    this.count = count;
  }

  /**
   * Gives each anchor (a root, or a name with many descendants) its root, depth and path, working from the roots down.
   */
  propagate(names: number): void {
    const { arena } = this;
    // Storing paths from the root only saves time, so they get no more than the memory that is left.
    const room = this.hasPaths ? Math.min(STORED_PATH_BYTES * names, arena.freeBytes & ~7) : 0;
    this.free = arena.allocate(room);
    this.freeEnd = this.free + room;
    for (let to = this.count; to > 0; to -= NODES_AT_ONCE) this.placeSome(Math.max(to - NODES_AT_ONCE, 0), to);
  }

  private placeSome(from: number, to: number): void {
    const { list } = this;
    const { words } = this.arena;
    prefetchWithParents(words, list, from, to, PATH);
    for (let at = from; at < to; at++) {
      const parent = (words[(list[at] >> 2) + UP] || list[at]) >> 2;
      const path = words[parent + PATH];
      touched[0] ^= words[(list[at] >> 2) + USUAL_LABEL_END] ^ words[path >> 2];
      touched[0] ^= words[(path + words[parent + PATH_BYTES]) >> 2];
    }
    for (let at = to - 1; at >= from; at--) this.place(list[at]);
  }

  private place(node: number): void {
    const { view, words } = this.arena;
    const own = node >> 2;
    const parent = words[own + UP] >> 2;
    words[own + DEPTH] = parent === NO_NODE ? 0 : words[parent + DEPTH] + 1;
    words[own + ROOT] = parent === NO_NODE ? node : words[parent + ROOT];
    if (!this.hasPaths) return;

    const label = startOf(view, node, labelOf(view, node));
    const labelBytes = endOf(view, node, labelOf(view, node)) - label;
    const bytesAbove = parent === NO_NODE ? 0 : words[parent + PATH_BYTES] + 1;
    const bytes = bytesAbove + labelBytes;
    if (bytes > mostPathBytes(this.job)) throw longPathError(textOf(view, node, NAME), words[own + DEPTH], this.job);
    words[own + PATH_BYTES] = bytes;
    if (parent === NO_NODE) words[own + PATH] = label;
    else if (words[parent + PATH] !== 0 && bytes <= this.freeEnd - this.free) {
      const path = this.free;
      copyBytes(view, words[parent + PATH], bytesAbove - 1, view, path);
      view.setUint8(path + bytesAbove - 1, PATH_SEPARATOR);
      copyBytes(view, label, labelBytes, view, path + bytesAbove);
      words[own + PATH] = path;
      this.free += bytes;
    }
  }
}
