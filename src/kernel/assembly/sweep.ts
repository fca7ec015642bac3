// The common part of `BuildSweep` for two tables: keys that only need counting.
import { ENDS, KEY_ENDS, KEY_STARTS, PICKED, STARTS, SWEPT_MATCHED, SWEPT_PROBE_ROWS, SWEPT_UNMATCHED } from '../area';
import {
  COUNT,
  ENTRY_BYTES,
  ID,
  KEY,
  KEY_LENGTH,
  NULL_KEY_FLAG,
  PAGE_ENTRIES,
  PAGE_ROWS,
  ROW_LENGTH,
} from '../records';
import { area } from './bytes';
import { isSampled } from './probe';

/** `counts` lists each thread's addresses of low bytes and of high words. */
function matchesOf(id: i32, counts: i32, threads: i32): f64 {
  let sum: u64 = 0;
  for (let at = counts; at < counts + 8 * threads; at += 8) {
    sum += (u64(load<u32>(load<i32>(at, 4) + 4 * id)) << 8) + u64(load<u8>(load<i32>(at) + id));
  }
  return f64(sum);
}

/**
 * Sums up a page's keys, but for those that a sample or the list of multipliers may want and those whose rows are owed.
 * It makes a batch of these, with their records in PICKED, and returns their number.
 */
export function sweepPage(
  page: i32,
  counts: i32,
  threads: i32,
  isLeft: bool,
  owesUnmatched: bool,
  matchedRank: i32,
  unmatchedRank: i32,
  leastProduct: f64,
): i32 {
  let matched: f64 = 0;
  let unmatched: f64 = 0;
  let probeRows: f64 = 0;
  let row = area;
  for (let entry = page; entry < page + ENTRY_BYTES * load<i32>(page, PAGE_ROWS); entry += ENTRY_BYTES) {
    const address = load<i32>(entry, PAGE_ENTRIES + 4);
    const record = address & ~NULL_KEY_FLAG;
    const key = record + KEY;
    const keyEnd = key + load<i32>(record, KEY_LENGTH);
    const rows = f64(load<i32>(record, COUNT));
    const matches = matchesOf(load<i32>(record, ID), counts, threads);
    const multiplies = rows * matches >= leastProduct && rows * matches > (isLeft ? rows : matches);
    const isOwed = owesUnmatched && matches === 0;
    if (
      isOwed ||
      (rows > 0 && (multiplies || inline.always(isSampled(key, keyEnd, matches > 0 ? matchedRank : unmatchedRank))))
    ) {
      store<i32>(row, record, PICKED);
      store<i32>(row, address === record ? key : -1, KEY_STARTS);
      store<i32>(row, keyEnd, KEY_ENDS);
      store<i32>(row, keyEnd, STARTS);
      store<i32>(row, keyEnd + load<i32>(record, ROW_LENGTH), ENDS);
      row += 4;
    } else {
      probeRows += matches;
      if (matches > 0) matched += rows;
      else unmatched += rows;
    }
  }
  store<f64>(area, matched, SWEPT_MATCHED);
  store<f64>(area, unmatched, SWEPT_UNMATCHED);
  store<f64>(area, probeRows, SWEPT_PROBE_ROWS);
  return (row - area) >> 2;
}
