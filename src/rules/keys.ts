// What a key is, and what is null. A key's parts are joined by tabs, which no cell holds.
import { isUtf8 } from 'node:buffer';
import { QUOTE, SPACE, sameBytes, viewOf } from '../base/bytes.js';
import { ESCAPE, escapeCell, unescapeCell } from '../base/escapes.js';
import { type ByteText, fromByteText, toByteText } from '../base/text.js';
import { canonicalNumber, PLAIN_DIGITS, rankPrefix } from './numbers.js';

export interface Loosening {
  trim?: boolean;
  ignoreCase?: boolean;
  numeric?: boolean;
}

export interface KeyRules extends Loosening {
  matchNulls?: boolean;
  /** Numeric keys carry a prefix that sorts them by value. */
  ranked?: boolean;
  /** Cells are in the form of escapes.ts. */
  escaped?: boolean;
}

/** What a table's own format says about its keys. */
export interface KeyFormat {
  nullMarker: ByteText;
  /** Tab-separated cells keep their quotes, so a key has to shed them. */
  keepsQuotes: boolean;
}

export const DEFAULT_NULL = 'NULL';

export function unquote(cell: ByteText): ByteText {
  if (cell.length < 2 || !cell.startsWith('"') || !cell.endsWith('"')) return cell;
  const inner = cell.slice(1, -1);
  return inner.replaceAll('""', '').includes('"') ? cell : inner.replaceAll('""', '"');
}

const HIGH_BYTE = /[\x80-\xff]/;
const isUnicode = (text: ByteText): boolean => isUtf8(Buffer.from(text, 'latin1'));

export function trimmed(text: ByteText): ByteText {
  if (!HIGH_BYTE.test(text)) return text.trim();
  if (isUnicode(text)) return toByteText(fromByteText(text).trim());
  // In another encoding, 0xA0 may be half of a letter.
  let start = 0;
  let end = text.length;
  while (start < end && ' \t\n\r'.includes(text[start])) start++;
  while (end > start && ' \t\n\r'.includes(text[end - 1])) end--;
  return text.slice(start, end);
}

export function foldCase(text: ByteText): ByteText {
  if (!HIGH_BYTE.test(text)) return text.toLowerCase();
  // In GBK or Shift JIS, an ASCII letter after a high byte may be the second half of another character.
  if (!isUnicode(text)) return text.replace(/(?<![\x80-\xff])[A-Z]/g, (letter) => letter.toLowerCase());
  // The round trip unites ß with ss and ς with σ. It would also turn the dotless ı into i, another letter.
  const folded = fromByteText(text)
    .normalize('NFD')
    .replace(/[^ı]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase());
  return toByteText(folded.normalize('NFC'));
}

export function loosen(part: ByteText, { trim, ignoreCase, numeric }: Loosening): ByteText {
  const cut = trim ? trimmed(part) : part;
  const folded = ignoreCase ? foldCase(cut) : cut;
  return numeric ? canonicalNumber(folded) : folded;
}

/** A key's parts as a person would write them. */
export const readableParts = (key: ByteText, rules: KeyRules): ByteText[] =>
  key
    .split('\t')
    .map((part) => (rules.ranked ? part.slice(part.indexOf(' ') + 1) : part))
    .map((part) => (rules.escaped ? unescapeCell(part) : part));

export const readableKey = (key: ByteText, rules: KeyRules): string =>
  readableParts(key, rules).map(fromByteText).join(',');

/** Turns one table's key cells into the parts that are compared. */
export class KeyPartReader {
  private readonly marker: DataView;
  private readonly markerLength: number;
  private readonly loosened: boolean;

  constructor(
    private readonly rules: KeyRules,
    private readonly format: KeyFormat,
  ) {
    this.marker = viewOf(Buffer.from(format.nullMarker, 'latin1'));
    this.markerLength = format.nullMarker.length;
    this.loosened = Boolean(rules.trim || rules.ignoreCase || rules.numeric);
  }

  /** The part that a cell stands for, or null if it matches nothing. */
  read(cell: ByteText): ByteText | null {
    const { rules, format } = this;
    let part = rules.escaped ? unescapeCell(cell) : cell;
    if (format.keepsQuotes) part = unquote(part);
    if (rules.trim && part !== format.nullMarker) part = trimmed(part);
    if (part === '' || part === '\\N' || part === format.nullMarker) return rules.matchNulls ? '' : null;
    part = loosen(part, rules);
    if (rules.ranked) part = rankPrefix(part) + part;
    return rules.escaped ? escapeCell(part) : part;
  }

  /** True only where `read` would return the cell unchanged: the shortcut that spares most rows a string. */
  isPlain(view: DataView, start: number, end: number): boolean {
    const length = end - start;
    if (length === 0) return false;
    const first = view.getUint8(start);
    if (first === QUOTE || first === 0x5c) return false;
    if (length === this.markerLength && sameBytes(view, start, this.marker, 0, length)) return false;
    return !this.loosened || this.isLoose(view, start, end);
  }

  private isLoose(view: DataView, start: number, end: number): boolean {
    const { numeric, ranked, ignoreCase } = this.rules;
    if (numeric && (ranked || end - start > PLAIN_DIGITS || view.getUint8(start) === 0x30)) return false;
    if (view.getUint8(start) === SPACE || view.getUint8(end - 1) === SPACE) return false;
    for (let at = start; at < end; at++) {
      const byte = view.getUint8(at);
      if (byte <= ESCAPE || byte >= 0x80) return false;
      if (numeric && (byte < 0x30 || byte > 0x39)) return false;
      if (ignoreCase && byte >= 0x41 && byte <= 0x5a) return false;
    }
    return true;
  }
}
