// Writes a cell's rank: bytes that sort in the same order as the values. A rank has one byte for the sign and the
// magnitude, and then one for every two digits. values/ranks.ts explains the encoding, and takes the rarer spellings.
import { FIRST_PAIR, HANDED_BACK, KIND_MASK, LOWEST_POINT, NEGATIVE_END, NUMBER_KIND, ZERO_RANK } from '../../scales';
import { byteAt, copy, splat } from '../bytes';
import { eightDigits } from './digits';
import { isNegative, narrowNumber, wholeEnd, wholeStart } from './numbers';
import { billionths, ONE, readValue, whole } from './read';

/**
 * A value's digits are first collected this many bytes after the start of its sort key, and then packed down into that
 * key.
 */
const GATHERED = 16;

/**
 * Writes a cell's rank (bytes that sort as its value does), exactly as `ValueReader.rank` does, and returns its end or
 * HANDED_BACK.
 */
export function writeRank(from: i32, to: i32, out: i32, scale: i32): i32 {
  if ((scale & KIND_MASK) === NUMBER_KIND) return max(writeNumberRank(from, to, out), HANDED_BACK);
  if (readValue(from, to, scale) !== to) return HANDED_BACK;
  const borrows = whole < 0 && billionths > 0;
  const size = u64(abs(whole)) - u64(borrows);
  const fraction = u32(borrows ? ONE - billionths : billionths);
  const digits = out + GATHERED;
  const high = inline.always(eightDigits(u32(size / 100000000)));
  store<u64>(digits, high);
  store<u64>(digits, inline.always(eightDigits(u32(size % 100000000))), 8);
  let end = digits + 16;
  if (fraction > 0) {
    const first = inline.always(eightDigits(fraction / 10));
    store<u64>(end, first);
    store<u8>(end, fraction % 10, 8);
    end += fraction % 10 > 0 ? 9 : 8 - (i32(clz(first)) >> 3);
  }
  return inline.always(packDigits(out, digits + (i32(ctz(high)) >> 3), digits + 16, end, whole < 0));
}

/**
 * Writes a number's rank (bytes that sort as its value does), exactly as `rankOf` does, and returns its end,
 * HANDED_BACK or NOT_A_NUMBER.
 */
export function writeNumberRank(from: i32, to: i32, out: i32): i32 {
  const end = inline.always(narrowNumber(from, to));
  if (end <= HANDED_BACK) return end;
  if (end === wholeEnd) return inline.always(packDigits(out, wholeStart, end, end, isNegative));
  const point = copy(out + GATHERED, wholeStart, wholeEnd - wholeStart);
  return packDigits(out, out + GATHERED, point, copy(point, wholeEnd + 1, end - wholeEnd - 1), isNegative);
}

/** Writes the sort key of some digits, whose fraction starts at `point`. Only the low four bits of each digit count. */
function packDigits(out: i32, from: i32, point: i32, to: i32, isBelowZero: bool): i32 {
  let first = from;
  let end = to;
  while (first < end && (byteAt(first) & 15) === 0) first++;
  if (first === end) {
    store<u8>(out, ZERO_RANK);
    return out + 1;
  }
  while ((byteAt(end - 1) & 15) === 0) end--;
  if (point - first < LOWEST_POINT) return HANDED_BACK;
  const size = point - first - LOWEST_POINT + 2;
  store<u8>(out, isBelowZero ? ZERO_RANK - size : ZERO_RANK + size);
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let at = out + 1;
  for (let next = first; next < end; next += 16, at += 8) {
    const digits = v128.and(v128.and(v128.load(next), splat(15)), i8x16.lt_s(places, splat(end - next)));
    // One multiplication turns each pair of digits into a number from 0 to 99, in the high byte of its 16-bit lane.
    const lanes = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(0x0a01)), 8);
    const pairs = i8x16.narrow_i16x8_u(lanes, lanes);
    const bytes = isBelowZero ? i8x16.sub(splat(FIRST_PAIR + 99), pairs) : i8x16.add(splat(FIRST_PAIR), pairs);
    store<i64>(at, i64x2.extract_lane(bytes, 0));
  }
  at = out + 1 + ((end - first + 1) >> 1);
  store<u8>(at, NEGATIVE_END);
  return at + i32(isBelowZero);
}
