// A rank is a spelling of a value whose byte order is the order of the values, so that a sort or a comparison needs
// nothing but bytes. Equal values have equal ranks, which makes a rank a key too.
//
// Numbers, times, durations and addresses are all decimals, and share one spelling. The first byte gives the sign and
// the place of the point. Each later byte holds two digits, without the zeros at either end. A negative number has its
// bytes mirrored, and a last byte that is higher than any digits, so that -1.5 comes before -1. If the point is too far
// away for the first byte, ten more digits give its place. Every byte is 0x80 or above, so none needs an escape.
import type { ByteText } from '../base/text.js';
import { FIRST_PAIR, LOWEST_POINT, NEGATIVE_END, PLAIN_DIGITS, TEXT_RANK, ZERO_RANK } from '../kernel/scales.js';
import { parseDecimal, spellDecimal } from './numbers.js';

// These are the first byte's distances from ZERO_RANK for numbers too small or too large for that byte to describe.
const TINY = 1;
const HUGE = PLAIN_DIGITS - LOWEST_POINT + 3;

/** This bias is added to the exponent of a very large or very small number, so that it has ten digits and no sign. */
const POINT_BIAS = 5e9;

/** Under --numeric, text that is no number comes after all numbers, in the order of its bytes. */
export const TEXT_PREFIX = String.fromCharCode(TEXT_RANK);

/** Returns the rank of a number, which is a spelling that sorts by its bytes, or undefined if the text is no number. */
export function rankOf(number: string): ByteText | undefined {
  const decimal = parseDecimal(number);
  if (!decimal) return undefined;
  const { negative, point } = decimal;
  if (decimal.digits === '') return String.fromCharCode(ZERO_RANK);
  const size = Math.min(Math.max(point - LOWEST_POINT + 2, TINY), HUGE);
  const digits = `${size === TINY || size === HUGE ? POINT_BIAS + point : ''}${decimal.digits}0`;
  let rank = String.fromCharCode(negative ? ZERO_RANK - size : ZERO_RANK + size);
  for (let at = 0; at + 1 < digits.length; at += 2) {
    const pair = 10 * (digits.charCodeAt(at) & 15) + (digits.charCodeAt(at + 1) & 15);
    rank += String.fromCharCode(FIRST_PAIR + (negative ? 99 - pair : pair));
  }
  return negative ? rank + String.fromCharCode(NEGATIVE_END) : rank;
}

/** Returns the canonical number that a sort key stands for, or the text that follows TEXT_PREFIX. */
export function unranked(rank: ByteText): ByteText {
  if (rank === '' || rank.startsWith(TEXT_PREFIX)) return rank.slice(1);
  const negative = rank.charCodeAt(0) < ZERO_RANK;
  const size = Math.abs(rank.charCodeAt(0) - ZERO_RANK);
  const pairs = Array.from(rank.slice(1, negative ? -1 : undefined), (byte) => byte.charCodeAt(0) - FIRST_PAIR);
  const digits = pairs.map((pair) => String(negative ? 99 - pair : pair).padStart(2, '0')).join('');
  const isFar = size === TINY || size === HUGE;
  const point = isFar ? Number(digits.slice(0, 10)) - POINT_BIAS : size + LOWEST_POINT - 2;
  return spellDecimal({ negative, digits: digits.slice(isFar ? 10 : 0).replace(/0$/, ''), point });
}
