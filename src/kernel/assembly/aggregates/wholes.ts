// Reads and writes the whole numbers in a group's saved partial aggregate. `state-codec.ts` explains their
// variable-length encoding.
import { DIGIT, MORE_DIGITS } from '../../regions/aggregates';
import { byteAt } from '../bytes';

/** The address at which `readWhole` reads its next number. */
export let cursor = 0;

export function readFrom(address: i32): void {
  cursor = address;
}

export function readWhole(): i64 {
  let digit = byteAt(cursor++);
  let value = i64(digit & 63);
  for (let shift: i64 = 6; digit >= MORE_DIGITS; shift += 6) {
    digit = byteAt(cursor++);
    value |= i64(digit & 63) << shift;
  }
  return value;
}

export function writeWhole(to: i32, value: i64): i32 {
  let out = to;
  let rest = value;
  for (; rest > 63; rest >>= 6) store<u8>(out++, MORE_DIGITS | DIGIT | i32(rest & 63));
  store<u8>(out, DIGIT | i32(rest));
  return out + 1;
}
