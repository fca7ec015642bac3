// Writes the rows of a tree that is held in memory.
//
// The table's second scan meets the rows in the order in which their nodes are stored, so a row's node nearly always
// follows that of the row before, and the index of names is seldom needed. A row's root, depth and path follow from
// those of the nearest anchor above it (see anchors.ts).
import { grown, sameBytes } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import type { Arena } from '../hash/arena.js';
import type { TreeJob } from '../job.js';
import type { Chunk } from '../outputs.js';
import { anchorBit } from './anchors.js';
import { longPathError, mostPathBytes } from './faults.js';
import {
  DEPTH,
  DESCENDANTS,
  nodeAfter,
  PATH,
  PATH_BYTES,
  positionBytes,
  RANK,
  REPEAT,
  ROOT,
  TOTALS,
  UP,
} from './memory-nodes.js';
import { type NameIndex, NO_NODE } from './name-index.js';
import { changedTableError } from './named-rows.js';
import { endOf, labelOf, NAME, NODE_HEADER_BYTES, startOf, textOf, topOf } from './nodes.js';
import { touched, USUAL_LABEL_END } from './prefetch.js';
import { hasPaths, PATH_SEPARATOR } from './tree.js';
import { NO_DEPTH, type TreeWriter } from './tree-writer.js';

/**
 * Rows are handled in groups of this size, so that their prefetched ancestors are still in the cache when they are
 * copied.
 */
const ROWS_AT_ONCE = 256;

export class TreeRows {
  /**
   * For each row of the batch, the address of the tree's node for its name. If several rows have that name, it is the
   * first one's.
   */
  private readonly nodes = new Int32Array(BATCH_ROWS);
  private readonly lookedUp = new Rows();
  private expected = NO_NODE;
  private readonly climbers = new Int32Array(ROWS_AT_ONCE);
  /** For each row of the batch, its nearest anchor (see `anchors.ts`), as an index of 32-bit words into the arena. */
  private readonly anchors = new Int32Array(BATCH_ROWS);
  private readonly steps = new Int32Array(BATCH_ROWS);
  /**
   * Scratch space for building a path: the nodes from its last name up to, but not including, the first that has a
   * stored path.
   */
  private pathNodes: Int32Array = new Int32Array(64);
  private readonly hasPaths: boolean;

  constructor(
    private readonly job: TreeJob,
    private readonly arena: Arena,
    private readonly index: NameIndex,
    private readonly writer: TreeWriter,
  ) {
    this.hasPaths = hasPaths(job.tree);
  }

  *write(rows: Rows): Generator<Chunk> {
    this.findNodes(rows);
    for (let from = 0, to = 0; from < rows.count; from = to) {
      const end = Math.min(from + ROWS_AT_ONCE, rows.count);
      this.climb(from, end);
      to = this.locate(from, end);
      yield* this.writer.write(rows, from, to);
    }
  }

  private findNodes(rows: Rows): void {
    const { count, keyStarts, keyEnds } = rows;
    const { view, words } = this.arena;
    const gap = positionBytes(this.job.tree);
    let node = this.expected;
    for (let row = 0; row < count; row++) {
      const key = keyStarts[row];
      const length = keyEnds[row] - key;
      this.nodes[row] = NO_NODE;
      if (key === NULL_KEY) continue;
      const name = node + NODE_HEADER_BYTES;
      if (endOf(view, node, NAME) - name !== length || !sameBytes(view, name, rows.view, key, length))
        node = this.lookUp(rows.view, key, keyEnds[row]);
      this.nodes[row] = words[(node >> 2) + DEPTH] === REPEAT ? words[(node >> 2) + UP] : node;
      node = nodeAfter(view, node, gap);
    }
    this.expected = node;
  }

  private lookUp(view: DataView, key: number, keyEnd: number): number {
    const { lookedUp } = this;
    lookedUp.view = view;
    lookedUp.clear().add(key, key, key, keyEnd);
    const node = this.index.find(lookedUp)[0];
    if (node === NO_NODE) throw changedTableError();
    return node;
  }

