// Reads one cell of a key: removes its quotes and recognises nulls. A cell with a quote or a control byte inside it is
// irregular, and is left to `KeyPartReader` in TypeScript.
import { FLAGS, NULL_MARKER, READS_QUOTES } from '../programs';
import { BACKSLASH, byteAt, controlsIn, QUOTE, sameBytes, splat } from './bytes';

export const PART = 0;
export const NULL_PART = 1;
export const IRREGULAR_PART = 2;

export let partStart = 0;
export let partEnd = 0;

/** The 32-bit integer that `signatureOf` gives for the null marker `\N`. */
export const NULL_SIGNATURE = 0x024e5c;

/**
 * Packs a text's first byte, last byte and length into a signature. Comparing signatures quickly proves that most keys
 * are neither a null marker nor a repeated header.
 */
export function signatureOf(start: i32, end: i32): i32 {
  return byteAt(start) | (byteAt(end - 1) << 8) | ((end - start) << 16);
}

/**
 * Returns the 32-bit signature of a text in the scanner's settings, or zero if the text is empty. No key's signature is
 * zero.
 */
export function signatureOfText(text: i32): i32 {
  return load<i32>(text, 4) > 0 ? signatureOf(load<i32>(text), load<i32>(text) + load<i32>(text, 4)) : 0;
}

export function isText(start: i32, end: i32, text: i32): bool {
  return end - start === load<i32>(text, 4) && sameBytes(start, load<i32>(text), end - start);
}

function isNull(start: i32, end: i32, program: i32): bool {
  if (end - start === 2 && load<u16>(start) === (BACKSLASH | (0x4e << 8))) return true;
  return start === end || inline.always(isText(start, end, program + NULL_MARKER));
}

export function hasSpecialByte(start: i32, end: i32): bool {
  let at = start;
  do {
    const bytes = v128.load(at);
    const found = i8x16.bitmask(v128.or(controlsIn(bytes), i8x16.eq(bytes, splat(QUOTE))));
    if (found !== 0) return at + ctz(found) < end;
    at += 16;
  } while (at < end);
  return false;
}

/**
 * Reads a key's cell, and returns whether it is regular, null or irregular. Sets `partStart` and `partEnd` to its text.
 */
export function readPart(cellStart: i32, cellEnd: i32, program: i32): i32 {
  const flags = load<i32>(program, FLAGS);
  const quotes = i32(byteAt(cellStart) === QUOTE) & i32((flags & READS_QUOTES) !== 0);
  const start = cellStart + quotes;
  const end = cellEnd - quotes;
  partStart = start;
  partEnd = end;
  if (inline.always(hasSpecialByte(start, end))) return IRREGULAR_PART;
  return inline.always(isNull(start, end, program)) ? NULL_PART : PART;
}
