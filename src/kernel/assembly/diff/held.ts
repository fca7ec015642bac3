// Drops a diff's unchanged rows early, by looking each new row up in a hash table of the old table. The old records are
// marked as they are met, so that only the others need to be diffed. operators/diff/held-router.ts explains the design.
import { ENDS, KEY_ENDS, KEY_STARTS, MATCHED_ROWS, STARTS } from '../../area';
import { COUNT, ENTRY_BYTES, ID, KEY, KEY_LENGTH, NO_RECORD, PAGE_ENTRIES, PAGE_ROWS, ROW_LENGTH } from '../../records';
import { area, sameBytes } from '../bytes';

// When a new row finds its key in the old table, one of the two bits below is set in the ID field of the old row's
// record. No table has enough rows for an ID to need those bits.
/** This mark says that a new row with the same bytes as the old record has been dropped. */
const MET_EQUAL = 1 << 30;
/** This mark says that a new row with the old record's key was kept, and goes on to the full comparison. */
const MET_OTHER = 1 << 29;

function setRow(row: i32, start: i32, end: i32, keyStart: i32, keyEnd: i32): void {
  store<i32>(row, start, STARTS);
  store<i32>(row, end, ENDS);
  store<i32>(row, keyStart, KEY_STARTS);
  store<i32>(row, keyEnd, KEY_ENDS);
}

export function dropHeldRows(count: i32, heads: i32, isInKernel: bool): i32 {
  let to = area;
  for (let row = area, end = area + 4 * count; row < end; row += 4) {
    const record = load<i32>(heads + row - area);
    const start = load<i32>(row, STARTS);
    const length = load<i32>(row, ENDS) - start;
    if (record !== NO_RECORD) {
      const isEqual =
        isInKernel &&
        load<i32>(record, COUNT) === 1 &&
        load<i32>(record, ROW_LENGTH) === length &&
        inline.always(sameBytes(record + KEY + load<i32>(record, KEY_LENGTH), start, length));
      if (isEqual && !(atomic.or<i32>(record, MET_EQUAL, ID) & MET_EQUAL)) continue;
      atomic.or<i32>(record, MET_OTHER, ID);
    }
    setRow(to, start, start + length, load<i32>(row, KEY_STARTS), load<i32>(row, KEY_ENDS));
    to += 4;
  }
  return (to - area) >> 2;
}

export function listUnsettledRows(page: i32, onlyIfMetEqual: bool): i32 {
  let row = area;
  let metEqual = 0;
  for (let entry = page, end = page + ENTRY_BYTES * load<i32>(page, PAGE_ROWS); entry < end; entry += ENTRY_BYTES) {
    const record = load<i32>(entry, PAGE_ENTRIES + 4);
    const marks = load<i32>(record, ID) & (MET_EQUAL | MET_OTHER);
    if (marks === MET_EQUAL || (onlyIfMetEqual && !(marks & MET_EQUAL))) continue;
    const start = record + KEY + load<i32>(record, KEY_LENGTH);
    setRow(row, start, start + load<i32>(record, ROW_LENGTH), record + KEY, start);
    row += 4;
    metEqual += i32((marks & MET_EQUAL) !== 0);
  }
  store<i32>(area, metEqual, MATCHED_ROWS);
  return (row - area) >> 2;
}
