// Takes a text's words apart into the terms that a fuzzy join compares. Each term is known by a code of 64 bits.
//
// A trigram is any three characters in a row, with a space before and after each word. Its code is those characters. The
// start of a word is its first four characters, or all of a number, and its code is a hash of them. One more term stands
// for the whole text without its spaces. It has no weight, and finds the texts that score 1.
import { NUMBER_SHARES, TERM_CODES, WORD_SHARES } from '../../fuzzy';
import { area, byteAt, SPACE } from '../bytes';

const START_LENGTH = 4;
const CHARACTER_BITS = 21;

// The three highest bits of a term's code give its kind. A trigram's code has the highest bit clear.
const WORD_START = 4;
const NUMBER = 5;
const WHOLE_TEXT = 6;

function hashed(hash: u64, character: i32): u64 {
  const mixed = (hash ^ u64(character)) * ((u64(0xff51afd7) << 32) | 0x6d558ccd);
  return mixed ^ (mixed >> 29);
}

function codeOf(kind: i32, hash: u64): u64 {
  return (u64(kind) << 61) | (hash >> 3);
}

/** Returns how many times a term counts, before its rarity is taken into account. */
export function sharesOf(code: u64): i32 {
  const kind = i32(code >> 61);
  return kind === WHOLE_TEXT ? 0 : kind === WORD_START ? WORD_SHARES : kind === NUMBER ? NUMBER_SHARES : 1;
}

/** Writes the codes of a text's terms at TERM_CODES, with that of the whole text first. Returns the end of that list. */
export function listCodes(words: i32, length: i32): i32 {
  const end = words + length;
  let out = area + TERM_CODES + 8;
  let trigram = u64(SPACE);
  let whole: u64 = 0;
  let start: u64 = 0;
  let taken = 0;
  let isNumber = false;
  for (let at = words; at <= end; ) {
    let character = at === end ? SPACE : byteAt(at);
    at++;
    if (character >= 0x80) {
      const more = clz(~(character << 24)) - 1;
      character &= 0x3f >> more;
      for (const last = at + more; at < last; at++) character = (character << 6) | (byteAt(at) & 0x3f);
    }
    trigram = ((trigram << (CHARACTER_BITS + 1)) >> 1) | u64(character);
    if (trigram >> (2 * CHARACTER_BITS) !== 0) {
      store<u64>(out, trigram);
      out += 8;
    }
    if (character === SPACE) {
      store<u64>(out, codeOf(isNumber ? NUMBER : WORD_START, start));
      out += 8;
      start = 0;
      taken = 0;
      continue;
    }
    whole = hashed(whole, character);
    isNumber = u32(character - 0x30) < 10;
    if (taken++ < START_LENGTH || isNumber) start = hashed(start, character);
  }
  store<u64>(area + TERM_CODES, codeOf(WHOLE_TEXT, whole));
  return out;
}
