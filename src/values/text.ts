// This module defines how text is trimmed, and how its case, accents and punctuation are folded away. These functions
// are the only definition of those rules. The kernel learns them one character at a time, through text-table.ts.
import { isUtf8 } from 'node:buffer';
import { type ByteText, fromByteText, toByteText } from '../base/text.js';

/** The options that loosen how text is compared. */
export interface TextRules {
  trim?: boolean;
  ignoreCase?: boolean;
  ignoreAccents?: boolean;
  ignorePunctuation?: boolean;
}

const HIGH_BYTE = /[\x80-\xff]/;
export const isUnicode = (text: ByteText): boolean => isUtf8(Buffer.from(text, 'latin1'));

const ASCII_BLANK = /[\0- ]/;

/** Compiles a pattern at its first use. As a literal, its Unicode properties would delay the start of every thread. */
export function lazyPattern(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => {
    pattern ??= new RegExp(source, flags);
    return pattern;
  };
}

const BLANKS = '\\0- \\x80-\\x9f\\s\\p{Default_Ignorable_Code_Point}';
const blank = lazyPattern(`[${BLANKS}]`, 'u');
const spaces = lazyPattern('\\p{Zs}', 'gu');

function withoutEnds(text: string, ends: RegExp): string {
  let start = 0;
  let end = text.length;
  while (start < end && ends.test(text[start])) start++;
  while (end > start && ends.test(text[end - 1])) end--;
  return text.slice(start, end);
}

/** Removes spaces and invisible characters from the ends, and makes every other kind of space a plain one. */
export function trimmed(text: ByteText): ByteText {
  // Text that is not UTF-8 loses only ASCII blanks, because in another encoding the byte 0xA0 may be half of a letter.
  if (!HIGH_BYTE.test(text) || !isUnicode(text)) return withoutEnds(text, ASCII_BLANK);
  return toByteText(withoutEnds(fromByteText(text), blank()).replace(spaces(), ' '));
}

/** Returns the lower-case form, with composed accents, that all casings of a text share. */
export function foldCase(text: ByteText): ByteText {
  if (!HIGH_BYTE.test(text)) return text.toLowerCase();
  // In GBK or Shift JIS, an ASCII letter after a high byte may be the second half of another character.
  if (!isUnicode(text)) return text.replace(/(?<![\x80-\xff])[A-Z]/g, (letter) => letter.toLowerCase());
  // Going through upper case unites ß with ss and ς with σ. The dotless ı is left out, as it would turn into i.
  const folded = fromByteText(text)
    .normalize('NFD')
    .replace(/[^\u0131]+/g, (run) => run.toLowerCase().toUpperCase().toLowerCase());
  return toByteText(folded.normalize('NFC'));
}

/**
 * Matches the accents of Latin, Greek and Cyrillic, and the optional vowel points of Hebrew and Arabic. The marks of
 * scripts such as Devanagari, Thai and kana change the word, so they stay. So does the stroke of a sign such as ≠.
 */
const accents = lazyPattern(
  '(?=\\p{M})[\\u0300-\\u036f\\u0591-\\u05c7\\u064b-\\u065f\\u0670\\u1ab0-\\u1aff\\u1dc0-\\u1dff\\ufe20-\\ufe2f]',
  'gu',
);
const markedLetters = lazyPattern('\\p{L}\\p{M}+', 'gu');

/**
 * Unicode does not decompose these letters, so each is mapped to the plain letter at the same position in UNSTROKED.
 */
const STROKED = 'ØøŁłĐđĦħŦŧĿŀı';
const UNSTROKED = 'OoLlDdHhTtLli';
const STROKED_LETTERS = new RegExp(`[${STROKED}]`, 'g');

export function withoutAccents(text: ByteText): ByteText {
  if (!HIGH_BYTE.test(text) || !isUnicode(text)) return text;
  const plain = fromByteText(text)
    .normalize('NFD')
    .replace(markedLetters(), (letter) => letter.replace(accents(), ''))
    .replace(STROKED_LETTERS, (letter) => UNSTROKED[STROKED.indexOf(letter)]);
  return toByteText(plain.normalize('NFC'));
}

/**
 * Matches punctuation and blanks. Symbols such as + and $ stay, but ` and ´ match, as they often stand for apostrophes.
 */
const punctuation = lazyPattern(`[\\p{P}\`\\xb4${BLANKS}]`, 'gu');
/**
 * Matches ASCII punctuation. A byte from @ upwards is kept after a high byte, because in GBK or Shift JIS it may be the
 * second half of a character.
 */
const ASCII_PUNCTUATION = /[\0-#%-*,-/:;?]|(?<![\x80-\xff])[@[-\]_`{}]/g;

/** Removes punctuation, spaces and invisible characters. */
export function withoutPunctuation(text: ByteText): ByteText {
  if (!HIGH_BYTE.test(text) || !isUnicode(text)) return text.replace(ASCII_PUNCTUATION, '');
  // Removing spaces hides where words end, so the Greek final sigma becomes an ordinary sigma.
  return toByteText(fromByteText(text).replace(punctuation(), '').replaceAll('ς', 'σ'));
}

/** Applies every rule but `trim`. The result is empty for a text of nothing but ignored punctuation. */
export function folded(text: ByteText, { ignoreCase, ignoreAccents, ignorePunctuation }: TextRules): ByteText {
  const plain = ignoreAccents ? withoutAccents(text) : text;
  const lower = ignoreCase ? foldCase(plain) : plain;
  return ignorePunctuation ? withoutPunctuation(lower) : lower;
}
