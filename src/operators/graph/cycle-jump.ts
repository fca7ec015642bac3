// A search for --depth climbs one level at a time, and among cycles it never runs out of names. This module lets it
// skip most of the levels. Removing the names that have no children, again and again, leaves the graph's core: its
// cycles and their ancestors. After as many steps as that took rounds, every route is in the core and stays there. The
// core's edges are a matrix of bits, and repeated squaring gives the names that lie any number of steps above each
// name.
import { type Graph, parentsOf } from './graph.js';

/**
 * The least --depth at which a search may skip levels by matrix squaring. A shallower search is quicker than finding
 * the graph's cycles and their ancestors, which skipping needs.
 */
export const FEWEST_STEPS = 64;
/**
 * Levels are skipped only if the graph's core (its cycles and their ancestors) has at most this many names. Each thread
 * keeps three bit matrices, of 2 MB each at this size.
 */
const LARGEST_CORE = 4096;

export interface CycleJump {
  /**
   * How many levels of a --depth search are skipped. The skip ends one level short of --depth, so that the last edges
   * supply the ancestors' names as the table spells them.
   */
  steps: number;
  /** Returns the names that lie `steps` levels above any of the given names, which must be in the core. */
  from(names: number[]): number[];
}

/**
 * Prepares the jump for this depth, unless climbing would be as quick or the core is too large. It yields `pause` now
 * and then. It overwrites `counts` and `queue`, which each need room for all names.
 */
export function* cycleJump<Pause>(
  graph: Graph,
  depth: number,
  [counts, queue]: Int32Array[],
  pause: Pause,
): Generator<Pause, CycleJump | undefined> {
  const rounds = peel(graph, counts, queue);
  const core: number[] = [];
  for (let id = 0; id < graph.size && core.length <= LARGEST_CORE; id++) if (counts[id] > 0) core.push(id);
  const steps = depth - rounds - 1;
  if (core.length === 0 || core.length > LARGEST_CORE || steps < core.length / 4) return undefined;

  const indexes = new Map(core.map((id, index) => [id, index]));
  const indexOf = (id: number): number => indexes.get(id) as number;
  const [edges, ...matrices] = [0, 1, 2].map(() => new BitMatrix(core.length));
  let [power, spare] = matrices;
  for (const [row, id] of core.entries()) {
    for (const parent of parentsOf(graph, id)) edges.set(row, indexOf(parent));
    power.set(row, row);
  }
  for (const bit of steps.toString(2)) {
    for (const isSquaring of bit === '1' ? [true, false] : [true]) {
      spare.multiply(isSquaring ? power : edges, power);
      [power, spare] = [spare, power];
      yield pause;
    }
  }
  return { steps, from: (names) => columnsOf(power.union(names.map(indexOf))).map((index) => core[index]) };
}

/**
 * Removes childless names, round after round, until only the graph's core is left. Leaves in `counts` how many children
 * each name has in the core, and returns the number of rounds, which is at least 1.
 */
function peel(graph: Graph, counts: Int32Array, queue: Int32Array): number {
  // This stands in for the count of children of a name that has been removed from the graph. A count of 0 would also
  // fit a name that never had children.
  const REMOVED = -1;
  let end = 0;
  const remove = (id: number): void => {
    for (const parent of parentsOf(graph, id)) {
      if (--counts[parent] > 0) continue;
      counts[parent] = REMOVED;
      queue[end++] = parent;
    }
  };
  counts.fill(0);
  for (let id = 0; id < graph.size; id++) for (const parent of parentsOf(graph, id)) counts[parent]++;
  for (let id = 0; id < graph.size; id++) if (counts[id] === 0) remove(id);
  let rounds = 1;
  for (let at = 0; at < end; rounds++) for (const roundEnd = end; at < roundEnd; at++) remove(queue[at]);
  return rounds;
}

class BitMatrix {
  private readonly rowWords: number;
  private readonly words: Int32Array;

  constructor(private readonly size: number) {
    this.rowWords = Math.ceil(size / 32);
    this.words = new Int32Array(size * this.rowWords);
  }

  set(row: number, column: number): void {
    this.words[row * this.rowWords + (column >> 5)] |= 1 << column;
  }

  /** Fills `into` with the bits that are set in any of these rows. */
  union(rows: number[], into: Int32Array = new Int32Array(this.rowWords)): Int32Array {
    const { words, rowWords } = this;
    into.fill(0);
    for (const row of rows) for (let at = 0; at < rowWords; at++) into[at] |= words[row * rowWords + at];
    return into;
  }

  /** Makes this matrix the product of two others. */
  multiply(first: BitMatrix, second: BitMatrix): void {
    // Once paths have spread through a cycle, many rows of the matrix are equal, so each distinct row is multiplied
    // only once.
    const known = new Map<string, number>();
    for (let row = 0; row < this.size; row++) {
      const bits = first.row(row);
      const text = Buffer.from(bits.buffer, bits.byteOffset, bits.byteLength).toString('latin1');
      const equal = known.get(text);
      if (equal === undefined) second.union(columnsOf(bits), this.row(row));
      else this.row(row).set(this.row(equal));
      known.set(text, row);
    }
  }

  private row(row: number): Int32Array {
    return this.words.subarray(row * this.rowWords, (row + 1) * this.rowWords);
  }
}

function columnsOf(bits: Int32Array): number[] {
  const columns: number[] = [];
  for (let at = 0; at < bits.length; at++) {
    for (let word = bits[at]; word !== 0; word &= word - 1) columns.push(32 * at + 31 - Math.clz32(word & -word));
  }
  return columns;
}
