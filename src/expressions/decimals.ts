// This module does exact decimal arithmetic on vectors. A decimal is an unscaled integer, called its digits here, and a
// scale: 1.50 is 150 with the scale 2.
//
// BigInt is slow, so the integer is held in a double while that is exact, which it always is for up to 15 digits. A
// larger integer is held as a BigInt, with NaN in place of the double. Each loop computes with doubles first, and then
// checks that the result is a safe integer. That one check catches both an overflow and a NaN operand, and only such a
// row is computed again with BigInt.
import type { ByteText } from '../base/text.js';
import { MOST_DECIMAL_DIGITS } from '../formats/typed/types.js';
import { isNumber } from '../values/numbers.js';
import type { Call, Operation } from './operation.js';
import { MOST_SAFE, type Vector } from './vectors.js';

/** The powers of ten that a double holds exactly. */
export const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Returns ten to the power of `exponent`, or NaN if a double cannot hold that exactly. */
export const powerOf = (exponent: number): number => (exponent < POWERS.length ? POWERS[exponent] : Number.NaN);

export const bigPowerOf = (exponent: number): bigint => 10n ** BigInt(exponent);

const TOO_LARGE = bigPowerOf(MOST_DECIMAL_DIGITS);

export const hasTooManyDigits = (digits: bigint): boolean => digits >= TOO_LARGE || digits <= -TOO_LARGE;

/**
 * Text with a larger exponent or more digits than this is not read as a decimal, because the arithmetic would be slow.
 */
export const LARGEST_EXPONENT = 1000;

/** Reads the usual spelling of a number: a minus sign, up to 15 digits and a point. Returns false for any other text. */
export function readShortDecimal(view: DataView, start: number, end: number, out: Vector, row: number): boolean {
  if (start === end) return false;
  const isNegative = view.getUint8(start) === 0x2d;
  const first = isNegative ? start + 1 : start;
  let value = 0;
  let point = -1;
  for (let at = first; at < end; at++) {
    const digit = view.getUint8(at) - 0x30;
    if (digit >>> 0 <= 9) value = value * 10 + digit;
    else if (digit === -2 && point < 0) point = at;
    else return false;
  }
  out.values[row] = isNegative ? 0 - value : value;
  out.scales[row] = point < 0 ? 0 : end - point - 1;
  return value <= MOST_SAFE && end - first > (point < 0 ? 0 : 1) && end - first < POWERS.length;
}

/** Reads any spelling of a number. Returns false if the text is not a number, or is too long. */
export function readDecimal(text: ByteText, out: Vector, row: number): boolean {
  if (text.length > LARGEST_EXPONENT || !isNumber(text)) return false;
  const [mantissa, exponent = '0'] = text.split(/e/i);
  const [whole, fraction = ''] = mantissa.split('.');
  const scale = fraction.length - Number(exponent);
  if (Math.abs(Number(exponent)) > LARGEST_EXPONENT) return false;
  out.setDecimal(row, BigInt(whole + fraction) * bigPowerOf(Math.max(-scale, 0)), Math.max(scale, 0));
  return true;
}

/** Returns the double that is nearest to a decimal. */
export function doubleAt(vector: Vector, row: number): number {
  const value = vector.values[row] / powerOf(vector.scales[row]);
  return Number.isNaN(value) ? Number(`${vector.bigAt(row)}e-${vector.scales[row]}`) : value;
}

/** Returns the double that is nearest to a decimal whose scale is 0. This is faster than `doubleAt`. */
export const integerAt = (vector: Vector, row: number): number =>
  Number.isNaN(vector.values[row]) ? Number(vector.bigs[row]) : vector.values[row];

/** Returns a decimal's unscaled integer as a BigInt, at a scale that is no smaller than the decimal's own. */
const bigAtScale = (vector: Vector, row: number, scale: number): bigint =>
  vector.bigAt(row) * bigPowerOf(scale - vector.scales[row]);

/** Returns a decimal's unscaled integer at a given scale as a double, or NaN if a double would not be exact. */
function valueAtScale(vector: Vector, row: number, scale: number): number {
  const value = vector.values[row] * powerOf(scale - vector.scales[row]);
  return Math.abs(value) <= MOST_SAFE ? value : Number.NaN;
}

export function orderOfDecimals(a: Vector, rowA: number, b: Vector, rowB: number): number {
  const scale = Math.max(a.scales[rowA], b.scales[rowB]);
  const difference = valueAtScale(a, rowA, scale) - valueAtScale(b, rowB, scale);
  if (!Number.isNaN(difference)) return Number(difference > 0) - Number(difference < 0);
  return Math.sign(Number(bigAtScale(a, rowA, scale) - bigAtScale(b, rowB, scale)));
}

/** A rounding mode: `nearest` rounds halves away from zero, `down` is the floor, and `up` is the ceiling. */
export type Rounding = 'nearest' | 'down' | 'up';

