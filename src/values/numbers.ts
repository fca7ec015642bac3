// Reads and spells exact decimal numbers of any length, without passing them through a float.
import { PLAIN_DIGITS } from '../kernel/scales.js';

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?0*\d{1,9}))?$/;

/** A decimal's magnitude is 0.`digits` × 10^`point`. The digits have no zero at either end, so zero has none. */
interface Decimal {
  negative: boolean;
  digits: string;
  point: number;
}

export function parseDecimal(text: string): Decimal | undefined {
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const all = whole + fraction;
  let start = 0;
  let end = all.length;
  while (all[start] === '0') start++;
  while (end > start && all[end - 1] === '0') end--;
  return { negative: sign === '-', digits: all.slice(start, end), point: whole.length - start + Number(exponent) };
}

export const isNumber = (text: string): boolean => NUMBER.test(text);

/** Returns the one spelling that all equal numbers share. Text that is no number stays as it is. */
export function canonicalNumber(text: string): string {
  const decimal = parseDecimal(text);
  return decimal ? spellDecimal(decimal) : text;
}

export function spellDecimal({ negative, digits, point }: Decimal): string {
  if (digits === '') return '0';
  const sign = negative ? '-' : '';
  if (Math.abs(point) > PLAIN_DIGITS) return `${sign}0.${digits}e${point}`;
  if (point <= 0) return `${sign}0.${'0'.repeat(-point)}${digits}`;
  if (point >= digits.length) return sign + digits.padEnd(point, '0');
  return `${sign}${digits.slice(0, point)}.${digits.slice(point)}`;
}

const significantDigits = (number: string): string => number.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');

/** Returns whether the double that is nearest to a number has the same significant digits as that number. */
export function survivesDouble(text: string): boolean {
  const spelled = String(Number(text));
  return spelled === text || significantDigits(spelled) === significantDigits(text);
}
