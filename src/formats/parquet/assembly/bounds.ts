// Finds the least and the greatest of a page's values, for the footer's statistics.
import { byteAt } from '../../../kernel/assembly/bytes';
import { CELL_BYTES, FLOAT, UNSIGNED } from '../codes';

/** Returns a cell's first eight bytes as a number that sorts as they do. A shorter cell is padded with zeros. */
function prefixOf(cell: i32): u64 {
  const bytes = v128.load64_zero(load<i32>(cell));
  const reversed = u64(
    i64x2.extract_lane(i8x16.shuffle(bytes, bytes, 7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8), 0),
  );
  const length = load<i32>(cell, 4);
  return reversed & ~select<u64>(u64.MAX_VALUE >> (8 * length), 0, length < 8);
}

function isBefore(cell: i32, other: i32): bool {
  const text = load<i32>(cell);
  const otherText = load<i32>(other);
  const shared = min(load<i32>(cell, 4), load<i32>(other, 4));
  for (let done = 0; done < shared; done += 16) {
    const equal = ctz(~i8x16.bitmask(i8x16.eq(v128.load(text + done), v128.load(otherText + done))));
    if (equal < min(16, shared - done)) return byteAt(text + done + equal) < byteAt(otherText + done + equal);
  }
  return load<i32>(cell, 4) < load<i32>(other, 4);
}

/** Finds the least and the greatest of some cells. Most cells are ruled out by their first eight bytes alone. */
export function findTextBounds(cells: i32, count: i32, bounds: i32): void {
  let least = cells;
  let greatest = cells;
  let low = prefixOf(cells);
  let high = low;
  for (let cell = cells, last = cells + count * CELL_BYTES; cell < last; cell += CELL_BYTES) {
    const prefix = inline.always(prefixOf(cell));
    if (prefix <= low && (prefix < low || inline.always(isBefore(cell, least)))) {
      least = cell;
      low = prefix;
    }
    if (prefix >= high && (prefix > high || inline.always(isBefore(greatest, cell)))) {
      greatest = cell;
      high = prefix;
    }
  }
  store<u64>(bounds, load<u64>(least));
  store<u64>(bounds, load<u64>(greatest), CELL_BYTES);
}

/**
 * Changes a number, whose bits are at the top of 64, so that it sorts as a signed integer. An unsigned integer has its
 * highest bit flipped, and a negative float all its other bits. Doing the same again gives the number back.
 */
function sortable(bits: i64, flipped: i64, flippedIfNegative: i64): i64 {
  return bits ^ flipped ^ ((bits >> 63) & flippedIfNegative);
}

export function findNumberBounds(kind: i32, width: i32, values: i32, count: i32, bounds: i32): bool {
  const shift = i64(64 - 8 * width);
  const flipped = kind === UNSIGNED ? i64.MIN_VALUE : 0;
  const ifNegative = kind === FLOAT ? i64.MAX_VALUE : 0;
  let low = i64.MAX_VALUE;
  let high = i64.MIN_VALUE;
  for (let at = values, end = values + count * width; at < end; at += width) {
    const key = inline.always(sortable(load<i64>(at) << shift, flipped, ifNegative));
    low = min(low, key);
    high = max(high, key);
  }
  if (kind === FLOAT) {
    const infinity = i64(width === 8 ? 0x7ff0 : width === 4 ? 0x7f80 : 0x7c00) << 48;
    if (high > infinity || low < ~infinity) return false;
    // Parquet asks for -0 as the least value and +0 as the greatest, whichever zero the page has.
    if (low === 0) low = -1;
    if (high === -1) high = 0;
  }
  store<i64>(bounds, sortable(low, flipped, ifNegative) >> shift);
  store<i64>(bounds, sortable(high, flipped, ifNegative) >> shift, 8);
  return true;
}
