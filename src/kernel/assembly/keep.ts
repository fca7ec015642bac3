// The kernel's part of --right-keep, which keeps one right row for each key. The cells that decide are first rewritten
// as ranks, whose byte order is the order of the values, so that choosing between two rows is a comparison of bytes.
// operators/keep.ts explains the design.
import { ENDS, HASH_REGION, STARTS } from '../area';
import {
  COUNT,
  ENTRY_BYTES,
  KEEP_LAST,
  KEEP_MAX,
  KEEP_MIN,
  KEY,
  KEY_LENGTH,
  NULL_KEY_FLAG,
  PAGE_ENTRIES,
  PAGE_ROWS,
  ROW_LENGTH,
  SHARDS,
  TIED,
} from '../records';
import { RANK_NULL_MARKER, RANK_SCALES, RANKED, RANKED_BYTES, RANKED_ENDS } from '../regions/hash';
import { HANDED_BACK, VALUE_ROOM } from '../scales';
import { area, byteAt, copy, FIELD_SEPARATOR, NULL_CELL, sameBytes, splat } from './bytes';
import { writeRank } from './decimals/ranks';

/** Returns the end of the field that starts at `from`, in a row that ends at `end`. */
function fieldEnd(from: i32, end: i32): i32 {
  let at = from;
  let ahead = 16;
  for (; ahead >= 16 && at < end; at += min(ahead, 16))
    ahead = ctz(i8x16.bitmask(i8x16.eq(v128.load(at), splat(FIELD_SEPARATOR))));
  return min(at, end);
}

function fieldStart(field: i32, start: i32, end: i32): i32 {
  let at = start;
  for (let before = 0; before < field; before++) at = fieldEnd(at, end) + 1;
  return at;
}

function isNull(cell: i32, length: i32, markerLength: i32): bool {
  if (length === 0 || (length === 2 && load<u16>(cell) === NULL_CELL)) return true;
  return length === markerLength && sameBytes(cell, area + HASH_REGION + RANK_NULL_MARKER, length);
}

/**
 * For --right-keep, copies rows end to end into the buffer RANKED, with the cells that decide which row is kept
 * rewritten as sort keys. RANKED_ENDS gets the offset of each copy's end. Returns the first row that is left to the
 * TypeScript fallback, or `count`.
 */
export function rankRows(from: i32, count: i32, field: i32, ranks: i32, markerLength: i32): i32 {
  const ranked = area + HASH_REGION + RANKED;
  const ends = area + HASH_REGION + RANKED_ENDS;
  let out = ranked + (from > 0 ? load<i32>(ends + 4 * from - 4) : 0);
  for (let index = from; index < count; index++) {
    const start = load<i32>(area + 4 * index, STARTS);
    const end = load<i32>(area + 4 * index, ENDS);
    if (end - start + 2 * ranks * VALUE_ROOM > ranked + RANKED_BYTES - out) return index;
    let at = inline.always(fieldStart(field, start, end));
    if (field > 0) out = copy(out, start, at - start);
    for (let rank = 0; rank < ranks; rank++) {
      if (rank > 0) store<u8>(out++, byteAt(at++));
      const cell = at;
      at = inline.always(fieldEnd(cell, end));
      if (inline.always(isNull(cell, at - cell, markerLength))) continue;
      out = writeRank(cell, at, out, load<i32>(area + 4 * rank, HASH_REGION + RANK_SCALES));
      if (out === HANDED_BACK) return index;
    }
    out = inline.always(copy(out, at, end - at));
    store<i32>(ends + 4 * index, out - ranked);
  }
  return count;
}

export function useRankedRows(count: i32): void {
  const ranked = area + HASH_REGION + RANKED;
  let start = ranked;
  for (let row = area; row < area + 4 * count; row += 4) {
    store<i32>(row, start, STARTS);
    start = ranked + load<i32>(row + HASH_REGION, RANKED_ENDS);
    store<i32>(row, start, ENDS);
  }
}

/** Compares two ranges of bytes. The result is negative if the first sorts before the second, and zero if equal. */
function compareBytes(a: i32, aLength: i32, b: i32, bLength: i32): i32 {
  const shared = min(aLength, bLength);
  let at = 0;
  for (let equal = 16; equal === 16 && at < shared; at += equal)
    equal = ctz(~i8x16.bitmask(i8x16.eq(v128.load(a + at), v128.load(b + at))));
  return select(byteAt(a + at) - byteAt(b + at), aLength - bLength, at < shared);
}

/**
 * Compares a row with the record kept so far for its key, and returns a positive number if the row is better.
 * `compareWithKept` in operators/keep.ts does the same.
 */
function compareWithKept(laterRow: i32, laterEnd: i32, kept: i32, keep: i32, field: i32, ranks: i32): i32 {
  if (keep !== KEEP_MIN && keep !== KEEP_MAX) return keep === KEEP_LAST ? 1 : -1;
  const keptRow = kept + KEY + load<i32>(kept, KEY_LENGTH);
  const keptEnd = keptRow + load<i32>(kept, ROW_LENGTH);
  let laterRank = inline.always(fieldStart(field, laterRow, laterEnd));
  let keptRank = inline.always(fieldStart(field, keptRow, keptEnd));
  for (let rank = 0; rank < ranks; rank++) {
    const laterLength = inline.always(fieldEnd(laterRank, laterEnd)) - laterRank;
    const keptLength = inline.always(fieldEnd(keptRank, keptEnd)) - keptRank;
    const order = inline.always(compareBytes(laterRank, laterLength, keptRank, keptLength));
    if (order !== 0) return keep === KEEP_MIN && laterLength > 0 && keptLength > 0 ? -order : order;
    laterRank += laterLength + 1;
    keptRank += keptLength + 1;
  }
  return 0;
}

/** Says whether a row replaces the record kept so far for its key. In a tie, the record stays and is marked TIED. */
export function replacesKept(laterRow: i32, laterEnd: i32, kept: i32, keep: i32, field: i32, ranks: i32): bool {
  const order = inline.always(compareWithKept(laterRow, laterEnd, kept, keep, field, ranks));
  if (order === 0) store<i32>(kept, TIED, COUNT);
  return order > 0;
}

export function countTies(page: i32, fromShard: i32, toShard: i32): i32 {
  let ties = 0;
  for (let entry = page, last = page + ENTRY_BYTES * load<i32>(page, PAGE_ROWS); entry < last; entry += ENTRY_BYTES) {
    const record = load<i32>(entry, PAGE_ENTRIES + 4) & ~NULL_KEY_FLAG;
    const isOwn = u32((load<i32>(entry, PAGE_ENTRIES) & (SHARDS - 1)) - fromShard) < u32(toShard - fromShard);
    if ((i32(isOwn) & i32(load<i32>(record, COUNT) === TIED)) === 0) continue;
    store<i32>(record, 1, COUNT);
    ties++;
  }
  return ties;
}
