// Reads and writes decimal digits, eight or sixteen at a time. Digits are loaded into one 64-bit word or one vector and
// combined by a few multiplications, which avoids a loop with a mispredicted branch for each number.
import { HANDED_BACK } from '../../scales';
import { byteAt, splat } from '../bytes';

export const PLUS = 0x2b;
export const MINUS = 0x2d;
export const POINT = 0x2e;
export const ZERO = 0x30;
export const COLON = 0x3a;

export function twice(half: u32): u64 {
  return (u64(half) << 32) | u64(half);
}

/** Returns a bit for each of the next 16 bytes, which is set if that byte is a digit. */
export function digitBits(at: i32): i32 {
  // Shift the digits to the ten highest signed byte values, because x86 has no unsigned comparison of bytes.
  return i8x16.bitmask(i8x16.gt_s(i8x16.add(v128.load(at), splat(118 - ZERO)), splat(117)));
}

/** Returns the end of the digits that start at `from`, but never an address beyond `limit`. */
export function skipDigits(from: i32, limit: i32): i32 {
  let at = from;
  let count: i32;
  do {
    count = ctz(~inline.always(digitBits(at)));
    at += count;
  } while (count === 16 && at < limit);
  return min(at, limit);
}

/** Returns the value of one to eight digits. */
export function readEight(at: i32, count: i32): i64 {
  return inline.always(valueOfEight(load<u64>(at), count));
}

/** Returns the value of one to eight digits that have already been loaded into a 64-bit word. */
export function valueOfEight(digits: u64, count: i32): i64 {
  let word = (digits & twice(0x0f0f0f0f)) << u64(64 - 8 * count);
  // Each product joins neighbouring groups of digits into groups that are twice as long.
  word = ((word * ((10 << 8) + 1)) >> 8) & twice(0x00ff00ff);
  word = ((word * ((100 << 16) + 1)) >> 16) & twice(0xffff);
  return i64((word * ((u64(10000) << 32) + 1)) >> 32);
}

/** Returns the value of one to sixteen digits. */
export function readDigits(at: i32, count: i32): i64 {
  if (count <= 8) return inline.always(readEight(at, count));
  return readEight(at, count - 8) * 100000000 + readEight(at + count - 8, 8);
}

/** Returns the value of the one to nine digits after a point, in billionths. */
export function readBillionths(at: i32, count: i32): i32 {
  const kept = load<u64>(at) & twice(0x0f0f0f0f) & (~u64(0) >> u64(64 - 8 * min(count, 8)));
  let word = (kept * 10 + (kept >> 8)) & twice(0x00ff00ff);
  word = (word * 100 + (word >> 16)) & twice(0xffff);
  return 10 * i32(word * 10000 + (word >> 32)) + (count === 9 ? i32(load<u8>(at, 8)) - ZERO : 0);
}

/** Returns a byte from 0 to 9 for each of a value's eight digits, with the first digit in the lowest byte. */
export function eightDigits(value: u32): u64 {
  const fours = u64(value / 10000) | (u64(value % 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & twice(0x7f);
  const twos = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((twos * 103) >> 10) & twice(0x000f000f);
  return tens | ((twos - tens * 10) << 8);
}

export function twoDigits(at: i32): i32 {
  return 10 * byteAt(at) + byteAt(at + 1) - 11 * ZERO;
}

/** Reads a number of two digits that must end by `limit`. Returns 100 if two digits are not there. */
export function checkedDigits(at: i32, limit: i32): i32 {
  return at + 2 <= limit && (inline.always(digitBits(at)) & 3) === 3 ? inline.always(twoDigits(at)) : 100;
}

/** The fraction that `readDecimals` last read, in billionths. */
export let decimalsRead = 0;

/** Reads a point and one to nine decimals, if a point is at `at`. Returns their end, or HANDED_BACK. */
export function readDecimals(at: i32, limit: i32): i32 {
  decimalsRead = 0;
  if (at >= limit || byteAt(at) !== POINT) return at;
  const count = inline.always(skipDigits(at + 1, limit)) - at - 1;
  if (u32(count - 1) >= 9) return HANDED_BACK;
  decimalsRead = inline.always(readBillionths(at + 1, count));
  return at + 1 + count;
}
