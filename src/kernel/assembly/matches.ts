// Finds which rows of a batch matched a key in the hash tables, and adds them to the keys' match counts. A row's head
// is the first record of its key in one table. Here a row is identified by the address of its word in the batch's
// lists.
import { CANDIDATES, HASH_REGION, PICKED, WRITTEN } from '../area';
import { COUNTED_KEY, ID, NO_RECORD } from '../records';
import { HEADS, HEADS_BYTES } from '../regions/hash';
import { area, byteAt, prefetch, splat } from './bytes';

/** Returns the address that holds a row's lookup result in one table, which is the first record with the row's key. */
export function placeOfHead(row: i32, table: i32): i32 {
  return row + HEADS_BYTES * table + HASH_REGION + HEADS;
}

/** Returns the first record of a row's key in a table. */
export function headOf(row: i32, table: i32): i32 {
  return load<i32>(row + HEADS_BYTES * table, HASH_REGION + HEADS);
}

/** Returns a bit for each of the next 32 rows, which is set if some table has the row's key. */
export function foundMask(row: i32, tables: i32): i32 {
  let lacking = -1;
  for (let heads = placeOfHead(row, 0); heads < placeOfHead(row, tables) && lacking !== 0; heads += HEADS_BYTES) {
    lacking &= inline.always(lackingSixteen(heads)) | (inline.always(lackingSixteen(heads + 64)) << 16);
  }
  return ~lacking;
}

/** Returns a bit for each of 16 lookup results, which is set if the lookup found no record. */
export function lackingSixteen(heads: i32): i32 {
  const low = i16x8.narrow_i32x4_s(v128.load(heads), v128.load(heads, 16));
  const high = i16x8.narrow_i32x4_s(v128.load(heads, 32), v128.load(heads, 48));
  return i8x16.bitmask(i8x16.eq(i8x16.narrow_i16x8_s(low, high), splat(NO_RECORD)));
}

/** Returns a bit for each of the next 32 rows, which is set if the row lies before the batch's end. */
export function rowMask(row: i32, end: i32): i32 {
  return -1 >>> max(32 - ((end - row) >> 2), 0);
}

/**
 * For each matched row, lists in PICKED the index of its key's match count, taken from the first build table that has
 * the key. Returns the list's end.
 */
function pickIds(tables: i32, count: i32): i32 {
  let picked = area;
  for (let rows = area, end = area + 4 * count; rows < end; rows += 4 * 32) {
    for (
      let remaining = inline.always(foundMask(rows, tables)) & rowMask(rows, end);
      remaining !== 0;
      remaining &= remaining - 1
    ) {
      const row = rows + 4 * ctz(remaining);
      // Take the row's lookup result from the first table that has one. Table 0 or 1 is usually the probe side, which
      // never has one, so choose between those two without a branch.
      let first = select(headOf(row, 0), headOf(row, 1), headOf(row, 0) !== NO_RECORD);
      for (let table = 2; first === NO_RECORD; table++) first = headOf(row, table);
      store<i32>(picked, select(load<i32>(row, CANDIDATES), load<i32>(first, ID), first === COUNTED_KEY), PICKED);
      picked += 4;
    }
  }
  return picked;
}

/**
 * Adds each matched row to its key's match count, and returns the number of matched rows. `low` and `high` are the
 * addresses of the counts' low bytes and high 32-bit parts.
 */
export function countMatches(tables: i32, count: i32, low: i32, high: i32): i32 {
  const end = pickIds(tables, count);
  const found = (end - area) >> 2;
  // The store keeps the compiler from removing the reads that prefetch.
  store<i32>(area, prefetch(low, 1, area + PICKED, found), WRITTEN);
  for (let at = area; at < end; at += 4) {
    const id = load<i32>(at, PICKED);
    const sum = byteAt(low + id) + 1;
    store<u8>(low + id, sum);
    if (sum === 256) store<i32>(high + 4 * id, load<i32>(high + 4 * id) + 1);
  }
  return found;
}
