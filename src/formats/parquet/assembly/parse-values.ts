// Parses text into plain Parquet values. A text that is spelled unusually or is invalid goes to `parseRare` in
// TypeScript.
import { byteAt, copy, SPACE } from '../../../kernel/assembly/bytes';
import * as codes from '../codes';
import { dateOf, daysOf, JULIAN_EPOCH, MICROS_IN_DAY, powerOfTen, SECONDS_IN_DAY } from './calendar';
import { parseRare } from './host';
import { NOT_SHORT, shortDate, shortNumber } from './short-values';
import { COLON, LETTER_P, LETTER_S, LETTER_T, LETTER_Z, MINUS, PLUS, POINT, ZERO } from './signs';

// The parser's state is its position, the end of the text, and whether the text has had the usual spelling so far.
let at = 0;
let end = 0;
let isUsual = true;
/** The number of digits after the point in the number that was read last. */
let places = 0;
/** The fraction of a second in the time that was read last, in the column's unit. */
let fraction: i64 = 0;

/** Any number of up to this many digits fits in 64 bits. */
const SAFE_DIGITS = 18;

function skip(sign: i32): bool {
  const isNext = at < end && byteAt(at) === sign;
  at += i32(isNext);
  return isNext;
}

function expect(sign: i32): void {
  if (!skip(sign)) isUsual = false;
}

function moreDigits(before: i64): i64 {
  let value = before;
  let next = at;
  for (const last = end; next < last; next++) {
    const digit = u32(byteAt(next) - ZERO);
    if (digit > 9) break;
    value = 10 * value + digit;
  }
  if (next === at) isUsual = false;
  at = next;
  return value;
}

/** Returns a number's digits without the point, and leaves their scale in `places`. */
function readNumber(mostDigits: i32): i64 {
  const isNegative = inline.always(skip(MINUS));
  const start = at;
  let value = inline.always(moreDigits(0));
  const point = at;
  if (inline.always(skip(POINT))) value = inline.always(moreDigits(value));
  places = max(at - point - 1, 0);
  if (point - start + places > mostDigits) isUsual = false;
  return isNegative ? -value : value;
}

function readTwoDigits(most: u32): u32 {
  const tens = u32(byteAt(at) - ZERO);
  const ones = u32(byteAt(at + 1) - ZERO);
  if (tens > 9 || ones > 9 || tens * 10 + ones > most) isUsual = false;
  at = min(at + 2, end + 1);
  return tens * 10 + ones;
}

function readDate(): i64 {
  const isNegative = skip(MINUS);
  const isLong = isNegative || skip(PLUS);
  const start = at;
  const digits = inline.always(moreDigits(0));
  if (isLong ? at - start > 9 : at - start !== 4) isUsual = false;
  const year = isNegative ? -digits : digits;
  expect(MINUS);
  const month = readTwoDigits(12);
  expect(MINUS);
  const day = readTwoDigits(31);
  const days = daysOf(year, month, day);
  if (month === 0 || day === 0 || (day > 28 && u32(dateOf(days) & 0xff) !== day)) isUsual = false;
  return days;
}

/** Reads the digits after a second's point, if there are any, into `fraction`. */
function readFraction(scale: i32): void {
  fraction = 0;
  if (!skip(POINT)) return;
  const start = at;
  const digits = moreDigits(0);
  if (at - start > SAFE_DIGITS) isUsual = false;
  const extra = powerOfTen(min(at - start, SAFE_DIGITS) - scale);
  if (digits % extra !== 0) isUsual = false;
  fraction = (digits / extra) * powerOfTen(scale - (at - start));
}

/** Reads a time of day and returns its whole seconds. The fraction of a second is left in `fraction`. */
function readTime(scale: i32): i64 {
  const hours = readTwoDigits(24);
  expect(COLON);
  const minutes = readTwoDigits(59);
  expect(COLON);
  const seconds = hours * 3600 + minutes * 60 + readTwoDigits(59);
  readFraction(scale);
  if (hours === 24 && (seconds > u32(SECONDS_IN_DAY) || fraction > 0)) isUsual = false;
  return seconds;
}

function readTimestamp(scale: i32): i64 {
  const midnight = readDate() * SECONDS_IN_DAY;
  fraction = 0;
  return skip(LETTER_T) || skip(SPACE) ? midnight + readTime(scale) : midnight;
}

function inUnit(seconds: i64, part: i64, perSecond: i64): i64 {
  const value = seconds * perSecond + part;
  // A product that has overflowed 64 bits differs greatly from the same product in floating point.
  if (abs(f64(value) - f64(seconds) * f64(perSecond)) > 1e18) isUsual = false;
  return value;
}

function readDuration(scale: i32): i64 {
  const sign: i64 = skip(MINUS) ? -1 : 1;
  expect(LETTER_P);
  expect(LETTER_T);
  const seconds = moreDigits(0);
  readFraction(scale);
  expect(LETTER_S);
  return inUnit(sign * seconds, sign * fraction, powerOfTen(scale));
}

function storeInt96(to: i32): void {
  const seconds = readTimestamp(9);
  const micros = inUnit(seconds, fraction / 1000, 1000000) + JULIAN_EPOCH * MICROS_IN_DAY;
  store<i64>(to, (micros % MICROS_IN_DAY) * 1000 + (fraction % 1000));
  store<i32>(to, i32(micros / MICROS_IN_DAY), 8);
}

