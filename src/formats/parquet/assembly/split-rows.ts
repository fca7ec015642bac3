// Splits rows in the internal tab-separated `cells` format into a list of cells for each column.
import { byteAt, CR, ESCAPE, FIELD_SEPARATOR, LF, splat, TAB } from '../../../kernel/assembly/bytes';
import { CELL_BYTES } from '../codes';
import { listEnds } from './cell-ends';
import { setCell } from './cells';

const NULL_CELL = ESCAPE | (0x4e << 8);
const NULL_TEXT = memory.data<i32>([NULL_CELL]);

export function countRows(from: i32, end: i32): i32 {
  let rows = 0;
  v128.store(end, splat(0));
  for (let at = from; at < end; at += 16) rows += popcnt(i8x16.bitmask(i8x16.eq(v128.load(at), splat(LF))));
  return rows;
}

const WINDOW_BYTES = 2048;
/** A list of the addresses of the tabs and line ends in the stretch of rows that is being split. */
const ENDS = memory.data(4 * (WINDOW_BYTES + 64), 4);

export function splitRows(from: i32, end: i32, columns: i32, rows: i32, lists: i32): i32 {
  let padded = 0;
  const listBytes = rows * CELL_BYTES;
  const listsEnd = lists + columns * listBytes;
  let first = lists;
  let cell = first;
  let start = from;
  for (let at = from; at < end; at += WINDOW_BYTES) {
    const last = listEnds(at, min(at + WINDOW_BYTES, end), i32(ENDS));
    for (let next = i32(ENDS); next < last; next += 4) {
      const cellEnd = load<i32>(next);
      setCell(cell, start, cellEnd - start);
      start = cellEnd + 1;
      cell += listBytes;
      if (byteAt(cellEnd) === LF) {
        for (; cell < listsEnd; cell += listBytes, padded++) store<u64>(cell, nullCell());
        first += CELL_BYTES;
        cell = first;
      } else if (cell >= listsEnd) {
        return -1;
      }
    }
  }
  return padded;
}

/** Returns 1 if a cell is not null. `cell` is the cell's address and length, loaded as one 64-bit number. */
export function hasValue(cell: u64): i32 {
  return i32(cell >> 32 !== 2) | i32(i32(load<u16>(i32(cell))) !== NULL_CELL);
}

export function nullCell(): u64 {
  return u64(NULL_TEXT) | (u64(2) << 32);
}

export function dropNulls(cells: i32, count: i32, levels: i32): i32 {
  let present = 0;
  for (let i = 0; i < count; i++) {
    const cell = load<u64>(cells + i * CELL_BYTES);
    const isPresent = inline.always(hasValue(cell));
    store<u8>(levels + i, isPresent);
    store<u64>(cells + present * CELL_BYTES, cell);
    present += isPresent;
  }
  return present;
}

function unescaped(digit: i32): i32 {
  return digit === 0x31 ? TAB : digit === 0x32 ? LF : digit === 0x33 ? CR : digit === 0x34 ? FIELD_SEPARATOR : ESCAPE;
}

export function unescapeCells(cells: i32, count: i32): void {
  for (let cell = cells, last = cells + count * CELL_BYTES; cell < last; cell += CELL_BYTES) {
    const start = load<i32>(cell);
    const end = start + load<i32>(cell, 4);
    let at = start;
    for (let plain = 16; plain === 16 && at < end; at += plain) {
      plain = ctz(i8x16.bitmask(i8x16.eq(v128.load(at), splat(ESCAPE))) | 0x10000);
    }
    if (at >= end || !hasValue(load<u64>(cell))) continue;
    let to = at;
    for (; at < end; at++) store<u8>(to++, byteAt(at) === ESCAPE ? unescaped(byteAt(++at)) : byteAt(at));
    setCell(cell, start, to - start);
  }
}
