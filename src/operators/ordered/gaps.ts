// Measures and compares the distances between the left and the right values of an as-of join, exactly.
//
// A distance is taken in fixed point, which is exact for values of up to 21 digits and 9 decimals. Other values have
// been rounded. Where that rounding could change an answer, their decimals are added exactly, which is much slower.
import { BILLION, SPAN } from '../../kernel/ordered.js';
import type { AsOf } from '../../rules/ordered/condition.js';
import { sumOf } from '../../values/decimals.js';
import { difference, isInexact, storeValue } from '../../values/fixed-point.js';
import type { Value } from '../../values/values.js';

/** One table's values in fixed point, with two floats for each position. */
export interface ValueList {
  readonly lows: Float64Array;
  /** Reads a value from its row's text. It may be called only for a value that is inexact in `lows`. */
  fullValue(position: number): Value;
}

/**
 * Compares distances between left and right values. Every method takes the position of a left value, and then that of a
 * right value.
 */
export class Gaps {
  /** The limit of --within in fixed point. */
  private readonly limit = new Float64Array(2);
  private readonly within?: string;

  constructor(
    { within }: AsOf,
    private readonly left: ValueList,
    private readonly right: ValueList,
  ) {
    this.within = within?.amount;
    if (within) storeValue(this.limit, 0, within.amount);
  }

  /**
   * Compares the distances within two pairs of values. The result is negative if the first pair is closer, and zero if
   * both are equally close.
   */
  compare(left: number, right: number, otherLeft: number, otherRight: number): number {
    const lefts = this.left.lows;
    const rights = this.right.lows;
    const sign = Math.sign(this.signed(otherLeft, otherRight));
    const millions = sign * (lefts[2 * otherLeft] - rights[2 * otherRight]);
    const order = this.excess(left, right, millions, sign * (lefts[2 * otherLeft + 1] - rights[2 * otherRight + 1]));
    const error = this.error(left, right) + this.error(otherLeft, otherRight);
    if (error === 0 || Math.abs(order) > error) return order;
    const [[greater, less], [otherGreater, otherLess]] = [this.ends(left, right), this.ends(otherLeft, otherRight)];
    return sumOf([greater, otherLess], [less, otherGreater]).sign;
  }

  /** Returns whether --within allows a left and a right value to match. */
  isWithin(left: number, right: number): boolean {
    const { limit, within } = this;
    if (within === undefined) return true;
    const order = this.excess(left, right, limit[0], limit[1]);
    const error = this.error(left, right) + errorAt(limit, 0);
    if (error === 0 || Math.abs(order) > error) return order <= 0;
    const [greater, less] = this.ends(left, right);
    return sumOf([greater], [less, within]).sign <= 0;
  }

  /**
   * Returns the distance between a left and a right value for the report, in the values' own unit and to at least six
   * digits.
   */
  distance(left: number, right: number): number {
    const billionths = Math.abs(this.signed(left, right));
    if (billionths >= 1e6 * this.error(left, right)) return billionths / BILLION;
    const [greater, less] = this.ends(left, right);
    return Math.min(sumOf([greater], [less]).value, Number.MAX_VALUE);
  }

  private signed(left: number, right: number): number {
    const lefts = this.left.lows;
    const rights = this.right.lows;
    return difference(lefts[2 * left], lefts[2 * left + 1], rights[2 * right], rights[2 * right + 1]);
  }

  /**
   * Returns by how many billionths the distance between two values exceeds the fixed-point number (`millions`, `rest`).
   * The sign of the result is exact.
   */
  private excess(left: number, right: number, millions: number, rest: number): number {
    const lefts = this.left.lows;
    const rights = this.right.lows;
    const sign = this.signed(left, right) < 0 ? -1 : 1;
    const ownRest = sign * (lefts[2 * left + 1] - rights[2 * right + 1]);
    return difference(sign * (lefts[2 * left] - rights[2 * right]), ownRest, millions, rest);
  }

  private error(left: number, right: number): number {
    return errorAt(this.left.lows, left) + errorAt(this.right.lows, right);
  }

  /** Returns a left and a right value at full precision, the greater one first. */
  private ends(left: number, right: number): Value[] {
    const values = [valueAt(this.left, left), valueAt(this.right, right)];
    return sumOf([values[0]], [values[1]]).sign < 0 ? values.reverse() : values;
  }
}

/** Returns how many billionths a value in fixed point may be from the true one. */
function errorAt(lows: Float64Array, position: number): number {
  if (!isInexact(lows[2 * position + 1])) return 0;
  return Math.abs(lows[2 * position]) >= SPAN ? Number.POSITIVE_INFINITY : 1;
}

function valueAt(list: ValueList, position: number): Value {
  const [millions, rest] = list.lows.subarray(2 * position);
  return isInexact(rest) ? list.fullValue(position) : `${BigInt(millions) * BigInt(SPAN) + BigInt(rest)}e-9`;
}
