// The second half of --components in memory. The driver puts the partitions' numbered names together, so that each row
// becomes a pair of ids, and unites the sets of each pair. The smaller set goes below the larger, so the work is nearly
// linear whatever the order of the edges. One pass over the names then finds the first name of each set.
import type { Tally } from '../../rules/tally.js';
import { OutOfRoom } from '../out-of-room.js';
import type { Chunk } from '../outputs.js';
import type { NumberedNames } from './end-numberer.js';
import { MOST_ROWS, sharedInts } from './graph.js';
import type { PairWriter } from './pair-writer.js';
import { firstText, readText } from './texts.js';
import { rootOf } from './union-find.js';

/** The finished components, in memory that threads share. */
export interface Components {
  size: number;
  /** For each id, the place of its name's text. */
  places: Int32Array;
  /** For each id, the root of its set. A root has minus the size of its set. */
  up: Int32Array;
  /** For each root, the place of the first text of its set. */
  firsts: Int32Array;
}

/** The driver pauses after so many ids, so that a signal gets its turn. */
const IDS_PER_TURN = 1 << 18;
const PREFETCHED_ENDS = 128;

export class ComponentBuilder {
  size = 0;
  textBytes = 0;
  /** For each end of each row, the id of its name plus one. A null name leaves a zero. */
  private readonly ends: Int32Array;
  private readonly places: Int32Array;
  private readonly up: Int32Array;
  /** It is written only so that the compiler keeps the prefetching reads. */
  private readonly prefetched = new Int32Array(1);

  constructor(rows: number, memory: number) {
    if (rows >= MOST_ROWS || 8 * rows > memory) throw new OutOfRoom();
    [this.ends, this.places, this.up] = [sharedInts(2 * rows), sharedInts(2 * rows), sharedInts(2 * rows)];
  }

  get bytesUsed(): number {
    return this.ends.byteLength + 8 * this.size + this.textBytes;
  }

  /** The caller keeps the texts, after those of the partitions before. */
  add(part: NumberedNames): void {
    const { ends, places, size, textBytes } = this;
    const { ends: ownEnds, places: ownPlaces } = part;
    for (let at = 0; at < ownEnds.length; at += 2) ends[ownEnds[at]] = size + ownEnds[at + 1] + 1;
    for (let id = 0; id < ownPlaces.length; id++) places[size + id] = textBytes + ownPlaces[id];
    this.size += ownPlaces.length;
    this.textBytes += part.texts.length;
  }

  async finish(texts: DataView, tally: Tally, pause: () => Promise<void>): Promise<Components> {
    const { size, ends, places, up } = this;
    const inTurns = async (length: number, work: (from: number, to: number) => void): Promise<void> => {
      for (let from = 0; from < length; from += IDS_PER_TURN) {
        work(from, Math.min(from + IDS_PER_TURN, length));
        await pause();
      }
    };
    up.fill(-1, 0, size);
    await inTurns(ends.length, (from, to) => this.unite(from, to));
    // The ends are no longer needed, and there are at least as many of them as there are names.
    ends.set(places.subarray(0, size));
    const components = { size, places, up, firsts: ends };
    await inTurns(size, (from, to) => findFirsts(components, texts, from, to));
    await inTurns(size, (from, to) => count(components, texts, tally, from, to));
    return components;
  }

  private unite(from: number, to: number): void {
    const { ends, up } = this;
    for (let end = from; end < to; end += 2) {
      if (end % PREFETCHED_ENDS === 0) this.prefetch(end, Math.min(end + PREFETCHED_ENDS, to));
      if (ends[end] === 0 || ends[end + 1] === 0) continue;
      const a = rootOf(up, ends[end] - 1);
      const b = rootOf(up, ends[end + 1] - 1);
      if (a === b) continue;
      const larger = up[a] <= up[b] ? a : b;
      up[larger] = up[a] + up[b];
      up[a + b - larger] = larger;
    }
  }

  /** Reads the first two steps up from some ends with no branch between them, so that the cache misses overlap. */
  private prefetch(from: number, to: number): void {
    const { ends, up } = this;
    let read = 0;
    for (let end = from; end < to; end++) {
      const id = ends[end] - 1;
      const parent = up[id & ~(id >> 31)];
      read ^= up[parent & ~(parent >> 31)];
    }
    this.prefetched[0] = read;
  }
}

function findFirsts({ places, up, firsts }: Components, texts: DataView, from: number, to: number): void {
  for (let id = from; id < to; id++) {
    if (up[id] < 0) continue;
    const root = rootOf(up, id);
    up[id] = root;
    firsts[root] = firstText(texts, firsts[root], places[id]);
  }
}

function count({ up, firsts }: Components, texts: DataView, tally: Tally, from: number, to: number): void {
  for (let id = from; id < to; id++) {
    if (up[id] < 0 && tally.components.count(-up[id])) tally.components.offer([readText(texts, firsts[id]), -up[id]]);
  }
}

/** Writes the rows of a range of names. */
export function* writeComponents(
  components: Components,
  pairs: PairWriter,
  from: number,
  to: number,
): Generator<Chunk> {
  for (let id = from; id < to; ) {
    id = listPairs(components, pairs, id, to);
    yield* pairs.flush();
  }
  yield* pairs.finish();
}

/** Stops when the list is full, and returns the name to go on from. */
function listPairs({ places, up, firsts }: Components, pairs: PairWriter, from: number, to: number): number {
  let id = from;
  for (; id < to && !pairs.full; id++) pairs.add(places[id], firsts[up[id] < 0 ? id : up[id]], 0);
  return id;
}
