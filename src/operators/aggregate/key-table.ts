// Numbers distinct keys from 0, in the order in which they first come.
//
// The table uses open addressing, and each slot has a key's hash beside its number, so that a miss seldom reads a key.
// The keys are copied end to end. Whatever is known about a key lies in lists that its number indexes.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { hashBytes, sameBytes } from '../../base/bytes.js';
import { BATCH_ROWS } from '../../base/rows.js';
import { TABLE_SEED } from '../../base/seeds.js';
import { KEY_COUNT, KEY_TEXT, KEY_TEXT_BYTES } from '../../kernel/regions/aggregates.js';
import { type GroupMemory, OWN_MEMORY } from './group-memory.js';

/** The most bytes that a key takes beside its text: four slots of two 32-bit integers, and two integers in `starts`. */
export const KEY_OVERHEAD = 40;

export class KeyTable {
  count = 0;
  /** Where each key starts in `keys`. The entry after it says where it ends. */
  starts = new Int32Array(0);
  /** The hash table's slots. Each has a hash and its key's number plus one, and at most half of them are full. */
  slots = new Int32Array(0);
  private readonly results: Int32Array;

  constructor(
    readonly hashMask: number,
    private readonly memory: GroupMemory = OWN_MEMORY,
    readonly keys: ByteBuffer = memory.buffer(KEY_TEXT, KEY_TEXT_BYTES),
  ) {
    this.results = memory.words(KEY_COUNT, 1);
    this.reserve(1);
  }

  get isInKernel(): boolean {
    return this.keys.isInGivenMemory && this.memory.reaches(this.starts) && this.memory.reaches(this.slots);
  }

  get bytes(): number {
    return this.keys.length + KEY_OVERHEAD * this.count;
  }

  /** Returns the key's number. A new key gets the next one. */
  numberOf(view: DataView, start: number, end: number): number {
    const { slots, starts } = this;
    const hash = hashBytes(view, start, end, TABLE_SEED) & this.hashMask;
    const mask = slots.length - 2;
    for (let slot = (hash << 1) & mask; ; slot = (slot + 2) & mask) {
      const next = slots[slot + 1];
      if (next === 0) return this.insert(slot, hash, view, start, end);
      if (slots[slot] !== hash) continue;
      const own = starts[next - 1];
      if (starts[next] - own === end - start && sameBytes(this.keys.view, own, view, start, end - start))
        return next - 1;
    }
  }

  /** Looks up or adds the key of each selected row of a batch, and writes its number into `GroupMemory.rowGroups`. */
  numberRows(
    view: DataView,
    starts: Int32Array,
    ends: Int32Array,
    { rows, count }: { rows: Int32Array; count: number },
  ): void {
    const { memory, results } = this;
    let at = 0;
    this.reserve(count);
    if (memory.kernel && this.isInKernel && view === memory.kernel.rows.view && memory.reaches(starts)) {
      const { slots } = this;
      memory.chosenRows.set(rows);
      results[0] = this.count;
      const table = [slots.byteOffset, slots.length - 2, this.starts.byteOffset] as const;
      at = memory.kernel.wasm.numberGroupKeys(starts.byteOffset, ends.byteOffset, count, ...table, this.hashMask);
      this.catchUp(results[0]);
    }
    for (; at < count; at++) memory.rowGroups[rows[at]] = this.numberOf(view, starts[rows[at]], ends[rows[at]]);
  }

  /** Updates the table's sizes after the kernel has added keys. `count` is the new total number of keys. */
  catchUp(count: number): void {
    this.count = count;
    this.keys.length = this.starts[count];
    this.reserve(1);
  }

  clear(): void {
    if (this.count === 0) return;
    this.keys.take();
    // A large hash table that was mostly empty is dropped, as zeroing its slots would take longer than making new ones.
    const isSparse = this.slots.length > 32 * Math.max(this.count, BATCH_ROWS) && !this.memory.reaches(this.slots);
    this.slots = isSparse ? new Int32Array(0) : this.slots.fill(0);
    this.count = 0;
    this.reserve(1);
  }

  private insert(slot: number, hash: number, view: DataView, start: number, end: number): number {
    const count = ++this.count;
    this.slots[slot] = hash;
    this.slots[slot + 1] = count;
    this.keys.append(view, start, end);
    this.starts[count] = this.keys.length;
    if (4 * (count + 1) >= this.slots.length) this.reserve(1);
    return count - 1;
  }

  /** Grows the table, if need be, so that `more` further keys fit. */
  reserve(more: number): void {
    const { slots: old, memory } = this;
    if (4 * (this.count + more) < old.length) return;
    const room = 2 ** (32 - Math.clz32(this.count + more));
    if (room > this.starts.length) this.starts = memory.resized(this.starts, room);
    const slots = memory.zeros(old, 4 * room);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}
