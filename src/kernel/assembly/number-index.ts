// Fills and searches an index that has a slot for each whole number. operators/hash/number-index.ts explains when a table
// gets one. In these functions, `slots`, `least` and `range` are those of its `NumberIndex`.
import { BUCKETS, CANDIDATES, HASH_REGION, KEY_ENDS, KEY_STARTS, PICKED, WRITTEN } from '../area';
import {
  COUNT,
  COUNTED_KEY,
  ENTRY_BYTES,
  ID,
  KEY,
  KEY_LENGTH,
  MOST_DIGITS,
  NO_RECORD,
  NOT_A_KEY_NUMBER,
  NULL_KEY_FLAG,
  PAGE_ENTRIES,
  PAGE_ROWS,
  PREFETCH_REACH,
  RECORD_ALIGNMENT,
  ROW_LENGTH,
} from '../records';
import { LARGEST_NUMBER, LEAST_NUMBER } from '../regions/hash';
import { addRepeat } from './build';
import { area, pinned } from './bytes';
import { eightDigits, twice, valueOfEight } from './decimals/digits';
import { prefetchRows } from './lookup';

/**
 * Parses a key as a whole number, by reading all its digits as one 64-bit word. The result must equal that of
 * `numberOf` in operators/hash/number-index.ts.
 */
function numberOf(start: i32, length: i32): i32 {
  if (u32(length - 1) >= u32(MOST_DIGITS)) return NOT_A_KEY_NUMBER;
  const word = load<u64>(start) ^ twice(0x30303030);
  const digits = word << u64(u32(64 - 8 * length));
  // Adding 0x76 sets a byte's top bit if the byte is above 9.
  if ((((digits + twice(0x76767676)) | digits) & twice(0x80808080)) !== 0) return NOT_A_KEY_NUMBER;
  if ((i32(word) & 0xff) === 0) if (length > 1) return NOT_A_KEY_NUMBER;
  return i32(inline.always(valueOfEight(digits, MOST_DIGITS)));
}

/** Writes a number's digits and returns how many there are. Up to seven more bytes may be overwritten. */
function writeNumber(to: i32, number: i32): i32 {
  const digits = inline.always(eightDigits(number));
  const zeros = ctz(digits | (u64(1) << 56)) >> 3;
  store<u64>(to, (digits | twice(0x30303030)) >> (8 * zeros));
  return MOST_DIGITS - i32(zeros);
}

/** Parses the batch's keys as whole numbers into PICKED, and notes the least and the largest, ignoring null keys. */
export function readNumbers(count: i32): void {
  let least = NOT_A_KEY_NUMBER;
  let largest = 0;
  for (let row = area, end = pinned(area + 4 * count); row < end; row += 4) {
    const start = load<i32>(row, KEY_STARTS);
    let number = NOT_A_KEY_NUMBER;
    if (start >= 0) {
      number = inline.always(numberOf(start, load<i32>(row, KEY_ENDS) - start));
      least = min(least, number);
      largest = max(largest, number);
    }
    store<i32>(row, number, PICKED);
  }
  store<i32>(area + HASH_REGION, least, LEAST_NUMBER);
  store<i32>(area + HASH_REGION, largest, LARGEST_NUMBER);
}

/** Prefetches the index slots whose addresses are listed in BUCKETS, so that their cache misses overlap. */
function prefetchSlots(end: i32): void {
  let read = 0;
  for (let at = area; at < end; at += 4) read ^= load<i32>(load<i32>(at, BUCKETS));
  // The store keeps the compiler from removing the reads.
  store<i32>(area, read, WRITTEN);
}

/** Inserts a page's keys from `least` to below `least + range` into a number index. Returns how many were repeats. */
export function insertNumbers(page: i32, slots: i32, least: i32, range: i32, keep: i32, field: i32, ranks: i32): i32 {
  let end = area;
  for (let entry = page + ENTRY_BYTES * (load<i32>(page, PAGE_ROWS) - 1); entry >= page; entry -= ENTRY_BYTES) {
    const record = load<i32>(entry, PAGE_ENTRIES + 4) & ~NULL_KEY_FLAG;
    const index = inline.always(numberOf(record + KEY, load<i32>(record, KEY_LENGTH))) - least;
    store<i32>(end, record, PICKED);
    store<i32>(end, slots + 4 * index, BUCKETS);
    end += 4 * i32(u32(index) < u32(range));
  }
  prefetchSlots(end);
  let repeats = 0;
  for (let at = area; at < end; at += 4) {
    const slot = load<i32>(at, BUCKETS);
    let record = load<i32>(at, PICKED);
    if (load<i32>(slot) !== NO_RECORD) {
      record = addRepeat(record, load<i32>(slot), keep, field, ranks);
      repeats++;
    }
    store<i32>(slot, record);
  }
  return repeats;
}

