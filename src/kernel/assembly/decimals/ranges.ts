// Reads the compared cells at the start of each row of an as-of or a range join, and stores their values in fixed
// point. A value is two floats, its millions and its remaining billionths, so that values are compared and subtracted
// exactly. values/fixed-point.ts explains this form, and `CellValues.read` takes the rows that are handed back.
import { ENDS, FIELD_STARTS, HIGHS, KEY_ENDS, KEY_STARTS, LOWS, ROW_FLAGS, STARTS, VALUES_REGION } from '../../area';
import { BILLION, HAS_NULL_KEY, INEXACT, JUST_ABOVE, OPEN, SPAN, UNMATCHABLE } from '../../ordered';
import { MARKER_BYTES, NULL_MARKERS } from '../../regions/values';
import {
  DATED,
  HANDED_BACK,
  KIND_MASK,
  NUMBER_KIND,
  ONE_BLOCK,
  ONE_VALUE,
  SHIFTED,
  TWO_CLOSED_ENDS,
  ZONE_SHIFT,
} from '../../scales';
import { area, byteAt, FIELD_SEPARATOR, NULL_CELL, sameBytes } from '../bytes';
import { readBillionths, readDigits, readEight, skipDigits, ZERO } from './digits';
import { isNegative, scanNumber, wholeEnd, wholeStart } from './numbers';
import { billionths, DAY, extent, INSTANT, readAddress, readValue, WHOLE_DAY, whole } from './read';

const SLASH = 0x2f;

export function isInexact(rest: f64): bool {
  return rest - floor(rest) === INEXACT;
}

export function differenceAt(value: i32, millions: f64, rest: f64): f64 {
  return (load<f64>(value) - millions) * SPAN + (load<f64>(value, 8) - rest);
}

function storePair(value: i32, millions: f64, rest: f64): void {
  store<f64>(value, millions);
  store<f64>(value, rest, 8);
}

function storeWhole(value: i32, units: i64, fraction: i32): void {
  // Add a bias that is larger than any value, so that the division rounds down for negative values too.
  const millions = i64(u64(units + (i64(1000000) << 40)) / 1000000) - (i64(1) << 40);
  storePair(value, f64(millions), f64(i32(units - millions * 1000000)) * BILLION + f64(fraction));
}

/**
 * Stores a number of up to 21 whole digits and any number of decimals in fixed point. Returns its end, or HANDED_BACK.
 */
function storeNumber(from: i32, limit: i32, value: i32): i32 {
  const end = inline.always(scanNumber(from, limit));
  const digits = wholeEnd - wholeStart;
  if (u32(digits - 1) >= 21) return HANDED_BACK;
  const last = min(digits, 6);
  const millions = select(inline.always(readDigits(wholeStart, digits - 6)), i64(0), digits > 6);
  let rest = f64(inline.always(readEight(wholeEnd - last, last))) * BILLION;
  if (end > wholeEnd + 1) {
    let at = wholeEnd + 10;
    while (at < end && byteAt(at) === ZERO) at++;
    rest += f64(readBillionths(wholeEnd + 1, min(end - wholeEnd - 1, 9))) + (at < end ? INEXACT : 0);
  }
  const borrows = isNegative && rest > 0;
  storePair(value, f64(isNegative ? -i64(borrows) - millions : millions), borrows ? SPAN - rest : rest);
  return end;
}

/** Reads a position that counts from 0, and stores it as counted from 1. Returns its end, or HANDED_BACK. */
function storeShifted(from: i32, limit: i32, value: i32): i32 {
  const digits = skipDigits(from, limit) - from;
  if (u32(digits - 1) >= 16) return HANDED_BACK;
  storeWhole(value, readDigits(from, digits) + 1, 0);
  return from + digits;
}

function endsCell(at: i32, limit: i32): bool {
  return at === limit || (at < limit && byteAt(at) === FIELD_SEPARATOR);
}

/**
 * Returns the end of a cell if it is the text that marks a null in its column, and otherwise zero. `cell` is 0 or 1,
 * for the first or the second of a row's compared cells.
 */
function markerEnd(from: i32, limit: i32, cell: i32): i32 {
  const marker = area + VALUES_REGION + NULL_MARKERS + MARKER_BYTES * cell;
  const length = load<i32>(marker);
  return byteAt(from) === byteAt(marker + 4) && endsCell(from + length, limit) && sameBytes(from, marker + 4, length)
    ? from + length
    : 0;
}

