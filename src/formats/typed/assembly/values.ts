// Finds the traits of one value for type inference, such as being a date or having a leading zero. The byte after a
// value is never a digit, so a loop over digits needs no test for the end.
import { byteAt, SPACE, splat } from '../../../kernel/assembly/bytes';
import { NOT_SHORT, shortDate } from '../../parquet/assembly/short-values';
import { COLON, LETTER_T, LETTER_Z, MINUS, PLUS, POINT, ZERO } from '../../parquet/assembly/signs';
import * as layout from '../trait-layout';
import { survivesDouble } from './host';

/** Any number of up to this many digits keeps them all when it is converted to a double and back. */
const SAFE_DIGITS = 15;
const LARGEST_SAFE_INTEGER: u64 = 9007199254740991;
const INT64_DIGITS = 19;
const NANOSECOND_DIGITS = 9;

const LOWER_E = 0x65;
// Each of these constants is four bytes of text, read as one little-endian number.
const TRUE = 0x65757274;
const FALS = 0x736c6166;
const YEAR_ZERO = 0x30303030;
const FEBRUARY_29 = 0x39322d32;

function digitsAt(start: i32): i32 {
  let at = start;
  for (let run = 16; run === 16; at += run)
    run = ctz(~i8x16.bitmask(i8x16.lt_u(i8x16.sub(v128.load(at), splat(ZERO)), splat(10))));
  return at - start;
}

function valueOfDigits(start: i32, count: i32): u64 {
  let value: u64 = 0;
  for (let at = start; at < start + count; at++) value = 10 * value + u64(byteAt(at) - ZERO);
  return value;
}

function addDigits(column: i32, whole: i32, scale: i32): void {
  store<i32>(column, max(load<i32>(column, layout.MOST_WHOLE_DIGITS), whole), layout.MOST_WHOLE_DIGITS);
  store<i32>(column, min(load<i32>(column, layout.LEAST_SCALE), scale), layout.LEAST_SCALE);
  store<i32>(column, max(load<i32>(column, layout.MOST_SCALE), scale), layout.MOST_SCALE);
}

function traitsOfLongInteger(digits: i32, count: i32, isNegative: bool): i32 {
  const size = count > INT64_DIGITS ? u64.MAX_VALUE : valueOfDigits(digits, count);
  if (size > u64(i64.MAX_VALUE) + u64(isNegative)) return layout.BEYOND_DOUBLE | layout.BEYOND_INT64;
  return size > LARGEST_SAFE_INTEGER ? layout.BEYOND_DOUBLE : 0;
}

/**
 * Returns BEYOND_DOUBLE if a double would round the number. The test is slow, so a column that failed once skips it.
 */
function testDouble(start: i32, end: i32, column: i32): i32 {
  const hasFailed = (load<i32>(column, layout.TRAITS) & layout.BEYOND_DOUBLE) !== 0;
  return hasFailed || !survivesDouble(start, end) ? layout.BEYOND_DOUBLE : 0;
}

function isZero(start: i32, end: i32): bool {
  for (let at = start; at < end; at++) if (byteAt(at) > ZERO) return false;
  return true;
}

/**
 * Returns the flags for type inference of a number whose digits are followed by a letter at `at`. An exponent counts as
 * a float's only if it has a sign and follows one whole digit, as programs write it.
 */
function traitsOfExponent(start: i32, at: i32, end: i32, hasOneDigit: bool, column: i32): i32 {
  const hasSign = byteAt(at + 1) === PLUS || byteAt(at + 1) === MINUS;
  const digits = at + 1 + i32(hasSign);
  if ((byteAt(at) | 0x20) !== LOWER_E || digits >= end || digits + digitsAt(digits) !== end) return layout.TEXT;
  return hasSign && hasOneDigit ? layout.FLOAT_ONLY | testDouble(start, end, column) : layout.ODD_SPELLING;
}

function addNumber(start: i32, end: i32, digits: i32, whole: i32, column: i32): i32 {
  const hasPoint = byteAt(digits + whole) === POINT;
  const scale = hasPoint ? inline.always(digitsAt(digits + whole + 1)) : 0;
  const after = digits + whole + i32(hasPoint) + scale;
  if (whole + scale === 0) return layout.TEXT;
  inline.always(addDigits(column, whole, scale));
  const startsWithZero = byteAt(digits) === ZERO;
  const isOdd = byteAt(start) === PLUS || whole === 0 || (whole > 1 && startsWithZero) || (hasPoint && scale === 0);
  let traits = layout.NUMBER | (isOdd ? layout.ODD_SPELLING : 0);
  if (scale > 0 && byteAt(after - 1) === ZERO) traits |= scale === 1 ? layout.POINT_ZERO : layout.TRAILING_ZERO;
  if (after !== end) return traits | traitsOfExponent(start, after, end, whole === 1 && !startsWithZero, column);
  if (digits > start && startsWithZero && isZero(digits, end))
    traits |= hasPoint ? layout.FLOAT_ONLY : layout.ODD_SPELLING;
  if (hasPoint) return whole + scale > SAFE_DIGITS ? traits | testDouble(start, end, column) : traits;
  return traits | layout.INTEGER | (whole > SAFE_DIGITS ? traitsOfLongInteger(digits, whole, digits > start) : 0);
}

