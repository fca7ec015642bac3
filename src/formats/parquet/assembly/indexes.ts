// These functions work on a column that is held as a list of values, with an index into that list for each row.
import { BAD_INDEX, CELL_BYTES, NO_VALUE } from '../codes';
import { fail } from './host';

export function appendCodes(codes: i32, count: i32, size: u32, first: i32, to: i32): void {
  if (count === 0) return;
  // Codes are read four at a time. The list is padded with its first code, so that stray bytes can't fail the check.
  v128.store(codes + 4 * count, v128.load32_splat(codes));
  let greatest = i32x4.splat(0);
  for (let at = 0; at < 4 * count; at += 16) {
    greatest = i32x4.max_u(greatest, v128.load(codes + at));
    v128.store(to + at, i32x4.add(v128.load(codes + at), i32x4.splat(first)));
  }
  if (v128.any_true(i32x4.ge_u(greatest, i32x4.splat(size)))) fail(BAD_INDEX);
}

export function appendCells(cells: i32, count: i32, shift: i32, list: i32, first: i32, to: i32): void {
  for (let i = 0; i < count; i++) {
    store<u64>(list + (first + i) * CELL_BYTES, load<u64>(cells + i * CELL_BYTES) + i64(shift));
    store<i32>(to + 4 * i, first + i);
  }
}

export function spreadIndexes(indexes: i32, present: i32, levels: i32, count: i32, level: i32): void {
  let next = indexes + 4 * (present - 1);
  for (let i = count - 1; i >= 0; i--) {
    const isPresent = load<i32>(levels + 4 * i) === level;
    store<i32>(indexes + 4 * i, select<i32>(load<i32>(next), NO_VALUE, isPresent));
    next -= 4 * i32(isPresent);
  }
}

export function pickIndexes(indexes: i32, firstRow: i32, rowNumbers: i32, count: i32, to: i32): void {
  const start = indexes - 4 * firstRow;
  for (let at = 0; at < 4 * count; at += 4) store<i32>(to + at, load<i32>(start + 4 * load<i32>(rowNumbers + at)));
}

export function leastStep(rowNumbers: i32, count: i32): i32 {
  const last = rowNumbers + 4 * (count - 1);
  v128.store(last, i32x4.add(v128.load32_splat(last), i32x4(1, 2, 3, 4)), 4);
  let least = i32x4.splat(1);
  for (let at = rowNumbers; at < last; at += 16) least = i32x4.min_s(least, i32x4.sub(v128.load(at, 4), v128.load(at)));
  if (v128.any_true(i32x4.lt_s(least, i32x4.splat(0)))) return -1;
  return i32(i32x4.all_true(least));
}
