// Recognises numbers and times as a country or a spreadsheet writes them, such as `1.234,50`, `$9.00` and `31/01/2024`.
//
// mrjoin does not guess what such cells mean. Nor may it take them for plain text when it puts them in order, since by
// their bytes `9,5` is more than `100,25`.
import { type ByteText, fromByteText } from '../base/text.js';
import { isWordForNull } from './misfits.js';
import { isNumber } from './numbers.js';

export type LocalForm = 'number' | 'time';

const DIGITS = String.raw`(?:\d+|\d{1,3}(?:[,'’\s]\d{2,3})+)(?:[.,]\d+)?|\d{1,3}(?:\.\d{3})+,\d+`;
const NUMBER = new RegExp(String.raw`^[-+(]?(?:\p{Sc}\s?-?)?(?:${DIGITS})(?:\s?[\p{Sc}%])?\)?$`, 'u');

const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';
const DATE = [
  String.raw`\d\d?[-./]\d\d?[-./]\d{4}`,
  String.raw`\d\d?/\d\d?/\d\d`,
  String.raw`\d\d?[-/ ]${MONTH}[-/ ]\d\d(?:\d\d)?`,
  String.raw`${MONTH} \d\d?,? \d{4}`,
].join('|');
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m)?`;
const WEEKDAY = '(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? ';
const ZONE = String.raw` (?:[a-z]{3,4}|[-+]\d\d:?\d\d)`;
const TIME = new RegExp(`^(?:(?:${WEEKDAY})?(?:${DATE})(?:,?[ :]${CLOCK}(?:${ZONE})?)?|${CLOCK})$`, 'i');

const LONGEST_FORM = 50;

/**
 * Returns whether a cell looks like a number or like a time in some local format, such as `1.234,50`, or undefined if
 * it is neither.
 */
export function localFormOf(cell: ByteText): LocalForm | undefined {
  if (cell.length > LONGEST_FORM) return undefined;
  const text = fromByteText(cell);
  return TIME.test(text) ? 'time' : NUMBER.test(text) ? 'number' : undefined;
}

/**
 * Returns an example of a number or a time in a local format, such as `1.234,50`, if a sample has more such cells than
 * cells of plain text.
 */
export function localValueIn(sample: ByteText[]): ByteText | undefined {
  const cells = sample.filter((cell) => !isWordForNull(cell));
  const values = cells.filter(localFormOf);
  const local = values.filter((cell) => !isNumber(cell));
  const outweighsText = local.length > cells.length - values.length;
  return outweighsText ? (local.find((cell) => !/^\d\d:\d\d[\d:.]*$/.test(cell)) ?? local[0]) : undefined;
}

/** Returns advice on how to convert a locally spelled number, such as `1.234,50`, in an expression. */
export function numberRemedy(cell: ByteText): string {
  if (/^[-+]?\d+,(?:\d\d?|\d{4,})$/.test(cell)) return "write replace(x, ',', '.') to read its decimal comma";
  const [comma, point] = [
    "replace(regexp_replace(x, '[^0-9,-]', '', 'g'), ',', '.')",
    "regexp_replace(x, '[^0-9.-]', '', 'g')",
  ];
  if (cell.includes('(')) return 'turn its brackets into a minus sign with replace, and remove any other signs';
  if (/^[^.,]*,\d{3}\D*$/.test(cell)) return `write ${point} if the comma separates thousands, or else ${comma}`;
  return `write ${/,\d+\D*$/.test(cell) ? comma : point} to read it`;
}