function storeFloat(to: i32, width: i32): void {
  const isNegative = byteAt(at) === MINUS;
  // The digits and the power of ten are both exact as doubles, so their quotient is correctly rounded.
  const size = abs(f64(readNumber(15))) / f64(powerOfTen(places));
  const value = isNegative ? -size : size;
  if (width === 8) store<f64>(to, value);
  else if (width === 4) store<f32>(to, f32(value));
  else isUsual = false;
}

function storeWideDecimal(to: i32, width: i32, value: i64): void {
  for (let i = 0; i < width; i++) store<u8>(to + width - 1 - i, u8(value >> min(8 * i, 63)));
}

function storeUuid(to: i32): void {
  for (let i = 0; i < 32; i++) {
    if (i >= 8 && i <= 20 && i % 4 === 0) expect(MINUS);
    const sign = at <= end ? byteAt(at++) : 0;
    const isDigit = u32(sign - ZERO) < 10;
    if (!isDigit && u32((sign | 0x20) - 0x61) > 5) isUsual = false;
    store<u8>(to + (i >> 1), (byteAt(to + (i >> 1)) << 4) | (isDigit ? sign - ZERO : (sign | 0x20) - 0x57));
  }
}

function storeBytes(width: i32, cells: i32, last: i32, values: i32): i32 {
  let to = values;
  for (let cell = cells; cell < last; cell += codes.CELL_BYTES) {
    const length = load<i32>(cell, 4);
    if (width > 0 && length !== width) parseRare(load<i32>(cell), length, to);
    store<i32>(to, length);
    to = inline.always(copy(width > 0 ? to : to + 4, load<i32>(cell), length));
  }
  return to;
}

const TRUE = 0x65757274;
const FALS = 0x736c6166;

function storeBooleans(cells: i32, count: i32, values: i32): i32 {
  memory.fill(values, 0, (count + 7) >> 3);
  for (let i = 0; i < count; i++) {
    const text = load<i32>(cells + i * codes.CELL_BYTES);
    const length = load<i32>(cells + i * codes.CELL_BYTES, 4);
    const isTrue = length === 4 && load<i32>(text) === TRUE;
    if (!isTrue && (length !== 5 || load<i32>(text) !== FALS || byteAt(text + 4) !== 0x65)) parseRare(text, length, 0);
    store<u8>(values + (i >> 3), byteAt(values + (i >> 3)) | (i32(isTrue) << (i & 7)));
  }
  return values + ((count + 7) >> 3);
}

function storeUsual(
  kind: i32,
  width: i32,
  scale: i32,
  isUtc: bool,
  low: i64,
  high: i64,
  text: i32,
  length: i32,
  to: i32,
): bool {
  at = text;
  end = text + length;
  isUsual = true;
  let value: i64 = 0;
  if (kind <= codes.WIDE_DECIMAL) {
    value = readNumber(SAFE_DIGITS);
    // A decimal may be spelled with fewer places than its column has.
    if (places > scale || (places < scale && length + scale - places > SAFE_DIGITS)) isUsual = false;
    else value *= powerOfTen(scale - places);
  } else if (kind === codes.DATE) {
    value = readDate();
  } else if (kind === codes.DURATION) {
    value = readDuration(scale);
  } else if (kind === codes.TIME || kind === codes.TIMESTAMP) {
    const seconds = kind === codes.TIME ? readTime(scale) : readTimestamp(scale);
    value = inUnit(seconds, fraction, powerOfTen(scale));
  }
  if (kind === codes.FLOAT) storeFloat(to, width);
  else if (kind === codes.WIDE_DECIMAL) storeWideDecimal(to, width, value);
  else if (kind === codes.INT96) storeInt96(to);
  else if (kind === codes.UUID) storeUuid(to);
  else store<i64>(to, value);
  if (isUtc) expect(LETTER_Z);
  return isUsual && at === end && value >= low && value <= high;
}

export function parseValues(
  kind: i32,
  width: i32,
  scale: i32,
  isUtc: bool,
  low: i64,
  high: i64,
  cells: i32,
  count: i32,
  values: i32,
): i32 {
  const last = cells + count * codes.CELL_BYTES;
  if (kind === codes.BYTES) return storeBytes(width, cells, last, values);
  if (kind === codes.BOOLEAN) return storeBooleans(cells, count, values);
  let to = values;
  for (let cell = cells; cell < last; cell += codes.CELL_BYTES, to += width) {
    const text = load<i32>(cell);
    const length = load<i32>(cell, 4);
    let value = NOT_SHORT;
    if (kind <= codes.DECIMAL) value = inline.always(shortNumber(text, length, scale));
    else if (kind === codes.DATE) value = inline.always(shortDate(text, length));
    // Each value is stored as 8 bytes. A narrower one runs over into the next value's place, which is written after it.
    store<i64>(to, value);
    if (value === NOT_SHORT || value < low || value > high) {
      if (!storeUsual(kind, width, scale, isUtc, low, high, text, length, to)) parseRare(text, length, to);
    }
  }
  return to;
}
