// Numbers the distinct keys of the build side, and finds a key's number. The kernel's `findGroups` reads the same
// table.

import { hashBytes, sameBytes } from '../../base/bytes.js';
import { BATCH_ROWS } from '../../base/rows.js';
import { TABLE_SEED } from '../../base/seeds.js';
import { KEY_HEAD, KEY_LENGTH, KEY_START, KEY_TAIL, KEY_WORDS, NO_GROUP, UNMATCHABLE } from '../../kernel/ordered.js';
import type { ValueBatch } from './batch.js';
import { prefetch } from './prefetch.js';

// Scratch lists for the rows of one batch.
const places = new Int32Array(BATCH_ROWS + 4);
const firstSlots = new Int32Array(BATCH_ROWS + 4);

function headOf(view: DataView, start: number, length: number): number {
  if (length >= 4) return view.getInt32(start, true);
  let head = 0;
  for (let at = 0; at < length; at++) head = (head << 8) | view.getUint8(start + at);
  return head;
}

/** A hash table with linear probing. A slot holds a group's number plus one, or zero if it is free. */
export class KeyGroups {
  count = 0;

  /**
   * Creates a table whose `slots` may grow to fill `room`. The length of `room` must be at least 1.5 times the final
   * number of groups.
   */
  constructor(
    private readonly view: DataView,
    public slots: Int32Array,
    readonly keys: Int32Array,
    private readonly hashMask: number,
    private readonly room = slots,
  ) {}

  keyOf(group: number): [start: number, end: number] {
    const start = this.keys[KEY_WORDS * group + KEY_START];
    return [start, start + this.keys[KEY_WORDS * group + KEY_LENGTH]];
  }

  /** Finds the group of each row of a batch whose bytes lie in the arena. A new key gets the next group number. */
  add(batch: ValueBatch, groups: Int32Array): void {
    if (3 * (this.count + batch.count) > this.slots.length && this.slots.length < this.room.length)
      this.grow(batch.count);
    this.find(batch, groups);
    const { view, slots, keys } = this;
    const { count, flags, keyStarts, keyEnds } = batch;
    for (let row = 0; row < count; row++) {
      if (groups[row] !== NO_GROUP || flags[row] & UNMATCHABLE) continue;
      const start = keyStarts[row];
      const length = keyEnds[row] - start;
      const slot = this.slotOf(this.firstSlot(view, start, length), view, start, length);
      if (slots[slot] === 0) {
        const key = KEY_WORDS * this.count;
        keys[key + KEY_START] = start;
        keys[key + KEY_LENGTH] = length;
        keys[key + KEY_HEAD] = headOf(view, start, length);
        keys[key + KEY_TAIL] = length > 4 ? view.getInt32(start + length - 4, true) : 0;
        slots[slot] = ++this.count;
      }
      groups[row] = slots[slot] - 1;
    }
  }

  find({ count, view, flags, keyStarts, keyEnds }: ValueBatch, groups: Int32Array): void {
    const { slots, keys } = this;
    let lengths = 0;
    for (let row = 0; row < count; row++) lengths |= keyEnds[row] - keyStarts[row];
    if (lengths === 0) {
      // All keys are empty, as in a join with no equality key, so one lookup serves the whole batch.
      const group = slots[this.slotOf(this.firstSlot(view, 0, 0), view, 0, 0)] - 1;
      for (let row = 0; row < count; row++) groups[row] = flags[row] & UNMATCHABLE ? NO_GROUP : group;
      return;
    }
    for (let row = 0; row < count; row++)
      firstSlots[row] = this.firstSlot(view, keyStarts[row], keyEnds[row] - keyStarts[row]);
    prefetch(slots, firstSlots.fill(0, count, count + 4), count);
    for (let row = 0; row < count; row++) places[row] = KEY_WORDS * Math.max(slots[firstSlots[row]] - 1, 0);
    if (keys.length > 0) prefetch(keys, places.fill(0, count, count + 4), count);
    for (let row = 0; row < count; row++) {
      const start = keyStarts[row];
      groups[row] =
        flags[row] & UNMATCHABLE
          ? NO_GROUP
          : slots[this.slotOf(firstSlots[row], view, start, keyEnds[row] - start)] - 1;
    }
  }

  private grow(more: number): void {
    const slots = this.room.subarray(0, 8 * (this.count + more)).fill(0);
    this.slots = slots;
    for (let group = 0; group < this.count; group++) {
      const key = KEY_WORDS * group;
      let slot = this.firstSlot(this.view, this.keys[key + KEY_START], this.keys[key + KEY_LENGTH]);
      while (slots[slot] !== 0) slot = slot + 1 === slots.length ? 0 : slot + 1;
      slots[slot] = group + 1;
    }
  }

  private firstSlot(view: DataView, start: number, length: number): number {
    const hash = hashBytes(view, start, start + length, TABLE_SEED) & this.hashMask;
    return ((hash >>> 1) * this.slots.length * 2 ** -31) | 0;
  }

  /** Returns the slot that holds the key, or the free slot that the key would get. */
  private slotOf(first: number, view: DataView, start: number, length: number): number {
    const { slots, keys } = this;
    const head = headOf(view, start, length);
    const tail = length > 4 ? view.getInt32(start + length - 4, true) : 0;
    let slot = first;
    for (; slots[slot] !== 0; slot = slot + 1 === slots.length ? 0 : slot + 1) {
      const key = KEY_WORDS * (slots[slot] - 1);
      if (keys[key + KEY_HEAD] !== head || keys[key + KEY_TAIL] !== tail || keys[key + KEY_LENGTH] !== length) continue;
      if (length <= 8 || sameBytes(view, start, this.view, keys[key + KEY_START], length)) break;
    }
    return slot;
  }
}
