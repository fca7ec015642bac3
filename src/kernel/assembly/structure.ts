// Reads the positions of rows, cells and lines from the bitmaps that masks.ts makes.
//
// Every row of a window is listed in ROW_ENDS, with a running count of cells, from which its width can be checked. Where
// the cells lie is worked out only when a row is read, and only as far as the last cell that the join wants.
import { CELL_ENDS, END_BITS, ROW_ENDS } from '../area';
import { area } from './bytes';
import { findMasks, TO_LINE_BITS } from './masks';

// Each entry of ROW_ENDS has the address of a row's line end, and the number of cell ends up to there. An extra entry
// before the first describes an imaginary row before the window.
export const LINE_END_AT = 0;
export const CELLS_SO_FAR = 4;
export const ROW_ENTRY_BYTES = 8;

/** The address of the byte that the first bit of the bitmaps describes. */
let origin = 0;
/** The address in the line-end bitmap up to which `linesUpTo` has already counted. */
let countedWord = 0;
let countedLines = 0;
/** Whether the last window had more than one row in every 80 bytes. */
let hadShortRows = true;

/**
 * Appends to the list of row ends the row that ends at the lowest set bit of `rowEnds`, and returns the other bits. To
 * save a branch, it writes an entry even if no bit is set.
 */
function listRow(entry: i32, at: i32, rowEnds: u64, ends: u64, cells: i32): u64 {
  store<i32>(entry, at + i32(ctz(rowEnds)), LINE_END_AT);
  store<i32>(entry, cells + i32(popcnt(ends & (rowEnds ^ (rowEnds - 1)))), CELLS_SO_FAR);
  return rowEnds & (rowEnds - 1);
}

/**
 * Lists the row ends in the bitmaps. Short rows are listed three at a time, as a branch for each is often mispredicted.
 */
function listRows(lastWord: i32, areShort: bool): i32 {
  let entry = area + ROW_ENDS;
  let cells = 0;
  for (let word = area + END_BITS, at = origin; word < lastWord; word += 8, at += 64) {
    const ends = load<u64>(word);
    const rowEnds = ends & load<u64>(word, TO_LINE_BITS);
    let remaining = rowEnds;
    let next = entry;
    do {
      remaining = inline.always(listRow(next, at, remaining, ends, cells));
      if (areShort) {
        remaining = inline.always(listRow(next + ROW_ENTRY_BYTES, at, remaining, ends, cells));
        remaining = inline.always(listRow(next + 2 * ROW_ENTRY_BYTES, at, remaining, ends, cells));
      }
      next += (areShort ? 3 : 1) * ROW_ENTRY_BYTES;
    } while (remaining !== 0);
    entry += ROW_ENTRY_BYTES * i32(popcnt(rowEnds));
    cells += i32(popcnt(ends));
  }
  return entry;
}

/** Indexes the rows in a range of text that starts with a row, and returns the end of their list in ROW_ENDS. */
export function findRows(from: i32, to: i32, firstLine: i32): i32 {
  const lastWord = findMasks(from, to);
  origin = from;
  countedWord = area + END_BITS;
  countedLines = firstLine;
  store<i32>(area + ROW_ENDS - ROW_ENTRY_BYTES, from - 1, LINE_END_AT);
  store<i32>(area + ROW_ENDS - ROW_ENTRY_BYTES, 0, CELLS_SO_FAR);
  const end = hadShortRows ? inline.always(listRows(lastWord, true)) : inline.always(listRows(lastWord, false));
  hadShortRows = 10 * (end - area - ROW_ENDS) > 8 * (lastWord - countedWord);
  return end;
}

export function cellsOf(entry: i32): i32 {
  return load<i32>(entry, CELLS_SO_FAR) - load<i32>(entry - ROW_ENTRY_BYTES, CELLS_SO_FAR);
}

/**
 * Returns a mask with a bit for each byte of text from `at` on, which is set where a cell ends. At least the lowest 57
 * of the 64 bits are valid.
 */
function endsFrom(ownArea: i32, at: i32): u64 {
  const bit = at - origin;
  return load<u64>(ownArea + (bit >>> 3), END_BITS) >> u64(u32(bit & 7));
}

/**
 * Lists where the next four cells end, from the lowest set bits of the mask `ends`, and returns the other bits. To save
 * branches, it writes four addresses even if fewer bits are set.
 */
function listFour(list: i32, at: i32, ends: u64): u64 {
  const second = ends & (ends - 1);
  const third = second & (second - 1);
  const fourth = third & (third - 1);
  store<i32>(list, at + i32(ctz(ends)), CELL_ENDS);
  store<i32>(list, at + i32(ctz(second)), CELL_ENDS + 4);
  store<i32>(list, at + i32(ctz(third)), CELL_ENDS + 8);
  store<i32>(list, at + i32(ctz(fourth)), CELL_ENDS + 12);
  return fourth & (fourth - 1);
}

/**
 * Lists in CELL_ENDS where a row's first `count` cells end. The row must have that many, and up to seven more 32-bit
 * integers may be overwritten. The integer before the list gets the address before the row.
 */
export function listCells(ownArea: i32, start: i32, count: i32): void {
  store<i32>(ownArea, start - 1, CELL_ENDS - 4);
  let ends = inline.always(endsFrom(ownArea, start));
  const second = ends & (ends - 1);
  if (count <= 2) {
    store<i32>(ownArea, start + i32(ctz(ends)), CELL_ENDS);
    store<i32>(ownArea, start + i32(ctz(second)), CELL_ENDS + 4);
    if (second !== 0) return;
  }
  for (let list = ownArea, at = start, wanted = count, reach = 64 - ((start - origin) & 7); ; reach = 64) {
    let remaining = inline.always(listFour(list, at, ends));
    if (wanted > 4) remaining = inline.always(listFour(list + 16, at, remaining));
    const listed = i32(popcnt(ends ^ remaining));
    wanted -= listed;
    if (wanted <= 0) return;
    list += 4 * listed;
    at += min(i32(ctz(remaining)), reach);
    // `endsFrom` may give only 57 bits, so read one more byte of the bitmap to have all 64. Similar rows then take the
    // same number of iterations more often, which helps branch prediction.
    const bit = at - origin;
    const more = (u64(load<u8>(ownArea + (bit >>> 3), END_BITS + 8)) << 56) << u64(u32(8 - (bit & 7)));
    ends = inline.always(endsFrom(ownArea, at)) | more;
  }
}

/** Returns the number of line ends up to and including an address. Addresses must not decrease from call to call. */
export function linesUpTo(at: i32): i32 {
  const ownWord = area + END_BITS + 8 * ((at - origin) >> 6);
  let lines = countedLines;
  for (let word = countedWord; word < ownWord; word += 8) lines += i32(popcnt(load<u64>(word, TO_LINE_BITS)));
  countedWord = ownWord;
  countedLines = lines;
  return lines + i32(popcnt(load<u64>(ownWord, TO_LINE_BITS) << (63 - ((at - origin) & 63))));
}
