// Byte constants, and the SIMD helpers for copying, finding and comparing bytes that all kernel modules share. The
// helpers work in steps of 16 bytes, so they may read or write a little past the end of a range.

import { PINNED } from '../area';

export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const ESCAPE = 0x10;
export const FIELD_SEPARATOR = 0x11;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;

/** The two bytes of a true null (NULL_CELL in base/escapes.ts), read as one 16-bit word. */
export const NULL_CELL = ESCAPE | (0x4e << 8);

/** A row whose key is null has this value in KEY_STARTS. */
export const NULL_KEY = -1;

/** The address of this thread's area, the private memory that area.ts lays out. */
export let area = 0;

export function useArea(address: i32): void {
  area = address;
}

/**
 * Returns its argument, by way of memory. V8 moves a computation down to where its result is used, even into a loop that
 * then repeats it for every row. It never moves a load, so a value that is pinned before a loop is computed only once.
 */
export function pinned<T>(value: T): T {
  store<T>(area, value, PINNED);
  return load<T>(area, PINNED);
}

export function byteAt(address: i32): i32 {
  return load<u8>(address);
}

export function addToWord(word: i32, amount: i32): void {
  store<i32>(word, load<i32>(word) + amount);
}

export function splat(byte: i32): v128 {
  return i8x16.splat(i8(byte));
}

export function controlsIn(bytes: v128): v128 {
  return i8x16.eq(i8x16.min_u(bytes, splat(0x1f)), bytes);
}

/** Copies bytes and returns the end of the copy. Up to 16 bytes beyond that end may be overwritten. */
export function copy(to: i32, from: i32, length: i32): i32 {
  v128.store(to, v128.load(from));
  for (let at = 16; at < length; at += 16) v128.store(to + at, v128.load(from + at));
  return to + length;
}

/** Compares the 64 bytes from `at` on with one byte, which fills the vector `bytes`. Returns a bit for each match. */
export function maskAt(at: i32, bytes: v128): u64 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(at), bytes)) | (i8x16.bitmask(i8x16.eq(v128.load(at, 16), bytes)) << 16);
  const high =
    i8x16.bitmask(i8x16.eq(v128.load(at, 32), bytes)) | (i8x16.bitmask(i8x16.eq(v128.load(at, 48), bytes)) << 16);
  return u64(u32(low)) | (u64(u32(high)) << 32);
}

/** Returns the address of the next occurrence of a byte. The caller must be sure that there is one. */
export function findByte(from: i32, byte: i32): i32 {
  const bytes = splat(byte);
  let at = from;
  let found = 0;
  do {
    found = i8x16.bitmask(i8x16.eq(v128.load(at), bytes)) | (i8x16.bitmask(i8x16.eq(v128.load(at, 16), bytes)) << 16);
    at += 32;
  } while (found === 0);
  return at - 32 + ctz(found);
}

export function sameBytes(a: i32, b: i32, length: i32): bool {
  let at = 0;
  do {
    const equal = ctz(~i8x16.bitmask(i8x16.eq(v128.load(a + at), v128.load(b + at))));
    if (equal < 16) return at + equal >= length;
    at += 16;
  } while (at < length);
  return true;
}

/**
 * Prefetches the items of a list at the given indexes. The caller must store the result, or the compiler removes the
 * reads.
 */
export function prefetch(list: i32, bytesEach: i32, indexes: i32, count: i32): i32 {
  let read = 0;
  for (let at = indexes, end = indexes + 4 * count; at < end; at += 4) read ^= byteAt(list + bytesEach * load<i32>(at));
  return read;
}
