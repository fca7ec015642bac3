// Grandparents from partitions. Each edge is dealt twice, so that a name's children and parents meet in one partition.
import { compareBytes, find, grown, hashBytes, LF, sameBytes, TAB } from '../join/bytes.js';
import type { SelfJoinJob } from '../join/job.js';
import type { Tally } from '../join/tally.js';
import { type Chunk, Outputs } from '../table/outputs.js';
import { NULL_KEY, Rows } from '../table/rows.js';
import { BATCH } from './arena.js';
import { KeyIndex } from './key-index.js';

/** The side of the edges that are dealt by their parent. The other side is dealt by their child. */
const BY_PARENT = 0;
const BY_CHILD = 1;
const NONE = -1;
const SEED = 3;

/** What a partition's edge costs beyond its bytes: its ranges and links, and an entry if its name is new. */
export const EDGE_OVERHEAD = 140;

/** Finds the two names in each edge's key, which is `child TAB parent`. */
export class EdgeNames {
  private rows = new Rows();
  private childEnds = new Int32Array(0);
  private parentStarts = new Int32Array(0);

  find(rows: Rows): void {
    const { count, keyView, keyStarts, keyEnds } = rows;
    this.rows = rows;
    if (this.childEnds.length < count) {
      this.childEnds = new Int32Array(2 * count);
      this.parentStarts = new Int32Array(2 * count);
    }
    const { childEnds, parentStarts } = this;
    for (let row = 0; row < count; row++) {
      const isNull = keyStarts[row] === NULL_KEY;
      childEnds[row] = isNull ? 0 : find(TAB, keyView, keyStarts[row], keyEnds[row]);
      parentStarts[row] = isNull ? NULL_KEY : childEnds[row] + 1;
    }
  }

  /** The ranges of the name that a side is dealt and joined by. */
  middle(side: number): [starts: Int32Array, ends: Int32Array] {
    return side === BY_PARENT ? [this.parentStarts, this.rows.keyEnds] : [this.rows.keyStarts, this.childEnds];
  }

  /** Where the row's own text has its tab. Mostly the text is the key. */
  tabOf(row: number): number {
    const { view, starts, ends, keyStarts } = this.rows;
    return keyStarts[row] === starts[row] ? this.childEnds[row] : find(TAB, view, starts[row], ends[row]);
  }
}

// An edge: the next in its name's list, and the ranges that spell its child and its parent.
const NEXT = 0;
const CHILD = 1;
const PARENT = 3;
const EDGE_WORDS = 5;

/** One side's edges in a partition, without their repeats, in a list for each middle name. */
class Side {
  rows = new Rows();
  readonly edges: Int32Array;
  /** By a name's id: its rows, repeats included, and the head of its list. */
  readonly counts: Int32Array;
  readonly firstEdges: Int32Array;
  /** Open addressing by the whole key: pairs of a hash and a row. */
  private readonly slots: Int32Array;
  private mask = 0;

  constructor(
    mostRows: number,
    private readonly hashMask: number,
  ) {
    this.edges = new Int32Array(EDGE_WORDS * mostRows);
    this.counts = new Int32Array(mostRows);
    this.firstEdges = new Int32Array(mostRows);
    this.slots = new Int32Array(slotMask(mostRows) + 2);
  }

  reset(rows: Rows, mostNames: number): void {
    this.rows = rows;
    this.mask = slotMask(rows.count);
    this.slots.fill(NONE, 0, this.mask + 2);
    this.counts.fill(0, 0, mostNames);
    this.firstEdges.fill(NONE, 0, mostNames);
  }

  add(row: number, tab: number, id: number): void {
    const { edges, firstEdges } = this;
    const { starts, ends } = this.rows;
    const edge = EDGE_WORDS * row;
    edges[edge + CHILD] = starts[row];
    edges[edge + CHILD + 1] = tab;
    edges[edge + PARENT] = tab + 1;
    edges[edge + PARENT + 1] = ends[row];
    this.counts[id]++;
    const twin = EDGE_WORDS * this.firstWithKeyOf(row);
    if (twin === edge) {
      edges[edge + NEXT] = firstEdges[id];
      firstEdges[id] = edge;
    } else {
      this.keepFirstSpelling(twin + CHILD, edge + CHILD);
      this.keepFirstSpelling(twin + PARENT, edge + PARENT);
    }
  }

  private firstWithKeyOf(row: number): number {
    const { keyView, keyStarts, keyEnds } = this.rows;
    const { slots, mask } = this;
    const length = keyEnds[row] - keyStarts[row];
    const hash = hashBytes(keyView, keyStarts[row], keyEnds[row], SEED) & this.hashMask;
    let slot = hash & mask;
    for (; slots[slot + 1] !== NONE; slot = (slot + 2) & mask) {
      const other = slots[slot + 1];
      if (slots[slot] !== hash || keyEnds[other] - keyStarts[other] !== length) continue;
      if (sameBytes(keyView, keyStarts[row], keyView, keyStarts[other], length)) return other;
    }
    slots[slot] = hash;
    slots[slot + 1] = row;
    return row;
  }

