// A self-join's graph, with integer ids in place of names. Threads number each partition's names, and the driver puts
// the parts together. kernel/graph.ts has the layout of the lists.
import { FLAG_BITS } from '../../kernel/edges.js';
import {
  CHILD_TEXT,
  EDGE_WORDS,
  NO_PARENT,
  NODE_WORDS,
  PARENT,
  PARENT_TEXT,
  SPELLED_AS_KEY,
  TEXT,
  UP,
} from '../../kernel/graph.js';
import { OutOfRoom } from '../out-of-room.js';
import { FORKS, NO_ANCESTOR } from './ancestors-at-depth.js';
import { forkEnd, forkOf } from './forks.js';

export interface Graph {
  size: number;
  nodes: Int32Array;
  forks: Int32Array;
  textBytes: number;
  /** Under --depth, each name's ancestor at that depth, or NO_ANCESTOR or FORKS (see ancestors-at-depth.ts). */
  leaps?: Int32Array;
  quantities?: EdgeQuantities;
}

/** The quantities of --multiply, indexed as their edges are in the graph's `forks`. */
export interface EdgeQuantities {
  /**
   * Each edge's quantity as a decimal: its digits are at the edge's index, and its number of decimal places at the
   * next.
   */
  values: Float64Array;
  /** The digits of the quantities that a double would round. Those quantities are NaN in `values`. */
  large: Map<number, bigint>;
}

/** The estimated bytes of one entry of `EdgeQuantities.large`, including the copies that a few threads have. */
const LARGE_QUANTITY_BYTES = 256;

/**
 * One partition's part of the graph. Ids and offsets count from the part's own start. A parent may be in another
 * partition, so an edge gives its row's number in place of the parent's id.
 */
export interface GraphPart {
  nodes: Int32Array;
  forks: Int32Array;
  texts: Uint8Array;
  /**
   * Two 32-bit integers for each edge whose parent is in this partition: the number of the edge's row, and the parent's
   * id.
   */
  parents: Int32Array;
  /** The number of the partition's names that are parents. */
  parentCount: number;
  quantities?: EdgeQuantities;
}

const MOST_ROWS = 2 ** (32 - FLAG_BITS);
const NAMES_PER_TURN = 1 << 16;

/** Allocates a shared list. The system gives it pages only as they are written, so unused length costs no memory. */
const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * Math.ceil(length)));

export class GraphBuilder {
  size = 0;
  textBytes = 0;
  private forkWords = 0;
  private readonly nodes: Int32Array;
  private readonly forks: Int32Array;
  private parentOfRow: Int32Array;
  private quantities?: EdgeQuantities;

  /**
   * Creates a builder, or throws OutOfRoom. `memory` limits the lists of numbers, and does not cover the names' texts.
   */
  constructor(
    rows: number,
    private readonly memory: number,
  ) {
    if (rows > MOST_ROWS || 4 * rows > memory) throw new OutOfRoom();
    this.nodes = sharedInts(Math.min(2 * rows * NODE_WORDS, memory / 4));
    this.forks = sharedInts(Math.min(rows * (1 + EDGE_WORDS), memory / 4));
    this.parentOfRow = new Int32Array(rows);
  }

  get bytesUsed(): number {
    const { quantities, forkWords } = this;
    const ofQuantities = quantities ? 8 * forkWords + LARGE_QUANTITY_BYTES * quantities.large.size : 0;
    return 4 * (this.size * NODE_WORDS + forkWords + this.parentOfRow.length) + ofQuantities;
  }

  get hasForks(): boolean {
    return this.forkWords > 0;
  }

  /**
   * Appends one partition's names and edges to the graph. The caller must store the names' texts, after those of the
   * earlier partitions.
   */
  add({ nodes, forks, texts, parents, quantities }: GraphPart): void {
    if (this.bytesUsed + nodes.byteLength + forks.byteLength > this.memory) throw new OutOfRoom();
    this.addNodes(nodes);
    this.addForks(forks);
    if (quantities) this.addQuantities(quantities);
    const { parentOfRow, size } = this;
    for (let at = 0; at < parents.length; at += 2) parentOfRow[parents[at]] = size + parents[at + 1];
    this.size += nodes.length / NODE_WORDS;
    this.forkWords += forks.length;
    this.textBytes += texts.length;
  }

