// Writes entries that are sorted by key, either as they are or as a merge join of two tables.
//
// Both tables' entries are sorted together by a stable sort, so each key's left rows come just before its right rows,
// and one pass can write their product. A key that needs more, such as a null key or one whose rows do not fit in the
// output, is handed back to the TypeScript fallback with nothing written or counted for it.
import {
  BATCH,
  OUTPUT,
  OUTPUT_BYTES,
  OUTPUT_LENGTH,
  PICKED,
  SAMPLE_BYTES,
  SAMPLE_HIGHEST,
  SAMPLES,
  WRITE_PROGRAM,
  WRITTEN,
} from '../area';
import {
  HAND_BACK_KEY,
  KEY_ACTION_BITS,
  PAIRS_IN_TURN,
  SKIP_KEY,
  SLOT_BYTES,
  SLOT_ENTRY,
  SLOT_KEY_END,
  WRITE_KEY,
} from '../entries';
import { RESULT_TABLES, TABLE_BYTES } from '../programs';
import { area, copy, LF } from './bytes';
import { keyEndOf, keyStartOf, rowEndOf, rowStartOf } from './entries';
import { countRowsOfKey, mayBeWanted, offerKey } from './samples';
import { pointAt, writeRow } from './write-row';

/**
 * Prefetches the rows of a range of sort slots. After sorting, neighbouring slots point to rows far apart in memory.
 */
function prefetchEntries(from: i32, end: i32): i32 {
  let read = 0;
  for (let slot = from; slot < end; slot += SLOT_BYTES)
    read ^= load<i32>(load<i32>(slot, SLOT_ENTRY)) ^ load<i32>(load<i32>(slot, SLOT_ENTRY), 56);
  return read;
}

