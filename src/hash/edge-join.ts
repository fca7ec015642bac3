// Grandparents from partitions. Each edge is dealt twice, so that a name's children and parents meet in one partition.
import { compareBytes, find, grown, hashBytes, LF, sameBytes, TAB } from '../join/bytes.js';
import type { SelfJoinJob } from '../join/job.js';
import type { Tally } from '../join/tally.js';
import { type Chunk, Outputs } from '../table/outputs.js';
import { NULL_KEY, type Rows } from '../table/rows.js';
import { BATCH, KeyIndex } from './key-index.js';

/** The side of the edges that are dealt by their parent. The other side is dealt by their child. */
const BY_PARENT = 0;
const BY_CHILD = 1;
const NONE = -1;
const SEED = 3;

/** What a partition's edge costs beyond its bytes: its ranges and links, and an entry if its name is new. */
export const EDGE_OVERHEAD = 112;

/** Finds, in each edge's key `child TAB parent`, the name that a side is dealt and joined by. */
export class MiddleNames {
  starts: Int32Array = new Int32Array(0);
  ends: Int32Array = new Int32Array(0);

  find({ count, keyView, keyStarts, keyEnds }: Rows, side: number): this {
    if (this.starts.length < count) {
      this.starts = new Int32Array(2 * count);
      this.ends = new Int32Array(2 * count);
    }
    const { starts, ends } = this;
    for (let row = 0; row < count; row++) {
      const tab = keyStarts[row] === NULL_KEY ? NULL_KEY : find(TAB, keyView, keyStarts[row], keyEnds[row]);
      starts[row] = side === BY_PARENT && tab !== NULL_KEY ? tab + 1 : keyStarts[row];
      ends[row] = side === BY_PARENT ? keyEnds[row] : tab;
    }
    return this;
  }
}

/** One side's edges in a partition, in a list for each middle name. */
class Side {
  rows!: Rows;
  /** The distinct edges of the gathered name: for each, the rows that spell its child and its parent first. */
  children: Int32Array = new Int32Array(16);
  parents: Int32Array = new Int32Array(16);
  distinct = 0;
  /** Where each row's text has its tab. */
  readonly tabs: Int32Array;
  readonly counts: Int32Array;
  private readonly lastRows: Int32Array;
  private readonly earlierRows: Int32Array;
  private slots = new Int32Array(64);

  constructor(
    mostRows: number,
    private readonly hashMask: number,
  ) {
    this.tabs = new Int32Array(mostRows);
    this.counts = new Int32Array(mostRows);
    this.lastRows = new Int32Array(mostRows);
    this.earlierRows = new Int32Array(mostRows);
  }

  reset(rows: Rows, mostNames: number): void {
    this.rows = rows;
    this.counts.fill(0, 0, mostNames);
  }

  link(row: number, id: number): void {
    const { view, starts, ends } = this.rows;
    this.tabs[row] = find(TAB, view, starts[row], ends[row]);
    this.earlierRows[row] = this.counts[id]++ === 0 ? NONE : this.lastRows[id];
    this.lastRows[id] = row;
  }

  /** Lists a name's edges without their repeats. */
  gather(id: number): void {
    const count = this.counts[id];
    const mask = -1 >>> Math.clz32(2 * count);
    if (this.children.length < count) {
      this.children = new Int32Array(2 * count);
      this.parents = new Int32Array(2 * count);
      this.slots = new Int32Array(8 * count);
    }
    const { children, parents, slots } = this;
    for (let slot = 0; slot <= mask; slot++) slots[slot] = NONE;
    this.distinct = 0;
    for (let row = this.lastRows[id]; row !== NONE; row = this.earlierRows[row]) {
      const slot = count === 1 ? 0 : this.slotOf(row, mask);
      if (slots[slot] === NONE) {
        slots[slot] = this.distinct;
        children[this.distinct] = row;
        parents[this.distinct++] = row;
      } else {
        this.keepFirstSpellings(slots[slot], row);
      }
    }
  }

  private slotOf(row: number, mask: number): number {
    const { keyView, keyStarts, keyEnds } = this.rows;
    const { slots, children } = this;
    const length = keyEnds[row] - keyStarts[row];
    let slot = hashBytes(keyView, keyStarts[row], keyEnds[row], SEED) & this.hashMask & mask;
    for (; slots[slot] !== NONE; slot = (slot + 1) & mask) {
      const other = children[slots[slot]];
      const sameLength = keyEnds[other] - keyStarts[other] === length;
      if (sameLength && sameBytes(keyView, keyStarts[row], keyView, keyStarts[other], length)) break;
    }
    return slot;
  }

