// Compares an old and a new row of a diff, cell by cell. Cells with the same bytes are equal at once, and others are
// read as their column's kind. Where the answer needs Unicode's rules or exact decimals, the kernel returns UNDECIDED,
// and operators/diff/cell-rules.ts compares the rows.
import { HASHES, WRITE_PROGRAM } from '../../area';
import {
  CASELESS_COLUMN,
  COLUMN_AMOUNT,
  COLUMN_BYTES,
  COLUMN_CELLS,
  COLUMN_IS_CHANGED,
  COLUMN_KIND,
  COLUMN_LONGEST_NUMBER,
  COLUMN_SCALES,
  COLUMN_SHARE,
  COLUMNS,
  FOLDS_TEXT,
  KEY_COLUMN,
  NULL_TEXTS,
  NUMBER_COLUMN,
  TEXT_COLUMN,
  TIME_COLUMN,
} from '../../diff';
import { HANDED_BACK, VALUE_ROOM } from '../../scales';
import { area, byteAt, SPACE, sameBytes, splat, TAB } from '../bytes';
import { MINUS, POINT, ZERO } from '../decimals/digits';
import { writeNumberKey } from '../decimals/numbers';
import { billionths, readValue, whole } from '../decimals/read';
import { rowEndOf, rowStartOf } from '../entries';
import { isText } from '../keys';

const EQUAL = 0;
const UNEQUAL = 1;
export const UNDECIDED = -1;

/**
 * Floats decide whether two numbers are within a tolerance only if the answer is clear by this share of the numbers,
 * which is far above any rounding error.
 */
const FLOAT_MARGIN = 1e-13;

export function columnsEnd(): i32 {
  return load<i32>(area + WRITE_PROGRAM, COLUMNS) + COLUMN_BYTES * load<i32>(area + WRITE_PROGRAM, COLUMNS + 4);
}

/** Records in each column's entry where its cell lies in a row. `side` is 0 for the old row and 1 for the new row. */
export function findCells(entry: i32, side: i32): void {
  const end = inline.always(rowEndOf(entry));
  const last = columnsEnd();
  let start = inline.always(rowStartOf(entry));
  for (let column = load<i32>(area + WRITE_PROGRAM, COLUMNS); column < last; column += COLUMN_BYTES) {
    let at = start;
    for (let length = 16; length === 16 && at < end; at += length)
      length = ctz(i8x16.bitmask(i8x16.eq(v128.load(at), splat(TAB))) | 0x10000);
    store<i32>(column + 8 * side, min(start, end), COLUMN_CELLS);
    store<i32>(column + 8 * side, min(at, end), COLUMN_CELLS + 4);
    start = at + 1;
  }
}

function isNull(start: i32, end: i32): bool {
  let text = load<i32>(area + WRITE_PROGRAM, NULL_TEXTS);
  for (const last = text + 8 * load<i32>(area + WRITE_PROGRAM, NULL_TEXTS + 4); text < last; text += 8)
    if (inline.always(isText(start, end, text))) return true;
  return false;
}

/** Parses a number in its canonical spelling, which has no exponent, as a float. */
function floatOf(start: i32, end: i32): f64 {
  const isNegative = byteAt(start) === MINUS;
  let digits: f64 = 0;
  let divisor: f64 = 0;
  for (let at = start + i32(isNegative); at < end; at++) {
    if (byteAt(at) === POINT) divisor = 1;
    else {
      digits = 10 * digits + f64(byteAt(at) - ZERO);
      divisor *= 10;
    }
  }
  return (isNegative ? -digits : digits) / max(divisor, 1);
}