  /**
   * Replaces each edge's row number with its parent's id, and returns the graph. Awaits `pause` after each slice of
   * names.
   */
  async finish(pause: () => Promise<void>): Promise<Graph> {
    const { size, nodes, forks, textBytes, quantities } = this;
    for (let id = 0; id < size; id += NAMES_PER_TURN) {
      this.resolve(id, Math.min(id + NAMES_PER_TURN, size));
      await pause();
    }
    this.parentOfRow = new Int32Array(0);
    return { size, nodes, forks, textBytes, quantities };
  }

  private addNodes(own: Int32Array): void {
    const { nodes, forkWords, textBytes } = this;
    for (let at = 0, to = this.size * NODE_WORDS; at < own.length; at += NODE_WORDS, to += NODE_WORDS) {
      nodes[to + UP] = own[at + UP] < NO_PARENT ? own[at + UP] - forkWords : own[at + UP];
      nodes[to + TEXT] = own[at + TEXT] + textBytes;
    }
  }

  private addForks(own: Int32Array): void {
    for (let fork = 0; fork < own.length; fork = forkEnd(own, fork)) {
      for (let edge = fork + 1, end = forkEnd(own, fork); edge < end; edge += EDGE_WORDS) {
        own[edge + CHILD_TEXT] += this.textBytes;
        if (own[edge + PARENT_TEXT] !== SPELLED_AS_KEY) own[edge + PARENT_TEXT] += this.textBytes;
      }
    }
    this.forks.set(own, this.forkWords);
  }

  private addQuantities({ values, large }: EdgeQuantities): void {
    this.quantities ??= { values: new Float64Array(new SharedArrayBuffer(8 * this.forks.length)), large: new Map() };
    this.quantities.values.set(values, this.forkWords);
    for (const [edge, digits] of large) this.quantities.large.set(this.forkWords + edge, digits);
  }

  private resolve(from: number, to: number): void {
    const { nodes, forks, parentOfRow } = this;
    for (let node = from * NODE_WORDS; node < to * NODE_WORDS; node += NODE_WORDS) {
      const up = nodes[node + UP];
      if (up >= 0) nodes[node + UP] = parentOfRow[up];
      if (up >= NO_PARENT) continue;
      for (let edge = forkOf(up) + 1, end = forkEnd(forks, forkOf(up)); edge < end; edge += EDGE_WORDS) {
        const parent = parentOfRow[forks[edge + PARENT]];
        forks[edge + PARENT] = parent;
        if (forks[edge + PARENT_TEXT] === SPELLED_AS_KEY) forks[edge + PARENT_TEXT] = nodes[parent * NODE_WORDS + TEXT];
      }
    }
  }
}

/** Returns the offset of a name's text. For the id after the last one, returns the offset at which the texts end. */
export const textOf = ({ size, nodes, textBytes }: Graph, id: number): number =>
  id < size ? nodes[id * NODE_WORDS + TEXT] : textBytes;

export function parentsOf({ nodes, forks }: Graph, id: number): number[] {
  const up = nodes[id * NODE_WORDS + UP];
  if (up >= NO_PARENT) return up === NO_PARENT ? [] : [up];
  return Array.from({ length: forks[forkOf(up)] }, (_, edge) => forks[forkOf(up) + 1 + edge * EDGE_WORDS + PARENT]);
}

/**
 * Returns the list from which `leap` finds the ancestors at --depth. It has each name's only parent, NO_ANCESTOR for a
 * root, or FORKS for a name whose edges are stored as a list (see forks.ts).
 */
export function onlyParents({ size, nodes }: Graph): Int32Array {
  const parents = new Int32Array(size);
  for (let id = 0; id < size; id++) {
    const up = nodes[id * NODE_WORDS + UP];
    parents[id] = up >= 0 ? up : up === NO_PARENT ? NO_ANCESTOR : FORKS;
  }
  return parents;
}
