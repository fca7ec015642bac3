// Holds the state that the scanner's loops share: the index of a window's rows, and how far it has been read. It also
// copies a row's wanted cells into fields.
import { COPIED, CURSOR, ENDS, LINES, OVERREAD, ROW_COUNT, ROW_ENDS, SCAN_PROGRAM, STARTS } from '../area';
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
import { copyRun, needsNoCopy } from './cells';
import { findRows, LINE_END_AT, linesUpTo, ROW_ENTRY_BYTES } from './structure';

export const BYTE_ORDER_MARK = 0xbfbbef;

// `nextRow` is the address of the next unread row's entry in ROW_ENDS, and `lastRow` is the end of that list.
export let nextRow = 0;
export let lastRow = 0;
/** Whether the window's rows need no change, so that the batch can point at them without copying. */
export let inPlace = false;
/**
 * Whether the fast loop can be used: the key is one cell, and rows have a usual width that includes all wanted cells.
 */
export let isPlain = false;

export function indexWindow(from: i32, to: i32, isNew: bool): void {
  const program = area + SCAN_PROGRAM;
  if (isNew) {
    const run = load<i32>(program, RUNS);
    const delimiter = load<i32>(program, DELIMITER);
    // Pad the window with letters, so that vector loads find no separator or line end beyond it.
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
  lastRow = findRows(from, to, load<i32>(area, LINES));
}

/**
 * Steps over a row that the TypeScript scanner has read. Returns false if the index disagrees on where that row ends.
 */
export function skipRow(next: i32): bool {
  if (nextRow === lastRow || load<i32>(nextRow, LINE_END_AT) + 1 !== next) return false;
  if (linesUpTo(next - 1) !== load<i32>(area, LINES)) return false;
  nextRow += ROW_ENTRY_BYTES;
  store<i32>(area, next, CURSOR);
  return true;
}

/** Records how far the scan has come. `entry` is the first unread row's entry in the index, and `start` its address. */
export function stopAt(entry: i32, start: i32, copied: i32, count: i32): void {
  if (entry > nextRow) store<i32>(area, linesUpTo(start - 1), LINES);
  nextRow = entry;
  store<i32>(area, start, CURSOR);
  store<i32>(area, copied, COPIED);
  store<i32>(area, count, ROW_COUNT);
}

/** Copies a row's wanted cells into fields. Returns the end of the copies, or zero if the row is irregular. */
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
