// A self-join's edges in memory: names numbered, and each child's parents side by side (CSR).

import { compareBytes, findByte, grown, sameBytes, TAB, textAt, viewOf } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Ancestry } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import type { EdgeNames } from './edge-names.js';
import { FORKS, leap, NO_ANCESTOR } from './leaps.js';
import { type IndexImage, NameIndex, NOT_FOUND, OWN_WORDS } from './name-index.js';
import { PREFETCH_BATCH } from './prefetch.js';

// An edge: its parent's id, and the entries that spell its two names. Under --ignore-case, say, a name has several.
export const PARENT = 0;
export const CHILD_TEXT = 1;
export const PARENT_TEXT = 2;
export const EDGE_WORDS = 3;

/** Two ids while it is read, in a list that may be half empty, and then its words. */
export const BYTES_PER_EDGE = 2 * 8 + 4 * EDGE_WORDS;
/** What each thread's walk keeps for a name. */
export const MARK_BYTES = 20;
/** Five words of counts and offsets, and one thread's marks. */
export const BYTES_PER_NAME = 20 + MARK_BYTES;

// A name's entry has one field: the entry of its only parent, or one of these.
export const NO_PARENT = NOT_FOUND;
/** It has several parents, or its edge spells a name in another way than the key. */
export const SEE_EDGES = -1;
/** Only until the graph is built. */
const HAS_ROOT_ROW = -2;

const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));

export interface GraphImage {
  index: IndexImage;
  /** For each name's id, the place in `edges` of its first edge; then the end of the last name's. */
  firstEdges: Int32Array;
  edges: Int32Array;
  entryOfId: Int32Array;
  /** For --depth: each name's ancestor that far up, as `leap` gives it. */
  leaps?: Int32Array;
}

export function keyOfId(index: NameIndex, { entryOfId }: GraphImage, id: number): ByteText {
  return textAt(index.view, index.keyStart(entryOfId[id]), index.keyEnd(entryOfId[id]));
}

/** The keys of a name's parents. */
export function parentsIn(graph: GraphImage): (key: ByteText) => ByteText[] {
  const index = new NameIndex(graph.index);
  return (key) => {
    const id = index.id(index.add(viewOf(Buffer.from(key, 'latin1')), 0, key.length));
    const edges = graph.edges.subarray(graph.firstEdges[id], graph.firstEdges[id + 1]);
    const parents = edges.filter((_, word) => word % EDGE_WORDS === PARENT);
    return Array.from(parents, (parent) => keyOfId(index, graph, parent));
  };
}

/** Of two spellings, the one that sorts first, as the reducer also chooses. */
export function firstSpelling(index: NameIndex, a: number, b: number): number {
  if (a === b) return a;
  const { view } = index;
  return compareBytes(view, index.keyStart(a), index.keyEnd(a), view, index.keyStart(b), index.keyEnd(b)) < 0 ? a : b;
}

class GraphBuilder {
  /** The id of each edge's child, then of its parent. */
  private ids: Int32Array;
  /** The same places, where the text is not the key itself: the entry that spells it. */
  private spellings?: Int32Array;
  private entryOfId = sharedInts(1024);
  private count = 0;
  private readonly starts = new Int32Array(PREFETCH_BATCH);
  private readonly ends = new Int32Array(PREFETCH_BATCH);
  private readonly rowOf = new Int32Array(PREFETCH_BATCH);

  constructor(
    private readonly index: NameIndex,
    expectedEdges: number,
  ) {
    this.ids = new Int32Array(2 * Math.ceil(expectedEdges) + PREFETCH_BATCH);
  }

  get bytesUsed(): number {
    return this.index.bytesUsed + this.edgeBytes;
  }

  private get edgeBytes(): number {
    return (this.count / 2) * (BYTES_PER_EDGE + (this.spellings ? 16 : 0));
  }

  /** Each row is `child TAB parent`, and so is its key. */
  add(rows: Rows, { childStarts, childEnds, parentStarts }: EdgeNames): void {
    const { starts, ends, rowOf } = this;
    let size = 0;
    for (let row = 0; row < rows.count; row++) {
      if (parentStarts[row] === NULL_KEY) {
        if (childStarts[row] !== NULL_KEY) this.addRoot(rows.view, childStarts[row], childEnds[row]);
        continue;
      }
      rowOf[size] = row;
      starts[size] = childStarts[row];
      ends[size++] = childEnds[row];
      starts[size] = parentStarts[row];
      ends[size++] = rows.keyEnds[row];
      if (size === PREFETCH_BATCH) {
        this.addBatch(rows, size);
        size = 0;
      }
    }
    this.addBatch(rows, size);
    this.index.checkRoom(this.edgeBytes);
  }

