// Numbers the distinct keys of the held rows, and finds a key's number.
import { hashBytes, sameBytes } from '../../base/bytes.js';
import { TABLE_SEED } from '../../base/seeds.js';
import { type Batch, LONE } from './batch.js';

export const NO_GROUP = -1;

/** Open addressing. A slot has a group's number plus one, and `keys` each group's key as its address and its length. */
export class KeyGroups {
  constructor(
    private readonly view: DataView,
    private readonly slots: Int32Array,
    readonly keys: Int32Array,
    private readonly hashMask: number,
  ) {}

  /** The group of a held key. If it has none yet, it gets `next`. */
  add(start: number, length: number, next: number): number {
    const slot = this.slotOf(this.view, start, length);
    if (this.slots[slot] === 0) {
      this.slots[slot] = next + 1;
      this.keys[2 * next] = start;
      this.keys[2 * next + 1] = length;
    }
    return this.slots[slot] - 1;
  }

  find({ count, view, flags, keyStarts, keyEnds }: Batch, groups: Int32Array): void {
    const { slots } = this;
    // With no equal key, every key is empty.
    const ofEmptyKey = slots[this.slotOf(view, 0, 0)] - 1;
    for (let row = 0; row < count; row++) {
      const length = keyEnds[row] - keyStarts[row];
      if (flags[row] & LONE) groups[row] = NO_GROUP;
      else groups[row] = length === 0 ? ofEmptyKey : slots[this.slotOf(view, keyStarts[row], length)] - 1;
    }
  }

  private slotOf(view: DataView, start: number, length: number): number {
    const { slots, keys } = this;
    const hash = hashBytes(view, start, start + length, TABLE_SEED) & this.hashMask;
    let slot = ((hash >>> 1) * slots.length * 2 ** -31) | 0;
    for (; slots[slot] !== 0; slot = slot + 1 === slots.length ? 0 : slot + 1) {
      const key = 2 * slots[slot] - 2;
      if (keys[key + 1] === length && sameBytes(view, start, this.view, keys[key], length)) break;
    }
    return slot;
  }
}
