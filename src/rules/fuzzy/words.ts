// Spells a text as the words that a fuzzy join compares: in lower case, with no accents or punctuation, and with one
// space between them. A run of digits is a word of its own, so `WH1000` and `wh-1000` give the same words. So is each
// symbol, and each character of Chinese, Japanese and Korean, whose words are short and need not have spaces between
// them.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { SPACE, textAt } from '../../base/bytes.js';
import { unescapeCell } from '../../base/escapes.js';
import { type ByteText, fromByteText, toByteText } from '../../base/text.js';
import { folded, lazyPattern } from '../../values/text.js';

/** The wide forms of Latin letters and digits, and the narrow forms of kana. */
const OTHER_WIDTHS = /[\uff01-\uffef]+/g;

/** Matches apostrophes and invisible characters. A fuzzy join drops them from a text without splitting the word. */
const silent = lazyPattern("['`\\xb4\\u2018\\u2019\\u02bc\\p{Default_Ignorable_Code_Point}]", 'gu');

const SYLLABLE = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}]';
const SYMBOL = '[^\\p{L}\\p{M}\\p{N}\\p{P}\\p{Cc}\\s]';
const word = lazyPattern(`\\d+|(?:${SYLLABLE}|${SYMBOL})\\p{M}*|(?:(?!\\d|${SYLLABLE})[\\p{L}\\p{M}\\p{N}])+`, 'gu');

/**
 * Returns the normalised words of a UTF-8 text, with one space between them. The result is empty for a text of nothing
 * but punctuation and spaces.
 */
export function wordsOf(text: ByteText): ByteText {
  const usual = toByteText(fromByteText(text).replace(OTHER_WIDTHS, (run) => run.normalize('NFKC')));
  const plain = fromByteText(folded(usual, { ignoreCase: true, ignoreAccents: true }));
  return toByteText(plain.replace(silent(), '').replaceAll('ς', 'σ').match(word())?.join(' ') ?? '');
}

// The classes of byte that the fast path for ASCII tells apart. Neighbouring letters form one word, and so do
// neighbouring digits.
const [NOT_PLAIN, SILENT, BREAK, ALONE, LETTER, DIGIT] = [0, 1, 2, 3, 4, 5];

/**
 * The class of each byte, such as letter, digit or word break, for the fast path that splits ASCII into words. A class
 * is found by running `wordsOf` on the character between two letters, so that the two paths agree.
 */
const KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte < SPACE || byte > 0x7e) return NOT_PLAIN;
  const words = wordsOf(`a${String.fromCharCode(byte)}a`);
  if (words === 'aa') return SILENT;
  if (words === 'a a') return BREAK;
  return /\d/.test(words) ? DIGIT : words.includes(' ') ? ALONE : LETTER;
});

/**
 * Appends the words of a cell, which is in the internal tab-separated `cells` format. Plain ASCII takes a shorter way
 * to the same words.
 */
export function appendWords(view: DataView, start: number, end: number, out: ByteBuffer): void {
  out.reserve(2 * (end - start));
  const { bytes, length: first } = out;
  let length = first;
  let last = BREAK;
  for (let at = start; at < end; at++) {
    const byte = view.getUint8(at);
    const kind = KINDS[byte];
    if (kind === NOT_PLAIN) {
      out.appendText(wordsOf(unescapeCell(textAt(view, start, end))));
      return;
    }
    if (kind === SILENT) continue;
    if (kind !== BREAK) {
      if (length > first && (kind !== last || kind === ALONE)) bytes[length++] = SPACE;
      bytes[length++] = kind === LETTER ? byte | 0x20 : byte;
    }
    last = kind;
  }
  out.length = length;
}