/** Counts a list of numbers in the slots of a number index. Numbers outside the index's range are skipped. */
export function countNumbers(list: i32, slots: i32, least: i32, range: i32): void {
  let end = area;
  for (let at = list + 4, last = pinned(at + 4 * load<i32>(list)); at < last; at += 4) {
    const index = load<i32>(at) - least;
    store<i32>(end, slots + 4 * index, BUCKETS);
    end += 4 * i32(u32(index) < u32(range));
  }
  prefetchSlots(end);
  for (let at = area; at < end; at += 4) store<i32>(load<i32>(at, BUCKETS), load<i32>(load<i32>(at, BUCKETS)) + 1);
}

/**
 * Lists in BUCKETS the address of each key's slot. A key outside the index gets address 0, which reads as an empty
 * slot.
 */
function listSlots(end: i32, slots: i32, least: i32, range: i32): void {
  for (let row = area; row < end; row += 4) {
    const start = load<i32>(row, KEY_STARTS);
    let index = -1;
    if (start >= 0) index = inline.always(numberOf(start, load<i32>(row, KEY_ENDS) - start)) - least;
    store<i32>(row, select(slots + 4 * index, NO_RECORD, u32(index) < u32(range)), BUCKETS);
  }
}

/** Finds the first record of each key of the batch in a number index, and returns how many rows have one. */
export function findNumbers(
  table: i32,
  heads: i32,
  count: i32,
  slots: i32,
  least: i32,
  range: i32,
  readsRows: bool,
): i32 {
  const end = pinned(area + 4 * count);
  listSlots(end, slots, least, range);
  let found = 0;
  for (let row = area, head = heads; row < end; row += 4, head += 4) {
    const record = load<i32>(load<i32>(row, BUCKETS));
    store<i32>(head, record);
    found += i32(record !== NO_RECORD);
  }
  const reach = load<i32>(table, PREFETCH_REACH);
  if (reach === 0 || !readsRows) return found;
  let read = 0;
  for (let head = heads, last = pinned(heads + 4 * count); head < last; head += 4)
    read ^= load<i32>(load<i32>(head)) ^ load<i32>(load<i32>(head) + reach);
  store<i32>(area, read ^ prefetchRows(heads, count), WRITTEN);
  return found;
}

/**
 * Looks the batch's keys up in an array that is indexed by integer key and holds only row counts. A row whose key is
 * there gets COUNTED_KEY in place of a record, and the key's id in CANDIDATES. The other rows keep the records that the
 * hash table gave them.
 */
export function findCounted(heads: i32, count: i32, slots: i32, least: i32, range: i32, firstId: i32): void {
  const end = pinned(area + 4 * count);
  listSlots(end, slots, least, range);
  prefetchSlots(end);
  for (let row = area, head = heads; row < end; row += 4, head += 4) {
    const slot = load<i32>(row, BUCKETS);
    store<i32>(head, load<i32>(head) | (COUNTED_KEY & -i32(load<i32>(slot) !== 0)));
    store<i32>(row, firstId + ((slot - slots) >> 2), CANDIDATES);
  }
}

/**
 * Turns up to 1,024 row counts, from an array that is indexed by integer key, into a page of records with one for each
 * key. The pass over the build side after the last probe can then read them like any other page. The page has no
 * hashes.
 */
export function writeCountedPage(page: i32, slots: i32, least: i32, range: i32, firstId: i32): void {
  let entry = page;
  let record = page + PAGE_ENTRIES + ENTRY_BYTES * range;
  for (let index = 0; index < range; index++) {
    const rows = load<i32>(slots + 4 * index);
    if (rows === 0) continue;
    store<i32>(entry, record, PAGE_ENTRIES + 4);
    store<i32>(record, rows, COUNT);
    store<i32>(record, firstId + index, ID);
    store<i32>(record, inline.always(writeNumber(record + KEY, least + index)), KEY_LENGTH);
    store<i32>(record, 0, ROW_LENGTH);
    entry += ENTRY_BYTES;
    record += (KEY + MOST_DIGITS + RECORD_ALIGNMENT - 1) & -RECORD_ALIGNMENT;
  }
  store<i32>(page, (entry - page) / ENTRY_BYTES, PAGE_ROWS);
}
