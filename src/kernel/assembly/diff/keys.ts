// Goes through the sorted keys of a diff, and writes those that are removed, added or changed. The reference, which takes
// the keys that this hands back, is operators/diff/key-differ.ts.
import { BATCH, OUTPUT, OUTPUT_BYTES, OUTPUT_LENGTH, PICKED, ROW_COUNT, WRITE_PROGRAM, WRITTEN } from '../../area';
import {
  ADDED,
  CHANGE_WORDS,
  CHANGED,
  COLUMN_BYTES,
  COLUMN_CELLS,
  COLUMN_CHANGES,
  COLUMN_IS_CHANGED,
  COLUMN_NAME,
  COLUMNS,
  HAS_KEY,
  KEY_COLUMNS,
  KEY_COUNTS,
  NULL_OUTPUT,
  REMOVED,
  REPEATED,
  ROW_WIDTH,
  SAME,
} from '../../diff';
import { SLOT_BYTES, SLOT_ENTRY, SLOT_KEY_END } from '../../entries';
import { area, copy, ESCAPE, LF, TAB } from '../bytes';
import { cancelSameRows } from './cancel';
import { columnsEnd, compareRows, findCells, UNDECIDED } from './cells';

/** The two bytes of NULL_CELL. */
const NULL_CELL = ESCAPE | (0x4e << 8);
const SEMICOLON = 0x3b;

let out = 0;
/** Something has been left out of the output for lack of room. */
let overflowed = false;

function put(start: i32, length: i32, closer: i32): void {
  if (length >= area + OUTPUT + OUTPUT_BYTES - out) overflowed = true;
  else {
    out = inline.always(copy(out, start, length));
    store<u8>(out++, closer);
  }
}

/** Writes a text of the program, which is given by the place of its address and its length. */
function putText(text: i32, closer: i32): void {
  put(load<i32>(text), load<i32>(text, 4), closer);
}

function putCell(column: i32, side: i32, closer: i32): void {
  const start = load<i32>(column + 8 * side, COLUMN_CELLS);
  const length = load<i32>(column + 8 * side, COLUMN_CELLS + 4) - start;
  if (length === 2 && load<u16>(start) === NULL_CELL) putText(area + WRITE_PROGRAM + NULL_OUTPUT, closer);
  else put(start, length, closer);
}

/** Writes the word for the change, and then the cells that say which row it is: those of the key, or all of them. */
function putRowStart(kind: i32): void {
  const program = area + WRITE_PROGRAM;
  const width = load<i32>(program, ROW_WIDTH);
  putText(program + CHANGE_WORDS + 8 * kind, TAB);
  for (let place = 0; place < (width > 0 ? width : load<i32>(program, KEY_COLUMNS + 4)); place++) {
    const column = width > 0 ? place : load<i32>(load<i32>(program, KEY_COLUMNS) + 4 * place);
    putCell(load<i32>(program, COLUMNS) + COLUMN_BYTES * column, i32(kind !== REMOVED), TAB);
  }
}

/** Writes the change of the rows whose cells were last found, and returns how many rows that took. */
function putChange(kind: i32, changes: i32): i32 {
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

function addTo(address: i32, amount: i32): void {
  store<i32>(address, load<i32>(address) + amount);
}

function count(kind: i32, amount: i32): void {
  addTo(area + WRITE_PROGRAM + KEY_COUNTS + 4 * kind, amount);
}

export function diffKeys(from: i32, end: i32, newStart: i32, handedBack: i32, outputLength: i32, enough: i32): i32 {
  const program = area + WRITE_PROGRAM;
  const hasKey = load<i32>(program, HAS_KEY);
  const output = area + OUTPUT;
  let written = 0;
  let picked = 0;
  let key = from;
  out = output + outputLength;
  overflowed = false;
  for (; key < end && picked < BATCH && out < output + enough; key = load<i32>(key, SLOT_KEY_END)) {
    const keyEnd = load<i32>(key, SLOT_KEY_END);
    let firstNew = key;
    while (firstNew < keyEnd && load<i32>(firstNew, SLOT_ENTRY) < newStart) firstNew += SLOT_BYTES;
    if (max(firstNew - key, keyEnd - firstNew) > SLOT_BYTES) {
      // The sort's spare room, which lies after the slots, is free again.
      const pairs = cancelSameRows(key, firstNew, keyEnd, end);
      if (2 * SLOT_BYTES * pairs < keyEnd - key || (handedBack >> REPEATED) & hasKey) break;
      count(SAME, pairs);
      count(REPEATED, hasKey);
      continue;
    }
    if (load<i32>(program, COLUMNS + 4) === 0) break;

    const entry = load<i32>(key, SLOT_ENTRY);
    const kind = firstNew === key ? ADDED : firstNew === keyEnd ? REMOVED : CHANGED;
    let changes = 0;
    if (kind === CHANGED) {
      changes = compareRows(entry, load<i32>(firstNew, SLOT_ENTRY));
      if (changes === 0) {
        count(SAME, 1);
        continue;
      }
      if (changes === UNDECIDED || !hasKey) break;
    } else findCells(entry, i32(kind === ADDED));
    if ((handedBack >> kind) & 1) break;

    const before = out;
    const rows = putChange(kind, changes);
    if (overflowed) {
      out = before;
      break;
    }
    written += rows;
    count(kind, 1);
    if (kind !== CHANGED) store<i32>(area + 4 * picked++, entry, PICKED);
    else {
      for (let column = load<i32>(program, COLUMNS); column < columnsEnd(); column += COLUMN_BYTES)
        addTo(column + COLUMN_CHANGES, load<i32>(column, COLUMN_IS_CHANGED));
    }
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  store<i32>(area, written, WRITTEN);
  store<i32>(area, picked, ROW_COUNT);
  return key;
}
