// Numbers the distinct values of a list of cells, with a hash table that is probed linearly.
//
// Each entry has a key of 16 bytes. A value of up to 15 bytes is its own key, with its length in the last byte, so one
// comparison finds it. A longer value's key holds a hash of its bytes, and a match is confirmed on the bytes themselves.
import { sameBytes } from '../../../kernel/assembly/bytes';
import { CELL_BYTES, KEY_BYTES } from '../codes';
import { countLevels } from './write-runs';

const MIXER = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
const OTHER_MIXER = (u64(0xc2b2ae3d) << 32) | 0x27d4eb4f;

/** Fifteen set bytes, and then zeros. A load from here gives the mask of a short value. */
const MASKS = memory.data<i32>([-1, -1, -1, 0xffffff, 0, 0, 0, 0]);

/**
 * The address of the hash table. Each slot holds a code plus one, which is also the index of its key, or zero if free.
 */
let slotList = 0;
let slotBits = 0;
let keyList = 0;
let entryList = 0;
let size = 0;

export function openDictionary(slots: i32, bits: i32, keys: i32, entries: i32): void {
  memory.fill(slots, 0, 2 << bits);
  // A free slot of the hash table points at key 0. That key is set to all ones, which no value's key can match.
  v128.store(keys, i8x16.splat(-1));
  slotList = slots;
  slotBits = bits;
  keyList = keys;
  entryList = entries;
  size = 0;
}

export function dictionarySize(): i32 {
  return size;
}

function longHash(text: i32, length: i32): u64 {
  const last = text + length - 16;
  let first = load<u64>(last);
  let second = load<u64>(last, 8);
  for (let at = text; at < last; at += 16) {
    first = rotl<u64>(first * MIXER, 29) ^ load<u64>(at);
    second = rotl<u64>(second * OTHER_MIXER, 29) ^ load<u64>(at, 8);
  }
  return rotl<u64>(first * MIXER, 29) ^ (second * OTHER_MIXER);
}

export function encodeCells(cells: i32, count: i32, most: i32, codes: i32): i32 {
  const slots = slotList;
  const keys = keyList;
  const entries = entryList - CELL_BYTES;
  const shift = u64(64 - slotBits);
  const lastSlot = (1 << slotBits) - 1;
  let next = size + 1;
  let i = 0;
  for (; i < count; i++) {
    const text = load<i32>(cells + i * CELL_BYTES);
    const length = load<i32>(cells + i * CELL_BYTES, 4);
    let low: u64;
    let high: u64;
    if (length < KEY_BYTES) {
      low = load<u64>(text) & load<u64>(MASKS + 15 - length);
      high = (load<u64>(text, 8) & load<u64>(MASKS + 23 - length)) | (u64(length) << 56);
    } else {
      low = inline.always(longHash(text, length));
      high = (u64(KEY_BYTES) << 56) | u64(length);
    }
    let slot = i32(((low ^ rotl<u64>(high * OTHER_MIXER, 32)) * MIXER) >> shift);
    let number = 0;
    for (; ; slot = (slot + 1) & lastSlot) {
      number = load<u16>(slots + 2 * slot);
      const key = keys + KEY_BYTES * number;
      if (((load<u64>(key) ^ low) | (load<u64>(key, 8) ^ high)) === 0) {
        if (length < KEY_BYTES || sameBytes(text, load<i32>(entries + CELL_BYTES * number), length)) break;
      }
      if (number !== 0) continue;
      if (next > most) {
        size = most;
        return i;
      }
      number = next++;
      store<u64>(entries + CELL_BYTES * number, load<u64>(cells + i * CELL_BYTES));
      store<u16>(slots + 2 * slot, number);
      store<u64>(keys + KEY_BYTES * number, low);
      store<u64>(keys + KEY_BYTES * number, high, 8);
      break;
    }
    store<u16>(codes + 2 * i, number - 1);
  }
  size = next - 1;
  return i;
}

export function countRecurring(codes: i32, count: i32, marks: i32): i32 {
  memory.fill(marks, 0, size);
  // Codes are given out in order, so a value is new if its code is the highest so far. To avoid a branch, a value that
  // is new, or equal to the one before it, marks a spare byte at the end of `marks`.
  let highest = 0;
  for (let i = 1; i < count; i++) {
    const code = i32(load<u16>(codes + 2 * i));
    const recurs = i32(code <= highest) & i32(code !== i32(load<u16>(codes + 2 * i - 2)));
    store<u8>(marks + select<i32>(code, size, recurs), 1);
    highest = max(highest, code);
  }
  return countLevels(marks, size, 1);
}
