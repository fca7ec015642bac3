// Writes a self-join's result rows from a list of pairs, each with a child, an ancestor and perhaps a third cell. The
// texts are prefetched in groups, and short ones are copied without a loop. `PairWriter` takes the rows that are handed
// back.
import { OUTPUT, OUTPUT_BYTES, OUTPUT_LENGTH, WRITTEN } from '../area';
import { NUMBER_CELL, PAIR_BYTES, TEXT_CELL } from '../edges';
import { area, byteAt, copy, LF, TAB } from './bytes';
import { textEnd, textStart } from './texts';

/**
 * The most bytes that a result row needs beyond its texts: a number, three separators, and room for a copy to overrun.
 */
const MOST_BESIDE_TEXTS = 32;
/** A text of fewer bytes than this is copied by two vector stores at most, without a loop. */
const SHORT = 32;
const PREFETCHED_BYTES = 256 * PAIR_BYTES;

/** The address at which the next result row is written. */
let written = 0;

function putShortCell(to: i32, text: i32, length: i32): i32 {
  v128.store(to, v128.load(text, 1));
  // Load the second 16 bytes only if they are needed, as they may lie in a cache line that has not been prefetched.
  if (length > 16) v128.store(to, v128.load(text, 17), 16);
  store<u8>(to + length, TAB);
  return to + length + 1;
}

/**
 * Writes result rows while their texts are short, with no inner loop or call. Returns the first pair that it did not
 * write.
 */
function writeShortPairs(from: i32, end: i32, third: i32, limit: i32): i32 {
  let to = written;
  let pair = from;
  for (; pair < end && to < limit; pair += PAIR_BYTES) {
    const child = load<i32>(pair);
    const ancestor = load<i32>(pair, 4);
    const last = load<i32>(pair, 8);
    const childLength = i32(load<u8>(child));
    const ancestorLength = i32(load<u8>(ancestor));
    const lastLength = third === TEXT_CELL ? i32(load<u8>(last)) : 0;
    if ((childLength | ancestorLength | lastLength) >= SHORT || (third === NUMBER_CELL && u32(last) >= 100)) break;
    to = inline.always(putShortCell(to, child, childLength));
    to = inline.always(putShortCell(to, ancestor, ancestorLength));
    if (third === TEXT_CELL) {
      to = inline.always(putShortCell(to, last, lastLength));
    } else if (third === NUMBER_CELL) {
      const tens = (last * 103) >> 10;
      store<u8>(to, 0x30 + tens);
      to += i32(tens !== 0);
      store<u8>(to, 0x30 + last - 10 * tens);
      to += 2;
    }
    store<u8>(to - 1, LF);
  }
  written = to;
  return pair;
}

function putCell(to: i32, text: i32): i32 {
  const end = copy(to, textStart(text), textEnd(text) - textStart(text));
  store<u8>(end, TAB);
  return end + 1;
}

function putNumber(to: i32, value: u32): i32 {
  let end = to + 1;
  for (let rest = value; rest >= 10; rest /= 10) end++;
  for (let at = end - 1, rest = value; at >= to; at--, rest /= 10) store<u8>(at, 0x30 + (rest % 10));
  return end + 1;
}

/**
 * Writes one result row of any length. Returns false if it does not fit, or if only the TypeScript fallback has its
 * third cell.
 */
function writePair(pair: i32, third: i32): bool {
  const child = load<i32>(pair);
  const ancestor = load<i32>(pair, 4);
  const last = load<i32>(pair, 8);
  const size = textEnd(child) - child + textEnd(ancestor) - ancestor + (third === TEXT_CELL ? textEnd(last) - last : 0);
  if (last < 0 || size + MOST_BESIDE_TEXTS > area + OUTPUT + OUTPUT_BYTES - written) return false;
  written = putCell(putCell(written, child), ancestor);
  if (third === TEXT_CELL) written = putCell(written, last);
  else if (third === NUMBER_CELL) written = putNumber(written, last);
  store<u8>(written - 1, LF);
  return true;
}

export function writePairs(from: i32, end: i32, third: i32, outputLength: i32, enough: i32): i32 {
  const limit = area + OUTPUT + min(enough, OUTPUT_BYTES - 4 * SHORT);
  written = area + OUTPUT + outputLength;
  let pair = from;
  let read = 0;
  for (let fetched = from; pair < end && written < limit; ) {
    // Ancestors' texts lie far apart in memory, so prefetch them in a loop of their own, where the cache misses
    // overlap.
    if (pair === fetched) {
      const last = pair + min(end - pair, PREFETCHED_BYTES);
      for (; fetched < last; fetched += PAIR_BYTES)
        read ^= byteAt(load<i32>(fetched, 4)) ^ byteAt(load<i32>(fetched, 4) + 16);
    }
    pair = writeShortPairs(pair, fetched, third, limit);
    if (pair === fetched || written >= limit) continue;
    if (!writePair(pair, third)) break;
    pair += PAIR_BYTES;
  }
  // The store keeps the compiler from removing the reads that prefetch.
  store<i32>(area, read, WRITTEN);
  store<i32>(area, written - area - OUTPUT, OUTPUT_LENGTH);
  return pair;
}
