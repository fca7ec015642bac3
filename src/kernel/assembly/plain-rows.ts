// The scanner's fast loop, for the commonest rows: those of the usual width whose key is one cell that needs no change.
// Each doubt about a row is one cheap test that ends the loop, and the general loop in rows.ts then takes that row.
import {
  BATCH,
  CELL_ENDS,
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
  KEY_COLUMNS,
  KEY_NAME,
  LISTED_CELLS,
  LONGEST_ROW,
  NULL_MARKER,
  READS_QUOTES,
  RUN_BYTES,
  RUN_CLOSER,
  RUN_FROM,
  RUN_TO,
  RUNS,
  USUAL_WIDTH,
} from '../programs';
import { area, BACKSLASH, byteAt, CR, pinned, QUOTE, SPACE, splat } from './bytes';
import { plainBytesIn } from './cells';
import { hasSpecialByte, NULL_SIGNATURE, signatureOf, signatureOfText } from './keys';
import { addFields, BYTE_ORDER_MARK, lastRow, nextRow, stopAt } from './row-index';
import { cellsOf, LINE_END_AT, listCells, ROW_ENTRY_BYTES } from './structure';

const LONGEST_PLAIN_COPY = 1 << 18;

/**
 * Copies a row's wanted cells with one vector store each, where no two are adjacent. Returns the end of the copies, or
 * zero if a cell is longer than 16 bytes or needs a change.
 */
function copyShortCells(ownArea: i32, to: i32, firstRun: i32, lastRun: i32, swaps: v128, spaces: v128): i32 {
  let out = to;
  let run = firstRun;
  do {
    const cell = ownArea + 4 * load<i32>(run, RUN_FROM);
    const start = load<i32>(cell, CELL_ENDS - 4) + 1;
    const length = load<i32>(cell, CELL_ENDS) - start;
    const bytes = v128.load(start);
    if (inline.always(plainBytesIn(bytes, swaps, spaces)) < length) return 0;
    v128.store(out, bytes);
    out += length;
    store<u8>(out++, load<i32>(run, RUN_CLOSER));
    run += RUN_BYTES;
  } while (run < lastRun);
  return out;
}

/**
 * The three ways in which the scanner's fast loop gets a row's fields: it points at them in the input, copies each
 * short cell with one vector store, or calls the general copying code.
 */
const IN_PLACE = 0;
const SHORT_CELLS = 1;
const ANY_FIELDS = 2;

/**
 * Adds rows to the batch with few branches, and stops at the first row that may need the general loop's checks. Returns
 * true if it stopped because a cell was too long, or had a special byte, for the SHORT_CELLS way of copying.
 */
