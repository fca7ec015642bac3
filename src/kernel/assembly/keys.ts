// The plain cases of `KeyPartReader`: parts that become what is compared by losing bytes at their ends, or their case.
import { FLAGS, IGNORES_CASE, NULL_MARKER, READS_NUMBERS, READS_QUOTES, TRIMS } from '../programs';
import { BACKSLASH, byteAt, controlsIn, QUOTE, SPACE, sameBytes, splat } from './bytes';

export const PART = 0;
export const NULL_PART = 1;
export const IRREGULAR_PART = 2;

export let partStart = 0;
export let partEnd = 0;

const ZERO = 0x30;
const MINUS = 0x2d;
const POINT = 0x2e;
/** PLAIN_DIGITS of rules/numbers.ts. */
const LONGEST_NUMBER = 40;

export function isText(start: i32, end: i32, text: i32): bool {
  return end - start === load<i32>(text, 4) && sameBytes(start, load<i32>(text), end - start);
}

function isNull(start: i32, end: i32, program: i32): bool {
  if (end - start === 2 && load<u16>(start) === (BACKSLASH | (0x4e << 8))) return true;
  return start === end || inline.always(isText(start, end, program + NULL_MARKER));
}

export function hasSpecialByte(start: i32, end: i32, highBytes: i32): bool {
  let at = start;
  do {
    const bytes = v128.load(at);
    const special = i8x16.bitmask(v128.or(controlsIn(bytes), i8x16.eq(bytes, splat(QUOTE))));
    const found = special | (i8x16.bitmask(bytes) & highBytes);
    if (found !== 0) return at + ctz(found) < end;
    at += 16;
  } while (at < end);
  return false;
}

function afterDigits(from: i32): i32 {
  let at = from;
  while (at < partEnd && u32(byteAt(at) - ZERO) < 10) at++;
  return at;
}

/** Drops the zeros that do not count. False if the part may be a number in any but the plainest spelling. */
function narrowNumber(): bool {
  const first = byteAt(partStart);
  const digits = partStart + i32(first === MINUS);
  const point = afterDigits(digits);
  if (point === digits) return first !== MINUS && first !== POINT && first !== 0x2b;
  if (partEnd - partStart > LONGEST_NUMBER || (first === MINUS && byteAt(digits) === ZERO)) return false;
  if (point < partEnd) {
    if (byteAt(point) !== POINT || afterDigits(point + 1) < partEnd) return false;
    while (byteAt(partEnd - 1) === ZERO) partEnd--;
    if (partEnd === point + 1) partEnd--;
  }
  while (partStart + 1 < point && byteAt(partStart) === ZERO) partStart++;
  return true;
}

function normalise(flags: i32, program: i32): i32 {
  if (flags & TRIMS) {
    while (partStart < partEnd && byteAt(partStart) === SPACE) partStart++;
    while (partStart < partEnd && byteAt(partEnd - 1) === SPACE) partEnd--;
    if (isNull(partStart, partEnd, program)) return NULL_PART;
  }
  return flags & READS_NUMBERS && !narrowNumber() ? IRREGULAR_PART : PART;
}

/** Leaves a cell's part of the key between `partStart` and `partEnd`. */
export function readPart(cellStart: i32, cellEnd: i32, program: i32): i32 {
  const flags = load<i32>(program, FLAGS);
  const quotes = i32(byteAt(cellStart) === QUOTE) & i32((flags & READS_QUOTES) !== 0);
  const start = cellStart + quotes;
  const end = cellEnd - quotes;
  partStart = start;
  partEnd = end;
  if (inline.always(hasSpecialByte(start, end, flags & (TRIMS | IGNORES_CASE) ? -1 : 0))) return IRREGULAR_PART;
  if (inline.always(isNull(start, end, program))) return NULL_PART;
  return flags & (TRIMS | READS_NUMBERS) ? normalise(flags, program) : PART;
}

export function lowerCase(from: i32, to: i32): void {
  for (let at = from; at < to; at += 16) {
    const bytes = v128.load(at);
    const capitals = i8x16.lt_u(i8x16.sub(bytes, splat(0x41)), splat(26));
    v128.store(at, v128.or(bytes, v128.and(capitals, splat(0x20))));
  }
}
