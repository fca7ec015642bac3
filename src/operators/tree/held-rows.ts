// Writes the rows of a tree that is held in memory.
//
// The second scan meets the rows in the order in which their nodes lie, so a row's node is nearly always the one after that
// of the row before, and the index is seldom needed. A path is put together from the stored path of the nearest ancestor
// that has one, and the few labels below that.
import { grown, sameBytes } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import type { Arena } from '../hash/arena.js';
import type { TreeJob } from '../job.js';
import type { Chunk } from '../outputs.js';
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
} from './held-nodes.js';
import { type NameIndex, NO_NODE } from './name-index.js';
import { changedTableError } from './named-rows.js';
import { endOf, labelOf, NAME, NODE_HEADER_BYTES, startOf, topOf } from './nodes.js';
import { hasPaths, PATH_SEPARATOR } from './tree.js';
import { NO_DEPTH, type TreeWriter } from './tree-writer.js';

/** The ancestors of so many rows stay in the cache between being touched and being copied. */
const ROWS_AT_ONCE = 256;
/** Touching more levels than this would only walk a long path twice. */
const TOUCHED_LEVELS = 6;
/** The word of a node in which a label usually ends. It may be in another cache line than the words before the node. */
const USUAL_LABEL = 8;

export class HeldRows {
  /** The sum of what was touched. It is kept so that the compiler does not remove those loops. */
  touched = 0;
  /** The first node of each row's name. */
  private readonly nodes = new Int32Array(BATCH_ROWS);
  private readonly lookedUp = new Rows();
  private expected = NO_NODE;
  private readonly climbers = new Int32Array(ROWS_AT_ONCE);
  private readonly stored = new Int32Array(ROWS_AT_ONCE);
  /** The nodes of one path, from its end up to the last that has no stored path. */
  private below: Int32Array = new Int32Array(64);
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
      if (this.hasPaths) this.touchAncestors(from, end);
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

  /** Reads the rows' ancestors a level at a time, and then their stored paths, so that the processor waits for many at once. */
  private touchAncestors(from: number, to: number): void {
    const { climbers, stored, nodes } = this;
    const { words } = this.arena;
    let [climbing, paths, touched] = [0, 0, 0];
    for (let row = from; row < to; row++) if (nodes[row] !== NO_NODE) climbers[climbing++] = nodes[row] >> 2;
    for (let level = 0; level < TOUCHED_LEVELS; level++) {
      for (let at = 0; at < climbing; at++) touched ^= words[climbers[at] + PATH] ^ words[climbers[at] + USUAL_LABEL];
      let kept = 0;
      for (let at = 0; at < climbing; at++) {
        const node = climbers[at];
        const goesOn = Number(words[node + PATH] === 0);
        climbers[kept] = words[node + UP] >> 2;
        stored[paths] = node;
        kept += goesOn;
        paths += 1 - goesOn;
      }
      climbing = kept;
    }
    for (let at = 0; at < paths; at++) {
      const path = words[stored[at] + PATH];
      const bytes = words[stored[at] + PATH_BYTES];
      touched ^= words[path >> 2] ^ words[(path + (bytes >> 1)) >> 2] ^ words[(path + bytes) >> 2];
    }
    this.touched = touched;
  }

  /** Fills in the positions of some rows, or of as many as give a chunk of text. Returns the next row. */
  private locate(from: number, to: number): number {
    const { view, words } = this.arena;
    const { positions, aggregates } = this.writer;
    const { texts, depths, descendants, ranks, rootStarts, pathStarts, pathEnds } = positions;
    const { tuning, tree } = this.job;
    let row = from;
    for (; row < to && texts.length < tuning.chunkBytes; row++) {
      const node = this.nodes[row];
      depths[row] = NO_DEPTH;
      if (node === NO_NODE) continue;
      const own = node >> 2;
      const root = words[own + ROOT];
      const top = topOf(view, root);
      depths[row] = words[own + DEPTH];
      descendants[row] = words[own + DESCENDANTS];
      if (tree.isSorted) ranks[row] = words[own + RANK];
      aggregates?.add(view, words[own + TOTALS]);
      rootStarts[row] = texts.length;
      texts.appendOverread(view, startOf(view, root, top), endOf(view, root, top), 0);
      pathStarts[row] = --texts.length;
      if (this.hasPaths) this.appendPath(node);
      pathEnds[row] = texts.length;
    }
    return row;
  }

  private appendPath(last: number): void {
    const { view, words } = this.arena;
    const { texts } = this.writer.positions;
    let count = 0;
    let top = last >> 2;
    for (; words[top + PATH] === 0; top = words[top + UP] >> 2) {
      if (count === this.below.length) this.below = grown(this.below, 2 * count);
      this.below[count++] = top << 2;
    }
    texts.appendOverread(view, words[top + PATH], words[top + PATH] + words[top + PATH_BYTES], PATH_SEPARATOR);
    while (count > 0) {
      const node = this.below[--count];
      const label = labelOf(view, node);
      texts.appendOverread(view, startOf(view, node, label), endOf(view, node, label), PATH_SEPARATOR);
    }
    texts.length--;
  }
}
