// A self-join's edges in memory: names numbered, and each child's parents side by side.
import { compareBytes, find, grown, sameBytes, TAB, textAt, viewOf } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Tally } from '../../rules/tally.js';
import { BATCH, FIELDS, NOT_FOUND } from '../hash/arena.js';
import { type IndexImage, KeyIndex } from '../hash/key-index.js';

// An edge: its parent's id, and the entries that spell its two names. Under --ignore-case, say, a name has several.
export const PARENT = 0;
export const CHILD_TEXT = 1;
export const PARENT_TEXT = 2;
export const EDGE_WORDS = 3;

/** An edge as it is read (with slack for growth) and as it is kept; a name's counts, offset and marks in a thread. */
export const BYTES_PER_EDGE = 2 * 8 + 4 * EDGE_WORDS;
export const MARK_BYTES = 16;
export const BYTES_PER_NAME = 20 + MARK_BYTES;

// A name's entry has one field: the entry of its only parent, or one of these.
export const NO_PARENT = NOT_FOUND;
/** It has several parents, or its edge spells a name in another way than the key. */
export const SEE_EDGES = -1;

const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));

export interface GraphImage {
  index: IndexImage;
  /** For each name's id, the place in `edges` of its first edge; then the end of the last name's. */
  firstEdges: Int32Array;
  edges: Int32Array;
  entryOfId: Int32Array;
}

export function keyOfId(index: KeyIndex, { entryOfId }: GraphImage, id: number): ByteText {
  return textAt(index.view, index.keyStart(entryOfId[id]), index.keyEnd(entryOfId[id]));
}

/** The keys of a name's parents. */
export function parentsIn(graph: GraphImage): (key: ByteText) => ByteText[] {
  const index = new KeyIndex(graph.index);
  return (key) => {
    const id = index.id(index.add(viewOf(Buffer.from(key, 'latin1')), 0, key.length));
    const edges = graph.edges.subarray(graph.firstEdges[id], graph.firstEdges[id + 1]);
    const parents = edges.filter((_, word) => word % EDGE_WORDS === PARENT);
    return Array.from(parents, (parent) => keyOfId(index, graph, parent));
  };
}

/** Of two spellings, the one that sorts first, as the reducer also chooses. */
export function firstSpelling(index: KeyIndex, a: number, b: number): number {
  if (a === b) return a;
  const { view } = index;
  return compareBytes(view, index.keyStart(a), index.keyEnd(a), view, index.keyStart(b), index.keyEnd(b)) < 0 ? a : b;
}

export class GraphBuilder {
  /** The id of each edge's child, then of its parent. */
  private ids: Int32Array;
  /** The same places, where the text is not the key itself: the entry that spells it. */
  private spellings?: Int32Array;
  private entryOfId = sharedInts(1024);
  private count = 0;
  private readonly starts = new Int32Array(BATCH);
  private readonly ends = new Int32Array(BATCH);
  private readonly rowOf = new Int32Array(BATCH);

  constructor(
    private readonly index: KeyIndex,
    expectedEdges: number,
  ) {
    this.ids = new Int32Array(2 * Math.ceil(expectedEdges) + BATCH);
  }

  get bytesUsed(): number {
    return this.index.bytesUsed + this.edgeBytes;
  }

  private get edgeBytes(): number {
    return (this.count / 2) * (BYTES_PER_EDGE + (this.spellings ? 16 : 0));
  }

  /** Each row is `child TAB parent`, and so is its key. */
  add(rows: Rows): void {
    const { starts, ends, rowOf } = this;
    let size = 0;
    for (let row = 0; row < rows.count; row++) {
      if (rows.keyStarts[row] === NULL_KEY) continue;
      const tab = find(TAB, rows.keyView, rows.keyStarts[row], rows.keyEnds[row]);
      rowOf[size] = row;
      starts[size] = rows.keyStarts[row];
      ends[size++] = tab;
      starts[size] = tab + 1;
      ends[size++] = rows.keyEnds[row];
      if (size === BATCH) {
        this.addBatch(rows, size);
        size = 0;
      }
    }
    this.addBatch(rows, size);
    this.index.checkRoom(this.edgeBytes);
  }

  /** Tallies every edge as it was read, then drops the repeats. */
  build(tally: Tally): GraphImage {
    const { index, ids, count, entryOfId, spellings } = this;
    const firstEdges = sharedInts(index.size + 1);
    const scratch = new Int32Array(index.size);
    for (let at = 0; at < count; at += 2) {
      firstEdges[ids[at] + 1]++;
      scratch[ids[at + 1]]++;
    }
    this.tallyNames(tally, scratch, firstEdges);
    for (let id = 0; id < index.size; id++) {
      scratch[id] = firstEdges[id];
      firstEdges[id + 1] = firstEdges[id] + EDGE_WORDS * firstEdges[id + 1];
    }
    const edges = sharedInts((count / 2) * EDGE_WORDS);
    for (let at = 0; at < count; at += 2) {
      const edge = scratch[ids[at]];
      scratch[ids[at]] += EDGE_WORDS;
      edges[edge + PARENT] = ids[at + 1];
      edges[edge + CHILD_TEXT] = spellings?.[at] || entryOfId[ids[at]];
      edges[edge + PARENT_TEXT] = spellings?.[at + 1] || entryOfId[ids[at + 1]];
    }
    this.dropRepeats(firstEdges, edges, scratch.fill(-1));
    this.markOnlyParents(firstEdges, edges);
    return { index: index.image, firstEdges, edges, entryOfId };
  }

