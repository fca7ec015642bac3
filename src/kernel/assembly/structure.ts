// The first pass of a scan finds the separators and line ends that lie outside quotes, 64 bytes at a time, by the
// method of simdjson: a bit for each byte, and a prefix XOR of the quotes for the stretches inside them.
import { CELL_ENDS, MASKS, ROW_ENDS, SCAN_PROGRAM } from '../area';
import { DELIMITER, FLAGS, LINE_END, QUOTES_SPAN_LINES, READS_BACKSLASHES, READS_QUOTES } from '../programs';
import { area, BACKSLASH, CR, LF, QUOTE, SPACE, splat, TAB } from './bytes';

/** The index stops before a row that only the reference can read. */
export let metIrregularRow = false;
export let metQuotes = false;

function maskOf(a: v128, b: v128, c: v128, d: v128, byte: v128): u64 {
  const low = i8x16.bitmask(i8x16.eq(a, byte)) | (i8x16.bitmask(i8x16.eq(b, byte)) << 16);
  const high = i8x16.bitmask(i8x16.eq(c, byte)) | (i8x16.bitmask(i8x16.eq(d, byte)) << 16);
  return u64(u32(low)) | (u64(u32(high)) << 32);
}

function maskAt(at: i32, byte: i32): u64 {
  return maskOf(v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48), splat(byte));
}

function prefixXor(mask: u64): u64 {
  let bits = mask ^ (mask << 1);
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

/** What the rarer dialects leave to the reference. `starts` marks the first byte of each cell. */
function dialectFaults(at: i32, starts: u64, ends: u64): u64 {
  const program = area + SCAN_PROGRAM;
  let faults: u64 = 0;
  if (load<i32>(program, FLAGS) & READS_BACKSLASHES) faults |= maskAt(at, BACKSLASH) & ~maskAt(at + 1, 0x4e);
  if (load<i32>(program, LINE_END) === CR) faults |= maskAt(at, LF);
  if (load<i32>(program, DELIMITER) === SPACE) faults |= maskAt(at, TAB) | (starts & (ends | maskAt(at, CR)));
  return faults;
}

/** Lists four cell ends, whether or not there are so many, as a branch for each would cost more. */
function listFour(list: i32, at: i32, ends: u64): u64 {
  const second = ends & (ends - 1);
  const third = second & (second - 1);
  const fourth = third & (third - 1);
  store<i32>(list, at + i32(ctz(ends)));
  store<i32>(list, at + i32(ctz(second)), 4);
  store<i32>(list, at + i32(ctz(third)), 8);
  store<i32>(list, at + i32(ctz(fourth)), 12);
  return fourth & (fourth - 1);
}

function listRow(list: i32, rowEnds: u64, ends: u64, cellList: i32, lineEnds: u64, lines: i32): u64 {
  const upToEnd = rowEnds ^ (rowEnds - 1);
  store<i32>(list, cellList + 4 * i32(popcnt(ends & upToEnd)));
  store<i32>(list, lines + i32(popcnt(lineEnds & upToEnd)), 4);
  return rowEnds & (rowEnds - 1);
}

/** Fills MASKS with the cell ends and the line ends of each 64 bytes, and returns the list's end. */
function findMasks(from: i32, to: i32): i32 {
  const program = area + SCAN_PROGRAM;
  const flags = load<i32>(program, FLAGS);
  const delimiter = load<i32>(program, DELIMITER);
  const lineEnd = load<i32>(program, LINE_END);
  const isRare = (flags & READS_BACKSLASHES) !== 0 || lineEnd === CR || delimiter === SPACE;
  const delimiterBytes = splat(delimiter);
  const lineEndBytes = splat(lineEnd);
  const quoteBytes = splat(QUOTE);
  const quoteBits: u64 = flags & READS_QUOTES ? -1 : 0;
  let masks = area + MASKS;
  // What the last byte of the 64 before was. The first is all ones or none, the others one bit.
  let wasInside: u64 = 0;
  let wasEnd: u64 = 1;
  let wasClosing: u64 = 0;
  // Once there was a quote the branch stays taken, which costs less than guessing it wrong.
  let seenQuotes: u64 = 0;
  metIrregularRow = false;

  for (let at = from; at < to; at += 64) {
    let faults: u64 = 0;
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    const lineEnds = inline.always(maskOf(a, b, c, d, lineEndBytes));
    let ends = lineEnds | inline.always(maskOf(a, b, c, d, delimiterBytes));
    let quotes = inline.always(maskOf(a, b, c, d, quoteBytes)) & quoteBits;
    seenQuotes |= quotes;
    if (seenQuotes !== 0) {
      const mayOpen = (ends << 1) | wasEnd | wasClosing;
      const spansLines = (flags & QUOTES_SPAN_LINES) !== 0;
      // The compiler would turn `&&` into instructions that every dialect pays for.
      if (!spansLines) quotes &= -u64(((quotes & mayOpen) | wasInside) !== 0);
      const inside = inline.always(prefixXor(quotes)) ^ wasInside;
      const closing = quotes & ~inside;
      faults = ((closing << 1) | wasClosing) & ~(ends | quotes);
      if (faults !== 0) faults &= ~(maskAt(at, CR) & maskAt(at + 1, LF));
      faults |= quotes & inside & ~(mayOpen | (closing << 1));
      if (!spansLines) faults |= inside & (delimiter === SPACE ? lineEnds : ends);
      ends &= ~inside;
      wasInside = u64(i64(inside) >> 63);
      wasClosing = closing >> 63;
    }
    if (isRare) faults |= dialectFaults(at, (ends << 1) | wasEnd, ends);
    wasEnd = ends >> 63;
    store<u64>(masks, ends);
    store<u64>(masks, lineEnds, 8);
    masks += 16;
    if (faults !== 0) {
      store<u64>(masks - 16, ends & ~faults & (faults - 1));
      metIrregularRow = true;
      break;
    }
  }
  metQuotes = seenQuotes !== 0 || quoteBits === 0;
  return masks;
}

/** Fills CELL_ENDS and ROW_ENDS for the bytes from the start of a row, and returns the end of the second list. */
export function findStructure(from: i32, to: i32, firstLine: i32): i32 {
  let cellList = area + CELL_ENDS;
  let rowList = area + ROW_ENDS;
  let lines = firstLine;
  for (let at = from, masks = area + MASKS, last = findMasks(from, to); masks < last; masks += 16, at += 64) {
    const ends = load<u64>(masks);
    const lineEnds = load<u64>(masks, 8);
    const rowEnds = ends & lineEnds;
    let rowsLeft = inline.always(listRow(rowList, rowEnds, ends, cellList, lineEnds, lines));
    rowsLeft = inline.always(listRow(rowList + 8, rowsLeft, ends, cellList, lineEnds, lines));
    for (let list = rowList + 16; rowsLeft !== 0; list += 8) {
      rowsLeft = inline.always(listRow(list, rowsLeft, ends, cellList, lineEnds, lines));
    }
    let cellsLeft = inline.always(listFour(cellList, at, ends));
    for (let list = cellList + 16; cellsLeft !== 0; list += 32) {
      cellsLeft = inline.always(listFour(list + 16, at, inline.always(listFour(list, at, cellsLeft))));
    }
    cellList += 4 * i32(popcnt(ends));
    rowList += 8 * i32(popcnt(rowEnds));
    lines += i32(popcnt(lineEnds));
  }
  return rowList;
}
