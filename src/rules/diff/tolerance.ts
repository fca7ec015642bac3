// Tests whether two numbers are close enough to count as equal in a diff. Floats decide the clear cases quickly, and
// exact decimals decide those near the limit, so 1.01 does lie within 0.01 of 1.00.
import { sumOf } from '../../values/decimals.js';
import { parseDecimal } from '../../values/numbers.js';

/** Two numbers are equal if they are within either bound. Both bounds are decimals, and neither is negative. */
export interface Tolerance {
  amount: string;
  /** The allowed difference as a percentage of the old number. */
  percent: string;
}

/**
 * Floating-point arithmetic decides whether two numbers are within a tolerance only if their difference is away from
 * the limit by this fraction of their size, which is far above any rounding error. Closer cases use exact decimals.
 */
const FLOAT_MARGIN = 1e-14;
/** Floats below this size are close to underflow and may have lost digits, so they never decide a comparison. */
const TINY = 1e-290;

/** A number as its exact text and as the nearest float. */
export interface Quantity {
  text: string;
  float: number;
}

export const quantityOf = (text: string): Quantity => ({ text, float: Number(text) });

/** Makes the test of whether a new number lies within the tolerance of an old one. */
export function toleranceTest({ amount, percent }: Tolerance): (old: Quantity, now: Quantity) => boolean {
  const [floatAmount, floatShare] = [Number(amount), Number(percent) / 100];
  return (old, now) => {
    const bound = Math.max(floatAmount, floatShare * Math.abs(old.float));
    const excess = Math.abs(now.float - old.float) - bound;
    if (Math.abs(excess) > FLOAT_MARGIN * (Math.abs(old.float) + Math.abs(now.float) + bound) + TINY) return excess < 0;
    return isWithin(old.text, now.text, amount) || isWithin(old.text, now.text, percentOf(old.text, percent));
  };
}

const isWithin = (a: string, b: string, bound: string): boolean =>
  sumOf([a], [b, bound]).sign <= 0 && sumOf([b], [a, bound]).sign <= 0;

/** Returns `percent` percent of the absolute value of `number`, as an exact decimal. */
function percentOf(number: string, percent: string): string {
  let [product, exponent] = [1n, -2];
  for (const factor of [number, percent]) {
    const { digits = '', point = 0 } = parseDecimal(factor) ?? {};
    product *= BigInt(digits);
    exponent += point - digits.length;
  }
  return `${product}e${exponent}`;
}
