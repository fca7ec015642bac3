// A window's index of rows, and how far the second pass has come in it.
import { CELL_ENDS, COPIED, CURSOR, ENDS, LINES, OVERREAD, ROW_COUNT, ROW_ENDS, SCAN_PROGRAM, STARTS } from '../area';
import {
  CELLS_NEEDED,
  DELIMITER,
  FLAGS,
  HAS_CLOSING_DELIMITER,
  KEEP_QUOTES,
  KEY_COLUMNS,
  LINE_END,
  QUOTES_SPAN_LINES,
  READS_QUOTES,
  ROW_END,
  RUN_BYTES,
  RUN_CLOSER,
  RUN_DELIMITER,
  RUN_FROM,
  RUN_STYLE,
  RUN_TO,
  RUNS,
  USUAL_WIDTH,
  WIDTH,
} from '../programs';
import { area } from './bytes';
import { copyRun, copyShort, needsNoCopy } from './cells';
import { findStructure } from './structure';

export const BYTE_ORDER_MARK = 0xbfbbef;

// Places in the index: the next row, the end of the rows, and the next row's first cell.
export let nextRow = 0;
export let lastRow = 0;
export let nextCell = 0;
/** Rows are used where they lie. */
export let inPlace = false;
/** The key is one cell as it stands, and rows have a usual width with all the cells that are wanted. */
export let isPlain = false;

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
    (load<i32>(program, FLAGS) & HAS_CLOSING_DELIMITER) === 0 &&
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

export function stopAt(entry: i32, cellEnds: i32, start: i32, copied: i32, count: i32): void {
  if (entry > nextRow) store<i32>(area, load<i32>(entry - 4), LINES);
  nextRow = entry;
  nextCell = cellEnds;
  store<i32>(area, start, CURSOR);
  store<i32>(area, copied, COPIED);
  store<i32>(area, count, ROW_COUNT);
}

/** Returns the end of the copies, or zero for an irregular row. */
export function addFields(row: i32, cellEnds: i32, cells: i32, to: i32, program: i32): i32 {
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

/** A quicker form of `addFields` for a scan that has the flag HAS_SINGLE_CELLS. Returns zero unless each cell is short and needs no change. */
export function addShortCells(row: i32, cellEnds: i32, to: i32, firstRun: i32, lastRun: i32): i32 {
  let out = to;
  for (let run = firstRun; run < lastRun; run += RUN_BYTES) {
    const cell = cellEnds - 4 + 4 * load<i32>(run, RUN_FROM);
    const start = load<i32>(cell) + 1;
    const length = load<i32>(cell, 4) - start;
    if (inline.always(copyShort(out, start)) < length) return 0;
    out += length;
    store<u8>(out++, load<i32>(run, RUN_CLOSER));
  }
  store<i32>(row, to, STARTS);
  store<i32>(row, max(to, out - 1), ENDS);
  return out;
}
