// Numbers distinct keys from 0, in the order in which they first come.
//
// The table uses open addressing, and each slot has a key's hash beside its number, so that a miss seldom reads a key. The
// keys are copied end to end. Whatever is known about a key lies in lists that its number indexes.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { grown, hashBytes, sameBytes } from '../../base/bytes.js';
import { TABLE_SEED } from '../../base/seeds.js';

const FIRST_SLOTS = 64;

/** The most bytes that a key takes beside its text: four slots of two words, and two words in `starts`. */
export const KEY_OVERHEAD = 40;

export class KeyTable {
  count = 0;
  readonly keys = new ByteBuffer();
  /** Where each key starts in `keys`. The entry after it says where it ends. */
  starts: Int32Array = new Int32Array(FIRST_SLOTS);
  /** Each slot is a hash, and its key's number plus one. At most half of the slots are full. */
  private slots = new Int32Array(2 * FIRST_SLOTS);

  constructor(private readonly hashMask: number) {}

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

  /** Numbers the keys of the listed rows. Rows often come in runs of one key, which then needs no lookup. */
  numberRows(view: DataView, starts: Int32Array, ends: Int32Array, rows: Int32Array, count: number, numbers: Int32Array): void {
    let [last, lastLength, number] = [0, -1, 0];
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const start = starts[row];
      const length = ends[row] - start;
      if (length !== lastLength || !sameBytes(view, start, view, last, length)) number = this.numberOf(view, start, start + length);
      numbers[row] = number;
      last = start;
      lastLength = length;
    }
  }

  /** Forgets all keys. The slots stay for the next ones, unless they were mostly empty. */
  clear(): void {
    if (this.count === 0) return;
    if (this.slots.length > 32 * Math.max(this.count, FIRST_SLOTS)) this.slots = new Int32Array(2 * FIRST_SLOTS);
    else this.slots.fill(0);
    this.count = 0;
    this.keys.length = 0;
  }

  private insert(slot: number, hash: number, view: DataView, start: number, end: number): number {
    const count = ++this.count;
    this.slots[slot] = hash;
    this.slots[slot + 1] = count;
    this.keys.append(view, start, end);
    if (count === this.starts.length) this.starts = grown(this.starts, 2 * count);
    this.starts[count] = this.keys.length;
    if (4 * count > this.slots.length) this.doubleSlots();
    return count - 1;
  }

  private doubleSlots(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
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
