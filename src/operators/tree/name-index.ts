// A hash table from a name to its node, in the memory that the threads share.
//
// A large table misses the cache twice for each name, at its slot and at its node. So names are looked up a batch at a
// time, and short loops first touch all the slots and all the nodes, which lets the processor wait for many at once.
import { hashBytes, sameBytes } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY, type Rows } from '../../base/rows.js';
import { TABLE_SEED } from '../../base/seeds.js';
import type { Arena } from '../hash/arena.js';
import { endOf, NAME, NODE_HEADER_BYTES } from './nodes.js';

export const NO_NODE = 0;

const SLOTS_PER_NAME = 1.75;
/** A slot has a name's hash, and then the address of its node. */
const SLOT_BYTES = 8;

/** Where an index lies in its heap. */
export interface IndexPlace {
  address: number;
  slots: number;
}

export function allocateIndex(arena: Arena, names: number): IndexPlace {
  const slots = Math.ceil(SLOTS_PER_NAME * names) + 1;
  return { address: arena.allocate(SLOT_BYTES * slots), slots };
}

export class NameIndex {
  /** The sum of what was touched. It is kept so that the compiler does not remove those loops. */
  touched = 0;
  private readonly found = new Int32Array(BATCH_ROWS);
  private readonly hashes = new Int32Array(BATCH_ROWS);
  private readonly slots: Int32Array;

  constructor(
    private readonly arena: Arena,
    { address, slots }: IndexPlace,
    private readonly hashMask: number,
  ) {
    this.slots = new Int32Array(arena.heap.buffer, address, 2 * slots);
  }

  /** Returns the node of each row's key, or NO_NODE. With `adds`, each row is a node, which a new key gets as its own. */
  find(rows: Rows, adds = false): Int32Array {
    const { count, view, starts, keyStarts, keyEnds } = rows;
    const { slots, found, hashes } = this;
    const nodes = this.arena.view;
    this.touch(rows);
    for (let row = 0; row < count; row++) {
      const key = keyStarts[row];
      const length = keyEnds[row] - key;
      const hash = hashes[row];
      let slot = found[row];
      let node = key === NULL_KEY ? NO_NODE : slots[slot + 1];
      while (node !== NO_NODE) {
        const name = node + NODE_HEADER_BYTES;
        if (slots[slot] === hash && endOf(nodes, node, NAME) - name === length) {
          if (sameBytes(nodes, name, view, key, length)) break;
        }
        slot = slot + 2 === slots.length ? 0 : slot + 2;
        node = slots[slot + 1];
      }
      if (adds && node === NO_NODE) {
        node = starts[row];
        slots[slot] = hash;
        slots[slot + 1] = node;
      }
      found[row] = node;
    }
    return found;
  }

  /** Leaves each row's first slot in `found`. */
  private touch({ count, view, keyStarts, keyEnds }: Rows): void {
    const { slots, found, hashes, hashMask } = this;
    const { words } = this.arena;
    const scale = slots.length / 2 ** 33;
    let touched = 0;
    for (let row = 0; row < count; row++) {
      const key = keyStarts[row];
      const hash = key === NULL_KEY ? 0 : hashBytes(view, key, keyEnds[row], TABLE_SEED) & hashMask;
      hashes[row] = hash;
      found[row] = ((hash >>> 0) * scale) << 1;
    }
    for (let row = 0; row < count; row++) touched ^= slots[found[row]];
    for (let row = 0; row < count; row++) {
      const slot = found[row];
      // A slot with another hash leads to the heap's first word, which spares a branch that could not be predicted.
      touched ^= words[(slots[slot + 1] & -Number(slots[slot] === hashes[row])) >> 2];
    }
    this.touched = touched;
  }
}
