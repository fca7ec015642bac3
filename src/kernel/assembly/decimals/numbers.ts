// Finds the parts of a number that has no exponent, and writes its canonical spelling, in which equal numbers have
// equal bytes. values/numbers.ts does the same in TypeScript, for all spellings.
import { HANDED_BACK, NOT_A_NUMBER, PLAIN_DIGITS } from '../../scales';
import { byteAt, copy } from '../bytes';
import { MINUS, PLUS, POINT, skipDigits, ZERO } from './digits';

// `scanNumber` leaves a number's sign and the range of its whole digits here. Any fraction follows `wholeEnd` and a
// point.
export let isNegative = false;
export let wholeStart = 0;
export let wholeEnd = 0;

/** Finds a sign, digits, and perhaps a point and more digits. Returns where they end. The digits may be missing. */
export function scanNumber(from: i32, limit: i32): i32 {
  const sign = byteAt(from);
  isNegative = sign === MINUS;
  wholeStart = min(from + (i32(sign === MINUS) | i32(sign === PLUS)), limit);
  const end = inline.always(skipDigits(wholeStart, limit));
  wholeEnd = end;
  return end < limit && byteAt(end) === POINT ? skipDigits(end + 1, limit) : end;
}

/**
 * Scans a cell as a number, and drops its leading and trailing zeros. Returns its new end, HANDED_BACK or NOT_A_NUMBER.
 */
export function narrowNumber(from: i32, to: i32): i32 {
  let end = inline.always(scanNumber(from, to));
  if (end === wholeStart || (end < to && (byteAt(end) | 0x20) !== 0x65)) return NOT_A_NUMBER;
  if (end < to || wholeEnd === wholeStart || to - from > PLAIN_DIGITS) return HANDED_BACK;
  if (end > wholeEnd) {
    while (byteAt(end - 1) === ZERO) end--;
    if (end === wholeEnd + 1) end--;
  }
  while (wholeStart + 1 < wholeEnd && byteAt(wholeStart) === ZERO) wholeStart++;
  if (end === wholeStart + 1 && byteAt(wholeStart) === ZERO) isNegative = false;
  return end;
}

/**
 * Writes a number's canonical spelling, as `canonicalNumber` does, and returns its end, HANDED_BACK or NOT_A_NUMBER. If
 * the result is as long as the cell, it has the same bytes.
 */
export function writeNumberKey(from: i32, to: i32, out: i32): i32 {
  const end = inline.always(narrowNumber(from, to));
  if (end <= HANDED_BACK) return end;
  store<u8>(out, MINUS);
  return inline.always(copy(out + i32(isNegative), wholeStart, end - wholeStart));
}
