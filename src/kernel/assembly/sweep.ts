// The sweep of a hash join, which goes through the build side's pages after the last probe. It adds up each key's match
// counts from all threads, tallies the key for the report, and lists the rows that are still to be written.
// operators/hash/build-sweep.ts drives these loops.
import {
  COUNT_LISTS,
  ENDS,
  HASHES,
  KEY_ENDS,
  KEY_STARTS,
  PICKED,
  SAMPLE_BYTES,
  SAMPLE_HIGHEST,
  SAMPLES,
  STARTS,
  SWEPT_MATCHED,
  SWEPT_PROBE_ROWS,
  SWEPT_UNMATCHED,
} from '../area';
import {
  COUNT,
  DROPPED,
  ENTRY_BYTES,
  ID,
  KEY,
  KEY_LENGTH,
  NO_RECORD,
  NULL_KEY_FLAG,
  PAGE_ENTRIES,
  PAGE_ROWS,
  ROW_LENGTH,
} from '../records';
import { area } from './bytes';
import { countRowsOfKey, mayBeWanted, offerKey } from './samples';

/**
 * Returns how many probe rows matched a key, summed over all threads. Each thread stores a count as a low byte and a
 * high 32-bit part, in two arrays whose addresses are in COUNT_LISTS.
 */
function matchesOf(id: i32, threads: i32): f64 {
  let sum: u64 = 0;
  for (let at = area + COUNT_LISTS; at < area + COUNT_LISTS + 8 * threads; at += 8) {
    sum += (u64(load<u32>(load<i32>(at, 4) + 4 * id)) << 8) + u64(load<u8>(load<i32>(at) + id));
  }
  return f64(i64(sum));
}

/** Lists in PICKED one record for each key in a page of build rows, namely its first, and returns the list's end. */
function pickKeys(page: i32): i32 {
  let end = area;
  for (let entry = page, last = page + ENTRY_BYTES * load<i32>(page, PAGE_ROWS); entry < last; entry += ENTRY_BYTES) {
    const record = load<i32>(entry, PAGE_ENTRIES + 4) & ~NULL_KEY_FLAG;
    store<i32>(end, record, PICKED);
    end += 4 * i32(load<i32>(record, COUNT) > 0);
  }
  return end;
}

/**
 * Adds the keys in a page of build rows to the report's counts. A key with so many pairs of left and right rows that
 * the report may name it is instead listed in PICKED, for `Tally.key`. Returns the number of those keys.
 */
export function tallyPage(page: i32, threads: i32, isLeft: bool, leastProduct: f64): i32 {
  let matched: f64 = 0;
  let unmatched: f64 = 0;
  let probeRows: f64 = 0;
  // Track the three largest products of left and right rows so far. The report names no key with a smaller product.
  let largest = leastProduct;
  let second = leastProduct;
  let third = leastProduct;
  let handedBack = area;
  for (let at = area, end = pickKeys(page); at < end; at += 4) {
    const record = load<i32>(at, PICKED);
    const rows = f64(load<i32>(record, COUNT));
    const matches = inline.always(matchesOf(load<i32>(record, ID), threads));
    const product = rows * matches;
    if (product >= third && product > (isLeft ? rows : matches)) {
      third = min(second, product);
      second = max(second, min(largest, product));
      largest = max(largest, product);
      store<i32>(handedBack, record, PICKED);
      handedBack += 4;
      continue;
    }
    probeRows += matches;
    matched += select<f64>(rows, 0, matches > 0);
    unmatched += select<f64>(0, rows, matches > 0);
    const key = record + KEY;
    const keyEnd = key + load<i32>(record, KEY_LENGTH);
    const sample = area + SAMPLES + SAMPLE_BYTES * i32(matches > 0);
    inline.always(countRowsOfKey(sample, key, keyEnd, load<i32>(record, COUNT)));
    if (inline.always(mayBeWanted(key, keyEnd, load<i32>(sample, SAMPLE_HIGHEST)))) offerKey(sample, key, keyEnd);
  }
  store<f64>(area, matched, SWEPT_MATCHED);
  store<f64>(area, unmatched, SWEPT_UNMATCHED);
  store<f64>(area, probeRows, SWEPT_PROBE_ROWS);
  return (handedBack - area) >> 2;
}

/**
 * Makes a batch of a page's matched rows, or of its unmatched rows, and returns their number. A row with a null key has
 * a match count of its own, which stays zero.
 */
export function listRows(page: i32, threads: i32, matched: bool): i32 {
  let row = area;
  for (let entry = page, last = page + ENTRY_BYTES * load<i32>(page, PAGE_ROWS); entry < last; entry += ENTRY_BYTES) {
    const address = load<i32>(entry, PAGE_ENTRIES + 4);
    const record = address & ~NULL_KEY_FLAG;
    const start = record + KEY + load<i32>(record, KEY_LENGTH);
    store<i32>(row, record, PICKED);
    store<i32>(row, load<i32>(entry, PAGE_ENTRIES), HASHES);
    store<i32>(row, select(record + KEY, -1, address === record), KEY_STARTS);
    store<i32>(row, start, KEY_ENDS);
    store<i32>(row, start, STARTS);
    store<i32>(row, start + load<i32>(record, ROW_LENGTH), ENDS);
    const isMatched = inline.always(matchesOf(load<i32>(record, ID), threads)) > 0;
    row += 4 * (i32(isMatched === matched) & i32(load<i32>(record, COUNT) !== DROPPED));
  }
  return (row - area) >> 2;
}

export function dropFound(heads: i32, count: i32): i32 {
  let to = area;
  for (let row = area, end = area + 4 * count; row < end; row += 4) {
    if (load<i32>(heads + row - area) !== NO_RECORD) continue;
    store<i32>(to, load<i32>(row, PICKED), PICKED);
    store<i32>(to, load<i32>(row, HASHES), HASHES);
    store<i32>(to, load<i32>(row, KEY_STARTS), KEY_STARTS);
    store<i32>(to, load<i32>(row, KEY_ENDS), KEY_ENDS);
    store<i32>(to, load<i32>(row, STARTS), STARTS);
    store<i32>(to, load<i32>(row, ENDS), ENDS);
    to += 4;
  }
  return (to - area) >> 2;
}
