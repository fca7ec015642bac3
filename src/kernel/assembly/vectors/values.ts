// Reads cells into the lists of a vector, and spells decimals from them. Only the usual spellings are taken.
import { EXPRESSIONS_REGION } from '../../area';
import { ENDS_OF_PAIR, HANDED_BACK_START, SCALES, SELECTED, VALUES } from '../../regions/expressions';
import { area, byteAt } from '../bytes';
import { digitBits, eightDigits, MINUS, POINT, readDigits, twice, valueOfEight, ZERO } from '../decimals/digits';
import { billionths, readValue, whole } from '../decimals/read';

/** A double holds every integer of this many digits. */
const SAFE_DIGITS: u32 = 15;

/** Returns false unless the cell is up to 15 digits, with perhaps a minus sign and a point between them. */
function readDecimal(start: i32, end: i32, row: i32): bool {
  const isNegative = byteAt(start) === MINUS;
  const first = start + i32(isNegative);
  const length = end - first;
  if (u32(length - 1) >= SAFE_DIGITS) return false;
  const others = ~inline.always(digitBits(first)) & ((1 << length) - 1);
  const point = min(ctz(others), length);
  const scale = max(length - point - 1, 0);
  if (others !== 0 && (others & (others - 1) || byteAt(first + point) !== POINT || point === 0)) return false;
  let value: i64;
  if (point + scale <= 8) {
    // The digits after the point move down by one byte, so that all of them are read at once.
    const kept = ~u64(0) >> u64(64 - 8 * point);
    value = inline.always(valueOfEight((load<u64>(first) & kept) | (load<u64>(first, 1) & ~kept), point + scale));
  } else {
    value = readDigits(first, point);
    for (let at = end - scale; at < end; at++) value = 10 * value + (byteAt(at) - ZERO);
  }
  store<f64>(area + EXPRESSIONS_REGION + 8 * row, f64(isNegative ? -value : value), VALUES);
  store<i32>(area + EXPRESSIONS_REGION + 4 * row, scale, SCALES);
  return true;
}

function readTime(start: i32, end: i32, row: i32, scale: i32): bool {
  if (readValue(start, end, scale) !== end) return false;
  store<f64>(area + EXPRESSIONS_REGION + 8 * row, f64(whole), VALUES);
  store<i32>(area + EXPRESSIONS_REGION + 4 * row, billionths, SCALES);
  return true;
}

/** With a scale of zero, it reads decimals. */
function readCells(pair: i32, count: i32, scale: i32, longest: i32): i32 {
  const selected = area + EXPRESSIONS_REGION + SELECTED;
  let handedBack = 0;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(selected + 4 * at);
    const start = load<i32>(pair + 4 * row);
    const end = load<i32>(pair + 4 * row, ENDS_OF_PAIR);
    const isRead =
      scale === 0
        ? inline.always(readDecimal(start, end, row))
        : end - start <= longest && inline.always(readTime(start, end, row, scale));
    if (!isRead) store<i32>(selected + 4 * handedBack++, row);
  }
  return handedBack;
}

export function readDecimalCells(pair: i32, count: i32): i32 {
  return inline.always(readCells(pair, count, 0, 0));
}

export function readTimeCells(pair: i32, count: i32, scale: i32, longest: i32): i32 {
  return inline.always(readCells(pair, count, scale, longest));
}

/** Writes all sixteen digits, and then moves those after the point. A cell starts at its first digit that counts. */
export function spellDecimalCells(pair: i32, count: i32, to: i32): i32 {
  const region = area + EXPRESSIONS_REGION;
  let out = to + 1;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(region + 4 * at, SELECTED);
    const value = load<f64>(region + 8 * row, VALUES);
    const scale = load<i32>(region + 4 * row, SCALES);
    store<i32>(pair + 4 * row, HANDED_BACK_START);
    if (!(abs(value) < 1e16) || u32(scale) > SAFE_DIGITS) continue;
    const digits = u64(abs(value));
    const high = digits < 100000000 ? 0 : inline.always(eightDigits(u32(digits / 100000000)));
    const low = inline.always(eightDigits(u32(digits % 100000000)));
    const zeros = high === 0 ? 8 + (i32(ctz(low)) >> 3) : i32(ctz(high)) >> 3;
    const start = out + min(zeros, 15 - scale);
    const point = out + 16 - scale;
    store<u64>(out, high | twice(0x30303030));
    store<u64>(out, low | twice(0x30303030), 8);
    v128.store(point, v128.load(point), 1);
    store<u8>(point, POINT);
    store<u8>(start - 1, MINUS);
    store<i32>(pair + 4 * row, start - i32(value < 0));
    store<i32>(pair + 4 * row, out + 16 + i32(scale > 0), ENDS_OF_PAIR);
    out += 18;
  }
  return out;
}