  /**
   * Finds each row's nearest anchor (see anchors.ts), and leaves the distance to it in `steps`. All rows climb one
   * level at a time, and then their stored paths are prefetched, so that their cache misses overlap.
   */
  private climb(from: number, to: number): void {
    const { climbers, anchors, steps, nodes } = this;
    const { words } = this.arena;
    let [climbing, read] = [0, 0];
    for (let row = from; row < to; row++) {
      anchors[row] = nodes[row] >> 2;
      if (nodes[row] !== NO_NODE) climbers[climbing++] = row;
    }
    for (let level = 0; climbing > 0; level++) {
      let kept = 0;
      for (let at = 0; at < climbing; at++) {
        const row = climbers[at];
        const node = anchors[row];
        const goesOn = 1 - anchorBit(words, node);
        anchors[row] = node + goesOn * ((words[node + UP] >> 2) - node);
        steps[row] = level;
        climbers[kept] = row;
        kept += goesOn;
      }
      climbing = kept;
      for (let at = 0; at < climbing; at++) {
        const node = anchors[climbers[at]];
        read ^= words[node + PATH] ^ words[node + USUAL_LABEL_END];
      }
    }
    for (let row = from; row < to && this.hasPaths; row++) {
      if (nodes[row] === NO_NODE) continue;
      const path = words[anchors[row] + PATH];
      const bytes = words[anchors[row] + PATH_BYTES];
      read ^= words[path >> 2] ^ words[(path + (bytes >> 1)) >> 2] ^ words[(path + bytes) >> 2];
    }
    touched[0] = read;
  }

  /**
   * Fills in the root, depth and path of a range of rows, stopping early once their text fills a chunk. Returns the
   * next row.
   */
  private locate(from: number, to: number): number {
    const { view, words } = this.arena;
    const { positions, aggregates } = this.writer;
    const { texts, depths, descendants, ranks, rootStarts, pathStarts, pathEnds } = positions;
    const { tuning, tree } = this.job;
    const mostBytes = mostPathBytes(this.job);
    let row = from;
    for (; row < to && texts.length < tuning.chunkBytes; row++) {
      const node = this.nodes[row];
      depths[row] = NO_DEPTH;
      if (node === NO_NODE) continue;
      const own = node >> 2;
      const root = words[this.anchors[row] + ROOT];
      const top = topOf(view, root);
      depths[row] = words[this.anchors[row] + DEPTH] + this.steps[row];
      descendants[row] = words[own + DESCENDANTS];
      if (tree.isSorted) ranks[row] = words[own + RANK];
      aggregates?.add(view, words[own + TOTALS]);
      rootStarts[row] = texts.length;
      texts.appendOverread(view, startOf(view, root, top), endOf(view, root, top), 0);
      pathStarts[row] = --texts.length;
      if (this.hasPaths) this.appendPath(node);
      pathEnds[row] = texts.length;
      if (pathEnds[row] - pathStarts[row] > mostBytes)
        throw longPathError(textOf(view, node, NAME), depths[row], this.job);
    }
    return row;
  }

  private appendPath(last: number): void {
    const { view, words } = this.arena;
    const { texts } = this.writer.positions;
    let count = 0;
    let top = last >> 2;
    for (; words[top + PATH] === 0; top = words[top + UP] >> 2) {
      if (count === this.pathNodes.length) this.pathNodes = grown(this.pathNodes, 2 * count);
      this.pathNodes[count++] = top << 2;
    }
    texts.appendOverread(view, words[top + PATH], words[top + PATH] + words[top + PATH_BYTES], PATH_SEPARATOR);
    while (count > 0) {
      const node = this.pathNodes[--count];
      const label = labelOf(view, node);
      texts.appendOverread(view, startOf(view, node, label), endOf(view, node, label), PATH_SEPARATOR);
    }
    texts.length--;
  }
}