function isLeapDay(start: i32): bool {
  const year = u32(valueOfDigits(start, 4));
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return isLeapYear && byteAt(start + 5) === ZERO && load<i32>(start, 6) === FEBRUARY_29;
}

/** Returns whether the two bytes at an address are the digits of a number below `limit`. */
function isBelow(at: i32, limit: u32): bool {
  const tens = u32(byteAt(at) - ZERO);
  const ones = u32(byteAt(at + 1) - ZERO);
  return tens < 10 && ones < 10 && tens * 10 + ones < limit;
}

/**
 * Returns the flags for type inference of a value that starts with four digits and a hyphen, and so may be a date or a
 * timestamp.
 */
function addDateOrTimestamp(start: i32, end: i32, column: i32): i32 {
  if (end - start < 10 || load<i32>(start) === YEAR_ZERO) return layout.TEXT;
  if (inline.always(shortDate(start, 10)) === NOT_SHORT && !isLeapDay(start)) return layout.TEXT;
  if (end - start === 10) return layout.DATE;
  const time = start + 11;
  const hasSigns =
    (byteAt(time - 1) === LETTER_T || byteAt(time - 1) === SPACE) &&
    byteAt(time + 2) === COLON &&
    byteAt(time + 5) === COLON;
  if (!hasSigns || !isBelow(time, 24) || !isBelow(time + 3, 60) || !isBelow(time + 6, 60)) return layout.TEXT;
  const scale = byteAt(time + 8) === POINT ? digitsAt(time + 9) : 0;
  const isUtc = byteAt(end - 1) === LETTER_Z;
  if (time + 8 + i32(scale > 0) + scale + i32(isUtc) !== end || scale > NANOSECOND_DIGITS) return layout.TEXT;
  addDigits(column, 0, scale);
  const year = valueOfDigits(start, 4);
  return (isUtc ? layout.UTC_TIMESTAMP : layout.LOCAL_TIMESTAMP) | (year < 1678 || year > 2261 ? layout.FAR_YEAR : 0);
}

/**
 * Returns flags that say what kind of value a cell holds, and records its numbers of whole and fractional digits in its
 * column's statistics.
 */
export function addValue(start: i32, end: i32, column: i32): i32 {
  const length = end - start;
  if (length > layout.LONGEST_VALUE) return layout.TEXT;
  const digits = start + i32(byteAt(start) === MINUS || byteAt(start) === PLUS);
  const whole = inline.always(digitsAt(digits));
  if (whole === 4 && byteAt(start + 4) === MINUS) return addDateOrTimestamp(start, end, column);
  if (length === 4 && load<i32>(start) === TRUE) return layout.BOOLEAN;
  if (length === 5 && load<i32>(start) === FALS && byteAt(start + 4) === LOWER_E) return layout.BOOLEAN;
  return inline.always(addNumber(start, end, digits, whole, column));
}

/** A mask of the positions in `YYYY-MM-DD` that are not digits: the two hyphens, and the byte after the date. */
const DATE_SIGNS = (1 << 4) | (1 << 7) | (1 << 10);

/**
 * Does the work of `addValue` quickly for a date or a short number with no sign, and returns zero for any other value.
 * No branch here depends on the number's digits, so a processor predicts them all.
 */
export function addUsualValue(start: i32, end: i32, column: i32): i32 {
  const length = end - start;
  if (length > SAFE_DIGITS) return 0;
  const digits = i8x16.bitmask(i8x16.lt_u(i8x16.sub(v128.load(start), splat(ZERO)), splat(10)));
  const signs = ~digits & ((2 << length) - 1);
  if (signs === DATE_SIGNS && length === 10) {
    return load<i32>(start) !== YEAR_ZERO && inline.always(shortDate(start, 10)) !== NOT_SHORT ? layout.DATE : 0;
  }
  const whole = ctz(signs);
  const startsOddly = i32(whole === 0) | (i32(whole > 1) & i32(byteAt(start) === ZERO));
  if (startsOddly) return 0;
  if (whole === length) {
    inline.always(addDigits(column, whole, 0));
    return layout.NUMBER | layout.INTEGER;
  }
  const scale = length - whole - 1;
  if (popcnt(signs) !== 2 || byteAt(start + whole) !== POINT || scale === 0) return 0;
  inline.always(addDigits(column, whole, scale));
  const zero = select<i32>(layout.POINT_ZERO, layout.TRAILING_ZERO, scale === 1);
  return layout.NUMBER | select<i32>(zero, 0, byteAt(end - 1) === ZERO);
}