  private keepFirstSpelling(kept: number, other: number): void {
    const { edges } = this;
    const { view } = this.rows;
    if (compareBytes(view, edges[other], edges[other + 1], view, edges[kept], edges[kept + 1]) >= 0) return;
    edges[kept] = edges[other];
    edges[kept + 1] = edges[other + 1];
  }
}

/** Leaves over half of the slots free. */
const slotMask = (rows: number): number => (-1 >>> Math.clz32(4 * rows + 1)) & ~1;

/** Writes the routes through each name of a partition. Each thread has its own. */
export class EdgeJoin {
  private readonly outputs: Outputs;
  private readonly index: KeyIndex;
  private readonly names = new EdgeNames();
  private readonly sides: Side[];
  private readonly counts = [0, 0];
  private readonly via: boolean;
  private entryOfId: Int32Array = new Int32Array(1024);
  /** The edge to go on from, if the output filled up in the middle of a name. */
  private unfinished = NONE;

  /** `mostRows` counts both sides of the largest partition. */
  constructor(
    job: SelfJoinJob,
    { mostBytes, mostRows }: { mostBytes: number; mostRows: number },
    private readonly tally: Tally,
  ) {
    const { hashMask } = job.tuning;
    this.outputs = new Outputs(job);
    this.index = KeyIndex.create({ bytes: mostBytes, bytesPerKey: 0 }, 0, mostRows / 2, hashMask);
    this.sides = [new Side(mostRows, hashMask), new Side(mostRows, hashMask)];
    this.via = job.ancestry.goal === 'grandparents' && job.ancestry.via;
  }

  /** Each side's bytes go on for SLACK more after its last row. */
  *join(edges: Rows[]): Generator<Chunk> {
    this.index.clear();
    for (const [side, rows] of edges.entries()) {
      this.sides[side].reset(rows, edges[BY_PARENT].count + edges[BY_CHILD].count);
      this.names.find(rows);
      const [starts, ends] = this.names.middle(side);
      for (let from = 0; from < rows.count; from += BATCH) {
        this.addBatch(this.sides[side], starts, ends, from, Math.min(from + BATCH, rows.count));
      }
    }
    for (let id = 0; id < this.index.size; ) {
      id = this.writeNames(id);
      yield* this.outputs.drain();
    }
  }

  private addBatch(side: Side, starts: Int32Array, ends: Int32Array, from: number, to: number): void {
    const { index, names } = this;
    const { keyView } = side.rows;
    if (this.entryOfId.length < index.size + BATCH) this.entryOfId = grown(this.entryOfId, 2 * this.entryOfId.length);
    index.prepare(keyView, starts, ends, from, to);
    for (let row = from; row < to; row++) {
      if (starts[row] === NULL_KEY) continue;
      const entry = index.findOrAdd(row - from, keyView, starts[row], ends[row]);
      this.entryOfId[index.id(entry)] = entry;
      side.add(row, names.tabOf(row), index.id(entry));
    }
  }

  /** Stops when the output is full, and returns the name to go on from. */
  private writeNames(from: number): number {
    const lower = this.sides[BY_PARENT];
    const upper = this.sides[BY_CHILD];
    for (let id = from; id < this.index.size; id++) {
      let edge = this.unfinished;
      this.unfinished = NONE;
      if (edge === NONE) {
        this.tallyName(id);
        if (upper.counts[id] > 0) edge = lower.firstEdges[id];
      }
      for (; edge !== NONE; edge = lower.edges[edge + NEXT]) {
        if (this.outputs.full) {
          this.unfinished = edge;
          return id;
        }
        this.writeRoutes(lower, edge, upper, upper.firstEdges[id]);
      }
    }
    return this.index.size;
  }

  private tallyName(id: number): void {
    const { index, counts, sides } = this;
    counts[BY_PARENT] = sides[BY_PARENT].counts[id];
    counts[BY_CHILD] = sides[BY_CHILD].counts[id];
    this.tally.key(index.view, index.keyStart(this.entryOfId[id]), index.keyEnd(this.entryOfId[id]), counts);
  }

  private writeRoutes(lower: Side, edge: number, upper: Side, firstUpper: number): void {
    const { via } = this;
    const out = this.outputs.result;
    const below = lower.edges;
    const above = upper.edges;
    let written = 0;
    for (let next = firstUpper; next !== NONE; next = above[next + NEXT], written++) {
      out.appendLoosely(lower.rows.view, below[edge + CHILD], below[edge + CHILD + 1], TAB);
      out.appendLoosely(upper.rows.view, above[next + PARENT], above[next + PARENT + 1], via ? TAB : LF);
      if (via) out.appendLoosely(lower.rows.view, below[edge + PARENT], below[edge + PARENT + 1], LF);
    }
    this.tally.counts.written += written;
  }
}
