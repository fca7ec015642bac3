import type { Heap } from '../../kernel/heap.js';
import { RECORD_ALIGNMENT } from '../../kernel/records.js';
import { OutOfRoom } from '../out-of-room.js';

// The arena's first bytes stay zero, so that NO_RECORD reads as an empty record. The counters that all threads share
// come next.
const COUNTERS = 128;
const USED = 0;
const ROWS = 1;
const IDS = 2;
const FIRST_ADDRESS = 192;

/** The part of a heap that holds the build side. Threads allocate from it by moving one pointer, and nothing is freed. */
export class Arena {
  readonly view: DataView;
  readonly words: Int32Array;
  private readonly counters: Uint32Array;

  constructor(readonly heap: Heap) {
    this.view = new DataView(heap.buffer);
    this.words = new Int32Array(heap.buffer);
    this.counters = new Uint32Array(heap.buffer, COUNTERS, 3);
  }

  /** Returns the size that an arena needs in order to allocate this many bytes. */
  static sizeFor(bytes: number): number {
    return FIRST_ADDRESS + bytes;
  }

  get top(): number {
    return FIRST_ADDRESS + Atomics.load(this.counters, USED);
  }

  get freeBytes(): number {
    return this.heap.arenaBytes - this.top;
  }

  /** The number of rows in all build tables. */
  get rows(): number {
    return Atomics.load(this.counters, ROWS);
  }

  /**
   * Allocates bytes, or throws OutOfRoom. No thread holds a reserve, so whether a table fits does not depend on the
   * threads.
   */
  allocate(size: number): number {
    const bytes = RECORD_ALIGNMENT * Math.ceil(size / RECORD_ALIGNMENT);
    if (bytes > this.freeBytes) throw new OutOfRoom();
    const address = FIRST_ADDRESS + Atomics.add(this.counters, USED, bytes);
    if (address + bytes > this.heap.arenaBytes) throw new OutOfRoom();
    return address;
  }

  /**
   * Adds to the count of build rows, and reserves `ids` consecutive indexes into the list of match counts. Returns the
   * first of them. Only rows that are stored as records need one.
   */
  addRows(count: number, ids = count): number {
    Atomics.add(this.counters, ROWS, count);
    return Atomics.add(this.counters, IDS, ids);
  }

  clear(): void {
    this.counters.fill(0);
  }

  word(address: number): number {
    return this.words[address >> 2];
  }

  setWord(address: number, value: number): void {
    this.words[address >> 2] = value;
  }
}
