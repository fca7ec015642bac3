// Splits a cell into the parts of a time, by the program that values/kernel-formats.ts made of a format such as
// %d/%m/%Y. Every step takes as much as it can and never backtracks, which is the match that the regular expression in
// TypeScript tries first. So a cell that the kernel accepts has the same parts as it would have there.
import { VALUES_REGION } from '../../area';
import {
  DIGITS_STEP,
  EPOCH_STEP,
  FORMAT_BYTES,
  FORMAT_PROGRAMS,
  FRACTION_STEP,
  LITERAL_STEP,
  NAME_STEP,
  POINT_STEP,
  SPACES_STEP,
  TIME_PARTS,
  TIME_PARTS_BYTES,
} from '../../regions/values';
import { FORMAT_MASK, FORMAT_SHIFT, HANDED_BACK } from '../../scales';
import { area, byteAt, SPACE } from '../bytes';
import { decimalsRead, readBillionths, readDecimals, readDigits, skipDigits, ZERO } from './digits';

// `splitByFormat` leaves the seconds since 1970 and the fraction of a second here. `partAt` gives the other parts.
export let epochSeconds: i64 = 0;
export let fractionOfSecond = 0;

export function programOf(scale: i32): i32 {
  return area + VALUES_REGION + FORMAT_PROGRAMS + FORMAT_BYTES * (((scale & FORMAT_MASK) >> FORMAT_SHIFT) - 1);
}

export function partAt(part: i32): i32 {
  return load<u16>(area + VALUES_REGION + TIME_PARTS + 2 * part);
}

/** Says whether the text at `at` starts with a given name, such as that of a month, in any letter case. */
function startsWithName(at: i32, limit: i32, name: i32): bool {
  const length = byteAt(name);
  let same = 0;
  while (same < length && (byteAt(at + same) | 0x20) === byteAt(name + 2 + same)) same++;
  return same === length && at + length <= limit;
}

/** Matches a cell against a time format's steps, up to any zone. Returns the end of the match, or HANDED_BACK. */
export function splitByFormat(from: i32, limit: i32, program: i32): i32 {
  const parts = area + VALUES_REGION + TIME_PARTS;
  v128.store(parts, v128.load(program + 1));
  fractionOfSecond = 0;
  let at = from;
  for (let step = program + 1 + TIME_PARTS_BYTES; byteAt(step) !== 0; step += byteAt(step + 1)) {
    const kind = byteAt(step);
    const start = at;
    if (kind === DIGITS_STEP) {
      const last = min(at + byteAt(step + 4), limit);
      let value = 0;
      for (; at < last && u32(byteAt(at) - ZERO) < 10; at++) value = 10 * value + byteAt(at) - ZERO;
      if (at - start < byteAt(step + 3)) return HANDED_BACK;
      store<u16>(parts + 2 * byteAt(step + 2), value);
    } else if (kind === LITERAL_STEP) {
      if (at === limit || byteAt(at++) !== byteAt(step + 2)) return HANDED_BACK;
    } else if (kind === SPACES_STEP) {
      while (at < limit && byteAt(at) === SPACE) at++;
      if (at === start) return HANDED_BACK;
    } else if (kind === NAME_STEP) {
      const last = step + byteAt(step + 1);
      let name = step + 3;
      while (name < last && !startsWithName(at, limit, name)) name += 2 + byteAt(name);
      if (name === last) return HANDED_BACK;
      store<u16>(parts + 2 * byteAt(step + 2), byteAt(name + 1));
      at += byteAt(name);
    } else if (kind === EPOCH_STEP) {
      at = skipDigits(at, limit);
      if (u32(at - start - 1) >= 11) return HANDED_BACK;
      epochSeconds = readDigits(start, at - start);
    } else if (kind === FRACTION_STEP) {
      at = skipDigits(at, limit);
      if (u32(at - start - 1) >= 9) return HANDED_BACK;
      fractionOfSecond = readBillionths(start, at - start);
    } else if (kind === POINT_STEP) {
      at = readDecimals(at, limit);
      if (at === HANDED_BACK) return at;
      fractionOfSecond = decimalsRead;
    }
  }
  return at;
}
