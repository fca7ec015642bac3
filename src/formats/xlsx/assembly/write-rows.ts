// Writes rows in the internal tab-separated `cells` format as a sheet's XML, and gives the same bytes as
// ../cell-writer.ts.
//
// Each function that writes a cell continues its start tag, after the cell reference (such as `B2`), and returns the
// cell's end. It returns 0 for a rare value, such as text with a control character, and the TypeScript fallback then
// writes that one cell.
import { dtoa_buffered } from 'util/number';
import { BACKSLASH, byteAt, controlsIn, ESCAPE, LF, QUOTE, SPACE, splat, TAB } from '../../../kernel/assembly/bytes';
import { digitBits, MINUS, POINT, readEight, skipDigits, ZERO } from '../../../kernel/assembly/decimals/digits';
import { kindOfLongFraction } from '../../jsonl/assembly/long-numbers';
import { daysOf } from '../../parquet/assembly/calendar';
import { writeDecimal } from '../../parquet/assembly/format-values';
import * as layout from '../layout';
import { writeCell } from './host';
import { AMPERSAND, ESCAPE_START, GREATER_THAN, LESS_THAN, UNDERSCORE } from './xml';

const SHOWN_DIGITS = 15;
const LONGEST_TEXT = 32767;
const DAY_MS: i64 = 86400000;
const DAYS_BEFORE_1970 = 25569;
const FIRST_TRUE_DAY = 61;
const NULL_CELL = ESCAPE | (0x4e << 8);
const JSON_MARK = ESCAPE | (0x4a << 8);
const COLON = 0x3a;
const LETTER_Z = 0x5a;

/** Writes a constant of up to 32 ASCII characters. AssemblyScript stores each character in two bytes. */
function put(to: i32, text: string, length: i32): i32 {
  const from = changetype<i32>(text);
  v128.store(to, i8x16.narrow_i16x8_u(v128.load(from), v128.load(from, 16)));
  if (length > 16) v128.store(to, i8x16.narrow_i16x8_u(v128.load(from, 32), v128.load(from, 48)), 16);
  return to + length;
}

function append(to: i32, text: string): i32 {
  return inline.always(put(to, text, text.length));
}

function appendStyle(to: i32, style: i32): i32 {
  const end = append(to, ' s="0"');
  store<u8>(end - 2, ZERO + style);
  return end;
}

/** Tests for the first bytes of the spaces that lie beyond ASCII. A few other characters start with them too. */
function mayBeWideSpace(at: i32): bool {
  const start = load<u16>(at);
  if (start === 0x80e3) return byteAt(at + 2) === 0x80;
  return start === 0xa0c2 || start === 0x9ae1 || start === 0x80e2 || start === 0x81e2 || start === 0xbbef;
}

/** `escapeSign` is a backslash if the text is the inside of a JSON string, and 0 otherwise. */
function textCell(to: i32, start: i32, end: i32, escapeSign: i32): i32 {
  const first = end > start ? byteAt(start) : 0;
  const last = end > start ? byteAt(end - 1) : 0;
  if (end - start > LONGEST_TEXT || (first > 0x7f && mayBeWideSpace(start))) return 0;
  if (last > 0x7f && (mayBeWideSpace(end - 2) || mayBeWideSpace(end - 3))) return 0;
  const startsFormula = first === MINUS || first === 0x3d || first === 0x2b || first === 0x40;
  let out = inline.always(append(startsFormula ? appendStyle(to, layout.QUOTED_STYLE) : to, ' t="inlineStr"><is><t>'));
  if (first === SPACE || last === SPACE) out = append(out - 1, ' xml:space="preserve">');
  for (let at = start; ; ) {
    const bytes = v128.load(at);
    v128.store(out, bytes);
    const brackets = v128.or(i8x16.eq(bytes, splat(LESS_THAN)), i8x16.eq(bytes, splat(GREATER_THAN)));
    const escapes = v128.or(i8x16.eq(bytes, splat(escapeSign)), i8x16.eq(bytes, splat(UNDERSCORE)));
    const others = v128.or(i8x16.eq(bytes, splat(AMPERSAND)), i8x16.eq(bytes, splat(0xef)));
    const marks = i8x16.bitmask(v128.or(v128.or(brackets, escapes), v128.or(others, controlsIn(bytes))));
    const plain = min(ctz(marks | 0x10000), end - at);
    at += plain;
    out += plain;
    if (at === end) break;
    if (plain === 16) continue;
    const byte = byteAt(at);
    // The bytes EF BF start U+FFFE and U+FFFF, which XML cannot hold.
    if (byte < SPACE || byte === escapeSign || load<u16>(at) === ESCAPE_START || load<u16>(at) === 0xbfef) return 0;
    at++;
    if (byte === AMPERSAND) out = append(out, '&amp;');
    else if (byte === LESS_THAN || byte === GREATER_THAN) out = append(out, byte === LESS_THAN ? '&lt;' : '&gt;');
    else out++;
  }
  return inline.always(append(out, '</t></is></c>'));
}

