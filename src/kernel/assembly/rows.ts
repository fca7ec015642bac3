// The scanner's general loop, which makes a batch of the rows in a window's index.
//
// Each row is checked, its key is found, and its wanted cells are copied into fields. The loop stops at any row that
// might be an error or need rare rules, and the reference scanner in TypeScript reads that one. So the grammar's rare
// cases and all messages are written only once. Runs of plain rows go to the faster loop in plain-rows.ts.
import {
  BATCH,
  CELL_ENDS,
  COPIED,
  COPIES_END,
  CURSOR,
  KEY_ENDS,
  KEY_STARTS,
  NULL_KEYS,
  OVERREAD,
  ROW_COUNT,
  SCAN_PROGRAM,
  WIDEST,
} from '../area';
import {
  BATCH_FULL,
  CELLS_NEEDED,
  CHECKS_BACKSLASHES,
  COMMENT,
  DELIMITER,
  END_OF_WINDOW,
  FLAGS,
  HAS_CLOSING_DELIMITER,
  HAS_SINGLE_CELLS,
  IRREGULAR_ROW,
  KEY_COLUMNS,
  KEY_NAME,
  LISTED_CELLS,
  LONGEST_ROW,
  MATCHES_NULLS,
  READS_QUOTES,
  RUNS,
  SKIPPED_WIDTH,
  USUAL_WIDTH,
  WIDTH,
} from '../programs';
import { area, BACKSLASH, byteAt, CR, copy, NULL_KEY, QUOTE, SPACE, TAB } from './bytes';
import { IRREGULAR_PART, isText, NULL_PART, partEnd, partStart, readPart } from './keys';
import { metIrregularRow, metQuotes } from './masks';
import { addRowsInPlace, addRowsOfAnyFields, addRowsOfShortCells } from './plain-rows';
import { addFields, BYTE_ORDER_MARK, inPlace, isPlain, lastRow, nextRow, stopAt } from './row-index';
import { cellsOf, LINE_END_AT, listCells, ROW_ENTRY_BYTES } from './structure';

const MORE_ROWS = -1;

/**
 * Says whether a row may be blank, a comment, split by a backslash or too long. The TypeScript fallback reads such
 * rows.
 */
function isSuspect(start: i32, end: i32, cells: i32, closesRows: bool, program: i32): bool {
  const mayBeOneCell = cells <= 1 + i32(closesRows);
  const first = byteAt(start);
  if (first === load<i32>(program, COMMENT) || (load<i32>(start) & 0xffffff) === BYTE_ORDER_MARK) return true;
  if (first === QUOTE || first === load<i32>(program, DELIMITER)) {
    if (end - start < 3 * cells || (mayBeOneCell && byteAt(start + 1) === SPACE)) return true;
  }
  if (mayBeOneCell && (first === SPACE || load<i32>(program, USUAL_WIDTH) > 1)) return true;
  if (byteAt(end - 1) === BACKSLASH && load<i32>(program, FLAGS) & CHECKS_BACKSLASHES) return true;
  return end - start > load<i32>(program, LONGEST_ROW);
}

function mayBeHeader(start: i32, end: i32, program: i32): bool {
  const quotes = i32(byteAt(start) === QUOTE && (load<i32>(program, FLAGS) & READS_QUOTES) !== 0);
  return inline.always(isText(start + quotes, end - quotes, program + KEY_NAME));
}

/**
 * Finds a row's key, and copies it to `to` if its cells are not adjacent. Returns the end of the copies, or zero if the
 * row needs the TypeScript scanner. The 32-bit integer before `cellEnds` must hold the address of the byte before the
 * row.
 */
function addKey(row: i32, cellEnds: i32, to: i32, program: i32): i32 {
  const flags = load<i32>(program, FLAGS);
  const columns = load<i32>(program, KEY_COLUMNS);
  const parts = load<i32>(program, KEY_COLUMNS + 4);
  let isContiguous = true;
  let keyStart = 0;
  let keyEnd = 0;
  let out = to;
  if (parts === 0 && mayBeHeader(load<i32>(cellEnds - 4) + 1, load<i32>(cellEnds), program)) return 0;
  for (let part = 0; part < parts; part++) {
    const cell = cellEnds + 4 * load<i32>(columns + 4 * part);
    if (part === 0 && inline.always(mayBeHeader(load<i32>(cell - 4) + 1, load<i32>(cell), program))) return 0;
    const kind = inline.always(readPart(load<i32>(cell - 4) + 1, load<i32>(cell), program));
    if (kind === IRREGULAR_PART) return 0;
    if (kind === NULL_PART && !(flags & MATCHES_NULLS)) {
      store<i32>(row, NULL_KEY, KEY_STARTS);
      return to;
    }
    if (part === 0) keyStart = partStart;
    else if (partStart !== keyEnd + 1 || byteAt(keyEnd) !== TAB) isContiguous = false;
    keyEnd = kind === NULL_PART ? partStart : partEnd;
    if (parts === 1 && isContiguous) break;
    out = inline.always(copy(out, partStart, keyEnd - partStart));
    store<u8>(out++, TAB);
  }
  store<i32>(row, isContiguous ? keyStart : to, KEY_STARTS);
  store<i32>(row, isContiguous ? keyEnd : out - 1, KEY_ENDS);
  return isContiguous ? to : out;
}

