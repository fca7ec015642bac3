// Sums up the values of a JSON key, and chooses the column's type from that summary.
import { type ColumnType, DOUBLE, decimalOf, INT64, NO_VALUES, STRING } from '../typed/types.js';
import * as layout from './layout.js';

/** A summary of the values that one JSON key has had, from which its column's type is inferred. */
export interface Seen {
  kinds: number;
  wholeDigits: number;
  scale: number;
  textBytes: number;
}

export const nothingSeen = (): Seen => ({ kinds: 0, wholeDigits: 0, scale: 0, textBytes: 0 });

export const merged = (a: Seen, b: Seen): Seen => ({
  kinds: a.kinds | b.kinds,
  wholeDigits: Math.max(a.wholeDigits, b.wholeDigits),
  scale: Math.max(a.scale, b.scale),
  textBytes: a.textBytes + b.textBytes,
});

export function seeNumber(seen: Seen, text: string): void {
  const [, whole, fraction = '', exponent] = /^-?(\d+)(?:\.(\d+))?(e.*)?$/i.exec(text) ?? [];
  seen.wholeDigits = Math.max(seen.wholeDigits, whole.length);
  seen.scale = Math.max(seen.scale, fraction.length);
  if (fraction === '' && exponent === undefined && text !== '-0') {
    seen.kinds |= layout.INTEGER | (whole.length > layout.SAFE_DIGITS ? layout.PRECISE : 0);
    if (whole.length > 19 || (whole.length === 19 && BigInt.asIntN(64, BigInt(text)) !== BigInt(text))) {
      seen.kinds |= layout.WIDE;
    }
    return;
  }
  seen.kinds |= layout.FRACTION | (exponent === undefined ? 0 : layout.EXPONENT);
  const mayChange = whole.length + fraction.length > layout.SAFE_DIGITS || exponent !== undefined;
  if (mayChange && significantDigits(String(Number(text))) !== significantDigits(text)) seen.kinds |= layout.PRECISE;
}

const significantDigits = (number: string): string =>
  /[1-9](\d*[1-9])?|Inf/.exec(number.replace(/e.*|\./gi, ''))?.[0] ?? '';

/** Returns the narrowest type that loses nothing. A column with several kinds of value becomes one of strings. */
export function typeOf({ kinds, wholeDigits, scale }: Seen): ColumnType {
  const { BOOLEAN, INTEGER, FRACTION, NESTED } = layout;
  const plain = kinds & (layout.STRING | BOOLEAN | INTEGER | FRACTION | NESTED);
  if (plain === 0) return NO_VALUES;
  if (plain === BOOLEAN) return { kind: 'boolean' };
  if (plain === NESTED) return { kind: 'json' };
  if (plain === INTEGER && kinds & layout.WIDE) return decimalOf(wholeDigits, 0);
  if (plain === INTEGER) return kinds & layout.PRECISE ? { ...INT64, extreme: true } : INT64;
  if ((plain | INTEGER) !== (INTEGER | FRACTION)) return STRING;
  if ((kinds & layout.PRECISE) === 0) return DOUBLE;
  return kinds & layout.EXPONENT ? STRING : decimalOf(wholeDigits, scale);
}