  private addBatch(rows: Rows, size: number): void {
    const { index, starts, ends } = this;
    if (this.count + size > this.ids.length) {
      this.ids = grown(this.ids, 2 * this.ids.length);
      this.spellings &&= grown(this.spellings, this.ids.length);
    }
    index.prepare(rows.keyView, starts, ends, 0, size);
    for (let i = 0; i < size; i++) {
      const known = index.size;
      const entry = index.findOrAdd(i, rows.keyView, starts[i], ends[i]);
      if (index.size > known) this.remember(entry);
      this.ids[this.count + i] = index.id(entry);
    }
    for (let i = 0; i < size; i += 2) this.addSpellings(rows, this.rowOf[i], this.count + i);
    this.count += size;
  }

  private remember(entry: number): void {
    const id = this.index.id(entry);
    if (id >= this.entryOfId.length) {
      const shorter = this.entryOfId;
      this.entryOfId = sharedInts(2 * id);
      this.entryOfId.set(shorter);
    }
    this.entryOfId[id] = entry;
  }

  private addSpellings(rows: Rows, row: number, at: number): void {
    const { view, keyView } = rows;
    const start = rows.starts[row];
    const end = rows.ends[row];
    const keyStart = rows.keyStarts[row];
    if (end - start === rows.keyEnds[row] - keyStart && sameBytes(view, start, keyView, keyStart, end - start)) return;
    const tab = find(TAB, view, start, end);
    this.spellings ??= new Int32Array(this.ids.length);
    this.spellings[at] = this.index.add(view, start, tab);
    this.spellings[at + 1] = this.index.add(view, tab + 1, end);
    this.remember(this.spellings[at]);
    this.remember(this.spellings[at + 1]);
  }

  private tallyNames(tally: Tally, timesParent: Int32Array, timesChild: Int32Array): void {
    const { index, entryOfId } = this;
    const counts = [0, 0];
    for (let id = 0; id < index.size; id++) {
      counts[0] = timesParent[id];
      counts[1] = timesChild[id + 1];
      tally.key(index.view, index.keyStart(entryOfId[id]), index.keyEnd(entryOfId[id]), counts);
    }
  }

  private markOnlyParents(firstEdges: Int32Array, edges: Int32Array): void {
    const { index, entryOfId, spellings } = this;
    for (let id = 0; id < index.size; id++) {
      const edge = firstEdges[id];
      if (firstEdges[id + 1] === edge) continue;
      const parent = edges[edge + PARENT_TEXT];
      const isPlain =
        !spellings || (edges[edge + CHILD_TEXT] === entryOfId[id] && parent === entryOfId[edges[edge + PARENT]]);
      index.words[entryOfId[id] + FIELDS] = isPlain && firstEdges[id + 1] === edge + EDGE_WORDS ? parent : SEE_EDGES;
    }
  }

  private dropRepeats(firstEdges: Int32Array, edges: Int32Array, lastEdgeTo: Int32Array): void {
    const { index } = this;
    let kept = 0;
    for (let id = 0; id < index.size; id++) {
      const from = firstEdges[id];
      const to = firstEdges[id + 1];
      firstEdges[id] = kept;
      for (let edge = from; edge < to; edge += EDGE_WORDS) {
        const twin = to - from === EDGE_WORDS ? -1 : lastEdgeTo[edges[edge + PARENT]];
        if (twin >= firstEdges[id]) {
          edges[twin + CHILD_TEXT] = firstSpelling(index, edges[twin + CHILD_TEXT], edges[edge + CHILD_TEXT]);
          edges[twin + PARENT_TEXT] = firstSpelling(index, edges[twin + PARENT_TEXT], edges[edge + PARENT_TEXT]);
          continue;
        }
        lastEdgeTo[edges[edge + PARENT]] = kept;
        for (let word = 0; word < EDGE_WORDS; word++) edges[kept++] = edges[edge + word];
      }
    }
    firstEdges[index.size] = kept;
  }
}

export function createGraph(bytes: number, expectedEdges: number, hashMask: number): GraphBuilder {
  const edges = Math.min(expectedEdges, bytes / BYTES_PER_EDGE);
  return new GraphBuilder(KeyIndex.create({ bytes, bytesPerKey: BYTES_PER_NAME }, 1, edges, hashMask), edges);
}
