// The quantities of --multiply, as exact decimals. As in SQL, the scale of a product is the sum of its factors' scales,
// and that of a sum is the largest of its terms'.
import { textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import { bigPowerOf, hasTooManyDigits, readDecimal, readShortDecimal } from '../../expressions/decimals.js';
import { Vector } from '../../expressions/vectors.js';
import { MOST_DECIMAL_DIGITS } from '../../formats/typed/types.js';

export interface Quantity {
  digits: bigint;
  scale: number;
}

export const times = (a: Quantity, b: Quantity): Quantity => ({
  digits: a.digits * b.digits,
  scale: a.scale + b.scale,
});

export function plus(a: Quantity, b: Quantity): Quantity {
  if (a.scale < b.scale) return plus(b, a);
  return {
    digits: a.digits + (a.scale === b.scale ? b.digits : b.digits * bigPowerOf(a.scale - b.scale)),
    scale: a.scale,
  };
}

export const isTooLong = ({ digits, scale }: Quantity): boolean =>
  scale > MOST_DECIMAL_DIGITS || hasTooManyDigits(digits);

/** A vector of one row, which holds the quantity that was read last. */
export const lastRead = new Vector('decimal', 1);

const readText = (text: ByteText): boolean => readDecimal(text.replace(/^ +| +$/g, ''), lastRead, 0);

const asQuantity = (): Quantity => ({ digits: lastRead.bigAt(0), scale: lastRead.scales[0] });

/** Reads a cell into the first row of `lastRead`. Returns false if it is no number. */
export const readQuantity = (view: DataView, start: number, end: number): boolean =>
  readShortDecimal(view, start, end, lastRead, 0) || readText(textAt(view, start, end));

/** Parses a quantity. Returns undefined if the text is not a number. */
export const quantityOf = (text: ByteText): Quantity | undefined => (readText(text) ? asQuantity() : undefined);

const ROUND_THEM = "Give the quantities fewer digits, as with --multiply 'round(qty, 2)'.";

/** Returns what is wrong with an edge's quantity, if anything. */
export function faultOfQuantity(
  view: DataView,
  start: number,
  end: number,
): [reason: string, remedy: string] | undefined {
  if (readShortDecimal(view, start, end, lastRead, 0)) return undefined;
  const cell = textAt(view, start, end);
  if (cell === NULL_CELL || cell === '') {
    const remedy = "Fill it in, or say what it stands for, as with --multiply 'coalesce(qty, 1)'.";
    return ['this edge has no quantity, so the totals that pass through it are unknown', remedy];
  }
  const quantity = quantityOf(cell);
  const named = `the quantity ${shown(unescapeCell(cell))}`;
  if (!quantity) return [`${named} is not a number`, 'Mend the cell, or give --multiply an expression that reads it.'];
  return isTooLong(quantity) ? [`${named} has more than ${MOST_DECIMAL_DIGITS} digits`, ROUND_THEM] : undefined;
}

export function tooLongError(child: ByteText, ancestor: ByteText): JoinError {
  const [part, whole] = [child, ancestor].map((name) => shown(unescapeCell(name)));
  const reason = `the total quantity of ${part} in ${whole} has more than ${MOST_DECIMAL_DIGITS} digits`;
  return new JoinError('BAD_FILE', reason, `Digits after the point add up along a route. ${ROUND_THEM}`);
}
