// Builds and rearranges lists of cells. A cell in such a list is the address and the length of one value's bytes.

import { BAD_INDEX, CELL_BYTES, ENDS_EARLY } from '../codes';
import { fail } from './host';

export function setCell(cell: i32, start: i32, length: i32): void {
  store<i32>(cell, start);
  store<i32>(cell, length, 4);
}

export function findCells(from: i32, end: i32, width: i32, cells: i32, count: i32): i32 {
  const last = cells + count * CELL_BYTES;
  let at = from;
  if (width > 0) {
    if (i64(width) * count > end - at) fail(ENDS_EARLY);
    for (let cell = cells; cell < last; cell += CELL_BYTES, at += width) setCell(cell, at, width);
    return at;
  }
  for (let cell = cells; cell < last; cell += CELL_BYTES) {
    const length = load<i32>(at);
    at += 4;
    if (length < 0 || length > end - at) fail(ENDS_EARLY);
    setCell(cell, at, length);
    at += length;
  }
  return at;
}

export function lookUp(dictionary: i32, size: u32, indexes: i32, cells: i32, count: i32): void {
  for (let i = 0; i < count; i++) {
    const index = load<u32>(indexes + 4 * i);
    if (index >= size) fail(BAD_INDEX);
    store<u64>(cells + i * CELL_BYTES, load<u64>(dictionary + index * CELL_BYTES));
  }
}

export function spreadCells(
  cells: i32,
  present: i32,
  levels: i32,
  count: i32,
  level: i32,
  text: i32,
  length: i32,
): void {
  const nullCell = u64(u32(text)) | (u64(u32(length)) << 32);
  let next = cells + (present - 1) * CELL_BYTES;
  for (let i = count - 1; i >= 0; i--) {
    const isPresent = load<i32>(levels + 4 * i) === level;
    store<u64>(cells + i * CELL_BYTES, select<u64>(load<u64>(next), nullCell, isPresent));
    next -= i32(isPresent) * CELL_BYTES;
  }
}

export function totalLength(cells: i32, count: i32): i32 {
  let total: i64 = 0;
  for (let i = 0; i < count; i++) total += load<i32>(cells + i * CELL_BYTES, 4);
  return i32(min<i64>(total, i32.MAX_VALUE));
}
