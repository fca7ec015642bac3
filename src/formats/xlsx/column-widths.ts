// Chooses the widths of a written sheet's columns, which have to be stated before its first row.
import { fromByteText } from '../../base/text.js';
import type { Column } from '../typed/types.js';
import { DATE_STYLE, HEADER_STYLE, INSTANT_STYLE, TIME_STYLE, TIMESTAMP_STYLE } from './layout.js';
import { lettersOf } from './limits.js';

/** Widths are in characters. A header needs room for its filter's button. */
const [NARROWEST, WIDEST, MARGIN, BUTTON] = [10, 60, 2, 3];

/** A date or a number that does not fit its column is shown as ####, so later rows of these kinds need room too. */
const LEAST_BY_KIND: Partial<Record<Column['type']['kind'], number>> = {
  timestamp: 21,
  integer: 17,
  decimal: 17,
  float: 12,
  date: 12,
};

/** A date is stored as a number of days, so the length that it is shown with depends on its style and not on its text. */
const LENGTH_BY_STYLE: Record<number, number | undefined> = {
  [DATE_STYLE]: 10,
  [TIME_STYLE]: 8,
  [TIMESTAMP_STYLE]: 19,
  [INSTANT_STYLE]: 20,
};

const CELL = /<c r="([A-Z]+)[^"]*"(?: s="(\d+)")?[^>]*>(?:<v>|<is><t[^>]*>)([^<]*)/g;

/**
 * Returns how wide XML text is shown. An entity counts as one character, and a Chinese, Japanese or Korean character as
 * two.
 */
const lengthOf = (text: string): number =>
  text.replace(/&[#\w]+;/g, '&').replace(/[\u2e80-\ud7af\uff00-\uff60]/g, '  ').length;

/** `xml` is the start of the sheet's rows, with one character for each byte. */
export function columnWidths(columns: Column[], xml: string): number[] {
  const longest = new Map<string, number>();
  for (const [, letters, style, text] of fromByteText(xml).matchAll(CELL)) {
    const length = LENGTH_BY_STYLE[Number(style)] ?? lengthOf(text) + (Number(style) === HEADER_STYLE ? BUTTON : 0);
    longest.set(letters, Math.max(length, longest.get(letters) ?? 0));
  }
  return columns.map(({ type }, at) => {
    // Capitals are wider than the digits that a width is counted in.
    const needed = Math.ceil(1.1 * (longest.get(lettersOf(at)) ?? 0)) + MARGIN;
    return Math.max(LEAST_BY_KIND[type.kind] ?? NARROWEST, Math.min(needed, WIDEST));
  });
}
