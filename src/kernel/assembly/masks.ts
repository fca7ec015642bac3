// A scan starts by making two bitmaps of a window, with a bit for each byte. END_BITS marks the separators and line ends
// that lie outside quotes, and LINE_BITS marks every line end. The method is that of simdjson: a prefix XOR of the quotes
// gives the stretches inside them.
//
// Moving a comparison's result out of a vector register is the slowest step, so the three kinds of byte share two
// bitmaps at first: a separator has only its end bit, a quote only its line bit, and a line end has both. Text without
// quotes is then finished, and `resolveQuotes` takes the quotes out of the rest.
import { END_BITS, LINE_BITS, MET_NON_ASCII, SCAN_PROGRAM } from '../area';
import { DELIMITER, FLAGS, LINE_END, QUOTES_SPAN_LINES, READS_BACKSLASHES, READS_QUOTES } from '../programs';
import { area, BACKSLASH, CR, LF, maskAt, pinned, QUOTE, SPACE, splat, TAB } from './bytes';

/**
 * The scanner has one bitmap of cell ends and one of line ends. This is the distance in bytes from the first to the
 * second.
 */
export const TO_LINE_BITS = LINE_BITS - END_BITS;

/** The bitmaps are made in strips of this many bytes, so that little work is wasted if they stop at an irregular row. */
const STRIP_BYTES = 2048;

/** Whether the bitmaps stop early, before a row that only the TypeScript scanner can read. */
export let metIrregularRow = false;
export let metQuotes = false;

// The three flags below carry over whether the previous strip's last byte was inside quotes, a cell end, or a closing
// quote. `wasInside` has all bits set or none, and the others use only their lowest bit.
let wasInside: u64 = 0;
let wasEnd: u64 = 0;
let wasClosing: u64 = 0;

function crlfsAt(at: i32): u64 {
  return inline.always(maskAt(at, splat(CR))) & inline.always(maskAt(at + 1, splat(LF)));
}

