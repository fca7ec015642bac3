// The common part of `BuildSweep` for two tables: keys that only need counting.
import {
  ENDS,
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
import { mayBeWanted, offerKey } from './samples';

/** `counts` lists each thread's addresses of low bytes and of high words. */
function matchesOf(id: i32, counts: i32, threads: i32): f64 {
  let sum: u64 = 0;
  for (let at = counts; at < counts + 8 * threads; at += 8) {
    sum += (u64(load<u32>(load<i32>(at, 4) + 4 * id)) << 8) + u64(load<u8>(load<i32>(at) + id));
  }
  return f64(sum);
}

/**
 * Sums up a page's keys, and samples them, but for those that the list of multipliers may want and those whose rows are
 * owed. It makes a batch of these, with their records in PICKED, and returns their number.
 */
export function sweepPage(
  page: i32,
  counts: i32,
  threads: i32,
  isLeft: bool,
  owesUnmatched: bool,
  leastProduct: f64,
): i32 {
  let matched: f64 = 0;
  let unmatched: f64 = 0;
  let probeRows: f64 = 0;
  // The three largest products so far. A key below them all is no multiplier.
  let largest = leastProduct;
  let second = leastProduct;
  let third = leastProduct;
  let row = area;
  for (let entry = page; entry < page + ENTRY_BYTES * load<i32>(page, PAGE_ROWS); entry += ENTRY_BYTES) {
    const address = load<i32>(entry, PAGE_ENTRIES + 4);
    const record = address & ~NULL_KEY_FLAG;
    const key = record + KEY;
    const keyEnd = key + load<i32>(record, KEY_LENGTH);
    const rows = f64(load<i32>(record, COUNT));
    const matches = matchesOf(load<i32>(record, ID), counts, threads);
    const product = rows * matches;
    const multiplies = product >= third && product > (isLeft ? rows : matches);
    if (multiplies) {
      third = min(second, product);
      second = max(second, min(largest, product));
      largest = max(largest, product);
    }
    const isOwed = owesUnmatched && matches === 0;
    if (isOwed || multiplies) {
      store<i32>(row, record, PICKED);
      store<i32>(row, address === record ? key : -1, KEY_STARTS);
      store<i32>(row, keyEnd, KEY_ENDS);
      store<i32>(row, keyEnd, STARTS);
      store<i32>(row, keyEnd + load<i32>(record, ROW_LENGTH), ENDS);
      row += 4;
    } else {
      probeRows += matches;
      matched += select<f64>(rows, 0, matches > 0);
      unmatched += select<f64>(0, rows, matches > 0);
      const sample = area + SAMPLES + SAMPLE_BYTES * i32(matches > 0);
      if (i32(rows > 0) & inline.always(mayBeWanted(key, keyEnd, load<i32>(sample, SAMPLE_HIGHEST))))
        offerKey(sample, key, keyEnd);
    }
  }
  store<f64>(area, matched, SWEPT_MATCHED);
  store<f64>(area, unmatched, SWEPT_UNMATCHED);
  store<f64>(area, probeRows, SWEPT_PROBE_ROWS);
  return (row - area) >> 2;
}
