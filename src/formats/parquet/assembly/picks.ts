// A pick is the place of a row's value in a list of cells. With picks, a value that many rows have is listed only once.
import { CELL_BYTES } from '../codes';
import { hasValue, nullCell } from './split-rows';

export function dropNullPicks(cells: i32, picks: i32, count: i32, levels: i32, to: i32): i32 {
  let present = 0;
  for (let i = 0; i < count; i++) {
    const pick = load<i32>(picks + 4 * i);
    let isPresent = i32(pick >= 0);
    if (cells !== 0 && isPresent) isPresent = inline.always(hasValue(load<u64>(cells + pick * CELL_BYTES)));
    store<u8>(levels + i, isPresent);
    store<i32>(to + 4 * present, pick);
    present += isPresent;
  }
  return present;
}

export function keepPicked(cells: i32, cellCount: i32, picks: i32, count: i32, places: i32, to: i32): i32 {
  memory.fill(places, 0, 4 * cellCount);
  for (let i = 0; i < count; i++) store<i32>(places + 4 * load<i32>(picks + 4 * i), 1);
  let kept = 0;
  for (let i = 0; i < cellCount; i++) {
    const isPicked = load<i32>(places + 4 * i);
    store<i32>(places + 4 * i, kept);
    store<u64>(to + kept * CELL_BYTES, load<u64>(cells + i * CELL_BYTES));
    kept += isPicked;
  }
  return kept;
}

export function pickCells(cells: i32, picks: i32, count: i32, to: i32): void {
  for (let i = 0; i < count; i++) {
    const pick = load<i32>(picks + 4 * i);
    store<u64>(to + i * CELL_BYTES, pick < 0 ? nullCell() : load<u64>(cells + pick * CELL_BYTES));
  }
}

export function pickCodes(codes: i32, places: i32, picks: i32, count: i32, to: i32): void {
  for (let i = 0; i < count; i++) {
    const place = load<i32>(places + 4 * load<i32>(picks + 4 * i));
    store<u16>(to + 2 * i, codes === 0 ? place : load<u16>(codes + 2 * place));
  }
}

export function widenCodes(codes: i32, count: i32, base: i32, to: i32): void {
  for (let i = 0; i < count; i += 4) {
    v128.store(to + 4 * i, i32x4.add(v128.load16x4_u(codes + 2 * i), i32x4.splat(base)));
  }
}
