// The second pass for the commonest rows: those of the usual width, with a key of one cell as it stands.
import {
  BATCH,
  COPIED,
  COPIES_END,
  CURSOR,
  ENDS,
  KEY_ENDS,
  KEY_STARTS,
  OVERREAD,
  ROW_COUNT,
  SCAN_PROGRAM,
  STARTS,
  WIDEST,
} from '../area';
import {
  COMMENT,
  DELIMITER,
  FLAGS,
  HAS_SINGLE_CELLS,
  KEY_COLUMNS,
  KEY_NAME,
  LONGEST_ROW,
  NULL_MARKER,
  READS_QUOTES,
  RUN_BYTES,
  RUN_FROM,
  RUN_TO,
  RUNS,
  USUAL_WIDTH,
} from '../programs';
import { area, BACKSLASH, byteAt, CR, QUOTE } from './bytes';
import { hasSpecialByte } from './keys';
import { addFields, addShortCells, BYTE_ORDER_MARK, inPlace, lastRow, nextCell, nextRow, stopAt } from './row-index';

/** What `headOf` makes of `\N`. */
const NULL_HEAD = 0x4e5c0002;
const LONGEST_PLAIN_COPY = 1 << 18;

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
  const firstRun = load<i32>(program, RUNS);
  const lastRun = firstRun + RUN_BYTES * load<i32>(program, RUNS + 4);
  // After one row with a long or a quoted cell, the rest of the batch is not tried.
  let hasShortCells = !inPlace && (load<i32>(program, FLAGS) & HAS_SINGLE_CELLS) !== 0;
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
      if (out >= room || inline.always(hasSpecialByte(keyStart, keyEnd))) break;
      store<i32>(afterCells - 4, end);
      let next = hasShortCells ? inline.always(addShortCells(row, cellEnds, out, firstRun, lastRun)) : 0;
      if (next === 0) {
        hasShortCells = false;
        next = inline.always(addFields(row, cellEnds, cells, out, program));
      }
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

// The compiler makes a loop of its own for each.
export function addCleanRows(): void {
  inline.always(addPlainRows(true));
}

export function addOtherPlainRows(): void {
  inline.always(addPlainRows(false));
}
