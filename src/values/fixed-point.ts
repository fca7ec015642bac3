// Fixed point holds a value as two floats, so that it can be compared without a string. The first float is the value's
// millions, and the second is the rest, in billionths.
//
// Both are whole numbers for a value of up to 21 digits and 9 decimals. Any other value is *inexact*: it is rounded
// down and a half is added to its rest. It then sorts correctly among exact values, and only two inexact values that
// tie have to be told apart by their text. The inclusive upper end of a range has a quarter added, so every range is
// half-open.
import { INEXACT, JUST_ABOVE, MILLION, SPAN } from '../kernel/ordered.js';
import { canonicalNumber } from './numbers.js';
import type { ValueKind } from './scale.js';
import type { Value } from './values.js';

const LARGEST = 1e290;

/**
 * Returns the difference of two fixed-point values in billionths. The sign is always exact, and the size below 2^53.
 */
export const difference = (millions: number, rest: number, otherMillions: number, otherRest: number): number =>
  (millions - otherMillions) * SPAN + (rest - otherRest);

export const isInexact = (rest: number): boolean => rest - Math.floor(rest) === INEXACT;

/**
 * Returns the second float of a fixed-point value that lies just above this one, to serve as an exclusive upper end.
 */
export const justAbove = (rest: number): number => (isInexact(rest) ? rest : rest + JUST_ABOVE);

/**
 * Approximates a fixed-point value as one float, for choosing a bucket. A greater value never gives a smaller float.
 */
export const roughly = (millions: number, rest: number): number => millions + rest * 1e-15;

/** Stores a number that is given by its sign and its magnitude. */
function storeSigned(into: Float64Array, at: number, isNegative: boolean, millions: number, rest: number): void {
  const borrows = isNegative && rest > 0;
  into[at] = isNegative ? (borrows ? -1 : 0) - millions : millions;
  into[at + 1] = borrows ? SPAN - rest : rest;
}

export function storeValue(into: Float64Array, at: number, value: Value, kind?: ValueKind): void {
  if (kind === 'text') storeText(into, at, value);
  else storeDecimal(into, at, canonicalNumber(value));
}

function storeDecimal(into: Float64Array, at: number, decimal: string): void {
  const isNegative = decimal.startsWith('-');
  const size = decimal.slice(Number(isNegative));
  const [whole, fraction = ''] = size.split('.');
  if (size.includes('e-')) {
    storeSigned(into, at, isNegative, 0, INEXACT);
  } else if (size.includes('e') || whole.length > 21) {
    const millions = Math.min(Math.max(Math.floor(Number(size) / MILLION), SPAN), LARGEST);
    storeSigned(into, at, isNegative, millions, INEXACT);
  } else {
    const rest = Number(whole.slice(-6) + fraction.slice(0, 9).padEnd(9, '0'));
    storeSigned(into, at, isNegative, Number(whole.slice(0, -6)), rest + (fraction.length > 9 ? INEXACT : 0));
  }
}

/**
 * Packs a text's first twelve bytes into two floats that sort as the text does, six bytes in each. A longer text is
 * marked as inexact, so that ties are settled by the whole text.
 */
function storeText(into: Float64Array, at: number, text: string): void {
  into[at] = 0;
  into[at + 1] = 0;
  for (let i = 0; i < 12; i++) {
    const half = i < 6 ? at : at + 1;
    into[half] = into[half] * 256 + (i < text.length ? text.charCodeAt(i) : 0);
  }
  if (text.length > 12 || text.endsWith('\0')) into[at + 1] += INEXACT;
}
