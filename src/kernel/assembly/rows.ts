// The second pass of a scan makes a batch of the regular rows in the index. It stops at any other, for the reference.
import {
  BATCH,
  CELL_ENDS,
  COPIED,
  COPIES_END,
  CURSOR,
  ENDS,
  KEY_ENDS,
  KEY_STARTS,
  LINES,
  NULL_KEYS,
  OVERREAD,
  ROW_COUNT,
  ROW_ENDS,
  SCAN_PROGRAM,
  STARTS,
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
  IGNORES_CASE,
  IRREGULAR_ROW,
  KEEP_QUOTES,
  KEY_COLUMNS,
  KEY_NAME,
  LINE_END,
  LONGEST_ROW,
  MATCHES_NULLS,
  NULL_MARKER,
  QUOTES_SPAN_LINES,
  READS_NUMBERS,
  READS_QUOTES,
  ROW_END,
  RUN_BYTES,
  RUN_CLOSER,
  RUN_DELIMITER,
  RUN_FROM,
  RUN_STYLE,
  RUN_TO,
  RUNS,
  SKIPPED_WIDTH,
  TRIMS,
  USUAL_WIDTH,
  WIDTH,
} from '../programs';
import { area, BACKSLASH, byteAt, CR, copy, QUOTE, SPACE, TAB } from './bytes';
import { copyRun, needsNoCopy } from './cells';
import { hasSpecialByte, IRREGULAR_PART, isText, lowerCase, NULL_PART, partEnd, partStart, readPart } from './keys';
import { findStructure, metIrregularRow, metQuotes } from './structure';

const BYTE_ORDER_MARK = 0xbfbbef;
const NULL_KEY = -1;
/** What `headOf` makes of `\N`. */
const NULL_HEAD = 0x4e5c0002;
const LONGEST_PLAIN_COPY = 1 << 18;
const MORE_ROWS = -1;

// Places in the index: the next row, the end of the rows, and the next row's first cell.
let nextRow = 0;
let lastRow = 0;
let nextCell = 0;
/** Rows are used where they lie. */
let inPlace = false;
/** The key is one cell as it stands, and rows have a usual width with all the cells that are wanted. */
let isPlain = false;

export function indexWindow(from: i32, to: i32, isNew: bool): void {
  const program = area + SCAN_PROGRAM;
  if (isNew) {
    const run = load<i32>(program, RUNS);
    const delimiter = load<i32>(program, DELIMITER);
    // Letters end no cell, so nothing is found beyond the window.
    memory.fill(to, 0x78, OVERREAD);
    // A quoted cell that spans lines needs an escape, even where it keeps its quotes.
    const ignoresQuotes = load<i32>(run, RUN_STYLE) === KEEP_QUOTES && !(load<i32>(program, FLAGS) & QUOTES_SPAN_LINES);
    inPlace =
      load<i32>(program, RUNS + 4) === 1 &&
      load<i32>(run, RUN_DELIMITER) === delimiter &&
      needsNoCopy(from, to, delimiter, load<i32>(program, LINE_END), ignoresQuotes);
  }
  const usualWidth = load<i32>(program, USUAL_WIDTH);
  isPlain =
    (load<i32>(program, FLAGS) & (TRIMS | IGNORES_CASE | READS_NUMBERS | HAS_CLOSING_DELIMITER)) === 0 &&
    load<i32>(program, KEY_COLUMNS + 4) === 1 &&
    usualWidth >= max(load<i32>(program, CELLS_NEEDED), 2) &&
    usualWidth <= load<i32>(program, WIDTH);
  store<i32>(area, from, CURSOR);
  nextRow = area + ROW_ENDS;
  nextCell = area + CELL_ENDS;
  lastRow = findStructure(from, to, load<i32>(area, LINES));
}

/** Passes over the row that the reference has read. False unless the index agrees on where it ends. */
export function skipRow(next: i32): bool {
  if (nextRow === lastRow || load<i32>(load<i32>(nextRow) - 4) + 1 !== next) return false;
  if (load<i32>(nextRow, 4) !== load<i32>(area, LINES)) return false;
  nextCell = load<i32>(nextRow);
  nextRow += 8;
  store<i32>(area, next, CURSOR);
  return true;
}

/** A row may be blank, a comment, torn or too long, and the reference then knows what to do. */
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

/** In `cellEnds`, the word before the first is the place before the row. Returns the end of the copies, or zero. */
function addKey(row: i32, cellEnds: i32, to: i32, program: i32): i32 {
  const flags = load<i32>(program, FLAGS);
  const columns = load<i32>(program, KEY_COLUMNS);
  const parts = load<i32>(program, KEY_COLUMNS + 4);
  let isContiguous = (flags & IGNORES_CASE) === 0 || parts === 0;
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
  if (flags & IGNORES_CASE) lowerCase(to, out);
  store<i32>(row, isContiguous ? keyStart : to, KEY_STARTS);
  store<i32>(row, isContiguous ? keyEnd : out - 1, KEY_ENDS);
  return isContiguous ? to : out;
}