function compareNumbers(old: i32, oldEnd: i32, later: i32, laterEnd: i32, column: i32): i32 {
  if (max(oldEnd - old, laterEnd - later) > load<i32>(column, COLUMN_LONGEST_NUMBER)) return UNDECIDED;
  const a = area + HASHES;
  const b = a + VALUE_ROOM;
  const aEnd = writeNumberKey(old, oldEnd, a);
  const bEnd = writeNumberKey(later, laterEnd, b);
  if (min(aEnd, bEnd) <= HANDED_BACK) return UNDECIDED;
  if (aEnd - a === bEnd - b && sameBytes(a, b, aEnd - a)) return EQUAL;
  const x = floatOf(a, aEnd);
  const y = floatOf(b, bEnd);
  const bound = max(load<f64>(column, COLUMN_AMOUNT), load<f64>(column, COLUMN_SHARE) * abs(x));
  if (bound === 0) return UNEQUAL;
  const excess = abs(y - x) - bound;
  return abs(excess) > FLOAT_MARGIN * (abs(x) + abs(y) + bound) ? i32(excess > 0) : UNDECIDED;
}

function compareTimes(old: i32, oldEnd: i32, later: i32, laterEnd: i32, column: i32): i32 {
  if (readValue(old, oldEnd, load<i32>(column, COLUMN_SCALES)) !== oldEnd) return UNDECIDED;
  const oldWhole = whole;
  const oldBillionths = billionths;
  if (readValue(later, laterEnd, load<i32>(column, COLUMN_SCALES + 4)) !== laterEnd) return UNDECIDED;
  return i32(whole !== oldWhole || billionths !== oldBillionths);
}

/** Says whether two ASCII texts are equal when letter case is ignored. Any other byte makes the answer false. */
function differOnlyInCase(a: i32, b: i32, length: i32): bool {
  for (let at = 0; at < length; at++) {
    const byte = byteAt(a + at);
    const isLetter = u32((byte | 0x20) - 0x61) < 26;
    if (byte >= 0x80 || ((byte ^ byteAt(b + at)) & ~(i32(isLetter) << 5)) !== 0) return false;
  }
  return true;
}

function compareCells(column: i32): i32 {
  const kind = load<i32>(column, COLUMN_KIND);
  const old = load<i32>(column, COLUMN_CELLS);
  const oldEnd = load<i32>(column, COLUMN_CELLS + 4);
  const later = load<i32>(column, COLUMN_CELLS + 8);
  const laterEnd = load<i32>(column, COLUMN_CELLS + 12);
  const isSameLength = oldEnd - old === laterEnd - later;
  if (kind === KEY_COLUMN || (isSameLength && inline.always(sameBytes(old, later, oldEnd - old)))) return EQUAL;
  const foldsText = load<i32>(area + WRITE_PROGRAM, FOLDS_TEXT) !== 0;
  const nulls = i32(isNull(old, oldEnd)) + i32(isNull(later, laterEnd));
  if (nulls > 0) return nulls === 2 ? EQUAL : foldsText ? UNDECIDED : UNEQUAL;
  if (kind === NUMBER_COLUMN) return compareNumbers(old, oldEnd, later, laterEnd, column);
  if (kind === TIME_COLUMN) return compareTimes(old, oldEnd, later, laterEnd, column);
  if (kind === CASELESS_COLUMN && isSameLength && differOnlyInCase(old, later, oldEnd - old))
    // A cell with a space at either end might become a null marker when trimmed, so the TypeScript fallback decides.
    return min(byteAt(old), byteAt(oldEnd - 1)) > SPACE ? EQUAL : UNDECIDED;
  return kind === TEXT_COLUMN && !foldsText ? UNEQUAL : UNDECIDED;
}

/**
 * Compares the old and the new row whose cells `findCells` has located, and marks the columns that changed. Returns how
 * many did, or UNDECIDED if only the TypeScript fallback can tell.
 */
export function compareRows(): i32 {
  const last = columnsEnd();
  let changes = 0;
  for (let column = load<i32>(area + WRITE_PROGRAM, COLUMNS); column < last; column += COLUMN_BYTES) {
    const verdict = inline.always(compareCells(column));
    if (verdict === UNDECIDED) return UNDECIDED;
    store<i32>(column, verdict, COLUMN_IS_CHANGED);
    changes += verdict;
  }
  return changes;
}
