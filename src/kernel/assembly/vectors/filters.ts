// Filters rows by comparing a column's cells with constants, straight from the cells' text. No vector of values is
// made, and each row is kept or dropped without a branch.
import { EXPRESSIONS_REGION } from '../../area';
import {
  ENDS_OF_PAIR,
  HANDED_BACK_COUNT,
  HANDED_BACK_ROWS,
  LISTED_BYTES,
  LISTED_TEXTS,
  LONGEST_LISTED,
  SELECTED,
} from '../../regions/expressions';
import { area, byteAt } from '../bytes';
import { readCell, restOfCell, valueOfCell } from './values';

/** The last byte of both `\N` and the escape that stands for a typed table's null. */
const LETTER_N = 0x4e;

/**
 * Compares a value with two bounds at once. Bits 0 and 1 say whether it reaches each, and bits 2 and 3 whether it
 * exceeds it.
 */
function outcomeOf(value: f64, bounds: v128): i32 {
  const values = f64x2.splat(value);
  return i64x2.bitmask(f64x2.ge(values, bounds)) + 4 * i64x2.bitmask(f64x2.gt(values, bounds));
}

/**
 * Returns a mask with a bit for each result of `outcomeOf` that passes the filter. Each bound's accepted orders are
 * given as a sum of 1 for less, 2 for equal and 4 for greater.
 */
function passingOutcomes(lowOrders: i32, highOrders: i32): i32 {
  let passing = 0;
  for (let outcome = 0; outcome < 16; outcome++)
    passing |= ((lowOrders >> popcnt(outcome & 0b0101)) & (highOrders >> popcnt(outcome & 0b1010)) & 1) << outcome;
  return passing;
}

function keepInRange(pair: i32, count: i32, scale: i32, low: f64, lowOrders: i32, high: f64, highOrders: i32): i32 {
  const region = area + EXPRESSIONS_REGION;
  const bounds = f64x2(low, high);
  const passing = passingOutcomes(lowOrders, highOrders);
  let kept = 0;
  let handedBack = 0;
  // Remember the power of ten for the last cell's number of decimals, which the next cell nearly always shares.
  let places = 0;
  let power: f64 = 1;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(region + 4 * at, SELECTED);
    store<i32>(region + 4 * kept, row, SELECTED);
    if (!inline.always(readCell(load<i32>(pair + 4 * row), load<i32>(pair + 4 * row, ENDS_OF_PAIR), scale))) {
      store<i32>(region + 4 * handedBack++, row, HANDED_BACK_ROWS);
      kept++;
      continue;
    }
    if (scale === 0 && restOfCell !== places) {
      power = 1;
      for (places = 0; places < restOfCell; places++) power *= 10;
    }
    // Decimals of up to 15 digits keep their order as doubles. A time's bounds are whole seconds, so 0.5 can stand for
    // any fraction.
    const value = scale === 0 ? valueOfCell / power : valueOfCell + (restOfCell > 0 ? 0.5 : 0);
    kept += (passing >> inline.always(outcomeOf(value, bounds))) & 1;
  }
  store<i32>(region, handedBack, HANDED_BACK_COUNT);
  return kept;
}

export function keepCellsInRange(
  pair: i32,
  count: i32,
  scale: i32,
  low: f64,
  lowOrders: i32,
  high: f64,
  highOrders: i32,
): i32 {
  return scale === 0
    ? inline.always(keepInRange(pair, count, 0, low, lowOrders, high, highOrders))
    : inline.always(keepInRange(pair, count, scale, low, lowOrders, high, highOrders));
}

export function keepListedCells(pair: i32, count: i32, texts: i32, isNegated: bool): i32 {
  const region = area + EXPRESSIONS_REGION;
  const first = region + LISTED_TEXTS;
  const last = first + texts * LISTED_BYTES;
  let kept = 0;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(region + 4 * at, SELECTED);
    const start = load<i32>(pair + 4 * row);
    const length = load<i32>(pair + 4 * row, ENDS_OF_PAIR) - start;
    const head = v128.load(start);
    const tail = v128.load(start, 16);
    const used = i32((i64(1) << i64(min(length, LONGEST_LISTED))) - 1);
    // `difference` becomes zero once one of the filter's constant texts has the same length and bytes as the cell.
    let difference: u32 = 1;
    for (let text = first; text < last; text += LISTED_BYTES) {
      let same = i8x16.bitmask(i8x16.eq(head, v128.load(text)));
      if (length > 16) same |= i8x16.bitmask(i8x16.eq(tail, v128.load(text, 16))) << 16;
      difference = min(difference, u32((~same & used) | (load<i32>(text, LONGEST_LISTED) ^ length)));
    }
    store<i32>(region + 4 * kept, row, SELECTED);
    kept += i32(difference) ^ i32(!isNegated);
  }
  return kept;
}

export function mayHaveNullCells(pair: i32, rows: i32, markerLength: i32, markerStart: i32): bool {
  let found = 0;
  for (let at = pair, end = pair + 4 * rows; at < end; at += 4) {
    const start = load<i32>(at);
    const length = load<i32>(at, ENDS_OF_PAIR) - start;
    const isPair = i32(length === 2) & i32(byteAt(start + 1) === LETTER_N);
    found |= i32(length === 0) | isPair | (i32(length === markerLength) & i32(byteAt(start) === markerStart));
  }
  return found !== 0;
}

export function gatherSelected(to: i32, from: i32, count: i32): void {
  for (let at = 0; at < 4 * count; at += 4) {
    store<i32>(to + at, load<i32>(from + 4 * load<i32>(area + EXPRESSIONS_REGION + at, SELECTED)));
  }
}
