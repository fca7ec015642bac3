// What a key is, and what is null. A key's parts are joined by tabs, which no cell holds.
import { isUtf8 } from 'node:buffer';
import { sameBytes, viewOf } from '../base/bytes.js';
import { escapeCell, NULL_CELL, unescapeCell } from '../base/escapes.js';
import { type ByteText, fromByteText, toByteText } from '../base/text.js';
import { canonicalNumber, rankPrefix } from './numbers.js';

export interface KeyNormalisation {
  trim?: boolean;
  ignoreCase?: boolean;
  numeric?: boolean;
}

export interface KeyRules extends KeyNormalisation {
  matchNulls?: boolean;
  /** Numeric keys carry a prefix that sorts them by value. */
  ranked?: boolean;
}

/** Whether a key's text may be other than its cell's. */
export const changesKeys = (rules: KeyRules): boolean =>
  Object.entries(rules).some(([name, isOn]) => isOn && name !== 'matchNulls');

export const DEFAULT_NULL = 'NULL';

/** An empty string of a typed table. An empty part is a null under --match-nulls. */
const EMPTY_PART = '\x10E';

const HIGH_BYTE = /[\x80-\xff]/;
const isUnicode = (text: ByteText): boolean => isUtf8(Buffer.from(text, 'latin1'));

const ASCII_BLANK = /[\0- ]/;
/** Unicode properties take a while to load, which a literal would make every thread and task wait for. */
let unicode: { blank: RegExp; spaces: RegExp } | undefined;
const pattern = (source: string, flags: string): RegExp => new RegExp(source, flags);

function withoutEnds(text: string, blank: RegExp): string {
  let start = 0;
  let end = text.length;
  while (start < end && blank.test(text[start])) start++;
  while (end > start && blank.test(text[end - 1])) end--;
  return text.slice(start, end);
}

/** Without spaces and invisible characters at its ends, and with a plain space for any other kind inside. */
export function trimmed(text: ByteText): ByteText {
  // In another encoding, 0xA0 may be half of a letter.
  if (!HIGH_BYTE.test(text) || !isUnicode(text)) return withoutEnds(text, ASCII_BLANK);
  unicode ??= {
    blank: pattern('[\\0- \\x80-\\x9f\\s\\p{Default_Ignorable_Code_Point}]', 'u'),
    spaces: pattern('\\p{Zs}', 'gu'),
  };
  return toByteText(withoutEnds(fromByteText(text), unicode.blank).replace(unicode.spaces, ' '));
}

export function foldCase(text: ByteText): ByteText {
  if (!HIGH_BYTE.test(text)) return text.toLowerCase();
  // In GBK or Shift JIS, an ASCII letter after a high byte may be the second half of another character.
  if (!isUnicode(text)) return text.replace(/(?<![\x80-\xff])[A-Z]/g, (letter) => letter.toLowerCase());
  // The round trip unites ß with ss and ς with σ. It would also turn the dotless ı into i, another letter.
  const folded = fromByteText(text)
    .normalize('NFD')
    .replace(/[^\u0131]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase());
  return toByteText(folded.normalize('NFC'));
}

export function normalise(part: ByteText, { trim, ignoreCase, numeric }: KeyNormalisation): ByteText {
  const cut = trim ? trimmed(part) : part;
  const folded = ignoreCase ? foldCase(cut) : cut;
  return numeric ? canonicalNumber(folded) : folded;
}

/** A key's parts as a person would write them. */
export const readableParts = (key: ByteText, rules: KeyRules): ByteText[] =>
  key
    .split('\t')
    .map((part) => (rules.ranked ? part.slice(part.indexOf(' ') + 1) : part))
    .map((part) => (part === EMPTY_PART ? '' : unescapeCell(part)));

export const readableKey = (key: ByteText, rules: KeyRules): string =>
  readableParts(key, rules).map(fromByteText).join(',');

/** Turns one table's key cells into the parts that are compared. With NULL_CELL as the marker, no text is null. */
export class KeyPartReader {
  private readonly marker: DataView;
  private readonly normalises: boolean;

  constructor(
    private readonly rules: KeyRules,
    private readonly nullMarker: ByteText,
  ) {
    this.marker = viewOf(Buffer.from(nullMarker, 'latin1'));
    this.normalises = changesKeys(rules);
  }

  /** The part that a cell's value stands for, or null if it matches nothing. */
  read(value: ByteText): ByteText | null {
    const { rules, nullMarker } = this;
    let part = rules.trim && value !== nullMarker ? trimmed(value) : value;
    const isNull =
      nullMarker === NULL_CELL ? value === NULL_CELL : part === '' || part === '\\N' || part === nullMarker;
    if (isNull) return rules.matchNulls ? '' : null;
    part = normalise(part, rules);
    return (rules.ranked ? rankPrefix(part) : '') + (part === '' ? EMPTY_PART : escapeCell(part));
  }

  /** For a value with no control bytes: true only where `read` would return it as it is. It spares most rows a string. */
  isUnchanged(view: DataView, start: number, end: number): boolean {
    const length = end - start;
    if (this.normalises || length === 0 || view.getUint8(start) === 0x5c) return false;
    return length !== this.nullMarker.length || !sameBytes(view, start, this.marker, 0, length);
  }
}
