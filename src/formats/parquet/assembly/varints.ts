import { ENDS_EARLY } from '../codes';
import { fail } from './host';

/** The address just after the last varint that was read. */
export let afterVarint = 0;

export function readVarint(from: i32, end: i32): u64 {
  let value: u64 = 0;
  let at = from;
  for (let shift: u64 = 0; ; shift += 7) {
    if (at >= end || shift > 63) fail(ENDS_EARLY);
    const byte = u64(load<u8>(at++));
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  afterVarint = at;
  return value;
}

export function writeVarint(to: i32, value: u32): i32 {
  let at = to;
  let rest = value;
  for (; rest >= 0x80; rest >>= 7) store<u8>(at++, rest | 0x80);
  store<u8>(at, rest);
  return at + 1;
}
