// Rewrites a batch's keys into the form that is compared, under options such as --trim, --ignore-case and --numeric.
//
// Each part of a key is trimmed, and then folded as text or written as a canonical number or a rank. The join itself
// can then compare plain bytes. Keys that the kernel cannot rewrite are left to rules/part-normaliser.ts.
import { KEY_ENDS, KEY_STARTS, KEYS_REGION, NULL_KEYS } from '../area';
import {
  IGNORES_ACCENTS,
  IGNORES_CASE,
  IGNORES_PUNCTUATION,
  KEY_PROGRAM,
  KEY_TEXT_END,
  MATCHES_NULL_PARTS,
  MOST_GROWTH,
  NEXT_KEY,
  NUMBER_PART,
  PART_BYTES,
  PART_IS_TYPED,
  PART_KIND,
  PART_LONGEST_NUMBER,
  PART_MARKER,
  PART_SCALE,
  PARTS,
  RANKED_PART,
  RANKS,
  RULES,
  TRIMS,
  UNCHANGED_PART,
  UNKNOWN_ENTRY,
} from '../regions/keys';
import { HANDED_BACK, NOT_A_NUMBER, TEXT_RANK, VALUE_ROOM } from '../scales';
import { area, BACKSLASH, byteAt, controlsIn, copy, NULL_KEY, SPACE, splat, TAB } from './bytes';
import { digitBits, ZERO } from './decimals/digits';
import { writeNumberKey } from './decimals/numbers';
import { writeNumberRank, writeRank } from './decimals/ranks';
import { afterBlanks, beforeBlanks, foldText } from './text';

const TEXT_RULES = TRIMS | IGNORES_CASE | IGNORES_ACCENTS | IGNORES_PUNCTUATION;

/** Whether the text that `findControl` last passed over is all ASCII. */
let isAscii = true;

/** Returns the place of the first control byte, such as the tab that ends a part, or else `end`. */
function findControl(start: i32, end: i32): i32 {
  let high = 0;
  let at = start;
  let length: i32;
  do {
    const bytes = v128.load(at);
    length = min(ctz(i8x16.bitmask(controlsIn(bytes)) | 0x10000), end - at);
    high |= i8x16.bitmask(bytes) & ((1 << length) - 1);
    at += length;
  } while (length === 16);
  isAscii = high === 0;
  return at;
}

/**
 * Says whether a trimmed cell may be a null marker. Only its ends are compared, as trimming also changes inner spaces.
 */
function mayBeMarker(start: i32, end: i32, part: i32): bool {
  const marker = load<i32>(part, PART_MARKER);
  const length = load<i32>(part, PART_MARKER + 4);
  if (byteAt(start) === BACKSLASH) return true;
  return length > 0 && byteAt(start) === byteAt(marker) && byteAt(end - 1) === byteAt(marker + length - 1);
}

function writeNumber(start: i32, end: i32, out: i32, flags: i32): i32 {
  return flags & RANKS ? writeNumberRank(start, end, out) : inline.always(writeNumberKey(start, end, out));
}

function writeText(start: i32, end: i32, out: i32, flags: i32): i32 {
  if (!(flags & (isAscii ? IGNORES_CASE | IGNORES_PUNCTUATION : TEXT_RULES))) return copy(out, start, end - start);
  const after = inline.always(foldText(start, end, out, flags));
  return after === out ? HANDED_BACK : after;
}

/** Writes a key's cell that did not parse as a number under --numeric. It may parse once its punctuation is removed. */
function writeOtherThanNumber(start: i32, end: i32, out: i32, flags: i32): i32 {
  const isRanked = i32((flags & RANKS) !== 0);
  const text = out + VALUE_ROOM;
  const textEnd = writeText(start, end, text, flags);
  const after = textEnd === HANDED_BACK ? HANDED_BACK : writeNumber(text, textEnd, out, flags);
  if (after !== NOT_A_NUMBER) return after;
  store<u8>(out, TEXT_RANK);
  return copy(out + isRanked, text, textEnd - text);
}