  /** Tallies every edge as it was read, then drops the repeats. It pauses between its passes. */
  async build(tally: Tally, ancestry: Ancestry, pause: () => Promise<void>): Promise<GraphImage> {
    const { index, entryOfId } = this;
    const firstEdges = sharedInts(index.size + 1);
    const scratch = new Int32Array(index.size);
    const edges = sharedInts((this.count / 2) * EDGE_WORDS);
    const passes = [
      () => this.countEdges(scratch, firstEdges),
      () => this.tallyNames(tally, scratch, firstEdges),
      () => this.placeEdges(firstEdges, edges, scratch),
      () => this.dropRepeats(firstEdges, edges, scratch.fill(-1)),
      () => this.markOnlyParents(firstEdges, edges, scratch),
    ];
    for (const pass of passes) {
      pass();
      await pause();
    }
    tally.counts.graph.edges += firstEdges[index.size] / EDGE_WORDS;
    const leaps =
      ancestry.goal === 'depth' && ancestry.steps > 2 ? await leap(scratch, ancestry.steps, pause) : undefined;
    return { index: index.image, firstEdges, edges, entryOfId, leaps };
  }

  private countEdges(timesParent: Int32Array, timesChild: Int32Array): void {
    const { ids, count } = this;
    for (let at = 0; at < count; at += 2) {
      timesChild[ids[at] + 1]++;
      timesParent[ids[at + 1]]++;
    }
  }

  private placeEdges(firstEdges: Int32Array, edges: Int32Array, nextEdges: Int32Array): void {
    const { index, ids, count, entryOfId, spellings } = this;
    for (let id = 0; id < index.size; id++) {
      nextEdges[id] = firstEdges[id];
      firstEdges[id + 1] = firstEdges[id] + EDGE_WORDS * firstEdges[id + 1];
    }
    for (let at = 0; at < count; at += 2) {
      const edge = nextEdges[ids[at]];
      nextEdges[ids[at]] += EDGE_WORDS;
      edges[edge + PARENT] = ids[at + 1];
      edges[edge + CHILD_TEXT] = spellings?.[at] || entryOfId[ids[at]];
      edges[edge + PARENT_TEXT] = spellings?.[at + 1] || entryOfId[ids[at + 1]];
    }
  }

  private addRoot(view: DataView, start: number, end: number): void {
    const entry = this.index.add(view, start, end);
    this.remember(entry);
    this.index.words[entry + OWN_WORDS] = HAS_ROOT_ROW;
  }

  private addBatch(rows: Rows, size: number): void {
    const { index, starts, ends } = this;
    if (this.count + size > this.ids.length) {
      this.ids = grown(this.ids, 2 * this.ids.length);
      this.spellings &&= grown(this.spellings, this.ids.length);
    }
    index.prepare(rows.view, starts, ends, 0, size);
    for (let i = 0; i < size; i++) {
      const known = index.size;
      const entry = index.findOrAdd(i, rows.view, starts[i], ends[i]);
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
    const { view } = rows;
    const start = rows.starts[row];
    const end = rows.ends[row];
    const keyStart = rows.keyStarts[row];
    if (end - start === rows.keyEnds[row] - keyStart && sameBytes(view, start, view, keyStart, end - start)) return;
    const tab = findByte(TAB, view, start, end);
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
      const entry = entryOfId[id];
      tally.name(
        index.view,
        index.keyStart(entry),
        index.keyEnd(entry),
        counts,
        index.words[entry + OWN_WORDS] === HAS_ROOT_ROW,
      );
    }
  }

  /** Also lists each name's only parent by its id, as `leap` takes them. */
  private markOnlyParents(firstEdges: Int32Array, edges: Int32Array, parents: Int32Array): void {
    const { index, entryOfId, spellings } = this;
    for (let id = 0; id < index.size; id++) {
      const edge = firstEdges[id];
      const hasNone = firstEdges[id + 1] === edge;
      const parent = hasNone ? NO_PARENT : edges[edge + PARENT_TEXT];
      const isPlain =
        !spellings || (edges[edge + CHILD_TEXT] === entryOfId[id] && parent === entryOfId[edges[edge + PARENT]]);
      const hasOne = isPlain && firstEdges[id + 1] === edge + EDGE_WORDS;
      index.words[entryOfId[id] + OWN_WORDS] = hasNone || hasOne ? parent : SEE_EDGES;
      parents[id] = hasNone ? NO_ANCESTOR : hasOne ? edges[edge + PARENT] : FORKS;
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
  return new GraphBuilder(NameIndex.create({ bytes, bytesPerKey: BYTES_PER_NAME }, 1, edges, hashMask), edges);
}