function addFields(row: i32, cellEnds: i32, cells: i32, to: i32, program: i32): i32 {
  const delimiter = load<i32>(program, DELIMITER);
  const quoted = (load<i32>(program, FLAGS) & READS_QUOTES) !== 0;
  let run = load<i32>(program, RUNS);
  let out = to;
  for (const last = run + RUN_BYTES * load<i32>(program, RUNS + 4); run < last; run += RUN_BYTES) {
    const endColumn = load<i32>(run, RUN_TO);
    const start = load<i32>(cellEnds + 4 * load<i32>(run, RUN_FROM) - 4) + 1;
    const end = load<i32>(cellEnds + 4 * (endColumn === ROW_END ? cells : endColumn) - 4);
    if (inPlace) {
      store<i32>(row, start, STARTS);
      store<i32>(row, end, ENDS);
      return to;
    }
    const separator = load<i32>(run, RUN_DELIMITER);
    out = inline.always(copyRun(out, start, end, delimiter, separator, load<i32>(run, RUN_STYLE), quoted));
    if (out === 0) return 0;
    store<u8>(out++, load<i32>(run, RUN_CLOSER));
  }
  store<i32>(row, to, STARTS);
  store<i32>(row, max(to, out - 1), ENDS);
  return out;
}

/** A row of another width than the usual is regular unless a backslash may have torn it, or it has cells to lose. */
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

/** Returns the end of the copies, or zero for an irregular row. */
function addRow(row: i32, cellEnds: i32, cells: i32, to: i32, program: i32): i32 {
  const width = load<i32>(program, WIDTH);
  if (cells < load<i32>(program, CELLS_NEEDED)) return 0;
  if ((cells !== load<i32>(program, USUAL_WIDTH) || cells > width) && !isRaggedButRegular(cellEnds, cells, program)) {
    return 0;
  }
  const afterKey = inline.always(addKey(row, cellEnds, to, program));
  return afterKey === 0 ? 0 : inline.always(addFields(row, cellEnds, min(cells, width), afterKey, program));
}

/** The first bytes of a text of the program, to tell most keys from it at one go. */
function headOf(start: i32, length: i32): i32 {
  return (load<i32>(start) << (8 * max(4 - length, 0))) ^ length;
}

/**
 * Adds the rows about which nothing is in doubt, with few branches. It stops at any other. In a window that `isClean`,
 * rows are used where they lie, and have no quote and no control byte.
 */
function addPlainRows(isClean: bool): void {
  const program = area + SCAN_PROGRAM;
  const cells = load<i32>(program, USUAL_WIDTH);
  const keyCell = 4 * load<i32>(load<i32>(program, KEY_COLUMNS));
  const firstCell = 4 * load<i32>(load<i32>(program, RUNS), RUN_FROM);
  const endCell = 4 * min(load<i32>(load<i32>(program, RUNS), RUN_TO), cells);
  const nameHead = headOf(load<i32>(program, KEY_NAME), load<i32>(program, KEY_NAME + 4));
  const markerHead = headOf(load<i32>(program, NULL_MARKER), load<i32>(program, NULL_MARKER + 4));
  const keyQuote = load<i32>(program, FLAGS) & READS_QUOTES ? QUOTE : -1;
  const firstRow = area + 4 * load<i32>(area, ROW_COUNT);
  const last = min(lastRow, nextRow + 2 * (area + 4 * BATCH - firstRow));
  // A byte may be copied for each run, and may double.
  const longest = min(load<i32>(program, LONGEST_ROW), LONGEST_PLAIN_COPY / (2 * load<i32>(program, RUNS + 4) + 1));
  const room = area + COPIES_END - OVERREAD - 2 * LONGEST_PLAIN_COPY;
  let start = load<i32>(area, CURSOR);
  let out = load<i32>(area, COPIED);
  let row = firstRow;
  let cellEnds = nextCell;
  let entry = nextRow;
  store<i32>(cellEnds - 4, start - 1);
  for (; entry < last; entry += 8) {
    const afterCells = load<i32>(entry);
    if (afterCells - cellEnds !== 4 * cells) break;
    const lineEnd = load<i32>(afterCells - 4);
    const end = isClean ? lineEnd : lineEnd - i32(byteAt(lineEnd - 1) === CR);
    const first = byteAt(start);
    if (first === load<i32>(program, COMMENT)) break;
    if (first === (BYTE_ORDER_MARK & 0xff)) break;
    if (byteAt(end - 1) === BACKSLASH) break;
    if (end - start > longest) break;
    if (end - start < 3 * cells) if (first === QUOTE || first === load<i32>(program, DELIMITER)) break;

    let keyStart = load<i32>(cellEnds + keyCell - 4) + 1;
    let keyEnd = load<i32>(cellEnds + keyCell);
    if (!isClean) {
      const quotes = i32(byteAt(keyStart) === keyQuote);
      keyStart += quotes;
      keyEnd = min(keyEnd, end) - quotes;
    }
    if (keyStart === keyEnd) break;
    const head = inline.always(headOf(keyStart, keyEnd - keyStart));
    if (head === nameHead) break;
    if (head === markerHead) break;
    if (head === NULL_HEAD) break;

    if (isClean) {
      store<i32>(row, load<i32>(cellEnds + firstCell - 4) + 1, STARTS);
      store<i32>(row, load<i32>(cellEnds + endCell - 4), ENDS);
    } else {
      if (out >= room || inline.always(hasSpecialByte(keyStart, keyEnd, 0))) break;
      store<i32>(afterCells - 4, end);
      const next = inline.always(addFields(row, cellEnds, cells, out, program));
      store<i32>(afterCells - 4, lineEnd);
      if (next === 0) break;
      out = next;
    }
    store<i32>(row, keyStart, KEY_STARTS);
    store<i32>(row, keyEnd, KEY_ENDS);
    row += 4;
    start = lineEnd + 1;
    cellEnds = afterCells;
  }
  if (entry === nextRow) return;
  stopAt(entry, cellEnds, start, out, (row - area) >> 2);
  store<i32>(area, max(load<i32>(area, WIDEST), cells), WIDEST);
}

