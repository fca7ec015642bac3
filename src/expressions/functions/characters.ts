// Finds characters and texts in ranges of bytes. A byte that is no part of a UTF-8 character counts as a character of
// its own, so text in another encoding is never damaged.
import { findByte, sameBytes } from '../../base/bytes.js';
import { type ByteText, fromByteText, toByteText } from '../../base/text.js';
import { isUnicode } from '../../values/text.js';
import type { Vector } from '../vectors.js';

/** Returns the end of the character that starts at `at`. */
export function afterCharacter(view: DataView, at: number, end: number): number {
  const lead = view.getUint8(at);
  if (lead < 0xc2) return at + 1;
  const after = at + (lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
  for (let next = at + 1; next < after; next++) if (next === end || view.getUint8(next) >> 6 !== 2) return at + 1;
  return after;
}

/** Returns the offset after the first `count` characters, or `end` if there are fewer. */
export function skipCharacters(view: DataView, start: number, end: number, count: number): number {
  if (count >= end - start) return end;
  let at = start;
  let left = count;
  for (; left >= 4 && (view.getInt32(at) & 0x80808080) === 0; left -= 4) at += 4;
  for (; left > 0 && at < end; left--) at = afterCharacter(view, at, end);
  return at;
}

/** Returns the start of the character that ends at `end`. */
export function beforeCharacter(view: DataView, start: number, end: number): number {
  let at = end - 1;
  while (at > start && at > end - 4 && view.getUint8(at) >> 6 === 2) at--;
  return afterCharacter(view, at, end) === end ? at : end - 1;
}

/** Counts the characters of a row's text. */
export function lengthAt({ view, starts, ends }: Vector, row: number): number {
  let count = 0;
  for (let at = starts[row], end = ends[row]; at < end; at = afterCharacter(view, at, end)) count++;
  return count;
}

/** From this length on, a call into Node's native code is quicker than a loop over the bytes. */
export const LONG_TEXT_BYTES = 128;

export const bufferAt = ({ buffer, byteOffset }: DataView, start: number, end: number): Buffer =>
  Buffer.from(buffer, byteOffset + start, end - start);

/** Searches `view` for the `length` bytes at `from` in `wanted`. Returns the offset of the first match, or -1. */
export function findText(view: DataView, start: number, end: number, wanted: DataView, from: number, length: number) {
  if (length === 0) return start;
  const first = wanted.getUint8(from);
  const stop = Math.min(end - length + 1, start + LONG_TEXT_BYTES);
  for (let at = findByte(first, view, start, stop); at < stop; at = findByte(first, view, at + 1, stop)) {
    if (length === 1 || sameBytes(view, at, wanted, from, length)) return at;
  }
  if (stop > end - length) return -1;
  const found = bufferAt(view, stop, end).indexOf(bufferAt(wanted, from, from + length));
  return found < 0 ? -1 : stop + found;
}

/** Decodes UTF-8 text, applies `change` and encodes the result. Text in another encoding is passed to `otherwise`. */
export function changeUnicode(text: ByteText, change: (text: string) => string, otherwise = (same: ByteText) => same) {
  return isUnicode(text) ? toByteText(change(fromByteText(text))) : otherwise(text);
}

/**
 * JavaScript upper-cases each of these letters to two letters, so they are mapped to the single capital that DuckDB
 * gives.
 */
const SINGLE_CAPITALS = new Map([
  ['ß', 'ẞ'],
  ['ᾳ', 'ᾼ'],
  ['ῃ', 'ῌ'],
  ['ῳ', 'ῼ'],
]);

function upperLetter(letter: string): string {
  const upper = letter.toUpperCase();
  return upper.length === letter.length ? upper : (SINGLE_CAPITALS.get(letter) ?? letter);
}

const lowerLetter = (letter: string): string => letter.toLowerCase().slice(0, letter.length);

export const caseOfLetter = (letter: string, isUpper: boolean): string => (isUpper ? upperLetter : lowerLetter)(letter);

/** Changes the case of each letter by itself, as DuckDB does. */
export function withCase(text: ByteText, isUpper: boolean): ByteText {
  const change = isUpper ? upperLetter : lowerLetter;
  // In GBK or Shift JIS, an ASCII letter after a high byte may be the second half of another character.
  const inOtherEncoding = (bytes: ByteText) => bytes.replace(/(?<![\x80-\xff])[a-z]/gi, change);
  const inUnicode = (letters: string): string => {
    const whole = isUpper ? letters.toUpperCase() : letters.toLowerCase();
    // Converting the whole text gives the same as converting each letter, unless a letter became two or a sigma ends a
    // word.
    return whole.length === letters.length && !letters.includes('Σ') ? whole : Array.from(letters, change).join('');
  };
  return changeUnicode(text, inUnicode, inOtherEncoding);
}
