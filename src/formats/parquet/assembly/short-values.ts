// Parses the most common spellings of numbers and dates eight bytes at once, with no loop. Each function returns
// NOT_SHORT for any other text.
import { daysOf } from './calendar';
import { MINUS, POINT, ZEROS } from './signs';

export const NOT_SHORT = i64.MIN_VALUE;

const ONES = ZEROS / 0x30;

function numberOf(eightSigns: u64): i64 {
  const digits = eightSigns ^ ZEROS;
  if (((digits + 0x76 * ONES) | digits) & (0x80 * ONES)) return NOT_SHORT;
  const twos = (digits * 10 + (digits >> 8)) & ((u64(0x00ff00ff) << 32) | 0x00ff00ff);
  const fours = (twos * 100 + (twos >> 16)) & 0x0000ffff0000ffff;
  return i64(u32(fours) * 10000 + u32(fours >> 32));
}

/** Parses a number that has no sign and up to eight digits, exactly `scale` of which come after the point. */
export function shortNumber(text: i32, length: i32, scale: i32): i64 {
  const count = length - i32(scale > 0);
  const whole = count - scale;
  if (whole < 1 || count > 8) return NOT_SHORT;
  let signs = load<u64>(text);
  if (scale > 0) {
    if (i32(load<u8>(text + whole)) !== POINT) return NOT_SHORT;
    const wholeMask = (u64(1) << (8 * whole)) - 1;
    signs = (signs & wholeMask) | (load<u64>(text, 1) & ~wholeMask);
  }
  const padding = u64(64 - 8 * count);
  return inline.always(numberOf((signs << padding) | (ZEROS & ((u64(1) << padding) - 1))));
}

/** A table with two bits for each month, which say how many days beyond 28 the month has in every year. */
const LONGER_DAYS = 0x3bbeecc;

export function shortDate(text: i32, length: i32): i64 {
  if (length !== 10 || i32(load<u8>(text, 4)) !== MINUS || i32(load<u8>(text, 7)) !== MINUS) return NOT_SHORT;
  const signs = u64(load<u32>(text)) | (u64(load<u16>(text, 5)) << 32) | (u64(load<u16>(text, 8)) << 48);
  const digits = inline.always(numberOf(signs));
  const month = (u32(digits) / 100) % 100;
  const day = u32(digits) % 100;
  if (digits < 0 || month - 1 > 11 || day - 1 > 27 + ((u32(LONGER_DAYS) >> (2 * month)) & 3)) return NOT_SHORT;
  return inline.always(daysOf(u32(digits) / 10000, month, day));
}
