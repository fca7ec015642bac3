// Reads the tags and the text of regular XML, as spreadsheet programs write it.
//
// Each function takes an address in the window and returns the address after what it has read. It returns 0 at anything
// unusual, such as a comment, CDATA or single quotes, and the caller then leaves its whole element to the XML library.
// A zero byte ends the window, so an element that is cut off there is unusual too. Address 0 holds a zero byte as well,
// which lets calls be nested without a test after each one.
import {
  BACKSLASH,
  byteAt,
  CR,
  controlsIn,
  LF,
  QUOTE,
  SPACE,
  sameBytes,
  splat,
  TAB,
} from '../../../kernel/assembly/bytes';
import * as layout from '../layout';

export const LESS_THAN = 0x3c;
export const GREATER_THAN = 0x3e;
export const AMPERSAND = 0x26;
export const UNDERSCORE = 0x5f;
const SLASH = 0x2f;
const SEMICOLON = 0x3b;

// Each of these constants is a short piece of XML, such as a tag's name, read as one little-endian integer.
export const NAME_C = 0x63;
export const NAME_F = 0x66;
export const NAME_T = 0x74;
export const NAME_V = 0x76;
export const NAME_IS = 0x7369;
export const NAME_SI = 0x6973;
export const NAME_ROW = 0x776f72;
/** These constants are the byte pairs `="`, `</`, `/>` and `_x`, read as little-endian integers. */
const VALUE_START = 0x223d;
const END_TAG_START = 0x2f3c;
const EMPTY_TAG_END = 0x3e2f;
export const ESCAPE_START = 0x785f;

/** The last tag that was opened closed itself, as `<c/>` does. */
export let isEmptyTag = false;
/** These are the addresses of the values of the last tag's `r`, `s` and `t` attributes, or 0 for one that it lacks. */
export let attributeR = 0;
export let attributeS = 0;
export let attributeT = 0;
/** The end of the text that `copyText` last wrote. */
export let textEnd = 0;

function skipSpaces(from: i32): i32 {
  let at = from;
  for (let byte = byteAt(at); byte <= SPACE; byte = byteAt(++at)) {
    if (byte !== SPACE && byte !== LF && byte !== CR && byte !== TAB) break;
  }
  return at;
}

function skipName(from: i32, name: i32): i32 {
  const prefix = load<i32>(layout.PREFIX_LENGTH);
  if (prefix > 0 && !sameBytes(from, layout.PREFIX, prefix)) return 0;
  const length = name < 0x100 ? 1 : name < 0x10000 ? 2 : 3;
  return (load<i32>(from + prefix) & ((1 << (8 * length)) - 1)) === name ? from + prefix + length : 0;
}

/** Reads a start tag with this name, and any spaces before it. */
export function openTag(from: i32, name: i32): i32 {
  const start = inline.always(skipSpaces(from));
  const at = byteAt(start) === LESS_THAN ? inline.always(skipName(start + 1, name)) : 0;
  if (at === 0) return 0;
  isEmptyTag = false;
  attributeR = attributeS = attributeT = 0;
  return byteAt(at) === GREATER_THAN ? at + 1 : readAttributes(at);
}

/** Reads an end tag with this name, and any spaces before it. */
export function closeTag(from: i32, name: i32): i32 {
  const start = inline.always(skipSpaces(from));
  const at = load<u16>(start) === END_TAG_START ? inline.always(skipName(start + 2, name)) : 0;
  return byteAt(at) === GREATER_THAN ? at + 1 : 0;
}

export function isLetter(byte: i32): bool {
  return u32((byte | 0x20) - 0x61) < 26;
}

function readAttributes(from: i32): i32 {
  let at = from;
  while (byteAt(at) === SPACE) {
    const first = byteAt(++at);
    if (!inline.always(isLetter(first))) continue;
    if (load<u16>(++at) === VALUE_START) {
      if (first === 0x72 && attributeR === 0) attributeR = at + 2;
      else if (first === 0x73 && attributeS === 0) attributeS = at + 2;
      else if (first === 0x74 && attributeT === 0) attributeT = at + 2;
      else return 0;
    } else {
      // Digits and the colon of a prefix lie side by side in ASCII.
      while (inline.always(isLetter(byteAt(at))) || u32(byteAt(at) - 0x30) <= 10) at++;
      if (load<u16>(at) !== VALUE_START) return 0;
    }
    at = inline.always(findSign(at + 2, QUOTE));
    if (at++ === 0) return 0;
  }
  isEmptyTag = byteAt(at) === SLASH;
  return byteAt(at) === GREATER_THAN ? at + 1 : load<u16>(at) === EMPTY_TAG_END ? at + 2 : 0;
}

