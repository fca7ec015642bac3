// Helpers for copying, finding, comparing and hashing bytes in TypeScript. They work on ranges of a DataView, four
// bytes at a time (SWAR), so that loops over rows make no string or object.
import type { ByteText } from './text.js';

export const TAB = 0x09;
export const LF = 0x0a;
export const CR = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export const bufferOf = (view: ArrayBufferView): Buffer => Buffer.from(view.buffer, view.byteOffset, view.byteLength);

export const textAt = (view: DataView, start: number, end: number): ByteText =>
  Buffer.from(view.buffer, view.byteOffset + start, end - start).toString('latin1');

/** Returns a 32-bit integer with 1 in each byte where `word` has the given byte, and 0 in the others. */
export function marksOf(word: number, byte: number): number {
  const difference = word ^ Math.imul(byte, 0x01010101);
  return (~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference) >>> 7) & 0x01010101;
}

/** Returns the index of the first non-zero byte in a little-endian 32-bit integer. */
const firstMark = (marks: number): number => (31 - Math.clz32(marks & (~marks + 1))) >> 3;

/** Returns the position of the first occurrence of a byte in a range, or `end` if there is none. */
export function findByte(byte: number, view: DataView, from: number, end: number): number {
  let at = from;
  for (const last = end - 4; at <= last; at = (at + 4) | 0) {
    const marks = marksOf(view.getInt32(at, true), byte);
    if (marks !== 0) return at + firstMark(marks);
  }
  while (at < end && view.getUint8(at) !== byte) at++;
  return at;
}

/** How far beyond its ranges `copyOverread` may read and write. */
export const SLACK = 16;

/**
 * Copies a range in steps of 16 bytes, as floats, which are the only way to move 8 bytes at once. Returns false if it
 * meets bytes that spell NaN, because JavaScript may change those.
 */
export function copyOverread(from: DataView, start: number, end: number, to: DataView, at: number): boolean {
  const shift = (at - start) | 0;
  for (let place = start; place < end; place = (place + 16) | 0) {
    const first = from.getFloat64(place, true);
    const second = from.getFloat64((place + 8) | 0, true);
    if (Number.isNaN(first) || Number.isNaN(second)) return false;
    to.setFloat64((place + shift) | 0, first, true);
    to.setFloat64((place + shift + 8) | 0, second, true);
  }
  return true;
}

export function copyBytes(from: DataView, start: number, length: number, to: DataView, at: number): void {
  if (length < 4) {
    for (let i = 0; i < length; i++) to.setUint8(at + i, from.getUint8(start + i));
    return;
  }
  let i = 0;
  for (; i + 8 <= length; i += 8) {
    to.setInt32(at + i, from.getInt32(start + i, true), true);
    to.setInt32(at + i + 4, from.getInt32(start + i + 4, true), true);
  }
  if (i + 4 < length) to.setInt32(at + i, from.getInt32(start + i, true), true);
  to.setInt32(at + length - 4, from.getInt32(start + length - 4, true), true);
}

export function sameBytes(a: DataView, aStart: number, b: DataView, bStart: number, length: number): boolean {
  if (length < 4) {
    for (let i = 0; i < length; i++) if (a.getUint8(aStart + i) !== b.getUint8(bStart + i)) return false;
    return true;
  }
  const last = length - 4;
  for (let i = 0; i < last; i += 4) if (a.getInt32(aStart + i, true) !== b.getInt32(bStart + i, true)) return false;
  return a.getInt32(aStart + last, true) === b.getInt32(bStart + last, true);
}

export function compareBytes(a: DataView, aStart: number, aEnd: number, b: DataView, bStart: number, bEnd: number) {
  const shared = Math.min(aEnd - aStart, bEnd - bStart);
  let i = 0;
  while (i + 4 <= shared && a.getInt32(aStart + i, true) === b.getInt32(bStart + i, true)) i += 4;
  for (; i < shared; i++) {
    const difference = a.getUint8(aStart + i) - b.getUint8(bStart + i);
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}

/** Hashes a range of bytes. `seed` is one of the constants in seeds.ts. */
export function hashBytes(view: DataView, start: number, end: number, seed: number): number {
  let hash = Math.imul(seed + end - start, 0x9e3779b1);
  const last = end - 4;
  for (let at = start; at < last; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x85ebca6b);
    hash ^= hash >>> 15;
  }
  let tail = 0;
  if (last >= start) tail = view.getInt32(last, true);
  else for (let at = start; at < end; at++) tail = (tail << 8) | view.getUint8(at);
  hash = Math.imul(hash ^ tail, 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 15);
}

/** Returns a longer copy of a list of integers. */
export function grown(list: Int32Array, length: number): Int32Array {
  const longer = new Int32Array(length);
  longer.set(list);
  return longer;
}

/**
 * Copies bytes into or out of shared memory. It uses `fill`, which is a plain memcpy, as `set` goes word by word there.
 */
export function copyShared(bytes: Uint8Array, into: Buffer, at = 0): Buffer {
  return bytes.length > 0 ? into.fill(bytes, at, at + bytes.length) : into;
}