/**
 * Returns the -1, 0 or 1 that rounds a truncated quotient. `sign` is that of the remainder, and `isHalf` says that the
 * remainder is at least half of the divisor.
 */
const stepOf = (rounding: Rounding, sign: number, isHalf: boolean): number =>
  (rounding === 'nearest' ? isHalf : sign === (rounding === 'up' ? 1 : -1)) ? sign : 0;

/**
 * Rounds or pads a decimal to `places` digits after its point. A negative `places` rounds to tens, hundreds and so on.
 */
export function rescale(out: Vector, from: Vector, row: number, places: number, rounding: Rounding = 'nearest'): void {
  const dropped = Math.max(from.scales[row] - places, 0);
  const scale = Math.max(places, 0);
  const added = scale - from.scales[row] + dropped;
  const unit = powerOf(dropped);
  const rest = dropped === 0 ? 0 : from.values[row] % unit;
  const quotient = (from.values[row] - rest) / unit + stepOf(rounding, Math.sign(rest), 2 * Math.abs(rest) >= unit);
  const value = quotient * powerOf(added);
  if (Math.abs(value) <= MOST_SAFE) {
    out.values[row] = value;
    out.scales[row] = scale;
    return;
  }
  const [digits, bigUnit] = [from.bigAt(row), bigPowerOf(dropped)];
  const twice = 2n * (digits % bigUnit);
  const step = stepOf(rounding, Math.sign(Number(twice)), twice >= bigUnit || -twice >= bigUnit);
  out.setDecimal(row, (digits / bigUnit + BigInt(step)) * bigPowerOf(added), scale);
}

function setResult(call: Call, row: number, digits: bigint, scale: number): void {
  if (!hasTooManyDigits(digits) && scale <= MOST_DECIMAL_DIGITS) call.out.setDecimal(row, digits, scale);
  else {
    const remedy = 'Round its parts first, or compute with doubles, as in cast(x as double).';
    call.fail(row, `the result has more than ${MOST_DECIMAL_DIGITS} digits`, remedy);
  }
}

const isSafe = (value: number): boolean => Math.abs(value) <= Number.MAX_SAFE_INTEGER;

/** Makes the operation that adds decimals, or subtracts them if `sign` is -1. */
export const addDecimals =
  (sign: number): Operation =>
  (call) =>
  ({ rows, count }) => {
    const [a, b] = call.args;
    // The arrays are read into locals, because V8 would otherwise fetch and check each one again for every row.
    const [{ values: aValues, scales: aScales }, { values: bValues, scales: bScales }] = call.args;
    const { values, scales } = call.out;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const shift = aScales[row] - bScales[row];
      const scale = shift < 0 ? bScales[row] : aScales[row];
      const first = shift < 0 ? aValues[row] * powerOf(-shift) : aValues[row];
      const second = shift > 0 ? bValues[row] * powerOf(shift) : bValues[row];
      const value = first + sign * second;
      values[row] = value;
      scales[row] = scale;
      if (isSafe(first) && isSafe(second) && isSafe(value) && scale <= MOST_DECIMAL_DIGITS) continue;
      setResult(call, row, bigAtScale(a, row, scale) + BigInt(sign) * bigAtScale(b, row, scale), scale);
    }
  };

export const multiplyDecimals: Operation =
  (call) =>
  ({ rows, count }) => {
    const [a, b] = call.args;
    const [{ values: aValues, scales: aScales }, { values: bValues, scales: bScales }] = call.args;
    const { values, scales } = call.out;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      // Adding zero turns a negative zero into zero.
      const value = aValues[row] * bValues[row] + 0;
      const scale = aScales[row] + bScales[row];
      values[row] = value;
      scales[row] = scale;
      if (!isSafe(value) || scale > MOST_DECIMAL_DIGITS) setResult(call, row, a.bigAt(row) * b.bigAt(row), scale);
    }
  };

export const remainderOfDecimals: Operation =
  ({ out, args: [a, b] }) =>
  ({ rows, count }) => {
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const scale = Math.max(a.scales[row], b.scales[row]);
      out.values[row] = (valueAtScale(a, row, scale) % valueAtScale(b, row, scale)) + 0;
      out.scales[row] = scale;
      if (b.values[row] === 0) out.setNull(row);
      else if (Number.isNaN(out.values[row])) {
        out.setDecimal(row, bigAtScale(a, row, scale) % bigAtScale(b, row, scale), scale);
      }
    }
  };

/** Negates one row's decimal or double. */
export function negate(out: Vector, from: Vector, row: number): void {
  out.copy(row, from);
  if (out.kind === 'double') out.values[row] = -from.values[row];
  else if (Number.isNaN(from.values[row])) out.bigs[row] = -from.bigs[row];
  else out.values[row] = 0 - from.values[row];
}