/**
 * Says whether the kernel can take a row of unusual width. It cannot if a backslash may have split the row, if the row
 * has filled cells beyond the table's width, or if the stream mixes two tables.
 */
function isRaggedButRegular(cellEnds: i32, cells: i32, program: i32): bool {
  const width = load<i32>(program, WIDTH);
  const end = load<i32>(cellEnds + 4 * cells - 4);
  if (load<i32>(program, SKIPPED_WIDTH) !== 0) return false;
  if (cells > width && end - load<i32>(cellEnds + 4 * width - 4) !== cells - width) return false;
  if (load<i32>(program, FLAGS) & CHECKS_BACKSLASHES) {
    for (let at = load<i32>(cellEnds - 4) + 1; at < end; at++) if (byteAt(at) === BACKSLASH) return false;
  }
  return true;
}

/** Adds a row's key and fields to the batch. Returns the end of the copies, or zero if the row is irregular. */
function addRow(row: i32, cellEnds: i32, cells: i32, to: i32, program: i32): i32 {
  const width = load<i32>(program, WIDTH);
  if (cells < load<i32>(program, CELLS_NEEDED)) return 0;
  if ((cells !== load<i32>(program, USUAL_WIDTH) || cells > width) && !isRaggedButRegular(cellEnds, cells, program)) {
    return 0;
  }
  const afterKey = inline.always(addKey(row, cellEnds, to, program));
  return afterKey === 0 ? 0 : inline.always(addFields(row, cellEnds, min(cells, width), afterKey, program));
}

export function scanRows(): i32 {
  let status = MORE_ROWS;
  let hasShortCells = !inPlace && (load<i32>(area + SCAN_PROGRAM, FLAGS) & HAS_SINGLE_CELLS) !== 0;
  while (status === MORE_ROWS) {
    const before = nextRow;
    if (isPlain && inPlace && !metQuotes) addRowsInPlace();
    else if (isPlain) {
      // After one row with a long or a quoted cell, the loop for short cells is not tried again for this batch.
      if (hasShortCells) hasShortCells = !addRowsOfShortCells();
      if (!hasShortCells) addRowsOfAnyFields();
    }
    // If the fast loop took no row at all, more doubtful rows probably follow, so the general loop takes 16 at once.
    status = addRows(isPlain ? min(lastRow, nextRow + ROW_ENTRY_BYTES * (nextRow === before ? 16 : 1)) : lastRow);
  }
  return status;
}

/** Adds rows to the batch, up to the position `last` in the list of row ends. Returns a code for why it stopped. */
function addRows(last: i32): i32 {
  const program = area + SCAN_PROGRAM;
  const closesRows = (load<i32>(program, FLAGS) & HAS_CLOSING_DELIMITER) !== 0;
  // A row's copy can be this many times as long as the row. Each range of wanted columns and each key column may copy
  // the same bytes again, and escaping may double them.
  const growth = 2 * (load<i32>(program, RUNS + 4) + load<i32>(program, KEY_COLUMNS + 4));
  const room = area + COPIES_END - OVERREAD;
  const usualWidth = load<i32>(program, USUAL_WIDTH);
  const listed = load<i32>(program, LISTED_CELLS);
  const cellEnds = area + CELL_ENDS;
  let start = load<i32>(area, CURSOR);
  let out = load<i32>(area, COPIED);
  let count = load<i32>(area, ROW_COUNT);
  let widest = load<i32>(area, WIDEST);
  let nullKeys = load<i32>(area, NULL_KEYS);
  let entry = nextRow;
  let status = last < lastRow ? MORE_ROWS : metIrregularRow ? IRREGULAR_ROW : END_OF_WINDOW;

  for (; entry < last; entry += ROW_ENTRY_BYTES) {
    const lineEnd = load<i32>(entry, LINE_END_AT);
    const end = lineEnd - i32(lineEnd > start && byteAt(lineEnd - 1) === CR);
    let cells = inline.always(cellsOf(entry));
    if (count === BATCH || i64(end - start + 2) * growth > i64(room - out)) {
      status = count === 0 ? IRREGULAR_ROW : BATCH_FULL;
      break;
    }
    if (end - start >= cells) {
      let next = 0;
      if (!inline.always(isSuspect(start, end, cells, closesRows, program))) {
        inline.always(listCells(area, start, cells === usualWidth ? listed : cells - 1));
        store<i32>(cellEnds + 4 * cells - 4, end);
        if (closesRows && cells > 1 && load<i32>(cellEnds + 4 * cells - 8) === end - 1) cells--;
        next =
          cells === load<i32>(program, SKIPPED_WIDTH)
            ? -1
            : inline.always(addRow(area + 4 * count, cellEnds, cells, out, program));
      }
      if (next === 0) {
        status = IRREGULAR_ROW;
        break;
      }
      if (next > 0) {
        out = next;
        widest = max(widest, cells);
        nullKeys += i32(load<i32>(area + 4 * count++, KEY_STARTS) === NULL_KEY);
      }
    }
    start = lineEnd + 1;
  }
  stopAt(entry, start, out, count);
  store<i32>(area, widest, WIDEST);
  store<i32>(area, nullKeys, NULL_KEYS);
  return status;
}
