// Puts a result row together, as the join's block of output settings (its write program) says. The caller first points
// each table of the result at a row, and the row is then written piece by piece. `RowWriter` does the same in
// TypeScript, for the rows that are handed back.
import { PIECE_BYTES, PIECE_CLOSER, PIECE_FILLER, PIECE_MARKS, PIECE_SOURCES, PIECES, TABLE_FIELDS } from '../programs';
import { copy, FIELD_SEPARATOR, splat } from './bytes';

/** The start address that marks a table as having no row in the current result row, as in an outer join. */
export const MISSING = 0;

/**
 * Sets the current row of one table of the result, or gives it none if `start` is MISSING. It lists where each of the
 * row's fields starts, and where one more field would start.
 */
export function pointAt(table: i32, start: i32, end: i32): void {
  const list = load<i32>(table, TABLE_FIELDS);
  const last = inline.always(lastFieldOf(table));
  if (start !== MISSING) inline.always(listFields(list, last, start, end, splat(FIELD_SEPARATOR)));
  else for (let field = list; field <= last; field += 4) store<i32>(field, MISSING);
}

/** Returns the address of the last item in the list that says where the fields of a table's current row start. */
export function lastFieldOf(table: i32): i32 {
  return load<i32>(table, TABLE_FIELDS) + 4 * load<i32>(table, TABLE_FIELDS + 4) - 4;
}

/**
 * Lists where each field of a row starts. `list` and `last` are the addresses of the list's first and last 32-bit
 * integer.
 */
export function listFields(list: i32, last: i32, start: i32, end: i32, separators: v128): void {
  let at = start;
  store<i32>(list, start);
  for (let field = list + 4; field < last; ) {
    const found = i8x16.bitmask(i8x16.eq(v128.load(at), separators));
    if (found === 0) {
      at += 16;
      continue;
    }
    at += ctz(found) + 1;
    store<i32>(field, at);
    field += 4;
  }
  store<i32>(last, end + 1);
}

/**
 * Writes a result row in which both tables have a row, from the pieces of output that MATCHED_PIECES lists between
 * `first` and `last`. Returns the row's end, or zero if the row does not fit or is empty.
 */
export function writeMatchedRow(to: i32, limit: i32, first: i32, last: i32): i32 {
  let out = to;
  let piece = first;
  do {
    const start = load<i32>(load<i32>(piece));
    const length = load<i32>(load<i32>(piece), 4) - 1 - start;
    if (length >= limit - out) return 0;
    out = inline.always(copy(out, start, length));
    store<u8>(out++, load<i32>(piece, 4));
    piece += 8;
  } while (piece < last);
  return out === to + 1 ? 0 : out;
}

/** Returns the --indicator text that says which of the two tables have a row in the current result row. */
function markOf(piece: i32): i32 {
  const sources = load<i32>(piece, PIECE_SOURCES);
  const hasLeft = load<i32>(load<i32>(sources)) !== MISSING;
  const hasRight = load<i32>(load<i32>(sources, 4)) !== MISSING;
  return load<i32>(piece, PIECE_MARKS) + 8 * (i32(hasLeft) + 2 * i32(hasRight) - 1);
}

/**
 * Writes a result row and returns its end. Returns zero if the row would pass `limit`, or if it is empty, which some
 * formats spell specially.
 */
export function writeRow(to: i32, limit: i32, program: i32): i32 {
  let piece = load<i32>(program, PIECES);
  let out = to;
  for (const last = piece + PIECE_BYTES * load<i32>(program, PIECES + 4); piece < last; piece += PIECE_BYTES) {
    let source = load<i32>(piece, PIECE_SOURCES);
    let field = load<i32>(source);
    for (let left = load<i32>(piece, PIECE_SOURCES + 4); load<i32>(field) === MISSING && left > 1; left--) {
      source += 4;
      field = load<i32>(source);
    }
    let start = load<i32>(field);
    let length = load<i32>(field, 4) - 1 - start;
    if (start === MISSING || load<i32>(piece, PIECE_MARKS) !== 0) {
      const text = load<i32>(piece, PIECE_MARKS) === 0 ? piece + PIECE_FILLER : markOf(piece);
      start = load<i32>(text);
      length = load<i32>(text, 4);
    }
    if (length >= limit - out) return 0;
    out = inline.always(copy(out, start, length));
    store<u8>(out++, load<i32>(piece, PIECE_CLOSER));
  }
  return out === to + 1 ? 0 : out;
}