function prefixXor(mask: u64): u64 {
  let bits = mask ^ (mask << 1);
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

/**
 * Returns a bit for each byte that the TypeScript fallback must read in a rare dialect: one with backslash escapes, CR
 * line ends or spaces as separators. `starts` has a bit for the first byte of each cell.
 */
function dialectFaults(at: i32, starts: u64, ends: u64): u64 {
  const program = area + SCAN_PROGRAM;
  let faults: u64 = 0;
  if (load<i32>(program, FLAGS) & READS_BACKSLASHES)
    faults |= maskAt(at, splat(BACKSLASH)) & ~maskAt(at + 1, splat(0x4e));
  if (load<i32>(program, LINE_END) === CR) faults |= maskAt(at, splat(LF));
  if (load<i32>(program, DELIMITER) === SPACE)
    faults |= maskAt(at, splat(TAB)) | (starts & (ends | maskAt(at, splat(CR))));
  return faults;
}

/** Sets the bits for the separators, quotes and line ends in a strip of text, and returns whether it has a quote. */
function markBytes(from: i32, to: i32, firstWord: i32): bool {
  const program = area + SCAN_PROGRAM;
  const delimiters = pinned(splat(load<i32>(program, DELIMITER)));
  const lineEnds = pinned(splat(load<i32>(program, LINE_END)));
  // If the format gives quotes no meaning, the comparison for quotes looks for line ends instead. Their bits are set
  // anyway, so the same loop serves both cases.
  const readsQuotes = (load<i32>(program, FLAGS) & READS_QUOTES) !== 0;
  const quotes = readsQuotes ? splat(QUOTE) : lineEnds;
  let allBytes = splat(0);
  let allQuotes = splat(0);
  for (let at = from, word = firstWord; at < to; at += 64, word += 8) {
    const a = v128.load(at);
    const b = v128.load(at, 16);
    const c = v128.load(at, 32);
    const d = v128.load(at, 48);
    allBytes = v128.or(allBytes, v128.or(v128.or(a, b), v128.or(c, d)));
    const quotesA = i8x16.eq(a, quotes);
    const quotesB = i8x16.eq(b, quotes);
    const quotesC = i8x16.eq(c, quotes);
    const quotesD = i8x16.eq(d, quotes);
    allQuotes = v128.or(allQuotes, v128.or(v128.or(quotesA, quotesB), v128.or(quotesC, quotesD)));
    const linesA = i8x16.eq(a, lineEnds);
    store<u16>(word, i8x16.bitmask(v128.or(linesA, i8x16.eq(a, delimiters))));
    store<u16>(word, i8x16.bitmask(v128.or(linesA, quotesA)), TO_LINE_BITS);
    const linesB = i8x16.eq(b, lineEnds);
    store<u16>(word, i8x16.bitmask(v128.or(linesB, i8x16.eq(b, delimiters))), 2);
    store<u16>(word, i8x16.bitmask(v128.or(linesB, quotesB)), TO_LINE_BITS + 2);
    const linesC = i8x16.eq(c, lineEnds);
    store<u16>(word, i8x16.bitmask(v128.or(linesC, i8x16.eq(c, delimiters))), 4);
    store<u16>(word, i8x16.bitmask(v128.or(linesC, quotesC)), TO_LINE_BITS + 4);
    const linesD = i8x16.eq(d, lineEnds);
    store<u16>(word, i8x16.bitmask(v128.or(linesD, i8x16.eq(d, delimiters))), 6);
    store<u16>(word, i8x16.bitmask(v128.or(linesD, quotesD)), TO_LINE_BITS + 6);
  }
  if (i8x16.bitmask(allBytes) !== 0) store<i32>(area, 1, MET_NON_ASCII);
  return readsQuotes && v128.any_true(allQuotes);
}

/**
 * Clears the bits of a strip's quotes, and of the separators and line ends inside quotes. At a stray quote or another
 * irregular byte it stops, and clears all cell ends from there on. Returns the end of the finished part of the bitmap.
 */
function resolveQuotes(from: i32, firstWord: i32, lastWord: i32, spansLines: bool, isRare: bool): i32 {
  let insideBefore = wasInside;
  let endBefore = wasEnd;
  let closingBefore = wasClosing;
  for (let word = firstWord; word < lastWord; word += 8) {
    let ends = load<u64>(word);
    const lineEnds = ends & load<u64>(word, TO_LINE_BITS);
    let quotes = lineEnds ^ load<u64>(word, TO_LINE_BITS);
    const mayOpen = (ends << 1) | endBefore | closingBefore;
    if (!spansLines) quotes &= -u64(((quotes & mayOpen) | insideBefore) !== 0);
    const inside = inline.always(prefixXor(quotes)) ^ insideBefore;
    const closing = quotes & ~inside;
    const afterClosing = (closing << 1) | closingBefore;
    let faults = afterClosing & ~(ends | quotes);
    const at = from + 8 * (word - firstWord);
    if (faults !== 0) faults &= ~inline.always(crlfsAt(at));
    faults |= quotes & inside & ~(mayOpen | afterClosing);
    if (!spansLines) faults |= inside & (load<i32>(area + SCAN_PROGRAM, DELIMITER) === SPACE ? lineEnds : ends);
    ends &= ~inside;
    if (isRare) faults |= dialectFaults(at, (ends << 1) | endBefore, ends);
    store<u64>(word, ends);
    store<u64>(word, lineEnds, TO_LINE_BITS);
    if (faults !== 0) {
      store<u64>(word, ends & ~faults & (faults - 1));
      metIrregularRow = true;
      return word + 8;
    }
    insideBefore = u64(i64(inside) >> 63);
    closingBefore = closing >> 63;
    endBefore = ends >> 63;
  }
  wasInside = insideBefore;
  wasClosing = closingBefore;
  return lastWord;
}

/** Fills both bitmaps for a range of text that starts with a row. Returns the end of the filled part of END_BITS. */
export function findMasks(from: i32, to: i32): i32 {
  const program = area + SCAN_PROGRAM;
  const flags = load<i32>(program, FLAGS);
  const spansLines = (flags & QUOTES_SPAN_LINES) !== 0;
  const isRare =
    (flags & READS_BACKSLASHES) !== 0 || load<i32>(program, LINE_END) === CR || load<i32>(program, DELIMITER) === SPACE;
  let word = area + END_BITS;
  wasInside = 0;
  wasEnd = 1;
  wasClosing = 0;
  metIrregularRow = false;
  metQuotes = (flags & READS_QUOTES) === 0;
  for (let at = from; at < to && !metIrregularRow; at += STRIP_BYTES) {
    const end = min(at + STRIP_BYTES, to);
    const lastWord = word + 8 * ((end - at + 63) >> 6);
    const hasQuotes = markBytes(at, end, word);
    if (hasQuotes) metQuotes = true;
    if (!hasQuotes && !isRare && (wasInside | wasClosing) === 0) word = lastWord;
    // Ordinary CSV gets a loop of its own, without the other dialects' tests.
    else if (spansLines && !isRare) word = inline.always(resolveQuotes(at, word, lastWord, true, false));
    else word = resolveQuotes(at, word, lastWord, spansLines, isRare);
    wasEnd = load<u64>(word - 8) >> 63;
  }
  return word;
}
