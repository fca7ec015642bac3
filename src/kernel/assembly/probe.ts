// Writes the result rows of a batch whose keys have been looked up. The join's rules come in a write program.
//
// A row of the batch gives one result row for each combination of its key's records in the other tables. The current
// combination is kept in the program, so the loop can stop anywhere and go on later: when the output is full, or when a
// result row has to be handed back to the TypeScript fallback. The commonest result, whole rows side by side, has
// shorter loops.
import { ENDS, HASH_REGION, OUTPUT, OUTPUT_BYTES, OUTPUT_LENGTH, STARTS, WRITTEN } from '../area';
import {
  MATCHED_PIECES,
  ON_MATCHED,
  ON_WITH_LEFT,
  ON_WITHOUT_LEFT,
  OUTPUT_DELIMITER,
  PROBE_TABLE,
  RESULT_TABLES,
  SKIP,
  TABLE_BYTES,
  TABLE_COUNT,
  TABLE_FIELDS,
  TABLE_RECORD,
  WHOLE_FIELDS,
} from '../programs';
import { KEY, KEY_LENGTH, NEXT, NO_RECORD, ROW_LENGTH } from '../records';
import { ROW_HANDED_BACK, ROW_NOT_BEGUN, ROW_PAUSED, ROW_STATE } from '../regions/hash';
import { area, copy, FIELD_SEPARATOR, LF, pinned, splat } from './bytes';
import { PREFETCHED_CHAINS, prefetchChains } from './chains';
import { headOf, lackingSixteen, placeOfHead } from './matches';
import { lastFieldOf, listFields, MISSING, pointAt, writeMatchedRow, writeRow } from './write-row';

function pointAtRecord(table: i32, record: i32): void {
  const start = record === NO_RECORD ? MISSING : record + KEY + load<i32>(record, KEY_LENGTH);
  store<i32>(table, record, TABLE_RECORD);
  inline.always(pointAt(table, start, start + load<i32>(record, ROW_LENGTH)));
}

/**
 * Writes a result row that consists of one whole row from each table. Returns its end, or zero if it does not fit or a
 * build table has no record or several for the key.
 */
function writeWholeFields(to: i32, limit: i32, row: i32, program: i32): i32 {
  let out = to;
  let entry = load<i32>(program, WHOLE_FIELDS);
  for (const last = entry + 4 * load<i32>(program, WHOLE_FIELDS + 4); entry < last; entry += 4) {
    let start = load<i32>(row, STARTS);
    let length = load<i32>(row, ENDS) - start;
    if (load<i32>(entry) !== load<i32>(program, PROBE_TABLE)) {
      const record = headOf(row, load<i32>(entry));
      if (record === NO_RECORD || load<i32>(record, NEXT) !== NO_RECORD) return 0;
      start = record + KEY + load<i32>(record, KEY_LENGTH);
      length = load<i32>(record, ROW_LENGTH);
    }
    if (length >= limit - out) return 0;
    out = inline.always(copy(out, start, length));
    store<u8>(out++, load<i32>(program, OUTPUT_DELIMITER));
  }
  store<u8>(out - 1, LF);
  return out;
}

/**
 * Writes a probe row and a build record side by side. Returns the end of the pair, or zero if it would pass `limit`.
 */
function writePair(to: i32, limit: i32, row: i32, record: i32, isRowFirst: bool, delimiter: i32): i32 {
  const start = load<i32>(row, STARTS);
  const length = load<i32>(row, ENDS) - start;
  const other = record + KEY + load<i32>(record, KEY_LENGTH);
  const otherLength = load<i32>(record, ROW_LENGTH);
  if (otherLength + 2 > limit - to - length) return 0;
  const middle = inline.always(copy(to, isRowFirst ? start : other, isRowFirst ? length : otherLength));
  store<u8>(middle, delimiter);
  const end = inline.always(copy(middle + 1, isRowFirst ? other : start, isRowFirst ? otherLength : length));
  store<u8>(end, LF);
  return end + 1;
}

/** How many result rows the last call of `writeSinglePairs`, `writeSingleRows` or `writePairs` wrote. */
let pairs = 0;

/**
 * Writes each probe row beside its key's only record, in a join of two tables. It stops at a row that has no record or
 * several, or that does not fit. Returns the end of the output.
 */
function writeSinglePairs(to: i32, limit: i32, from: i32, end: i32, table: i32, program: i32): i32 {
  const isRowFirst = load<i32>(load<i32>(program, WHOLE_FIELDS)) !== table;
  const delimiter = load<i32>(program, OUTPUT_DELIMITER);
  let out = to;
  let row = from;
  for (; row < end; row += 4) {
    const record = headOf(row, table);
    if (record === NO_RECORD || load<i32>(record, NEXT) !== NO_RECORD) break;
    const next = inline.always(writePair(out, limit, row, record, isRowFirst, delimiter));
    if (next === 0) break;
    out = next;
  }
  pairs = (row - from) >> 2;
  return out;
}

