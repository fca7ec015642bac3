// Spells a cell's number as JSON, and gives what `numberAs` in ../cell-values.ts gives.
//
// A number is read as an integer of up to 18 digits and a scale. It is rounded to the 15 digits that Excel shows in
// decimal arithmetic, so no double has to be printed. For rare values, such as numbers that JavaScript spells with an
// exponent and dates before March 1900, the functions return 0 and the TypeScript fallback spells the value.
import { byteAt, QUOTE } from '../../../kernel/assembly/bytes';
import { digitBits, MINUS, PLUS, POINT, ZERO } from '../../../kernel/assembly/decimals/digits';
import { errorOfDouble, kindOfLongFraction } from '../../jsonl/assembly/long-numbers';
import { FRACTION, INTEGER } from '../../jsonl/layout';
import { writeDate, writeDecimal, writeTime, writeTimestamp } from '../../parquet/assembly/format-values';
import * as layout from '../layout';

const SHOWN_DIGITS = 15;
/** Ten to this power is the greatest that a double holds exactly. */
const MOST_PLACES: u32 = 22;
const DAY_MS: i64 = 86400000;
/** Excel's days are those of the calendar from March 1900 on. The last day is some years before the year 10000. */
const FIRST_TRUE_DAY = 61;
const LAST_DAY = 2950000;

/** The number that was last read is `digits` with the point moved left by `scale`. It has `count` significant digits. */
let digits: i64 = 0;
let scale = 0;
let count = 0;

function readNumber(start: i32, end: i32): bool {
  let value: i64 = 0;
  let significant = 0;
  let point = 0;
  let at = start;
  for (; at < end; at++) {
    const digit = u32(byteAt(at) - ZERO);
    if (digit < 10) {
      value = 10 * value + digit;
      significant += i32(value !== 0);
      if (significant > 18) return false;
    } else if (byteAt(at) === POINT && point === 0 && at > start) point = at + 1;
    else break;
  }
  if (at === start) return false;
  digits = value;
  count = significant;
  scale = point === 0 ? 0 : at - point;
  if (at === end) return true;
  const sign = byteAt(at + 1);
  const first = at + 1 + i32(sign === MINUS || sign === PLUS);
  if ((byteAt(at) | 0x20) !== 0x65 || first >= end || end - first > 2) return false;
  let exponent = 0;
  for (at = first; at < end; at++) {
    if (u32(byteAt(at) - ZERO) > 9) return false;
    exponent = 10 * exponent + byteAt(at) - ZERO;
  }
  scale += sign === MINUS ? exponent : -exponent;
  return true;
}

function divisor(): f64 {
  let power = 1.0;
  for (let place = 0; place < scale; place++) power *= 10;
  return power;
}

/**
 * Rounds the number that was read last to the 15 digits that Excel shows, as its nearest double would be rounded.
 * Returns false if that double lies too close to halfway between two results to tell.
 */
function roundToShownDigits(): bool {
  const unit: i64 = count === 16 ? 10 : count === 17 ? 100 : 1000;
  const aboveHalf = f64((digits % unit) - unit / 2) - errorOfDouble(digits, divisor());
  digits = digits / unit + i64(aboveHalf > 0);
  scale -= count - SHOWN_DIGITS;
  return abs(aboveHalf) > 1e-6;
}

function summarise(summary: i32, wholeDigits: i32, places: i32): void {
  store<i32>(summary, places > 0 ? FRACTION : INTEGER, layout.KINDS);
  store<i32>(summary, wholeDigits, layout.WHOLE_DIGITS);
  store<i32>(summary, places, layout.SCALE);
}

/** Most numbers are short, and have no zeros at either end that would have to go. Those are copied as they are. */
function copyNumber(to: i32, start: i32, first: i32, end: i32, summary: i32): i32 {
  const length = end - first;
  if (u32(length - 1) >= u32(SHOWN_DIGITS) || u32(byteAt(first) - ZERO - 1) > 8) return 0;
  const others = ~inline.always(digitBits(first));
  const wholeDigits = ctz(others);
  const hasFraction = wholeDigits < length;
  if (hasFraction && (byteAt(first + wholeDigits) !== POINT || ctz(others & (others - 1)) !== length)) return 0;
  if (hasFraction && byteAt(end - 1) <= ZERO) return 0;
  v128.store(to, v128.load(start));
  summarise(summary, wholeDigits, hasFraction ? length - wholeDigits - 1 : 0);
  return to + end - start;
}

function spellNumber(to: i32, first: i32, end: i32, isNegative: bool, isExact: bool, summary: i32): i32 {
  // Tiny numbers, which JavaScript writes with an exponent, -0 and integers of over 15 digits are left to TypeScript.
  if (count - scale > SHOWN_DIGITS || (count === 0 ? isNegative : count - scale < -5)) return 0;
  if (count > SHOWN_DIGITS && !(isExact ? kindOfLongFraction(first, end) === 0 : roundToShownDigits())) return 0;
  for (; scale > 0 && digits % 10 === 0; scale--) digits /= 10;
  const out = writeDecimal(to, isNegative ? -digits : digits, scale);
  const wholeDigits = out - to - i32(isNegative) - scale - i32(scale > 0);
  summarise(summary, wholeDigits, scale);
  return wholeDigits > SHOWN_DIGITS ? 0 : out;
}

function spellDays(to: i32, code: i32, summary: i32): i32 {
  const days = f64(digits) / divisor();
  if (code === layout.AS_TIME ? days > 0.999999 : days < FIRST_TRUE_DAY || days > LAST_DAY) return 0;
  const exact = days * f64(DAY_MS);
  // The division may be off in its last bit, which matters only next to half a millisecond.
  if (abs(exact - nearest(exact)) >= 0.5 - 1e-15 * exact) return 0;
  const time = i64(nearest(exact));
  const day = time / DAY_MS + load<i32>(layout.EPOCH);
  const seconds = (time % DAY_MS) / 1000;
  let kind = code === layout.AS_INSTANT ? layout.INSTANT : layout.TIMESTAMP;
  if (code === layout.AS_TIME) kind = layout.TIME;
  if (code === layout.AS_DATE && time % DAY_MS === 0) kind = layout.DATE;
  store<i32>(summary, kind, layout.KINDS);
  store<u8>(to, QUOTE);
  let out = to + 1;
  if (kind === layout.DATE) out = writeDate(out, day);
  else if (kind === layout.TIME) out = writeTime(out, u32(seconds), time % 1000, 3);
  else out = writeTimestamp(out, 86400 * day + seconds, time % 1000, 3);
  if (kind === layout.INSTANT) store<u8>(out++, 0x5a);
  store<u8>(out, QUOTE);
  return out + 1;
}

/**
 * Writes a cell's number as the number, date or time that its style's `AS_` code calls for, and records what type
 * inference needs to know of it. Returns the end of the text, or 0 to leave the cell to TypeScript.
 */
export function spellValue(to: i32, start: i32, end: i32, code: i32, summary: i32): i32 {
  const isNegative = byteAt(start) === MINUS;
  const first = start + i32(isNegative);
  const copied = code === layout.AS_NUMBER ? inline.always(copyNumber(to, start, first, end, summary)) : 0;
  if (copied !== 0) return copied;
  if (code === layout.AS_OTHER || end - start > 40 || !inline.always(readNumber(first, end))) return 0;
  if (u32(scale) > MOST_PLACES) return 0;
  if (code === layout.AS_NUMBER || code === layout.AS_EXACT) {
    return inline.always(spellNumber(to, first, end, isNegative, code === layout.AS_EXACT, summary));
  }
  return isNegative ? 0 : spellDays(to, code, summary);
}
