// Puts rows together from pieces, each of which is a column with a range of bytes for every row. A row with a cell that
// needs quotes or escapes is handed back to `Weaver` in TypeScript.
import { EXPRESSIONS_REGION } from '../../area';
import {
  ALREADY_SPELLED,
  ENDS_OF_PAIR,
  HANDED_BACK_START,
  NO_CLOSER,
  NULL_START,
  PIECE_BASE,
  PIECE_BYTES,
  PIECE_CLOSER,
  PIECE_DELIMITER,
  PIECE_EMPTY,
  PIECE_NULL,
  PIECE_PAIR,
  PIECES,
  SELECTED,
  STOPPED_AT,
  WOVEN_PAIR,
} from '../../regions/expressions';
import { area, controlsIn, copy, QUOTE, splat } from '../bytes';

function needsSpelling(start: i32, end: i32, delimiter: i32): bool {
  for (let at = start; at < end; at += 16) {
    const bytes = v128.load(at);
    const signs = v128.or(i8x16.eq(bytes, splat(QUOTE)), i8x16.eq(bytes, splat(delimiter)));
    const marks = i8x16.bitmask(v128.or(controlsIn(bytes), signs));
    if (marks !== 0) return at + ctz(marks) < end;
  }
  return false;
}

/** Writes one row from its pieces, and returns its end. Returns zero to hand the row back. */
function weaveRow(row: i32, first: i32, last: i32, to: i32, limit: i32): i32 {
  let out = to;
  for (let piece = first; piece < last; piece += PIECE_BYTES) {
    const pair = load<i32>(piece, PIECE_PAIR) + 4 * row;
    const place = load<i32>(pair);
    if (place === HANDED_BACK_START) return 0;
    let start = place + load<i32>(piece, PIECE_BASE);
    let length = load<i32>(pair, ENDS_OF_PAIR) - place;
    const delimiter = load<i32>(piece, PIECE_DELIMITER);
    if (place === NULL_START || length === 0) {
      const text = piece + (place === NULL_START ? PIECE_NULL : PIECE_EMPTY);
      start = load<i32>(text);
      length = load<i32>(text, 4) - start;
    } else if (delimiter !== ALREADY_SPELLED && inline.always(needsSpelling(start, start + length, delimiter))) {
      return 0;
    }
    if (length >= limit - out) return 0;
    out = inline.always(copy(out, start, length));
    const closer = load<i32>(piece, PIECE_CLOSER);
    store<u8>(out, closer);
    out += i32(closer !== NO_CLOSER);
  }
  return out;
}

export function weaveCells(first: i32, count: i32, pieces: i32, to: i32, limit: i32): i32 {
  const region = area + EXPRESSIONS_REGION;
  let out = to;
  let at = first;
  for (; at < count; at++) {
    const row = load<i32>(region + 4 * at, SELECTED);
    const end = inline.always(weaveRow(row, region + PIECES, region + PIECES + pieces * PIECE_BYTES, out, limit));
    if (end === 0) break;
    store<i32>(region + 4 * at, out, WOVEN_PAIR);
    store<i32>(region + 4 * at, end - 1, WOVEN_PAIR + ENDS_OF_PAIR);
    out = end;
  }
  store<i32>(region, out, STOPPED_AT);
  return at;
}