function stopAt(entry: i32, cellEnds: i32, start: i32, copied: i32, count: i32): void {
  if (entry > nextRow) store<i32>(area, load<i32>(entry - 4), LINES);
  nextRow = entry;
  nextCell = cellEnds;
  store<i32>(area, start, CURSOR);
  store<i32>(area, copied, COPIED);
  store<i32>(area, count, ROW_COUNT);
}

// The compiler makes a loop of its own for each.
function addCleanRows(): void {
  inline.always(addPlainRows(true));
}

function addOtherPlainRows(): void {
  inline.always(addPlainRows(false));
}

export function scanRows(): i32 {
  let status = MORE_ROWS;
  while (status === MORE_ROWS) {
    const before = nextRow;
    if (isPlain && inPlace && !metQuotes) addCleanRows();
    else if (isPlain) addOtherPlainRows();
    // Where one doubtful row follows another, there may be many.
    status = addRows(isPlain ? min(lastRow, nextRow + (nextRow === before ? 8 * 16 : 8)) : lastRow);
  }
  return status;
}

/** Goes no further than this entry of the index. */
function addRows(last: i32): i32 {
  const program = area + SCAN_PROGRAM;
  const closesRows = (load<i32>(program, FLAGS) & HAS_CLOSING_DELIMITER) !== 0;
  // A byte may be copied for each run and key part, and may double.
  const growth = 2 * (load<i32>(program, RUNS + 4) + load<i32>(program, KEY_COLUMNS + 4));
  const room = area + COPIES_END - OVERREAD;
  let start = load<i32>(area, CURSOR);
  let out = load<i32>(area, COPIED);
  let count = load<i32>(area, ROW_COUNT);
  let widest = load<i32>(area, WIDEST);
  let nullKeys = load<i32>(area, NULL_KEYS);
  let cellEnds = nextCell;
  let entry = nextRow;
  let status = last < lastRow ? MORE_ROWS : metIrregularRow ? IRREGULAR_ROW : END_OF_WINDOW;

  for (; entry < last; entry += 8) {
    const afterCells = load<i32>(entry);
    const lineEnd = load<i32>(afterCells - 4);
    const end = lineEnd - i32(lineEnd > start && byteAt(lineEnd - 1) === CR);
    let cells = (afterCells - cellEnds) >> 2;
    if (count === BATCH || i64(end - start + 2) * growth > i64(room - out)) {
      status = count === 0 ? IRREGULAR_ROW : BATCH_FULL;
      break;
    }
    if (end - start >= cells) {
      let next = 0;
      if (!inline.always(isSuspect(start, end, cells, closesRows, program))) {
        if (closesRows && cells > 1 && load<i32>(afterCells - 8) === end - 1) cells--;
        store<i32>(cellEnds - 4, start - 1);
        store<i32>(afterCells - 4, end);
        next =
          cells === load<i32>(program, SKIPPED_WIDTH)
            ? -1
            : inline.always(addRow(area + 4 * count, cellEnds, cells, out, program));
        store<i32>(afterCells - 4, lineEnd);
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
    cellEnds = afterCells;
  }
  stopAt(entry, cellEnds, start, out, count);
  store<i32>(area, widest, WIDEST);
  store<i32>(area, nullKeys, NULL_KEYS);
  return status;
}