/** Normalises one non-empty cell of a key. Returns the end of what was written, or HANDED_BACK, or NULL_KEY. */
function writePart(cellStart: i32, cellEnd: i32, out: i32, part: i32, flags: i32): i32 {
  const kind = load<i32>(part, PART_KIND);
  if (kind === UNCHANGED_PART) return copy(out, cellStart, cellEnd - cellStart);
  let start = cellStart;
  let end = cellEnd;
  if (flags & TRIMS) {
    if (isAscii) {
      while (start < end && byteAt(start) === SPACE) start++;
      while (start < end && byteAt(end - 1) === SPACE) end--;
    } else {
      start = afterBlanks(start, end);
      end = beforeBlanks(start, end);
      if (load<i32>(area + KEYS_REGION, UNKNOWN_ENTRY) !== 0) return HANDED_BACK;
    }
    if (start === end) {
      return load<i32>(part, PART_MARKER + 4) < 0 ? HANDED_BACK : flags & MATCHES_NULL_PARTS ? out : NULL_KEY;
    }
    if ((!isAscii || end - start < cellEnd - cellStart) && mayBeMarker(start, end, part)) return HANDED_BACK;
  }
  if (kind === RANKED_PART) return writeRank(start, end, out, load<i32>(part, PART_SCALE));
  if (kind !== NUMBER_PART) return inline.always(writeText(start, end, out, flags));
  if (end - start > load<i32>(part, PART_LONGEST_NUMBER)) return HANDED_BACK;
  const after = inline.always(writeNumber(start, end, out, flags));
  if (after !== NOT_A_NUMBER) return after;
  return load<i32>(part, PART_IS_TYPED) ? HANDED_BACK : writeOtherThanNumber(start, end, out, flags);
}

/** Normalises the batch's keys, and returns the row at which it stopped. NULL_KEYS gets how many keys became null. */
export function normaliseKeys(from: i32, count: i32): i32 {
  const region = area + KEYS_REGION;
  const flags = load<i32>(region + KEY_PROGRAM, RULES);
  const parts = load<i32>(region + KEY_PROGRAM, PARTS);
  const lastPart = parts + PART_BYTES * (load<i32>(region + KEY_PROGRAM, PARTS + 4) - 1);
  const room = region + KEY_TEXT_END - 2 * VALUE_ROOM * load<i32>(region + KEY_PROGRAM, PARTS + 4);
  // Under --numeric, a key of up to 16 plain digits is normalised by skipping its leading zeros, without a copy.
  const isOneNumber = parts === lastPart && load<i32>(parts, PART_KIND) === NUMBER_PART && !(flags & (RANKS | TRIMS));
  const longestDigits = isOneNumber ? min(16, load<i32>(parts, PART_LONGEST_NUMBER)) : 0;
  let next = load<i32>(region, NEXT_KEY);
  let nullKeys = 0;
  let row = from;
  for (; row < count; row++) {
    const lists = area + 4 * row;
    const keyEnd = load<i32>(lists, KEY_ENDS);
    let start = load<i32>(lists, KEY_STARTS);
    if (start === NULL_KEY) continue;
    if (MOST_GROWTH * (keyEnd - start) > room - next) break;
    if (u32(keyEnd - start - 1) < u32(longestDigits) && ctz(~inline.always(digitBits(start))) >= keyEnd - start) {
      const zeros = ctz(~i8x16.bitmask(i8x16.eq(v128.load(start), splat(ZERO))));
      store<i32>(lists, min(start + zeros, keyEnd - 1), KEY_STARTS);
      continue;
    }
    let out = next;
    for (let part = parts; ; part += PART_BYTES) {
      const end = inline.always(findControl(start, keyEnd));
      if (end < keyEnd && byteAt(end) !== TAB) out = HANDED_BACK;
      else if (start < end) out = inline.always(writePart(start, end, out, part, flags));
      if (out <= HANDED_BACK || part === lastPart) break;
      store<u8>(out++, TAB);
      start = end + 1;
    }
    if (out === HANDED_BACK) break;
    if (out === NULL_KEY) {
      store<i32>(lists, NULL_KEY, KEY_STARTS);
      nullKeys++;
    } else {
      store<i32>(lists, next, KEY_STARTS);
      store<i32>(lists, out, KEY_ENDS);
      next = out;
    }
  }
  store<i32>(region, next, NEXT_KEY);
  store<i32>(area, nullKeys, NULL_KEYS);
  return row;
}