export function writeSorted(from: i32, end: i32, outputLength: i32, enough: i32): i32 {
  const output = area + OUTPUT;
  let out = output + outputLength;
  let key = from;
  for (; key < end && out < output + enough; key = load<i32>(key, SLOT_KEY_END)) {
    let to = out;
    for (let slot = key; slot < load<i32>(key, SLOT_KEY_END) && to !== 0; slot += SLOT_BYTES) {
      const start = inline.always(rowStartOf(load<i32>(slot, SLOT_ENTRY)));
      const length = inline.always(rowEndOf(load<i32>(slot, SLOT_ENTRY))) - start;
      // An empty row is handed back, because some formats have to spell it specially.
      to = length === 0 || length >= output + OUTPUT_BYTES - to ? 0 : inline.always(copy(to, start, length));
      if (to !== 0) store<u8>(to++, LF);
    }
    if (to === 0) break;
    out = to;
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  return key;
}

/** Makes a sort slot's row the current row of one table of the result, or marks the table as having no row. */
function pointAtSlot(table: i32, slot: i32, hasRows: bool): void {
  const entry = load<i32>(slot, SLOT_ENTRY);
  if (hasRows) inline.always(pointAt(table, inline.always(rowStartOf(entry)), inline.always(rowEndOf(entry))));
  else pointAt(table, 0, 0);
}

/** The kind of a key that both tables have. A key that only one table has takes that table's number as its kind. */
const BOTH_TABLES = 2;

function actionOf(actions: i32, kind: i32): i32 {
  return (actions >> (KEY_ACTION_BITS * kind)) & ((1 << KEY_ACTION_BITS) - 1);
}

// These offsets in PICKED hold counts of rows. Each has one 32-bit integer for the left table and one for the right.
const UNMATCHED = 0;
const MATCHED = 8;
const LEFT_OVER = 16;

function count(place: i32, lefts: i32, rights: i32): void {
  const counts = area + PICKED + place;
  store<i32>(counts, load<i32>(counts) + lefts);
  store<i32>(counts, load<i32>(counts, 4) + rights, 4);
}

export function mergeKeys(
  from: i32,
  end: i32,
  rightStart: i32,
  actions: i32,
  checked: i32,
  leastProduct: f64,
  outputLength: i32,
  enough: i32,
): i32 {
  const program = area + WRITE_PROGRAM;
  const tables = load<i32>(program, RESULT_TABLES);
  const writesRight = load<i32>(program, RESULT_TABLES + 4) > 1;
  const output = area + OUTPUT;
  const last = min(end, from + BATCH * SLOT_BYTES);
  let out = output + outputLength;
  let written = 0;
  let fetched = from;
  let key = from;
  v128.store(area + PICKED, i32x4.splat(0));
  store<i32>(area + PICKED, 0, LEFT_OVER);
  for (; key < last && out < output + enough; key = load<i32>(key, SLOT_KEY_END)) {
    const keyEnd = load<i32>(key, SLOT_KEY_END);
    if (keyEnd > fetched) {
      fetched = min(end, keyEnd + 32 * SLOT_BYTES);
      // The store keeps the compiler from removing the reads that prefetch.
      store<i32>(area, prefetchEntries(key, fetched), WRITTEN);
    }
    let firstRight = key;
    while (firstRight < keyEnd && load<i32>(firstRight, SLOT_ENTRY) < rightStart) firstRight += SLOT_BYTES;
    const allLefts = (firstRight - key) / SLOT_BYTES;
    const allRights = (keyEnd - firstRight) / SLOT_BYTES;
    const pairs = actions & PAIRS_IN_TURN ? min(allLefts, allRights) : 0;
    const lefts = allLefts - pairs;
    const rights = allRights - pairs;
    const kind = i32(lefts > 0) + 2 * i32(rights > 0) - 1;
    const action = kind < 0 ? SKIP_KEY : actionOf(actions, kind);
    const keyStart = inline.always(keyStartOf(load<i32>(key, SLOT_ENTRY)));
    if (keyStart < 0 || action === HAND_BACK_KEY || checked & (i32(allLefts > 1) | (i32(allRights > 1) << 1))) break;
    // The report lists the keys whose left rows times right rows are greatest. Leave a key that would enter that list
    // to the TypeScript fallback. A tie is not enough, because keys come in order and the earlier key wins.
    if (rights > 1 && f64(lefts) * f64(rights) > leastProduct) break;

    const paired = SLOT_BYTES * pairs;
    let to = out;
    let rows = 0;
    if (actionOf(actions, BOTH_TABLES) === WRITE_KEY) {
      for (let turn = 0; turn < paired && to !== 0; turn += SLOT_BYTES, rows++) {
        inline.always(pointAtSlot(tables, key + turn, true));
        if (writesRight) inline.always(pointAtSlot(tables + TABLE_BYTES, firstRight + turn, true));
        to = inline.always(writeRow(to, output + OUTPUT_BYTES, program));
      }
    }
    if (action === WRITE_KEY) {
      const leftEnd = key + paired + SLOT_BYTES * max(lefts, 1);
      const rightEnd = firstRight + paired + SLOT_BYTES * (writesRight ? max(rights, 1) : 1);
      for (let left = key + paired; left < leftEnd && to !== 0; left += SLOT_BYTES) {
        inline.always(pointAtSlot(tables, left, lefts > 0));
        for (let right = firstRight + paired; right < rightEnd && to !== 0; right += SLOT_BYTES, rows++) {
          if (writesRight) inline.always(pointAtSlot(tables + TABLE_BYTES, right, rights > 0));
          to = inline.always(writeRow(to, output + OUTPUT_BYTES, program));
        }
      }
    }
    if (to === 0) break;
    out = to;
    written += rows;

    count(kind === BOTH_TABLES ? MATCHED : UNMATCHED, lefts, rights);
    const keyTextEnd = inline.always(keyEndOf(load<i32>(key, SLOT_ENTRY)));
    if (kind >= 0)
      inline.always(countRowsOfKey(area + SAMPLES + SAMPLE_BYTES * kind, keyStart, keyTextEnd, lefts + rights));
    if (pairs > 0) {
      count(MATCHED, pairs, pairs);
      count(LEFT_OVER, lefts, 0);
    }
    const sample = area + SAMPLES + SAMPLE_BYTES * (pairs > 0 ? BOTH_TABLES : kind);
    if (inline.always(mayBeWanted(keyStart, keyTextEnd, load<i32>(sample, SAMPLE_HIGHEST))))
      offerKey(sample, keyStart, keyTextEnd);
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  store<i32>(area, written, WRITTEN);
  return key;
}
