// The second half of --components in memory. The driver puts the partitions' numbered names together, so that each row
// becomes a pair of ids. Threads then unite the sets of each pair, in a union-find that they share. A second pass over
// the names finds the size and the first name of each set, and a third writes the rows. Which thread does what changes
// the shape of the sets' trees, but not the result.
import { copyShared } from '../../base/bytes.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import type { ComponentTally } from '../../rules/components.js';
import { OutOfRoom } from '../out-of-room.js';
import type { Chunk } from '../outputs.js';
import { aligned } from './edge-lists.js';
import type { NumberedNames } from './end-numberer.js';
import type { PairWriter } from './pair-writer.js';
import { readText } from './texts.js';

/**
 * The union-find of --components, as the addresses of three lists in a heap. Each has a word for each id, counted from
 * 1.
 */
export interface Components {
  size: number;
  /**
   * Each id's parent in the union-find. A root has 0 at first, and in the end minus the number of other names in its
   * set.
   */
  up: number;
  /** The address of each name's text. */
  places: number;
  /** A list that gives each root the address of its set's first name in byte order, and gives any other id its root. */
  firsts: number;
}

/**
 * The bytes that --components stores for each input row at the start of the heap: the ids of the row's two names, with
 * 0 for a null.
 */
export const ROW_BYTES = 8;

/**
 * Lays out the union-find of --components in the first `room` bytes of a heap: the rows as pairs of ids, the names'
 * texts, each id's parent (`up`), and the address of each id's text (`places`).
 */
export class ComponentBuilder {
  size = 0;
  private readonly ends: Int32Array;
  private readonly texts: number;
  private textsEnd: number;

  constructor(
    private readonly heap: Heap,
    private readonly room: number,
    rows: number,
  ) {
    this.texts = this.textsEnd = ROW_BYTES * (rows + 1);
    if (this.bytesUsed > room) throw new OutOfRoom();
    this.ends = new Int32Array(heap.buffer, 0, 2 * rows);
  }

  get bytesUsed(): number {
    return aligned(this.textsEnd) + 8 * (this.size + 1);
  }

  add({ ends: own, count, texts }: NumberedNames): void {
    const { ends, size, textsEnd } = this;
    this.size += count;
    this.textsEnd += texts.length;
    if (this.bytesUsed > this.room) throw new OutOfRoom();
    for (let at = 0; at < own.length; at += 2) ends[own[at]] = size + own[at + 1] + 1;
    copyShared(texts, Buffer.from(this.heap.buffer), textsEnd);
  }

  /**
   * The addresses of the union-find's lists. The list of each set's first name, `firsts`, overwrites the input rows
   * once they have been united. It fits there because a row has at most two names.
   */
  get components(): Components {
    const up = aligned(this.textsEnd);
    return { size: this.size, up, places: up + 4 * (this.size + 1), firsts: 0 };
  }

  /**
   * Lists the address of each name's text, and sets each component's first name to its root's name, to begin with. Call
   * it once all rows have been added to the union-find.
   */
  listPlaces(): void {
    const { size, places, firsts } = this.components;
    Kernel.of(this.heap, 0).wasm.listPlaces(this.texts, size, places, firsts);
  }
}

/** Reads the finished union-find, and writes each name with the first name of its component. */
export class ComponentLists {
  private readonly up: Int32Array;
  private readonly places: Int32Array;
  private readonly firsts: Int32Array;
  private readonly view: DataView;

  constructor({ buffer }: Heap, { size, up, places, firsts }: Components) {
    [this.up, this.places, this.firsts] = [up, places, firsts].map((at) => new Int32Array(buffer, at, size + 1));
    this.view = new DataView(buffer);
  }

  /** Writes the rows of a range of ids, and counts the components whose roots are among them. */
  *write(from: number, to: number, pairs: PairWriter, tally: ComponentTally): Generator<Chunk> {
    for (let id = from; id < to; ) {
      id = this.listPairs(id, to, pairs, tally);
      yield* pairs.flush();
    }
    yield* pairs.finish();
  }

  /** Lists each name with its component until the list of pairs is full, and returns the id to resume at. */
  private listPairs(from: number, to: number, pairs: PairWriter, tally: ComponentTally): number {
    const { up, places, firsts } = this;
    let id = from;
    for (; id < to && !pairs.full; id++) {
      const isRoot = up[id] <= 0;
      pairs.add(places[id], isRoot ? firsts[id] : firsts[firsts[id]], 0);
      if (isRoot && tally.count(1 - up[id])) tally.offer([readText(this.view, firsts[id]), 1 - up[id]]);
    }
    return id;
  }
}
