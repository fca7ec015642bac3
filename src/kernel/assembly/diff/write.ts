// Writes the rows of a diff's result. operators/diff/change-writer.ts does the same for keys that the kernel hands
// back.
import { OUTPUT, OUTPUT_BYTES, WRITE_PROGRAM } from '../../area';
import {
  CHANGE_WORDS,
  CHANGED,
  COLUMN_BYTES,
  COLUMN_CELLS,
  COLUMN_IS_CHANGED,
  COLUMN_NAME,
  COLUMNS,
  KEY_COLUMNS,
  NULL_OUTPUT,
  REMOVED,
  ROW_WIDTH,
} from '../../diff';
import { area, copy, LF, NULL_CELL, TAB } from '../bytes';

const SEMICOLON = 0x3b;

/** The address at which the next byte of output is written. */
export let out = 0;
/** Whether some text has been left out because the output buffer was full. */
export let overflowed = false;

export function writeFrom(address: i32): void {
  out = address;
  overflowed = false;
}

function put(start: i32, length: i32, closer: i32): void {
  if (length >= area + OUTPUT + OUTPUT_BYTES - out) overflowed = true;
  else {
    out = inline.always(copy(out, start, length));
    store<u8>(out++, closer);
  }
}

/**
 * Writes a fixed text from the diff's block of settings. `text` points to two 32-bit integers: the text's address and
 * its length.
 */
function putText(text: i32, closer: i32): void {
  put(load<i32>(text), load<i32>(text, 4), closer);
}

function putCell(column: i32, side: i32, closer: i32): void {
  const start = load<i32>(column + 8 * side, COLUMN_CELLS);
  const length = load<i32>(column + 8 * side, COLUMN_CELLS + 4) - start;
  if (length === 2 && load<u16>(start) === NULL_CELL) putText(area + WRITE_PROGRAM + NULL_OUTPUT, closer);
  else put(start, length, closer);
}

/**
 * Starts a row of a diff's result with `changed`, `removed` or `added`. The key's cells follow, or all of the row's
 * cells if the result has whole rows.
 */
function putRowStart(kind: i32): void {
  const program = area + WRITE_PROGRAM;
  const width = load<i32>(program, ROW_WIDTH);
  putText(program + CHANGE_WORDS + 8 * kind, TAB);
  for (let place = 0; place < (width > 0 ? width : load<i32>(program, KEY_COLUMNS + 4)); place++) {
    const column = width > 0 ? place : load<i32>(load<i32>(program, KEY_COLUMNS) + 4 * place);
    putCell(load<i32>(program, COLUMNS) + COLUMN_BYTES * column, i32(kind !== REMOVED), TAB);
  }
}

/** Writes the result rows for the change between the rows that `findCells` has read, and returns their number. */
export function putChange(kind: i32, changes: i32): i32 {
  const program = area + WRITE_PROGRAM;
  const givesRows = load<i32>(program, ROW_WIDTH) > 0;
  if (givesRows || kind !== CHANGED) putRowStart(kind);
  if (kind !== CHANGED) {
    for (let nulls = givesRows ? 1 : 3; nulls > 0; nulls--) putText(program + NULL_OUTPUT, nulls > 1 ? TAB : LF);
    return 1;
  }
  for (let column = load<i32>(program, COLUMNS), left = changes; left > 0; column += COLUMN_BYTES) {
    if (!load<i32>(column, COLUMN_IS_CHANGED)) continue;
    left--;
    if (givesRows) putText(column + COLUMN_NAME, left > 0 ? SEMICOLON : LF);
    else {
      putRowStart(kind);
      putText(column + COLUMN_NAME, TAB);
      putCell(column, 0, TAB);
      putCell(column, 1, LF);
    }
  }
  return givesRows ? 1 : changes;
}