/** Stores the value of a cell, and returns where the cell ends, or HANDED_BACK. */
function storeCell(from: i32, limit: i32, value: i32, scale: i32): i32 {
  let end: i32;
  if (scale & SHIFTED) end = storeShifted(from, limit, value);
  else if ((scale & KIND_MASK) === NUMBER_KIND) end = inline.always(storeNumber(from, limit, value));
  else {
    end = inline.always(readValue(from, limit, scale));
    inline.always(storeWhole(value, whole, billionths));
  }
  return end !== HANDED_BACK && inline.always(endsCell(end, limit)) ? end : HANDED_BACK;
}

/** Stores one end of a range. A null cell means that the range has no such end, and is stored as the value `open`. */
function storeEnd(from: i32, limit: i32, value: i32, scale: i32, open: f64): i32 {
  let end = inline.always(markerEnd(from, limit, i32(open > 0)));
  if (end === 0) {
    end = inline.always(storeCell(from, limit, value, scale));
    if (end !== HANDED_BACK) return end;
    end = from < limit && load<u16>(from) === NULL_CELL ? from + 2 : from;
    if (!endsCell(end, limit)) return HANDED_BACK;
  }
  storePair(value, open, 0);
  return end;
}

function storeEnds(from: i32, limit: i32, low: i32, high: i32, scale: i32, holdsHigh: bool): i32 {
  const middle = inline.always(storeEnd(from, limit, low, scale, -OPEN));
  if (middle === HANDED_BACK || middle === limit) return HANDED_BACK;
  const end = inline.always(storeEnd(middle + 1, limit, high, scale, OPEN));
  if (end === HANDED_BACK) return end;
  if (holdsHigh && load<f64>(high) !== OPEN) {
    const rest = load<f64>(high, 8);
    // A date at the inclusive end of a range covers that whole day. Under --time-zone a day need not have 24 hours, so
    // the TypeScript fallback takes those dates, and also whole months and years.
    if (scale & DATED && extent !== INSTANT) {
      if (scale >> ZONE_SHIFT || extent !== WHOLE_DAY) return HANDED_BACK;
      storeWhole(high, whole + DAY, 0);
    } else if (!isInexact(rest)) store<f64>(high, rest + JUST_ABOVE, 8);
  }
  return differenceAt(high, load<f64>(low), load<f64>(low, 8)) > 0 ? end : HANDED_BACK;
}

/** Stores an IPv4 CIDR block, such as 192.0.2.0/24, as the range from its first address to its last. */
function storeBlock(from: i32, limit: i32, low: i32, high: i32): i32 {
  const slash = readAddress(from, limit);
  if (slash === HANDED_BACK || byteAt(slash) !== SLASH) return HANDED_BACK;
  const end = skipDigits(slash + 1, limit);
  const length = u32(end - slash - 2) < 2 ? readDigits(slash + 1, end - slash - 1) : 33;
  if (length > 32 || !endsCell(end, limit)) return HANDED_BACK;
  const free = (i64(1) << (32 - length)) - 1;
  storeWhole(low, whole & ~free, 0);
  storeWhole(high, whole | free, 0);
  store<f64>(high, load<f64>(high, 8) + JUST_ABOVE, 8);
  return end;
}

export function readRanges(from: i32, count: i32, scale: i32, form: i32, keepsCells: bool): i32 {
  for (let index = from; index < count; index++) {
    const row = area + 4 * index;
    const low = area + LOWS + 16 * index;
    const high = area + HIGHS + 16 * index;
    const start = load<i32>(row, STARTS);
    const limit = load<i32>(row, ENDS);
    let end: i32;
    if (form > ONE_BLOCK) end = inline.always(storeEnds(start, limit, low, high, scale, form === TWO_CLOSED_ENDS));
    else if (inline.always(markerEnd(start, limit, 0)) !== 0) return index;
    else if (form === ONE_VALUE) end = inline.always(storeCell(start, limit, low, scale));
    else end = storeBlock(start, limit, low, high);
    if (end === HANDED_BACK) return index;

    const hasNullKey = load<i32>(row, KEY_STARTS) < 0;
    store<u8>(area + index, hasNullKey ? UNMATCHABLE | HAS_NULL_KEY : 0, ROW_FLAGS);
    if (hasNullKey) {
      store<i32>(row, 0, KEY_STARTS);
      store<i32>(row, 0, KEY_ENDS);
    }
    const needsCells =
      keepsCells || isInexact(load<f64>(low, 8)) || (form > ONE_BLOCK && isInexact(load<f64>(high, 8)));
    store<i32>(row, min(end + 1, limit), FIELD_STARTS);
    if (!needsCells) store<i32>(row, min(end + 1, limit), STARTS);
  }
  return count;
}
