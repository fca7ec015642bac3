// Lists the keys that one of the report's samples may want, ranked as `KeySample.offer` ranks them. `KernelSamples` passes
// the lists on to the samples. It also lists unmatched keys with their rows, which a `KeyCounter` then adds up.
import { TABLE_SEED } from '../../base/seeds';
import {
  KEY_ENDS,
  KEY_STARTS,
  LONGEST_SAMPLED,
  PICKED,
  SAMPLE_COUNT,
  SAMPLE_HIGHEST,
  SAMPLE_LENGTH,
  SAMPLE_LISTED,
  SAMPLE_LISTED_COUNT,
  SAMPLE_RANKS,
  SAMPLE_TEXT,
  SAMPLES,
  SIGNIFICANT_BYTES,
} from '../area';
import { area, byteAt, copy, LF } from './bytes';
import { hashOf } from './lookup';
import { foundMask, rowMask } from './matches';

function significantAt(at: i32): i32 {
  return load<u8>(area + byteAt(at), SIGNIFICANT_BYTES);
}

function highBitsOf(byte: i32): i32 {
  return ((byte * 167) & 0xff) << 22;
}

/** A quick test of a key's last two bytes, with no branch. It gives 0 for most keys that rank above `highest`. */
export function mayBeWanted(start: i32, end: i32, highest: i32): i32 {
  const last = inline.always(significantAt(max(end - 1, 0)));
  const byte = select(last, inline.always(significantAt(max(end - 2, 0))), last !== 0);
  return i32(highBitsOf(byte) <= highest) | i32(end - start < 2);
}

/** Adds the key to the sample's list, unless it ranks too high or is too long. */
export function offerKey(sample: i32, start: i32, end: i32): void {
  let last = end - 1;
  while (last >= start && inline.always(significantAt(last)) === 0) last--;
  let hash = 0;
  for (let at = start; at < last; at++) {
    const byte = inline.always(significantAt(at));
    hash = select(hash, (hash ^ byte) * 0x9e3779b1, byte === 0);
  }
  const rank = (last < start ? 0 : highBitsOf(significantAt(last))) | (hash >>> 10);
  if (rank > load<i32>(sample, SAMPLE_HIGHEST) || end - start > LONGEST_SAMPLED) return;
  const count = load<i32>(sample, SAMPLE_COUNT);
  const text = sample + SAMPLE_TEXT;
  const lineEnd = copy(text + load<i32>(sample, SAMPLE_LENGTH), start, end - start);
  store<u8>(lineEnd, LF);
  store<i32>(sample + 4 * count, rank, SAMPLE_RANKS);
  store<i32>(sample, count + 1, SAMPLE_COUNT);
  store<i32>(sample, lineEnd + 1 - text, SAMPLE_LENGTH);
}

/** Lists a key and its number of rows, if the report counts the keys of this sample. */
export function listKey(sample: i32, start: i32, end: i32, rows: i32): void {
  const count = load<i32>(sample, SAMPLE_LISTED_COUNT);
  if (count < 0 || end - start > LONGEST_SAMPLED) return;
  const entry = sample + SAMPLE_LISTED + 16 * count;
  store<i32>(entry, inline.always(hashOf(start, end, TABLE_SEED)));
  store<i32>(entry, start, 4);
  store<i32>(entry, end, 8);
  store<i32>(entry, rows, 12);
  store<i32>(sample, count + 1, SAMPLE_LISTED_COUNT);
}

export function listUnmatchedKeys(tables: i32, count: i32): void {
  for (let rows = area, end = area + 4 * count; rows < end; rows += 4 * 32) {
    for (let left = ~inline.always(foundMask(rows, tables)) & rowMask(rows, end); left !== 0; left &= left - 1) {
      const row = rows + 4 * ctz(left);
      const start = load<i32>(row, KEY_STARTS);
      if (start >= 0) inline.always(listKey(area + SAMPLES, start, load<i32>(row, KEY_ENDS), 1));
    }
  }
}

export function sampleUnmatchedKeys(tables: i32, count: i32): void {
  const sample = area + SAMPLES;
  const highest = load<i32>(sample, SAMPLE_HIGHEST);
  let picked = area;
  for (let rows = area, end = area + 4 * count; rows < end; rows += 4 * 32) {
    for (let left = ~inline.always(foundMask(rows, tables)) & rowMask(rows, end); left !== 0; left &= left - 1) {
      const row = rows + 4 * ctz(left);
      if (load<i32>(row, KEY_STARTS) < 0) continue;
      store<i32>(picked, row, PICKED);
      picked += 4 * inline.always(mayBeWanted(load<i32>(row, KEY_STARTS), load<i32>(row, KEY_ENDS), highest));
    }
  }
  for (let at = area; at < picked; at += 4) {
    const row = load<i32>(at, PICKED);
    inline.always(offerKey(sample, load<i32>(row, KEY_STARTS), load<i32>(row, KEY_ENDS)));
  }
}

export function narrowSample(sample: i32, highest: i32): void {
  const ranks = sample + SAMPLE_RANKS;
  let kept = 0;
  let to = sample + SAMPLE_TEXT;
  for (let rank = ranks, from = to; rank < ranks + 4 * load<i32>(sample, SAMPLE_COUNT); rank += 4) {
    const start = from;
    while (byteAt(from++) !== LF);
    if (load<i32>(rank) > highest) continue;
    store<i32>(ranks + 4 * kept++, load<i32>(rank));
    for (let at = start; at < from; at++) store<u8>(to++, byteAt(at));
  }
  store<i32>(sample, kept, SAMPLE_COUNT);
  store<i32>(sample, to - sample - SAMPLE_TEXT, SAMPLE_LENGTH);
  store<i32>(sample, highest, SAMPLE_HIGHEST);
}
