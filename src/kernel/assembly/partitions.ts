// Divides rows among partitions by a counting sort. Rows are first gathered end to end, with a small item for each that
// names its partition. The items are then added up to give each partition its place, and the rows are copied there.
// `Partitioner` in operators/exchange/ drives these loops.
import { ENDS, KEY_ENDS, KEY_STARTS, OUTPUT_LENGTH, PICKED, STARTS, WRITTEN } from '../area';
import {
  ITEM_BYTES,
  ITEM_FLAG_SHIFT,
  ITEM_PARTITION,
  ITEM_SIZE,
  ITEM_START,
  LONG_ENTRY,
  LONG_HEADER_BYTES,
  NO_PARTITION,
  SHORT_BITS,
  SHORT_MASK,
} from '../entries';
import { area, copy } from './bytes';
import { hashOf } from './lookup';

/** Returns a key's partition. The result must equal that of `partitionOfKey` in TypeScript. */
export function partitionOfKey(start: i32, end: i32, seed: i32, partitions: i32): i32 {
  return i32((u64(u32(inline.always(hashOf(start, end, seed)))) * u64(partitions)) >> 32);
}

export function hashPartitions(count: i32, seed: i32, partitions: i32, turn: i32): void {
  for (let index = 0; index < count; index++) {
    const row = area + 4 * index;
    const start = load<i32>(row, KEY_STARTS);
    if (start < 0) store<i32>(row, (turn + index) % partitions, PICKED);
    else store<i32>(row, inline.always(partitionOfKey(start, load<i32>(row, KEY_ENDS), seed, partitions)), PICKED);
  }
}

/**
 * Writes an item, which says that the buffered row at `start` is to be copied to `partition`. Returns the address after
 * the item.
 */
export function putItem(item: i32, partition: i32, start: i32, size: i32): i32 {
  store<i32>(item, partition, ITEM_PARTITION);
  store<i32>(item, start, ITEM_START);
  store<i32>(item, size, ITEM_SIZE);
  return item + ITEM_BYTES;
}

export function gatherRows(count: i32, entries: i32, length: i32, capacity: i32, items: i32): i32 {
  let at = entries + length;
  let item = items;
  let index = 0;
  for (; index < count; index++) {
    const row = area + 4 * index;
    const partition = load<i32>(row, PICKED);
    if (partition === NO_PARTITION) continue;
    const start = load<i32>(row, STARTS);
    const size = load<i32>(row, ENDS) - start;
    const key = load<i32>(row, KEY_STARTS);
    const keyLength = key < 0 ? 0 : load<i32>(row, KEY_ENDS) - key;
    if (size + keyLength + 2 * LONG_HEADER_BYTES > entries + capacity - at) break;
    const isInRow = key >= start && key + keyLength <= start + size;
    const keyOffset = key < 0 ? -1 : isInRow ? key - start : size;
    const keyEnd = keyOffset + keyLength;
    let end = at + 4;
    if (key >= 0 && max(size, keyEnd) <= SHORT_MASK) {
      store<i32>(at, size | (keyOffset << SHORT_BITS) | (keyEnd << (2 * SHORT_BITS)));
    } else {
      store<i32>(at, LONG_ENTRY);
      store<i32>(at, size, 4);
      store<i32>(at, keyOffset, 8);
      store<i32>(at, keyEnd, 12);
      end = at + LONG_HEADER_BYTES;
    }
    end = inline.always(copy(end, start, size));
    if (keyEnd > size) end = inline.always(copy(end, key, keyLength));
    item = inline.always(putItem(item, partition, at - entries, end - at));
    at = end;
  }
  store<i32>(area, at - entries, OUTPUT_LENGTH);
  store<i32>(area, item - items, WRITTEN);
  return index;
}

export function measureItems(items: i32, end: i32, sizes: i32, rowCounts: i32): void {
  for (let item = items; item < end; item += ITEM_BYTES) {
    const partition = load<i32>(item, ITEM_PARTITION) & NO_PARTITION;
    if (partition === NO_PARTITION) continue;
    store<i32>(sizes + 4 * partition, load<i32>(sizes + 4 * partition) + load<i32>(item, ITEM_SIZE));
    store<i32>(rowCounts + 4 * partition, load<i32>(rowCounts + 4 * partition) + 1);
  }
}

/** Copies at least four bytes without writing past the end, where another partition's rows may already lie. */
function copyExactly(to: i32, from: i32, length: i32): void {
  if (length >= 16) {
    for (let at = 0; at < length - 16; at += 16) v128.store(to + at, v128.load(from + at));
    v128.store(to + length - 16, v128.load(from + length - 16));
  } else {
    for (let at = 0; at < length - 4; at += 4) store<i32>(to + at, load<i32>(from + at));
    store<i32>(to + length - 4, load<i32>(from + length - 4));
  }
}

export function scatterItems(items: i32, end: i32, entries: i32, to: i32, places: i32): void {
  for (let item = items; item < end; item += ITEM_BYTES) {
    const word = load<i32>(item, ITEM_PARTITION);
    if ((word & NO_PARTITION) === NO_PARTITION) continue;
    const place = places + 4 * (word & NO_PARTITION);
    const entry = entries + load<i32>(item, ITEM_START);
    const size = load<i32>(item, ITEM_SIZE);
    const copied = to + load<i32>(place);
    store<i32>(place, copied + size - to);
    inline.always(copyExactly(copied, entry, size));
    store<u8>(copied, load<u8>(entry) | (word >>> ITEM_FLAG_SHIFT));
  }
}