/** Returns the address of the next byte that equals `sign`, or 0 if the loaded XML ends first. */
export function findSign(from: i32, sign: i32): i32 {
  let at = from - 16;
  let marks = 0;
  while (marks === 0) {
    at += 16;
    const bytes = v128.load(at);
    marks = i8x16.bitmask(v128.or(i8x16.eq(bytes, splat(sign)), i8x16.eq(bytes, splat(0))));
  }
  at += ctz(marks);
  return byteAt(at) === sign ? at : 0;
}

/** Copies text up to the next tag, and spells it as `JSON.stringify` spells the inside of a string. */
export function copyText(from: i32, to: i32): i32 {
  let at = from;
  let out = to;
  while (true) {
    const bytes = v128.load(at);
    v128.store(out, bytes);
    const ofXml = v128.or(i8x16.eq(bytes, splat(LESS_THAN)), i8x16.eq(bytes, splat(AMPERSAND)));
    const ofJson = v128.or(i8x16.eq(bytes, splat(QUOTE)), i8x16.eq(bytes, splat(BACKSLASH)));
    const others = v128.or(i8x16.eq(bytes, splat(UNDERSCORE)), controlsIn(bytes));
    const plain = ctz(i8x16.bitmask(v128.or(v128.or(ofXml, ofJson), others)) | 0x10000);
    at += plain;
    out += plain;
    if (plain === 16) continue;
    let code = byteAt(at);
    if (code === LESS_THAN) break;
    // A workbook escapes what XML cannot hold as `_x000D_`.
    if (load<u16>(at) === ESCAPE_START && byteAt(at + 6) === UNDERSCORE) return 0;
    if (code === AMPERSAND) {
      const end = findSign(at, SEMICOLON);
      code = end === 0 ? 0 : codeOfEntity(at + 1, end - at - 1);
      at = end;
    } else if (code === CR) {
      code = LF;
      at += i32(byteAt(at + 1) === LF);
    }
    out = writeCharacter(out, code);
    if (out === 0) return 0;
    at++;
  }
  textEnd = out;
  return at;
}

/** Returns the character that the text between `&` and `;` stands for, or 0. */
function codeOfEntity(start: i32, length: i32): i32 {
  if (length < 2 || length > 8) return 0;
  if (byteAt(start) !== 0x23) {
    // The constants are the entity names lt, gt, amp, quot and apos, read as little-endian integers.
    const name = length > 4 ? 0 : load<u32>(start) & (~0 >>> (32 - 8 * length));
    if (name === 0x746c || name === 0x7467) return name === 0x746c ? LESS_THAN : GREATER_THAN;
    return name === 0x706d61 ? AMPERSAND : name === 0x746f7571 ? QUOTE : name === 0x736f7061 ? 0x27 : 0;
  }
  const base = byteAt(start + 1) === 0x78 ? 16 : 10;
  let code = 0;
  for (let at = start + (base === 16 ? 2 : 1); at < start + length; at++) {
    const byte = byteAt(at);
    const digit = isLetter(byte) ? (byte | 0x20) - 0x57 : u32(byte - 0x30) < 10 ? byte - 0x30 : base;
    if (digit >= base) return 0;
    code = base * code + digit;
  }
  // An entity for a letter, a digit or `_` is left to the XML library, as it could be part of an escape like `_x000D_`.
  const isWordSign = code < 0x80 && (isLetter(code) || u32(code - 0x30) < 10 || code === UNDERSCORE);
  return isWordSign || code > 0x10ffff || (code & ~0x7ff) === 0xd800 ? 0 : code;
}

/** Writes a character as JSON in UTF-8. Returns 0 for a control character other than a tab or a line break. */
function writeCharacter(to: i32, code: i32): i32 {
  const letter = code === LF ? 0x6e : code === CR ? 0x72 : code === TAB ? 0x74 : code;
  if (letter < SPACE) return 0;
  let out = to;
  if (code < SPACE || code === QUOTE || code === BACKSLASH) store<u8>(out++, BACKSLASH);
  const more = i32(code >= 0x80) + i32(code >= 0x800) + i32(code >= 0x10000);
  store<u8>(out++, more === 0 ? letter : (0xff80 >> more) | (code >> (6 * more)));
  for (let rest = more - 1; rest >= 0; rest--) store<u8>(out++, 0x80 | ((code >> (6 * rest)) & 0x3f));
  return out;
}

/** Reads a `<t>` element, and copies its text as `copyText` does. */
export function copyTextElement(from: i32, to: i32): i32 {
  const at = inline.always(openTag(from, NAME_T));
  textEnd = to;
  return at === 0 || isEmptyTag ? at : inline.always(closeTag(copyText(at, to), NAME_T));
}
