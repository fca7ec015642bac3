// Lists the partners of a batch's rows in an as-of or a range join, marks them as matched, and writes the pairs.
//
// A key's ranges are sorted by their start, and a search has found the last that starts early enough. The walk goes
// backwards from there. At a range that ends too early, it follows a link that skips others which also do, so its cost
// follows the number of matches and not the number of ranges.
import {
  BATCH,
  ENDS,
  FIELD_STARTS,
  FOUND,
  GROUPS,
  LOWS,
  MATCHED_ROWS,
  OUTPUT,
  OUTPUT_BYTES,
  OUTPUT_LENGTH,
  PARTNER_COUNTS,
  PARTNERS,
  ROW_FLAGS,
  WRITTEN,
} from '../area';
import {
  BUILD_ENTRIES,
  BUILD_FIXED_BYTES,
  BUILD_HIGHS,
  BUILD_LINKS,
  BUILD_MARKS,
  BUILD_STARTS,
  CELLS_MASK,
  CELLS_SHIFT,
  FEW_PARTNERS,
  HAS_SPLIT_KEY,
  KEY_MASK,
  KEY_SHIFT,
  LONG,
  LONG_BYTES,
  NO_GROUP,
  NO_LINK,
  ORDINAL,
  REPLICA,
  REUSED,
  ROW_SHIFT,
} from '../ordered';
import { area, byteAt, copy, LF, prefetch } from './bytes';
import { differenceAt, isInexact } from './decimals/ranges';
import { buildWord } from './search';

/** Prefetches the ranges just before each row's search position, which the walk for partners nearly always reads. */
export function prefetchRanges(count: i32): i32 {
  const highs = buildWord(BUILD_HIGHS);
  const found = area + FOUND;
  return (
    prefetch(highs - 8, 16, found, count) ^
    prefetch(highs - 64, 16, found, count) ^
    prefetch(buildWord(BUILD_LINKS) - 40, 8, found, count) ^
    prefetch(buildWord(BUILD_LINKS) - 8, 8, found, count)
  );
}

/**
 * Lists the right table's ranges that match one left row, and returns the list's end. Returns zero to leave the row to
 * the TypeScript fallback if it is a copy from another partition, has many matches, or ties with a value that fixed
 * point cannot hold exactly.
 */
function listRow(index: i32, list: i32): i32 {
  const group = load<i32>(area + 4 * index, GROUPS);
  if (group === NO_GROUP) return list;
  if (byteAt(area + index + ROW_FLAGS) & REPLICA) return 0;
  const highs = buildWord(BUILD_HIGHS);
  const start = load<i32>(buildWord(BUILD_STARTS) + 4 * group);
  const millions = load<f64>(area + 16 * index, LOWS);
  const rest = load<f64>(area + 16 * index, LOWS + 8);
  let end = list;
  for (let position = load<i32>(area + 4 * index, FOUND) - 1; position >= start; ) {
    const beyond = differenceAt(highs + 16 * position, millions, rest);
    if (beyond === 0 && isInexact(rest)) return 0;
    if (beyond > 0) {
      if (end === list + 4 * FEW_PARTNERS) return 0;
      store<i32>(end, position--);
      end += 4;
    } else {
      const links = buildWord(BUILD_LINKS) + 8 * position;
      const far = load<i32>(links, 4);
      position = far !== NO_LINK && differenceAt(highs + 16 * far, millions, rest) < 0 ? far : load<i32>(links);
    }
  }
  return end;
}

function inFileOrder(from: i32, to: i32): void {
  for (let at = from + 4; at < to; at += 4) {
    const entry = load<i32>(at);
    const ordinal = load<f64>(entry, ORDINAL);
    let place = at;
    for (; place > from && load<f64>(load<i32>(place - 4), ORDINAL) > ordinal; place -= 4) {
      store<i32>(place, load<i32>(place - 4));
    }
    store<i32>(place, entry);
  }
}

/**
 * Lists the matching right rows for each left row from `from` on, and returns the row at which it stopped. If that is
 * `from` itself, the TypeScript fallback must take that row.
 */
