// Works on a column that is held as a list of values, and for each row an index into that list.
import { BAD_INDEX, CELL_BYTES, NO_VALUE } from '../codes';
import { fail } from './host';

export function appendCodes(codes: i32, count: i32, size: u32, first: i32, to: i32): void {
  let greatest: u32 = 0;
  for (let at = 0; at < 4 * count; at += 4) {
    greatest = max(greatest, load<u32>(codes + at));
    store<i32>(to + at, first + load<i32>(codes + at));
  }
  if (count > 0 && greatest >= size) fail(BAD_INDEX);
}

export function appendCells(cells: i32, count: i32, shift: i32, list: i32, first: i32, to: i32): void {
  for (let i = 0; i < count; i++) {
    store<u64>(list + (first + i) * CELL_BYTES, load<u64>(cells + i * CELL_BYTES) + i64(shift));
    store<i32>(to + 4 * i, first + i);
  }
}

export function spreadIndexes(indexes: i32, present: i32, levels: i32, count: i32, level: i32): void {
  let next = indexes + 4 * (present - 1);
  for (let i = count - 1; i >= 0; i--) {
    const isPresent = load<i32>(levels + 4 * i) === level;
    store<i32>(indexes + 4 * i, select<i32>(load<i32>(next), NO_VALUE, isPresent));
    next -= 4 * i32(isPresent);
  }
}

export function pickIndexes(indexes: i32, firstRow: i32, rowNumbers: i32, count: i32, to: i32): void {
  const start = indexes - 4 * firstRow;
  for (let at = 0; at < 4 * count; at += 4) store<i32>(to + at, load<i32>(start + 4 * load<i32>(rowNumbers + at)));
}

export function leastStep(rowNumbers: i32, count: i32): i32 {
  let least = 1;
  for (let at = rowNumbers, last = at + 4 * (count - 1); at < last; at += 4)
    least = min(least, load<i32>(at, 4) - load<i32>(at));
  return least;
}
