// Builds the rows that the join takes from a list of cells for each column. Each row is written right after its key.
import { BATCH } from '../../../kernel/area';
import { copy } from '../../../kernel/assembly/bytes';
import { CELL_BYTES, NO_KEY, SLOT_BYTES, SLOT_CLOSER, SLOT_LIST } from '../codes';

const LIST_BYTES = 4 * BATCH;
const SHORT = 16;

export function weaveRows(
  slots: i32,
  keySlots: i32,
  allSlots: i32,
  from: i32,
  count: i32,
  text: i32,
  room: i32,
  longest: i32,
  lists: i32,
  base: i32,
): i32 {
  const fields = slots + keySlots * SLOT_BYTES;
  const lastSlot = slots + allSlots * SLOT_BYTES;
  const limit = text + room;
  const shift = base - text;
  let to = text;
  let nullKeys = 0;
  let row = 0;
  for (; row < count && to <= limit; row++) {
    const place = (from + row) * CELL_BYTES;
    const keyStart = to;
    let isNull = false;
    let slot = slots;
    for (; slot < fields; slot += SLOT_BYTES) {
      const cell = load<i32>(slot, SLOT_LIST) + place;
      const length = load<i32>(cell, 4);
      if (length > limit - to) break;
      if (length === NO_KEY) isNull = true;
      else to = inline.always(copy(to, load<i32>(cell), length));
      store<u8>(to++, load<i32>(slot, SLOT_CLOSER));
    }
    if (slot < fields) break;
    const start = to;
    for (; slot < lastSlot; slot += SLOT_BYTES) {
      const cell = load<i32>(slot, SLOT_LIST) + place;
      const value = load<i32>(cell);
      const length = load<i32>(cell, 4);
      v128.store(to, v128.load(value));
      if (length > SHORT) {
        if (length > limit - to) break;
        inline.always(copy(to + SHORT, value + SHORT, length - SHORT));
      }
      store<u8>(to + length, load<i32>(slot, SLOT_CLOSER));
      to += length + 1;
    }
    const end = max(start, to - 1);
    if (slot < lastSlot || end - start > longest) break;
    const entry = lists + 4 * row;
    store<i32>(entry, start + shift);
    store<i32>(entry, end + shift, LIST_BYTES);
    store<i32>(entry, isNull ? NO_KEY : keyStart + shift, 2 * LIST_BYTES);
    store<i32>(entry, max(keyStart, start - 1) + shift, 3 * LIST_BYTES);
    nullKeys += i32(isNull);
  }
  store<i32>(lists, nullKeys, 4 * LIST_BYTES);
  return row;
}
