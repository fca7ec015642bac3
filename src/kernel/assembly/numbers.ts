// The twin of `CellValues.read`, for plain numbers: up to 16 digits and 9 decimals.
import { ENDS, FIELD_STARTS, HIGHS, KEY_STARTS, LOWS, ROW_FLAGS, STARTS } from '../area';
import { BILLION, JUST_ABOVE, SPAN } from '../held';
import { area, byteAt, FIELD_SEPARATOR, splat } from './bytes';

const NOT_READ = 0;
const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

/** It counts up to 16. */
function digitsAt(at: i32, end: i32): i32 {
  const digits = i8x16.lt_u(i8x16.sub(v128.load(at), splat(ZERO)), splat(10));
  return min(ctz(~i8x16.bitmask(digits)), end - at);
}

function twice(half: u32): u64 {
  return (u64(half) << 32) | u64(half);
}

/** Of one to eight digits, all at once. */
function eightDigits(at: i32, count: i32): i64 {
  let word = (load<u64>(at) & twice(0x0f0f0f0f)) << u64(64 - 8 * count);
  word = (word * 10 + (word >> 8)) & twice(0x00ff00ff);
  word = (word * 100 + (word >> 16)) & twice(0xffff);
  return i64((word * 10000 + (word >> 32)) & 0xffffffff);
}

function digitsOf(at: i32, count: i32): i64 {
  const first = max(count - 8, 0);
  const high = select(inline.always(eightDigits(at, first)), i64(0), first > 0);
  return high * 100000000 + inline.always(eightDigits(at + first, count - first));
}

/** Returns where the cell ends. */
function readNumber(start: i32, end: i32, value: i32): i32 {
  const isNegative = byteAt(start) === MINUS;
  let at = start + i32(isNegative);
  const digits = inline.always(digitsAt(at, end));
  if (digits <= 0) return NOT_READ;
  const whole = u64(inline.always(digitsOf(at, digits)));
  at += digits;
  const millions = whole / 1000000;
  let rest = f64(i32(whole - millions * 1000000)) * BILLION;
  if (at < end && byteAt(at) === POINT) {
    const decimals = digitsAt(++at, end);
    if (decimals === 0 || decimals > 9) return NOT_READ;
    let billionths = digitsOf(at, decimals);
    for (let place = decimals; place < 9; place++) billionths *= 10;
    rest += f64(billionths);
    at += decimals;
  }
  const borrows = isNegative && rest > 0;
  store<f64>(value, f64(isNegative ? -i64(borrows) - i64(millions) : i64(millions)));
  store<f64>(value, borrows ? SPAN - rest : rest, 8);
  return at === end || byteAt(at) === FIELD_SEPARATOR ? at : NOT_READ;
}

/** Returns the row at which it stopped: the last, or one that is handed back. */
export function readNumbers(from: i32, count: i32, isRange: bool, holdsHigh: bool, keepsCells: bool): i32 {
  for (let index = from; index < count; index++) {
    const row = area + 4 * index;
    const low = area + LOWS + 16 * index;
    const high = area + HIGHS + 16 * index;
    const end = load<i32>(row, ENDS);
    let last = inline.always(readNumber(load<i32>(row, STARTS), end, low));
    if (last === NOT_READ || load<i32>(row, KEY_STARTS) < 0) return index;
    if (isRange) {
      last = inline.always(readNumber(last + 1, end, high));
      if (holdsHigh) store<f64>(high, load<f64>(high, 8) + JUST_ABOVE, 8);
      const length = (load<f64>(high) - load<f64>(low)) * SPAN + (load<f64>(high, 8) - load<f64>(low, 8));
      if (last === NOT_READ || length <= 0) return index;
    }
    store<u8>(area + index, 0, ROW_FLAGS);
    store<i32>(row, min(last + 1, end), FIELD_STARTS);
    if (!keepsCells) store<i32>(row, min(last + 1, end), STARTS);
  }
  return count;
}