/**
 * Joins each probe row with its key's only build row, where the result picks or reorders fields. It follows the output
 * layout in MATCHED_PIECES, stops where `writeSinglePairs` would, and returns the end of the output.
 */
function writeSingleRows(to: i32, limit: i32, from: i32, end: i32, table: i32, program: i32): i32 {
  const firstPiece = load<i32>(program, MATCHED_PIECES);
  const lastPiece = pinned(firstPiece + 8 * load<i32>(program, MATCHED_PIECES + 4));
  const own = load<i32>(program, RESULT_TABLES) + TABLE_BYTES * (1 - table);
  const ownFields = load<i32>(own, TABLE_FIELDS);
  const lastOwnField = pinned(lastFieldOf(own));
  // A semi join writes no field of the build table.
  const other = load<i32>(program, RESULT_TABLES) + TABLE_BYTES * table;
  const otherFields = table < load<i32>(program, RESULT_TABLES + 4) ? load<i32>(other, TABLE_FIELDS) : 0;
  const lastOtherField = pinned(lastFieldOf(other));
  const separators = pinned(splat(FIELD_SEPARATOR));
  const toHead = pinned(placeOfHead(0, table));
  let out = to;
  let row = from;
  for (; row < end; row += 4) {
    const record = load<i32>(row + toHead);
    if (record === NO_RECORD) break;
    if (otherFields !== 0) {
      if (load<i32>(record, NEXT) !== NO_RECORD) break;
      const start = record + KEY + load<i32>(record, KEY_LENGTH);
      inline.always(listFields(otherFields, lastOtherField, start, start + load<i32>(record, ROW_LENGTH), separators));
    }
    inline.always(listFields(ownFields, lastOwnField, load<i32>(row, STARTS), load<i32>(row, ENDS), separators));
    const next = inline.always(writeMatchedRow(out, limit, firstPiece, lastPiece));
    if (next === 0) break;
    out = next;
  }
  pairs = (row - from) >> 2;
  return out;
}

/**
 * Writes a probe row beside each record of its key, from the current record on, while the pairs fit before `limit`.
 * Returns the end of the output, and leaves the first unwritten record as the current one.
 */
function writePairs(to: i32, limit: i32, row: i32, table: i32, program: i32): i32 {
  const isRowFirst = load<i32>(load<i32>(program, WHOLE_FIELDS)) === load<i32>(program, PROBE_TABLE);
  const delimiter = load<i32>(program, OUTPUT_DELIMITER);
  let record = load<i32>(table, TABLE_RECORD);
  let out = to;
  let count = 0;
  for (; record !== NO_RECORD; record = load<i32>(record, NEXT), count++) {
    const next = inline.always(writePair(out, limit, row, record, isRowFirst, delimiter));
    if (next === 0) break;
    out = next;
  }
  store<i32>(table, record, TABLE_RECORD);
  pairs = count;
  return out;
}

function isSingle(record: i32): bool {
  return record !== NO_RECORD && load<i32>(record, NEXT) === NO_RECORD;
}

/**
 * Steps to the next combination of a key's records across the tables, like an odometer. Returns false after the last.
 */
function advance(row: i32, tables: i32, tableCount: i32): bool {
  for (let index = tableCount - 1; index >= 0; index--) {
    const table = tables + TABLE_BYTES * index;
    const record = load<i32>(table, TABLE_RECORD);
    const next = load<i32>(record, NEXT);
    if (next !== NO_RECORD) {
      pointAtRecord(table, next);
      return true;
    }
    if (record !== headOf(row, index)) pointAtRecord(table, headOf(row, index));
  }
  return false;
}

/**
 * Returns the next row whose key was found in the hash table, or if `hasRecord` is false the next whose key was not.
 * Returns `count` if there is no such row.
 */
function nextRow(from: i32, count: i32, table: i32, hasRecord: bool): i32 {
  if ((headOf(area + 4 * from, table) !== NO_RECORD) === hasRecord) return from;
  const flip = hasRecord ? -1 : 0x10000;
  let index = from;
  let ahead = 16;
  for (; ahead === 16 && index < count; index += ahead)
    ahead = ctz(flip ^ inline.always(lackingSixteen(placeOfHead(area + 4 * index, table))));
  return min(index, count);
}