function numberCell(to: i32, start: i32, end: i32): i32 {
  const first = start + i32(byteAt(start) === MINUS);
  const point = inline.always(skipDigits(first, end));
  const isWhole = point === end;
  if (point === first || end - start > 32 || (isWhole && first > start && byteAt(first) === ZERO)) return 0;
  if (!isWhole && (byteAt(point) !== POINT || inline.always(skipDigits(point + 1, end)) !== end)) return 0;
  let style = isWhole && end - start > 11 ? layout.INTEGER_STYLE : 0;
  if (end - start > SHOWN_DIGITS) {
    let significant = first;
    while (byteAt(significant) === ZERO || byteAt(significant) === POINT) significant++;
    if (end - significant - i32(!isWhole && significant < point) > SHOWN_DIGITS) {
      if (isWhole || byteAt(end - 1) <= ZERO || kindOfLongFraction(first, end) !== 0) return 0;
      style = layout.EXACT_STYLE;
    }
  }
  const out = inline.always(append(style === 0 ? to : appendStyle(to, style), '><v>'));
  v128.store(out, v128.load(start));
  v128.store(out, v128.load(start, 16), 16);
  return inline.always(append(out + end - start, '</v></c>'));
}

/** Returns the days since Excel's day 0 of a text such as 2024-01-31, or -1. */
function daysAt(at: i32): i64 {
  if ((digitBits(at) & 0x3ff) !== 0x36f || byteAt(at + 4) !== MINUS || byteAt(at + 7) !== MINUS) return -1;
  const month = u32(readEight(at + 5, 2));
  const day = u32(readEight(at + 8, 2));
  return month - 1 < 12 && day - 1 < 31 ? daysOf(readEight(at, 4), month, day) + DAYS_BEFORE_1970 : -1;
}

/** Returns the milliseconds of a text such as 12:00:00.5, or -1. */
function millisecondsAt(at: i32, end: i32): i64 {
  const places = end - at - 9;
  if ((digitBits(at) & 0xff) !== 0xdb || byteAt(at + 2) !== COLON || byteAt(at + 5) !== COLON) return -1;
  if (places !== -1 && (u32(places - 1) > 2 || byteAt(at + 8) !== POINT || skipDigits(at + 9, end) !== end)) return -1;
  const hours = readEight(at, 2);
  const minutes = readEight(at + 3, 2);
  const seconds = readEight(at + 6, 2);
  const fraction = places < 0 ? 0 : readEight(at + 9, places) * (places === 1 ? 100 : places === 2 ? 10 : 1);
  return hours < 24 && minutes < 60 && seconds < 60 ? 1000 * (3600 * hours + 60 * minutes + seconds) + fraction : -1;
}