export function listRanges(from: i32, count: i32, takesAll: bool): i32 {
  const partners = area + PARTNERS;
  let end = partners;
  let to = from;
  for (; to < count && end < partners + 4 * BATCH; to++) {
    const next = inline.always(listRow(to, end));
    if (next === 0) break;
    store<i32>(area + 4 * to, (next - end) >> 2, PARTNER_COUNTS);
    end = next;
  }
  if (!takesAll) return to;
  // The store keeps the compiler from removing the reads that prefetch.
  store<i32>(area, takePartners((end - partners) >> 2), WRITTEN);
  for (let index = from, start = partners; index < to; index++, start = end) {
    end = start + 4 * load<i32>(area + 4 * index, PARTNER_COUNTS);
    inline.always(inFileOrder(start, end));
  }
  return to;
}

export function takePartners(count: i32): i32 {
  const partners = area + PARTNERS;
  const marks = buildWord(BUILD_MARKS);
  const entries = buildWord(BUILD_ENTRIES);
  const read = prefetch(marks, 1, partners, count);
  for (let at = partners; at < partners + 4 * count; at += 4) {
    const position = load<i32>(at);
    const mark = marks + position;
    // Count a use of the right row: 0, 1, or REUSED for more. Only the step from 0 to 1 has to be atomic. A mark that
    // is already REUSED is not written again, as that would take its cache line from the other threads.
    if (byteAt(mark) !== REUSED && (byteAt(mark) !== 0 || atomic.cmpxchg<u8>(mark, 0, 1) !== 0))
      store<u8>(mark, REUSED);
    store<i32>(at, load<i32>(entries + 4 * position));
  }
  const fixedBytes = buildWord(BUILD_FIXED_BYTES);
  return (
    read ^
    prefetch(0, 1, partners, count) ^
    prefetch(fixedBytes + 16, 1, partners, count) ^
    prefetch(fixedBytes + 56, 1, partners, count)
  );
}

/** Writes a left row beside a right row. Returns the end of the pair, or zero if it does not fit. */
function writePair(to: i32, start: i32, length: i32, entry: i32, delimiter: i32): i32 {
  const header = load<i32>(entry);
  const after = entry + buildWord(BUILD_FIXED_BYTES);
  let fields = after + ((header >> KEY_SHIFT) & KEY_MASK) + ((header >> CELLS_SHIFT) & CELLS_MASK);
  let fieldsLength = header >>> ROW_SHIFT;
  if (header & LONG) {
    fields = after + LONG_BYTES + load<i32>(after) + load<i32>(after, 4);
    fieldsLength = load<i32>(after, 8);
  }
  if (length + fieldsLength + 2 > area + OUTPUT + OUTPUT_BYTES - to) return 0;
  const middle = inline.always(copy(to, start, length));
  store<u8>(middle, delimiter);
  const end = inline.always(copy(middle + 1, fields, fieldsLength));
  store<u8>(end, LF);
  return end + 1;
}

/**
 * Writes each row beside each of its partners, and returns the row at which it stopped, with nothing written for that
 * one. MATCHED_ROWS gets the number of rows that had a partner.
 */
export function writeWholePairs(
  from: i32,
  to: i32,
  first: i32,
  outputLength: i32,
  enough: i32,
  delimiter: i32,
  skipsUnmatched: bool,
): i32 {
  const output = area + OUTPUT;
  let out = output + outputLength;
  let next = area + PARTNERS + 4 * first;
  let matched = 0;
  let index = from;
  for (; index < to && out < output + enough; index++) {
    const row = area + 4 * index;
    const count = load<i32>(row, PARTNER_COUNTS);
    if ((byteAt(area + index + ROW_FLAGS) & ~HAS_SPLIT_KEY) !== 0 || (!skipsUnmatched && count === 0)) break;
    const start = load<i32>(row, FIELD_STARTS);
    let end = out;
    for (let at = next; at < next + 4 * count && end !== 0; at += 4) {
      end = inline.always(writePair(end, start, load<i32>(row, ENDS) - start, load<i32>(at), delimiter));
    }
    if (end === 0) break;
    out = end;
    next += 4 * count;
    matched += i32(count > 0);
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  store<i32>(area, ((next - area - PARTNERS) >> 2) - first, WRITTEN);
  store<i32>(area, matched, MATCHED_ROWS);
  return index;
}