/**
 * Writes the batch's result rows until the output has `enough` bytes, and returns the row at which it stopped. `state`
 * is the ROW_STATE in which the last call left the row `from`. If `enough` is zero, the batch or the output lies
 * outside the kernel's memory, and every result row is handed back.
 */
export function joinRows(program: i32, from: i32, count: i32, outputLength: i32, enough: i32, state: i32): i32 {
  const tableCount = load<i32>(program, TABLE_COUNT);
  const probe = load<i32>(program, PROBE_TABLE);
  const tables = load<i32>(program, RESULT_TABLES);
  const resultTables = load<i32>(program, RESULT_TABLES + 4);
  const hasWholeFields = enough > 0 && load<i32>(program, WHOLE_FIELDS + 4) > 0;
  const skipsUnmatched = load<i32>(program, ON_WITH_LEFT) === SKIP && load<i32>(program, ON_WITHOUT_LEFT) === SKIP;
  const skipsMatched = tableCount === 2 && load<i32>(program, ON_MATCHED) === SKIP;
  const hasMatchedPieces = enough > 0 && load<i32>(program, MATCHED_PIECES + 4) > 0;
  const otherTable = i32(probe === 0);
  const output = area + OUTPUT;
  const limit = output + OUTPUT_BYTES;
  let out = output + outputLength;
  let written = 0;
  let prefetchedTo = 0;
  let stop = ROW_NOT_BEGUN;
  let index = from;
  for (; index < count; index++) {
    if (skipsUnmatched || skipsMatched) index = inline.always(nextRow(index, count, otherTable, skipsUnmatched));
    if (index === count) break;
    const row = area + 4 * index;
    const resumes = index === from && state !== ROW_NOT_BEGUN;
    if ((hasWholeFields || hasMatchedPieces) && !resumes) {
      if (tableCount === 2) {
        if (hasWholeFields)
          out = inline.always(writeSinglePairs(out, limit, row, area + 4 * count, otherTable, program));
        else if (isSingle(headOf(row, otherTable)))
          out = writeSingleRows(out, limit, row, area + 4 * count, otherTable, program);
        else pairs = 0;
        written += pairs;
        if (pairs > 0) {
          index += pairs - 1;
          continue;
        }
      } else {
        const end = inline.always(writeWholeFields(out, limit, row, program));
        if (end !== 0) {
          out = end;
          written++;
          continue;
        }
      }
    }
    let found = 1;
    let repeats = 0;
    for (let table = 0; table < tableCount; table++) {
      found += i32(headOf(row, table) !== NO_RECORD);
      if (table < resultTables) repeats |= load<i32>(headOf(row, table), NEXT);
    }
    const hasLeft = probe === 0 || headOf(row, 0) !== NO_RECORD;
    const action = load<i32>(program + (found === tableCount ? ON_MATCHED : hasLeft ? ON_WITH_LEFT : ON_WITHOUT_LEFT));
    if (action === SKIP) continue;

    if (repeats !== 0 && index >= prefetchedTo && enough > 0) {
      prefetchedTo = min(index + PREFETCHED_CHAINS, count);
      for (let table = 0; table < resultTables; table++)
        if (table !== probe) prefetchChains(placeOfHead(row, table), prefetchedTo - index);
    }
    if (resumes && !advance(row, tables, resultTables)) continue;
    for (let table = 0; table < resultTables && !resumes; table++)
      store<i32>(tables + TABLE_BYTES * table, headOf(row, table), TABLE_RECORD);
    if (hasWholeFields && tableCount === 2 && found === 2) {
      const other = tables + TABLE_BYTES * otherTable;
      out = inline.always(writePairs(out, min(output + enough, limit), row, other, program));
      written += pairs;
      if (load<i32>(other, TABLE_RECORD) === NO_RECORD) continue;
    }
    if (enough === 0) {
      stop = ROW_HANDED_BACK;
      break;
    }

    for (let table = 0; table < resultTables; table++) {
      const own = tables + TABLE_BYTES * table;
      if (table === probe) inline.always(pointAt(own, load<i32>(row, STARTS), load<i32>(row, ENDS)));
      else inline.always(pointAtRecord(own, load<i32>(own, TABLE_RECORD)));
    }
    do {
      const end = inline.always(writeRow(out, limit, program));
      if (end === 0) {
        stop = ROW_HANDED_BACK;
        break;
      }
      out = end;
      written++;
      if (out - output >= enough) stop = ROW_PAUSED;
    } while (stop === ROW_NOT_BEGUN && repeats !== 0 && advance(row, tables, resultTables));
    if (stop !== ROW_NOT_BEGUN) break;
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  store<i32>(area, written, WRITTEN);
  store<i32>(area + HASH_REGION, stop, ROW_STATE);
  return index;
}
