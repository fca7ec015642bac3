// A hash table from a name to its node, in the memory that the threads share. Names are looked up a batch at a time,
// so that their slots and their nodes can be prefetched, as `prefetch.ts` explains.
import { hashBytes, sameBytes } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY, type Rows } from '../../base/rows.js';
import { TABLE_SEED } from '../../base/seeds.js';
import type { Arena } from '../hash/arena.js';
import { endOf, NAME, NODE_HEADER_BYTES } from './nodes.js';
import { touched, USUAL_LABEL_END } from './prefetch.js';

export const NO_NODE = 0;

const SLOTS_PER_NAME = 2;
/** A slot has a name's hash, and then the address of the name's record in the tree. */
const SLOT_BYTES = 8;

/** The address and the number of slots of the hash table of a tree's names. */
export interface IndexPlace {
  address: number;
  slots: number;
}

export function allocateIndex(arena: Arena, names: number): IndexPlace {
  const slots = Math.ceil(SLOTS_PER_NAME * names) + 1;
  return { address: arena.allocate(SLOT_BYTES * slots), slots };
}

export class NameIndex {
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

  /**
   * Returns the tree node of each row's key, or NO_NODE. With `adds`, the rows must be nodes, and a new key is added
   * with its row's node.
   */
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

  /**
   * Prefetches the slots and the tree nodes that looking up a batch of names will read, and stores in `found` the slot
   * at which each row's search starts.
   */
  private touch({ count, view, keyStarts, keyEnds }: Rows): void {
    const { slots, found, hashes, hashMask } = this;
    const { words } = this.arena;
    const scale = slots.length / 2 ** 33;
    let read = 0;
    for (let row = 0; row < count; row++) {
      const key = keyStarts[row];
      const hash = key === NULL_KEY ? 0 : hashBytes(view, key, keyEnds[row], TABLE_SEED) & hashMask;
      hashes[row] = hash;
      found[row] = ((hash >>> 0) * scale) << 1;
    }
    for (let row = 0; row < count; row++) read ^= slots[found[row]];
    for (let row = 0; row < count; row++) {
      const slot = found[row];
      // A name often lies one slot past the one that it hashes to, so both are checked. If neither has its hash,
      // address 0 is prefetched, which avoids a branch.
      const next = slot + 2 === slots.length ? 0 : slot + 2;
      const isFirst = 0 - +(slots[slot] === hashes[row]);
      const node = (slots[slot + 1] & isFirst) | (slots[next + 1] & ~isFirst & (0 - +(slots[next] === hashes[row])));
      read ^= words[node >> 2] ^ words[(node >> 2) + USUAL_LABEL_END];
    }
    touched[0] = read;
  }
}
