// Numbers the distinct values of a list of cells, with a hash table that is probed linearly.
//
// Each entry has a key of 16 bytes. A value of up to 15 bytes is its own key, with its length in the last byte, so one
// comparison finds it. A longer value's key holds a hash of its bytes, and a match is confirmed on the bytes themselves.
import { sameBytes } from '../../../kernel/assembly/bytes';
import { CELL_BYTES, KEY_BYTES } from '../codes';

const MIXER = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
const OTHER_MIXER = (u64(0xc2b2ae3d) << 32) | 0x27d4eb4f;

/** Each slot holds a code plus one, or zero if it is free. The keys and the marks are numbered in the same way. */
let slotList = 0;
let slotBits = 0;
let keyList = 0;
let markList = 0;
let entryList = 0;
let size = 0;

export function openDictionary(slots: i32, bits: i32, keys: i32, entries: i32, marks: i32): void {
  memory.fill(slots, 0, 2 << bits);
  // No value has this key, so a free slot matches none.
  v128.store(keys, i8x16.splat(-1));
  slotList = slots;
  slotBits = bits;
  keyList = keys;
  markList = marks;
  entryList = entries;
  size = 0;
}

export function dictionarySize(): i32 {
  return size;
}

function longKey(text: i32, length: i32): v128 {
  const last = text + length - 16;
  let first = load<u64>(last);
  let second = load<u64>(last, 8);
  for (let at = text; at < last; at += 16) {
    first = rotl<u64>(first * MIXER, 29) ^ load<u64>(at);
    second = rotl<u64>(second * OTHER_MIXER, 29) ^ load<u64>(at, 8);
  }
  const hash = rotl<u64>(first * MIXER, 29) ^ (second * OTHER_MIXER);
  return i64x2(hash, (u64(KEY_BYTES) << 56) | u64(length));
}

export function encodeCells(cells: i32, count: i32, most: i32, codes: i32): i32 {
  const slots = slotList;
  const keys = keyList;
  const marks = markList;
  const entries = entryList;
  const shift = u64(64 - slotBits);
  const lastSlot = (1 << slotBits) - 1;
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let previous = 0;
  for (let i = 0; i < count; i++) {
    const text = load<i32>(cells + i * CELL_BYTES);
    const length = load<i32>(cells + i * CELL_BYTES, 4);
    const isShort = length < KEY_BYTES;
    const key = isShort
      ? i8x16.replace_lane(v128.and(v128.load(text), i8x16.gt_s(i8x16.splat(i8(length)), places)), 15, i8(length))
      : inline.always(longKey(text, length));
    const mixed = u64(i64x2.extract_lane(key, 0)) * MIXER + u64(i64x2.extract_lane(key, 1)) * OTHER_MIXER;
    let slot = i32(((mixed ^ (mixed >> 32)) * MIXER) >> shift);
    let number = 0;
    for (; ; slot = (slot + 1) & lastSlot) {
      number = load<u16>(slots + 2 * slot);
      const isSame = !v128.any_true(v128.xor(key, v128.load(keys + KEY_BYTES * number)));
      if (isSame && (isShort || sameBytes(text, load<i32>(entries + CELL_BYTES * (number - 1)), length))) {
        store<u8>(marks + select<i32>(number, 0, number !== previous), 1);
        break;
      }
      if (number !== 0) continue;
      if (size === most) return i;
      store<u64>(entries + CELL_BYTES * size, load<u64>(cells + i * CELL_BYTES));
      number = ++size;
      store<u16>(slots + 2 * slot, number);
      v128.store(keys + KEY_BYTES * number, key);
      store<u8>(marks + number, 0);
      break;
    }
    store<u16>(codes + 2 * i, number - 1);
    previous = number;
  }
  return count;
}

export function countRecurring(): i32 {
  let recurring = 0;
  for (let number = 1; number <= size; number++) recurring += load<u8>(markList + number);
  return recurring;
}
