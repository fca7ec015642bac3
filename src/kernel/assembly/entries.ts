// Reads entries, the binary form that a row and its key have in a partition. `../entries.ts` has their layout.
import { BATCH, ENDS, KEY_ENDS, KEY_STARTS, NULL_KEYS, ROW_COUNT, STARTS } from '../area';
import { LONG_ENTRY, LONG_HEADER_BYTES, SHORT_BITS, SHORT_MASK } from '../entries';
import { area } from './bytes';

export function rowStartOf(entry: i32): i32 {
  return entry + (load<i32>(entry) === LONG_ENTRY ? LONG_HEADER_BYTES : 4);
}

export function rowEndOf(entry: i32): i32 {
  const header = load<i32>(entry);
  return header === LONG_ENTRY ? entry + LONG_HEADER_BYTES + load<i32>(entry, 4) : entry + 4 + (header & SHORT_MASK);
}

/** Returns the address of an entry's key, or a negative number if the key is null. */
export function keyStartOf(entry: i32): i32 {
  const header = load<i32>(entry);
  if (header !== LONG_ENTRY) return entry + 4 + ((header >> SHORT_BITS) & SHORT_MASK);
  return load<i32>(entry, 8) < 0 ? -1 : entry + LONG_HEADER_BYTES + load<i32>(entry, 8);
}

export function keyEndOf(entry: i32): i32 {
  const header = load<i32>(entry);
  if (header !== LONG_ENTRY) return entry + 4 + (header >> (2 * SHORT_BITS));
  return entry + LONG_HEADER_BYTES + load<i32>(entry, 12);
}

/** Returns the address after an entry, the binary form of a row and its key in a partition. Either may come last. */
export function entryEndOf(entry: i32): i32 {
  return max(inline.always(rowEndOf(entry)), inline.always(keyEndOf(entry)));
}

export function readEntries(from: i32, end: i32): i32 {
  let entry = from;
  let count = 0;
  let nullKeys = 0;
  for (; entry < end && count < BATCH; count++) {
    const row = area + 4 * count;
    const keyStart = inline.always(keyStartOf(entry));
    const keyEnd = inline.always(keyEndOf(entry));
    const rowEnd = inline.always(rowEndOf(entry));
    store<i32>(row, inline.always(rowStartOf(entry)), STARTS);
    store<i32>(row, rowEnd, ENDS);
    store<i32>(row, keyStart, KEY_STARTS);
    store<i32>(row, keyEnd, KEY_ENDS);
    nullKeys += i32(keyStart < 0);
    entry = max(rowEnd, keyEnd);
  }
  store<i32>(area, count, ROW_COUNT);
  store<i32>(area, nullKeys, NULL_KEYS);
  return entry;
}
