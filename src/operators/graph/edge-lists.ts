import { compareBytes, hashBytes, sameBytes } from '../../base/bytes.js';
import { Rows } from '../../base/rows.js';
import { EDGE_SEED } from '../../base/seeds.js';

export const NONE = -1;

// An edge: the next in its name's list, and the ranges that spell its child and its parent.
export const NEXT = 0;
export const CHILD_RANGE = 1;
export const PARENT_RANGE = 3;
const LINK_WORDS = 5;

/** One side's edges in a partition, without their repeats, in a list for each middle name. */
export class EdgeLists {
  rows = new Rows();
  distinct = 0;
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
    this.edges = new Int32Array(LINK_WORDS * mostRows);
    this.counts = new Int32Array(mostRows);
    this.firstEdges = new Int32Array(mostRows);
    this.slots = new Int32Array(slotMask(mostRows) + 2);
  }

  reset(rows: Rows, mostNames: number): void {
    this.rows = rows;
    this.distinct = 0;
    this.mask = slotMask(rows.count);
    this.slots.fill(NONE, 0, this.mask + 2);
    this.counts.fill(0, 0, mostNames);
    this.firstEdges.fill(NONE, 0, mostNames);
  }

  add(row: number, tab: number, id: number): void {
    const { edges, firstEdges } = this;
    const { starts, ends } = this.rows;
    const edge = LINK_WORDS * row;
    edges[edge + CHILD_RANGE] = starts[row];
    edges[edge + CHILD_RANGE + 1] = tab;
    edges[edge + PARENT_RANGE] = tab + 1;
    edges[edge + PARENT_RANGE + 1] = ends[row];
    this.counts[id]++;
    const twin = LINK_WORDS * this.firstWithKeyOf(row);
    if (twin === edge) {
      edges[edge + NEXT] = firstEdges[id];
      firstEdges[id] = edge;
      this.distinct++;
    } else {
      this.keepFirstSpelling(twin + CHILD_RANGE, edge + CHILD_RANGE);
      this.keepFirstSpelling(twin + PARENT_RANGE, edge + PARENT_RANGE);
    }
  }

  private firstWithKeyOf(row: number): number {
    const { view, keyStarts, keyEnds } = this.rows;
    const { slots, mask } = this;
    const length = keyEnds[row] - keyStarts[row];
    const hash = hashBytes(view, keyStarts[row], keyEnds[row], EDGE_SEED) & this.hashMask;
    let slot = hash & mask;
    for (; slots[slot + 1] !== NONE; slot = (slot + 2) & mask) {
      const other = slots[slot + 1];
      if (slots[slot] !== hash || keyEnds[other] - keyStarts[other] !== length) continue;
      if (sameBytes(view, keyStarts[row], view, keyStarts[other], length)) return other;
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
