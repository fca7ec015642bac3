// This module does the same as `spellCell` in formats/spelling.ts, for a whole list of cells.
import {
  BACKSLASH,
  byteAt,
  CR,
  controlsIn,
  copy,
  ESCAPE,
  FIELD_SEPARATOR,
  LF,
  QUOTE,
  splat,
  TAB,
} from '../../../kernel/assembly/bytes';
import { CELL_BYTES, CELLS, CSV, LITERAL } from '../codes';
import { setCell } from './cells';

const HAS_DELIMITER = 1;
const HAS_OTHERS = 2;

function signsIn(from: i32, length: i32, delimiter: i32): i32 {
  let delimiters = 0;
  let others = 0;
  for (let done = 0; done < length; done += 16) {
    const bytes = v128.load(from + done);
    const inCell = (1 << min(length - done, 16)) - 1;
    delimiters |= i8x16.bitmask(i8x16.eq(bytes, splat(delimiter))) & inCell;
    others |= i8x16.bitmask(v128.or(controlsIn(bytes), i8x16.eq(bytes, splat(QUOTE)))) & inCell;
  }
  return (i32(delimiters !== 0) * HAS_DELIMITER) | (i32(others !== 0) * HAS_OTHERS);
}

function writePair(to: i32, first: i32, second: i32): i32 {
  store<u16>(to, first | (second << 8));
  return to + 2;
}

/** Writes a cell with its quotes and escapes. Returns where the text ends, or zero if the style cannot represent it. */
function spellByBytes(start: i32, from: i32, length: i32, style: i32, delimiter: i32): i32 {
  // In TSV, a value that starts and ends with a quote is quoted again, so that it is read back unchanged.
  const isTsv = style === LITERAL && delimiter === TAB;
  let isQuoted = isTsv && length > 1 && byteAt(from) === QUOTE && byteAt(from + length - 1) === QUOTE;
  for (let at = from; style === CSV && !isQuoted && at < from + length; at++) {
    const byte = byteAt(at);
    isQuoted = byte === QUOTE || byte === CR || byte === LF || byte === delimiter;
  }
  let to = start;
  if (isQuoted) store<u8>(to++, QUOTE);
  for (let at = from; at < from + length; at++) {
    const byte = byteAt(at);
    const isBreak = byte === LF || byte === CR || (byte === TAB && style !== CSV && delimiter === TAB);
    if (isBreak && style === LITERAL) {
      const letter = byte === TAB ? 0x74 : byte === LF ? 0x6e : 0x72;
      if (letter === delimiter || delimiter === BACKSLASH) return 0;
      to = writePair(to, isTsv ? ESCAPE : BACKSLASH, letter);
    } else if (isBreak) to = writePair(to, ESCAPE, byte === TAB ? 0x31 : byte === LF ? 0x32 : 0x33);
    else if (byte === delimiter && style === LITERAL) return 0;
    else if (byte === ESCAPE) to = writePair(to, ESCAPE, 0x30);
    else if (byte === FIELD_SEPARATOR) to = writePair(to, ESCAPE, 0x34);
    else if (byte === QUOTE && isQuoted) to = writePair(to, QUOTE, QUOTE);
    else store<u8>(to++, byte);
  }
  if (isQuoted) store<u8>(to++, QUOTE);
  return to;
}

export function spellCells(
  style: i32,
  delimiter: i32,
  cells: i32,
  count: i32,
  spelled: i32,
  text: i32,
  empty: i32,
  emptyLength: i32,
): bool {
  let to = text;
  let isWhole = true;
  for (let place = 0, last = count * CELL_BYTES; place < last; place += CELL_BYTES) {
    const from = load<i32>(cells + place);
    const length = load<i32>(cells + place, 4);
    const signs = inline.always(signsIn(from, length, delimiter));
    const start = to;
    if (signs === 0) {
      setCell(spelled + place, length > 0 ? from : empty, length > 0 ? length : emptyLength);
      continue;
    }
    if (style === CSV && signs < HAS_OTHERS) {
      store<u8>(to, QUOTE);
      to = inline.always(copy(to + 1, from, length));
      store<u8>(to++, QUOTE);
    } else {
      to = spellByBytes(to, from, length, style, style === CELLS ? TAB : delimiter);
    }
    // A value that can't be written in the output's style of quoting is only marked with the address zero, as it may be
    // a dictionary entry that no row uses.
    if (to === 0) isWhole = false;
    setCell(spelled + place, to === 0 ? 0 : start, to === 0 ? 0 : to - start);
    to = max(to, start);
  }
  return isWhole;
}