  private keepFirstSpellings(edge: number, row: number): void {
    const { view, starts, ends } = this.rows;
    const { tabs } = this;
    const child = this.children[edge];
    const parent = this.parents[edge];
    if (compareBytes(view, starts[row], tabs[row], view, starts[child], tabs[child]) < 0) this.children[edge] = row;
    if (compareBytes(view, tabs[row], ends[row], view, tabs[parent], ends[parent]) < 0) this.parents[edge] = row;
  }
}

/** Writes the routes through each name of a partition. Each thread has its own. */
export class EdgeJoin {
  private readonly outputs: Outputs;
  private readonly index: KeyIndex;
  private readonly names = new MiddleNames();
  private readonly sides: Side[];
  private readonly counts = [0, 0];
  private readonly via: boolean;
  private entryOfId: Int32Array = new Int32Array(1024);
  /** How far the gathered name's children have been written. */
  private child = 0;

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

  *join(edges: Rows[]): Generator<Chunk> {
    this.index.clear();
    for (const [side, rows] of edges.entries()) {
      this.sides[side].reset(rows, edges[BY_PARENT].count + edges[BY_CHILD].count);
      this.names.find(rows, side);
      for (let from = 0; from < rows.count; from += BATCH) {
        this.linkBatch(this.sides[side], from, Math.min(from + BATCH, rows.count));
      }
    }
    for (let id = 0; id < this.index.size; ) {
      id = this.writeNames(id);
      yield* this.outputs.drain();
    }
  }

  private linkBatch(side: Side, from: number, to: number): void {
    const { index } = this;
    const { starts, ends } = this.names;
    const { keyView } = side.rows;
    if (this.entryOfId.length < index.size + BATCH) this.entryOfId = grown(this.entryOfId, 2 * this.entryOfId.length);
    index.prepare(keyView, starts, ends, from, to);
    for (let row = from; row < to; row++) {
      if (starts[row] === NULL_KEY) continue;
      const entry = index.findOrAdd(row - from, keyView, starts[row], ends[row]);
      this.entryOfId[index.id(entry)] = entry;
      side.link(row, index.id(entry));
    }
  }

  /** Stops when the output is full, and returns the name to go on from. */
  private writeNames(from: number): number {
    const lower = this.sides[BY_PARENT];
    for (let id = from; id < this.index.size; id++) {
      if (this.child === 0 && !this.gather(id)) continue;
      while (this.child < lower.distinct) {
        this.writeRoutes(this.child++);
        if (this.outputs.full) return id;
      }
      this.child = 0;
    }
    return this.index.size;
  }

  /** Tallies a name. True if it has both children and parents. */
  private gather(id: number): boolean {
    const { index, counts, sides } = this;
    const entry = this.entryOfId[id];
    counts[BY_PARENT] = sides[BY_PARENT].counts[id];
    counts[BY_CHILD] = sides[BY_CHILD].counts[id];
    this.tally.key(index.view, index.keyStart(entry), index.keyEnd(entry), counts);
    if (counts[BY_PARENT] === 0 || counts[BY_CHILD] === 0) return false;
    sides[BY_PARENT].gather(id);
    sides[BY_CHILD].gather(id);
    return true;
  }

  private writeRoutes(edge: number): void {
    const { via } = this;
    const out = this.outputs.result;
    const lower = this.sides[BY_PARENT];
    const upper = this.sides[BY_CHILD];
    const child = lower.children[edge];
    const parent = lower.parents[edge];
    for (let at = 0; at < upper.distinct; at++) {
      const grandparent = upper.parents[at];
      out.appendClosed(lower.rows.view, lower.rows.starts[child], lower.tabs[child], TAB);
      out.appendClosed(upper.rows.view, upper.tabs[grandparent] + 1, upper.rows.ends[grandparent], via ? TAB : LF);
      if (via) out.appendClosed(lower.rows.view, lower.tabs[parent] + 1, lower.rows.ends[parent], LF);
    }
    this.tally.counts.written += upper.distinct;
  }
}
