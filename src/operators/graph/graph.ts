// A self-join's edges as numbers. Threads number each partition's names, and the driver puts the parts together.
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
import { forkEnd, forkOf } from './forks.js';
import { FORKS, NO_ANCESTOR } from './leaps.js';

export interface Graph {
  size: number;
  nodes: Int32Array;
  forks: Int32Array;
  textBytes: number;
  /** For --depth: each name's ancestor that far up, as `leap` gives it. */
  leaps?: Int32Array;
  quantities?: EdgeQuantities;
}

/** The quantities of --multiply, by the places of their edges in the forks. */
export interface EdgeQuantities {
  /** At an edge's place are the digits of its quantity, and after them is its scale. */
  values: Float64Array;
  /** The digits that a double would round. They are NaN in `values`. */
  large: Map<number, bigint>;
}

/** About what an entry of `EdgeQuantities.large` takes, in the driver and in the copies of a few threads. */
const LARGE_QUANTITY_BYTES = 256;

/** A partition's names. Ids and places count from its own start, and a row's number stands for that row's parent. */
export interface GraphPart {
  nodes: Int32Array;
  forks: Int32Array;
  texts: Uint8Array;
  /** For each edge whose parent is here: its row's number, and that parent. */
  parents: Int32Array;
  /** How many of its names are parents. */
  parentCount: number;
  quantities?: EdgeQuantities;
}

const MOST_ROWS = 2 ** (32 - FLAG_BITS);
const NAMES_PER_TURN = 1 << 16;

/** The system gives it pages only as they are written, so its length is a bound and not a cost. */
const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * Math.ceil(length)));

export class GraphBuilder {
  size = 0;
  textBytes = 0;
  private forkWords = 0;
  private readonly nodes: Int32Array;
  private readonly forks: Int32Array;
  private parentOfRow: Int32Array;
  private quantities?: EdgeQuantities;

  /** `memory` is for the numbers alone. */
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

  /** Its texts are the caller's to keep, after those of the parts before it. */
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

  /** Puts parents in place of rows. It pauses between slices of the names. */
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

/** For the id after the last, it is where the texts end. */
export const textOf = ({ size, nodes, textBytes }: Graph, id: number): number =>
  id < size ? nodes[id * NODE_WORDS + TEXT] : textBytes;

export function parentsOf({ nodes, forks }: Graph, id: number): number[] {
  const up = nodes[id * NODE_WORDS + UP];
  if (up >= NO_PARENT) return up === NO_PARENT ? [] : [up];
  return Array.from({ length: forks[forkOf(up)] }, (_, edge) => forks[forkOf(up) + 1 + edge * EDGE_WORDS + PARENT]);
}

/** Each name's only parent, as `leap` takes them. */
export function onlyParents({ size, nodes }: Graph): Int32Array {
  const parents = new Int32Array(size);
  for (let id = 0; id < size; id++) {
    const up = nodes[id * NODE_WORDS + UP];
    parents[id] = up >= 0 ? up : up === NO_PARENT ? NO_ANCESTOR : FORKS;
  }
  return parents;
}
