// Merges the sorted keys of a diff's two tables, and writes the rows that were removed, added or changed. Equal rows of
// a repeated key cancel each other first. A key that still has several rows in one table, or whose cells the kernel
// cannot compare, is handed back to operators/diff/key-differ.ts.
import { BATCH, OUTPUT, OUTPUT_LENGTH, PICKED, ROW_COUNT, WRITE_PROGRAM, WRITTEN } from '../../area';
import {
  ADDED,
  CANCELLED,
  CHANGED,
  COLUMN_BYTES,
  COLUMN_CHANGES,
  COLUMN_IS_CHANGED,
  COLUMNS,
  HAS_KEY,
  KEY_COUNTS,
  REMOVED,
  REPEATED,
  SAME,
} from '../../diff';
import { SLOT_BYTES, SLOT_ENTRY, SLOT_KEY_END } from '../../entries';
import { addToWord, area } from '../bytes';
import { cancelSameRows } from './cancel';
import { columnsEnd, compareRows, findCells, UNDECIDED } from './cells';
import { out, overflowed, putChange, writeFrom } from './write';

const NO_ENTRY = 0;
const SEVERAL = -1;

function count(kind: i32, amount: i32): void {
  addToWord(area + WRITE_PROGRAM + KEY_COUNTS + 4 * kind, amount);
}

/** Returns the only row in a range of sort slots that has not been cancelled, or else NO_ENTRY or SEVERAL. */
function remainingEntry(from: i32, end: i32): i32 {
  let entry = NO_ENTRY;
  for (let slot = from; slot < end; slot += SLOT_BYTES)
    if (load<i32>(slot) !== CANCELLED) entry = entry === NO_ENTRY ? load<i32>(slot, SLOT_ENTRY) : SEVERAL;
  return entry;
}

/**
 * Writes and counts the change of one key, which has at most one old and one new row left. Returns the number of result
 * rows, or UNDECIDED if the key is handed back to the TypeScript fallback.
 */
function diffRows(old: i32, later: i32, mayBeChanged: bool, handedBack: i32): i32 {
  const program = area + WRITE_PROGRAM;
  if (old === NO_ENTRY && later === NO_ENTRY) return 0;
  if (old === SEVERAL || later === SEVERAL || load<i32>(program, COLUMNS + 4) === 0) return UNDECIDED;
  if (old !== NO_ENTRY) findCells(old, 0);
  if (later !== NO_ENTRY) findCells(later, 1);
  const isPair = old !== NO_ENTRY && later !== NO_ENTRY;
  const changes = isPair ? compareRows() : 1;
  if (changes === 0) count(SAME, 1);
  if (changes <= 0) return changes;

  const kinds =
    isPair && mayBeChanged ? 1 << CHANGED : (i32(old !== NO_ENTRY) << REMOVED) | (i32(later !== NO_ENTRY) << ADDED);
  if (kinds & handedBack) return UNDECIDED;
  const before = out;
  let rows = 0;
  for (let remaining = kinds; remaining !== 0; remaining &= remaining - 1) rows += putChange(ctz(remaining), changes);
  if (overflowed) {
    writeFrom(before);
    return UNDECIDED;
  }
  for (let remaining = kinds; remaining !== 0; remaining &= remaining - 1) count(ctz(remaining), 1);
  if (kinds === 1 << CHANGED) {
    for (let column = load<i32>(program, COLUMNS); column < columnsEnd(); column += COLUMN_BYTES)
      addToWord(column + COLUMN_CHANGES, load<i32>(column, COLUMN_IS_CHANGED));
  }
  return rows;
}

export function diffKeys(from: i32, end: i32, newStart: i32, handedBack: i32, outputLength: i32, enough: i32): i32 {
  const hasKey = load<i32>(area + WRITE_PROGRAM, HAS_KEY) !== 0;
  const output = area + OUTPUT;
  let written = 0;
  let picked = 0;
  let key = from;
  writeFrom(output + outputLength);
  for (; key < end && picked < BATCH && out < output + enough; key = load<i32>(key, SLOT_KEY_END)) {
    const keyEnd = load<i32>(key, SLOT_KEY_END);
    let firstNew = key;
    while (firstNew < keyEnd && load<i32>(firstNew, SLOT_ENTRY) < newStart) firstNew += SLOT_BYTES;
    const repeats = max(firstNew - key, keyEnd - firstNew) > SLOT_BYTES;
    // The sort has finished, so its scratch memory after the slots can hold a temporary hash table.
    const pairs = repeats ? cancelSameRows(key, firstNew, keyEnd, end) : 0;
    if (repeats && hasKey && (handedBack >> REPEATED) & 1) break;
    const rows = diffRows(
      remainingEntry(key, firstNew),
      remainingEntry(firstNew, keyEnd),
      hasKey && !repeats,
      handedBack,
    );
    if (rows === UNDECIDED) break;
    written += rows;
    count(SAME, pairs);
    count(REPEATED, i32(repeats && hasKey));
    if (keyEnd - key === SLOT_BYTES) store<i32>(area + 4 * picked++, load<i32>(key, SLOT_ENTRY), PICKED);
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  store<i32>(area, written, WRITTEN);
  store<i32>(area, picked, ROW_COUNT);
  return key;
}
