// Scans a window of rows in the internal tab-separated `cells` format, either to summarise each column's cells or to
// respell them for a typed writer. A window may end inside a row, so the current column is kept from one call to the
// next.
import { byteAt, copy, LF, QUOTE, sameBytes } from '../../../kernel/assembly/bytes';
import { listEnds } from '../../parquet/assembly/cell-ends';
import * as layout from '../trait-layout';
import { addUsualValue, addValue } from './values';

// Each of these constants is two bytes of text, read as one little-endian number.
const NULL_CELL = 0x4e10;
const JSON_MARK = 0x4a10;
const BACKSLASH_N = 0x4e5c;

/** The addresses of the records of the current column and of the last column. */
let current = 0;
let last = 0;

export function startRows(columns: i32): void {
  current = layout.COLUMNS;
  last = layout.COLUMNS + layout.COLUMN_BYTES * (columns - 1);
}

function columnAfter(column: i32, separator: i32): i32 {
  return byteAt(separator) === LF ? layout.COLUMNS : min(column + layout.COLUMN_BYTES, last);
}

/** Returns whether a cell is empty, `\N` or the null marker, by the same rule as `isNullCell` in rules/keys.ts. */
function isNullText(cell: i32, length: i32, column: i32): bool {
  const markerLength = load<i32>(column, layout.MARKER_LENGTH);
  if (length === 0 || (length === 2 && load<u16>(cell) === BACKSLASH_N)) return markerLength !== layout.NO_MARKER;
  return length === markerLength && sameBytes(cell, load<i32>(column, layout.MARKER), length);
}

/** Returns 1 if a cell that starts with JSON_MARK is a string, whose value lies between quotes. */
function quotesOf(cell: i32): i32 {
  return i32(byteAt(cell + 2) === QUOTE);
}

function addCell(cell: i32, end: i32, column: i32): i32 {
  if (load<u16>(cell) === NULL_CELL) return 0;
  if (inline.always(isNullText(cell, end - cell, column))) return layout.NEEDS_RESPELLING;
  if (load<u16>(cell) !== JSON_MARK)
    return inline.always(addUsualValue(cell, end, column)) || addValue(cell, end, column);
  return layout.NEEDS_RESPELLING | addValue(cell + 2 + quotesOf(cell), end - quotesOf(cell), column);
}

export function watchCells(to: i32): i32 {
  let column = current;
  let cell = layout.WINDOW;
  for (let at = cell; at < to; at += layout.STRETCH_BYTES) {
    const listEnd = listEnds(at, min(at + layout.STRETCH_BYTES, to), layout.ENDS);
    for (let next = layout.ENDS; next < listEnd; next += 4) {
      const end = load<i32>(next);
      const traits = load<i32>(column, layout.TRAITS);
      if ((traits & layout.TEXT) === 0) store<i32>(column, traits | inline.always(addCell(cell, end, column)));
      column = columnAfter(column, end);
      cell = end + 1;
    }
  }
  current = column;
  return cell;
}

function respell(cell: i32, end: i32, column: i32, out: i32): i32 {
  if ((load<i32>(column, layout.TRAITS) & layout.TEXT) === 0) {
    if (inline.always(isNullText(cell, end - cell, column))) {
      store<u16>(out, NULL_CELL);
      return out + 2;
    }
    if (load<u16>(cell) === JSON_MARK) return copy(out, cell + 2 + quotesOf(cell), end - cell - 2 - 2 * quotesOf(cell));
  }
  return inline.always(copy(out, cell, end - cell));
}

export function respellCells(to: i32): i32 {
  let column = current;
  let cell = layout.WINDOW;
  let out = layout.OUTPUT;
  for (let at = cell; at < to; at += layout.STRETCH_BYTES) {
    const listEnd = listEnds(at, min(at + layout.STRETCH_BYTES, to), layout.ENDS);
    for (let next = layout.ENDS; next < listEnd; next += 4) {
      const end = load<i32>(next);
      out = inline.always(respell(cell, end, column, out));
      store<u8>(out++, byteAt(end));
      column = columnAfter(column, end);
      cell = end + 1;
    }
  }
  current = column;
  store<i32>(layout.OUTPUT_LENGTH, out - layout.OUTPUT);
  return cell;
}
