// Parses the cells of a column into a vector of decimals or times for an expression, and writes decimals back as text.
// Only the usual spellings are read here, and other cells are listed for the TypeScript fallback.
import { EXPRESSIONS_REGION } from '../../area';
import {
  ENDS_OF_PAIR,
  HANDED_BACK_COUNT,
  HANDED_BACK_ROWS,
  HANDED_BACK_START,
  KNOWN_MONTHS,
  MONTH_BITS,
  MONTH_BYTES,
  MONTH_DAYS,
  MONTH_START,
  SCALES,
  SELECTED,
  VALUES,
} from '../../regions/expressions';
import { DATES_ONLY, FORMAT_MASK, ZONED } from '../../scales';
import { area, byteAt, splat } from '../bytes';
import { digitBits, eightDigits, MINUS, POINT, readDigits, valueOfEight, ZERO } from '../decimals/digits';
import { billionths, DATE_BYTES, DAY, extent, INSTANT, NO_DATE, readDate, readValue, whole } from '../decimals/read';

/** A double holds every integer of this many digits. */
const SAFE_DIGITS: u32 = 15;

// `readCell` leaves its result here: a decimal's digits and its scale, or a time's seconds and its nanoseconds.
export let valueOfCell: f64 = 0;
export let restOfCell = 0;

/**
 * Reads a decimal of up to 15 characters after any minus sign, with at most one point. Returns false for any other
 * cell.
 */
function readDecimal(start: i32, end: i32): bool {
  const signs = i32(byteAt(start) === MINUS);
  const first = start + signs;
  const length = end - first;
  if (u32(length - 1) >= SAFE_DIGITS) return false;
  const others = ~inline.always(digitBits(first)) & ((1 << length) - 1);
  let point = length;
  let digits = length;
  // The conditions below are separate `if` statements, because the compiler makes slower code if `||` joins them.
  if (others !== 0) {
    point = ctz(others);
    digits--;
    if (others !== 1 << point) return false;
    if (point === 0) return false;
    if (byteAt(first + point) !== POINT) return false;
  }
  const scale = digits - point;
  let value: i64;
  if (digits <= 8) {
    // Shift the digits after the point down by one byte, over the point, so that all digits can be read at once.
    const moved = ~u64(0xff) << u64(8 * point - 8);
    const word = load<u64>(first);
    value = inline.always(valueOfEight(word ^ ((word ^ load<u64>(first, 1)) & moved), digits));
  } else {
    value = inline.always(readDigits(first, point));
    for (let at = end - scale; at < end; at++) value = 10 * value + (byteAt(at) - ZERO);
  }
  valueOfCell = f64(signs ? -value : value);
  restOfCell = scale;
  // Hand a negative zero back to the TypeScript fallback, because a double would keep its sign.
  return value >= i64(signs);
}

/**
 * Returns a date's days since 1970, or NO_DATE. A table's dates lie in few months, so each month's first day is cached.
 */
function readDateOfKnownMonth(start: i32): i32 {
  const month = load<u64>(start);
  const hash = (u32(month >> 16) * 0x9e3779b1 + u32(month >> 48) * 0x85ebca6b) >> (32 - MONTH_BITS);
  const slot = area + EXPRESSIONS_REGION + KNOWN_MONTHS + MONTH_BYTES * hash;
  const ones = u32(byteAt(start + 9) - ZERO);
  const day = 10 * (byteAt(start + 8) - ZERO) + ones - 1;
  const knownDays = ones < 10 ? load<u32>(slot, MONTH_DAYS) : 0;
  if (load<u64>(slot) === month) if (u32(day) < knownDays) return load<i32>(slot, MONTH_START) + day;
  const days = readDate(start);
  if (days === NO_DATE) return days;
  store<u64>(slot, month);
  store<i32>(slot, days - day, MONTH_START);
  store<i32>(slot, max(day + 1, 28), MONTH_DAYS);
  return days;
}

function readTime(start: i32, end: i32, scale: i32): bool {
  if (end - start === DATE_BYTES && !(scale & FORMAT_MASK)) {
    const days = inline.always(readDateOfKnownMonth(start));
    valueOfCell = f64(days) * DAY;
    restOfCell = 0;
    return days !== NO_DATE && !(scale & ZONED);
  }
  if (readValue(start, end, scale) !== end || (scale & DATES_ONLY && extent === INSTANT)) return false;
  valueOfCell = f64(whole);
  restOfCell = billionths;
  return true;
}

/**
 * Parses a cell as a decimal if `scale` is zero, and otherwise as a time by the settings packed in `scale`. Returns
 * false to leave the cell to the TypeScript fallback.
 */
export function readCell(start: i32, end: i32, scale: i32): bool {
  return scale === 0 ? inline.always(readDecimal(start, end)) : inline.always(readTime(start, end, scale));
}

function readCells(pair: i32, count: i32, scale: i32): void {
  const region = area + EXPRESSIONS_REGION;
  let handedBack = 0;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(region + 4 * at, SELECTED);
    const isRead = inline.always(readCell(load<i32>(pair + 4 * row), load<i32>(pair + 4 * row, ENDS_OF_PAIR), scale));
    if (!isRead) store<i32>(region + 4 * handedBack++, row, HANDED_BACK_ROWS);
    store<f64>(region + 8 * row, valueOfCell, VALUES);
    store<i32>(region + 4 * row, restOfCell, SCALES);
  }
  store<i32>(region, handedBack, HANDED_BACK_COUNT);
}

// The loop is inlined twice, so that the compiler makes one specialised for decimals and one for times.
export function readValueCells(pair: i32, count: i32, scale: i32): void {
  if (scale === 0) inline.always(readCells(pair, count, 0));
  else inline.always(readCells(pair, count, scale));
}

/**
 * Writes the selected decimals as text. Each is written as sixteen digits, and those after the point are then written
 * again one byte further on. The cell starts at the first significant digit, so no byte has to be moved.
 */
export function spellDecimalCells(pair: i32, count: i32, to: i32): i32 {
  const region = area + EXPRESSIONS_REGION;
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  let out = to + 1;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(region + 4 * at, SELECTED);
    const value = load<f64>(region + 8 * row, VALUES);
    const scale = load<i32>(region + 4 * row, SCALES);
    store<i32>(pair + 4 * row, HANDED_BACK_START);
    if (!(abs(value) < 1e16) || u32(scale) > SAFE_DIGITS) continue;
    const size = u64(i64(abs(value)));
    const high = size / 100000000;
    const digits = i64x2(
      inline.always(eightDigits(u32(high))),
      inline.always(eightDigits(u32(size - high * 100000000))),
    );
    const start = out + min(ctz(~i8x16.bitmask(i8x16.eq(digits, splat(0)))), 15 - scale);
    const text = v128.or(digits, splat(ZERO));
    const point = out + 16 - scale;
    v128.store(out, text);
    v128.store(point, i8x16.swizzle(text, i8x16.add(places, splat(16 - scale))), 1);
    store<u8>(point, POINT);
    store<u8>(start - 1, MINUS);
    store<i32>(pair + 4 * row, start - i32(value < 0));
    store<i32>(pair + 4 * row, out + 16 + i32(scale > 0), ENDS_OF_PAIR);
    out += 18;
  }
  return out;
}
