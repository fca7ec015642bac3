// Decides which type holds a number of more than 15 digits, as `seeNumber` in ../seen.ts does.
//
// Most such numbers are doubles that a program has printed, such as 0.30000000000000004, and a double gives those back.
// It does not give back 99999999999999.99. A text comes back if it is the shortest that leads to its double, and the
// closest to that double of its length. Both are tested here with exact products, as printing each double would be slow.
import { byteAt } from '../../../kernel/assembly/bytes';
import * as layout from '../layout';

/** The number is left to the TypeScript fallback. */
export const UNSURE = -1;

/** The greatest power of ten that a double holds exactly. */
const MOST_PLACES = 22;
/**
 * The tests of whether a double keeps a number's digits have rounding errors of their own. A result that is this close
 * to a test's threshold counts as unsure.
 */
const MARGIN = 1e-6;

export function kindOfLongInteger(from: i32, first: i32, length: i32): i32 {
  if (length !== 19) return length < 19 ? layout.PRECISE : layout.PRECISE | layout.WIDE;
  let value: u64 = 0;
  for (let at = first; at < first + length; at++) value = 10 * value + u64(byteAt(at) - 0x30);
  return value - u64(first - from) > u64(i64.MAX_VALUE) ? layout.PRECISE | layout.WIDE : layout.PRECISE;
}

/** `first` is the number's first digit. Its exponent, if it has one, has one or two digits. */
export function kindOfLongFraction(first: i32, end: i32): i32 {
  let digits: i64 = 0;
  let count = 0;
  let zeros = 0;
  let point = 0;
  let at = first;
  for (; at < end && byteAt(at) <= 0x39; at++) {
    if (byteAt(at) === 0x2e) point = at + 1;
    else if (byteAt(at) === 0x30) zeros += i32(count > 0);
    else {
      count += zeros + 1;
      if (count > layout.MOST_DIGITS_OF_DOUBLE) return layout.PRECISE;
      for (; zeros > 0; zeros--) digits *= 10;
      digits = 10 * digits + byteAt(at) - 0x30;
    }
  }
  // A number with hundreds of zeros could lie beyond the range of doubles, so a very long one is not judged here.
  if (at - first > 100) return UNSURE;
  if (count <= layout.SAFE_DIGITS) return 0;
  let exponent = 0;
  for (let next = at + 1; next < end; next++) if (byteAt(next) >= 0x30) exponent = 10 * exponent + byteAt(next) - 0x30;
  const places = (point > 0 ? at - point : 0) - zeros + (byteAt(at + 1) === 0x2d ? exponent : -exponent);
  return places < 0 || places > MOST_PLACES ? UNSURE : kindOfDigits(digits, places);
}

/** Returns how far a number lies above its nearest double, in units of its last digit. `power` is what divides `digits`. */
export function errorOfDouble(digits: i64, power: f64): f64 {
  return distance(digits, nearestDouble(digits, power), power);
}

function nearestDouble(digits: i64, power: f64): f64 {
  const rough = f64(digits) / power;
  return rough + distance(digits, rough, power) / power;
}

/**
 * Tests whether a double keeps all the digits of a number, which is `digits` with the point moved left by `places`.
 * Distances between numbers are measured here in units of that number's last digit.
 */
function kindOfDigits(digits: i64, places: i32): i32 {
  let power = 1.0;
  for (let place = 0; place < places; place++) power *= 10;
  const value = inline.always(nearestDouble(digits, power));
  const error = distance(digits, value, power);
  const bits = reinterpret<u64>(value);
  const reach = ((reinterpret<f64>(bits + 1) - value) * power) / 2;
  const aboveShorter = f64(digits % 10) - error;
  const slack = min(0.5 - abs(error), min(aboveShorter, 10 - aboveShorter) - reach);
  // A power of two is not judged here, as the next double below it is only half as far away as the next one above.
  if (abs(slack) < MARGIN || abs(abs(error) - reach) < MARGIN || bits << 12 === 0) return UNSURE;
  return slack > 0 ? 0 : layout.PRECISE;
}

/** Returns `digits - value * power`. The product's rounding error is found by Dekker's method, from halves of its factors. */
function distance(digits: i64, value: f64, power: f64): f64 {
  const product = value * power;
  const high = highHalf(value);
  const low = value - high;
  const powerHigh = highHalf(power);
  const powerLow = power - powerHigh;
  const lost = high * powerHigh - product + high * powerLow + low * powerHigh + low * powerLow;
  return f64(digits) - product + f64(digits - i64(f64(digits))) - lost;
}

function highHalf(value: f64): f64 {
  const scaled = value * 134217729;
  return scaled - (scaled - value);
}