function dateCell(to: i32, start: i32, end: i32, code: i32): i32 {
  const isTime = code === layout.AS_TIME;
  const isUtc = code === layout.AS_TIMESTAMP && byteAt(end - 1) === LETTER_Z;
  const days = isTime ? 0 : daysAt(start);
  let time: i64 = end - start === 10 && !isTime ? 0 : -1;
  if (isTime || byteAt(start + 10) === 0x54) time = millisecondsAt(isTime ? start : start + 11, end - i32(isUtc));
  if (time < 0 || (!isTime && days < FIRST_TRUE_DAY)) return 0;
  let style = isUtc ? layout.INSTANT_STYLE : layout.TIMESTAMP_STYLE;
  if (code !== layout.AS_TIMESTAMP) style = isTime ? layout.TIME_STYLE : layout.DATE_STYLE;
  let out = append(appendStyle(to, style), '><v>');
  if (time === 0) out = writeDecimal(out, days, 0);
  else {
    const length = i32(dtoa_buffered<f64>(layout.SCRATCH, f64(days * DAY_MS + time) / f64(DAY_MS)));
    out = put(out, changetype<string>(layout.SCRATCH), length);
  }
  return append(out, '</v></c>');
}

function booleanCell(to: i32, isTrue: bool): i32 {
  return append(to, isTrue ? ' t="b"><v>1</v></c>' : ' t="b"><v>0</v></c>');
}

function usualCell(to: i32, from: i32, end: i32, code: i32): i32 {
  const isJson = load<u16>(from) === JSON_MARK;
  const start = isJson ? from + 2 : from;
  const quotes = i32(isJson && byteAt(start) === QUOTE);
  if (quotes === 0 && (isJson || code === layout.AS_BOOLEAN)) {
    // The constants are the four bytes of `true`, and the first four of `false`, read as little-endian integers.
    if (end - start === 4 && load<u32>(start) === 0x65757274) return booleanCell(to, true);
    if (end - start === 5 && load<u32>(start) === 0x736c6166) return booleanCell(to, false);
    if (!isJson) return 0;
  }
  if (isJson ? quotes === 0 : code === layout.AS_NUMBER) return inline.always(numberCell(to, start, end));
  if (code >= layout.AS_DATE && code <= layout.AS_TIMESTAMP) return dateCell(to, start + quotes, end - quotes, code);
  return inline.always(textCell(to, start + quotes, end - quotes, isJson ? BACKSLASH : 0));
}

function appendLetters(to: i32, column: i32): i32 {
  const out = column < 26 ? to : appendLetters(to, column / 26 - 1);
  store<u8>(out, 0x41 + (column % 26));
  return out + 1;
}

function endOfCell(from: i32): i32 {
  let at = from - 16;
  let marks = 0;
  while (marks === 0) {
    at += 16;
    const bytes = v128.load(at);
    marks = i8x16.bitmask(v128.or(i8x16.eq(bytes, splat(TAB)), i8x16.eq(bytes, splat(LF))));
  }
  return at + ctz(marks);
}

/** Writes rows until the output is full or a row has too many cells. Returns the start of the first row not written. */
export function writeRows(to: i32, columns: i32): i32 {
  let row = layout.WINDOW;
  let written = layout.OUTPUT;
  while (row < to && written < layout.OUTPUT + layout.FULL_OUTPUT) {
    const number = load<i32>(layout.LAST_ROW) + 1;
    const digits = inline.always(append(written, '<row r="'));
    const length = writeDecimal(digits, number, 0) + 1 - digits;
    let out = inline.always(append(digits + length - 1, '">'));
    const reference = load<u64>(digits);
    let end = row - 1;
    for (let column = 0; column < columns && (column === 0 || byteAt(end) === TAB); column++) {
      const start = end + 1;
      end = inline.always(endOfCell(start));
      if (end === start + 2 && load<u16>(start) === NULL_CELL) continue;
      out = appendLetters(inline.always(append(out, '<c r="')), column);
      store<u64>(out, reference);
      out += length;
      const next = usualCell(out, start, end, byteAt(layout.CODES + column));
      out = next === 0 ? writeCell(column, start, end, out) : next;
    }
    if (end < row || byteAt(end) !== LF) break;
    written = inline.always(append(out, '</row>'));
    store<i32>(layout.LAST_ROW, number);
    row = end + 1;
  }
  store<i32>(layout.OUTPUT_LENGTH, written - layout.OUTPUT);
  return row;
}