function addPlainRows(copying: i32): bool {
  const ownArea = area;
  const program = pinned(area + SCAN_PROGRAM);
  const cells = load<i32>(program, USUAL_WIDTH);
  const listed = load<i32>(program, LISTED_CELLS);
  const firstRun = load<i32>(program, RUNS);
  const lastRun = pinned(firstRun + RUN_BYTES * load<i32>(program, RUNS + 4));
  // The addresses below point into the list of cell ends. Each is one 32-bit integer before a cell's own end, because a
  // cell starts where the previous one ends.
  const cellStarts = area + CELL_ENDS - 4;
  const keyCell = pinned(cellStarts + 4 * load<i32>(load<i32>(program, KEY_COLUMNS)));
  const firstCell = pinned(cellStarts + 4 * load<i32>(firstRun, RUN_FROM));
  const afterLastCell = pinned(cellStarts + 4 * min(load<i32>(firstRun, RUN_TO), cells));
  const afterRow = pinned(cellStarts + 4 * cells);
  const nameSignature = signatureOfText(program + KEY_NAME);
  const markerSignature = signatureOfText(program + NULL_MARKER);
  const comment = load<i32>(program, COMMENT);
  const keyQuote = pinned(load<i32>(program, FLAGS) & READS_QUOTES ? QUOTE : -1);
  const swaps = pinned(splat(QUOTE ^ SPACE));
  const spaces = pinned(splat(SPACE));
  // Limit the row's length so that its copy fits in the buffer. In the worst case, every range of wanted columns copies
  // the whole row, and escaping doubles each byte.
  const longest = pinned(
    min(load<i32>(program, LONGEST_ROW), LONGEST_PLAIN_COPY / (2 * load<i32>(program, RUNS + 4) + 1)),
  );
  const shortest = pinned(3 * cells);
  const room = pinned(area + COPIES_END - OVERREAD - 2 * LONGEST_PLAIN_COPY);
  let row = area + 4 * load<i32>(area, ROW_COUNT);
  const last = pinned(min(lastRow, nextRow + 2 * (area + 4 * BATCH - row)));
  let start = load<i32>(area, CURSOR);
  let out = load<i32>(area, COPIED);
  let entry = nextRow;
  let metOtherCell = false;
  for (; entry < last; entry += ROW_ENTRY_BYTES) {
    if (inline.always(cellsOf(entry)) !== cells) break;
    const lineEnd = load<i32>(entry, LINE_END_AT);
    const end = copying === IN_PLACE ? lineEnd : lineEnd - i32(byteAt(lineEnd - 1) === CR);
    const first = byteAt(start);
    if (first === comment) break;
    if (first === (BYTE_ORDER_MARK & 0xff)) break;
    if (byteAt(end - 1) === BACKSLASH) break;
    if (end - start > longest) break;
    if (end - start < shortest) if (first === QUOTE || first === load<i32>(program, DELIMITER)) break;

    inline.always(listCells(ownArea, start, listed));
    store<i32>(afterRow, end);
    let keyStart = load<i32>(keyCell) + 1;
    let keyEnd = load<i32>(keyCell, 4);
    if (copying !== IN_PLACE) {
      if (inline.always(plainBytesIn(v128.load(keyStart), swaps, spaces)) < keyEnd - keyStart) {
        const quotes = i32(byteAt(keyStart) === keyQuote);
        keyStart += quotes;
        keyEnd -= quotes;
        if (inline.always(hasSpecialByte(keyStart, keyEnd))) break;
      }
    }
    if (keyStart === keyEnd) break;
    const signature = inline.always(signatureOf(keyStart, keyEnd));
    if (signature === nameSignature) break;
    if (signature === markerSignature) break;
    if (signature === NULL_SIGNATURE) break;
    store<i32>(row, keyStart, KEY_STARTS);
    store<i32>(row, keyEnd, KEY_ENDS);

    if (copying === IN_PLACE) {
      store<i32>(row, load<i32>(firstCell) + 1, STARTS);
      store<i32>(row, load<i32>(afterLastCell), ENDS);
    } else if (out >= room) break;
    else if (copying === SHORT_CELLS) {
      const next = inline.always(copyShortCells(ownArea, out, firstRun, lastRun, swaps, spaces));
      if (next === 0) {
        metOtherCell = true;
        break;
      }
      store<i32>(row, out, STARTS);
      store<i32>(row, next - 1, ENDS);
      out = next;
    } else {
      const next = inline.always(addFields(row, ownArea + CELL_ENDS, cells, out, program));
      if (next === 0) break;
      out = next;
    }
    row += 4;
    start = lineEnd + 1;
  }
  if (entry > nextRow) {
    stopAt(entry, start, out, (row - area) >> 2);
    store<i32>(area, max(load<i32>(area, WIDEST), cells), WIDEST);
  }
  return metOtherCell;
}

// Each way of copying a row's fields has its own function, so that the compiler makes a specialised loop for it.
export function addRowsInPlace(): bool {
  return inline.always(addPlainRows(IN_PLACE));
}

export function addRowsOfShortCells(): bool {
  return inline.always(addPlainRows(SHORT_CELLS));
}

export function addRowsOfAnyFields(): bool {
  return inline.always(addPlainRows(ANY_FIELDS));
}
