// Samples and counts keys for the report.
//
// A sample keeps the keys with the lowest ranks, where a rank is a hash that `KeySample.offer` defines. Its high bits
// come from the key's last two significant bytes, so most keys can be rejected without reading the rest. The others are
// listed in a buffer, which `KernelSamples` passes on to the samples in TypeScript.
import { TABLE_SEED } from '../../base/seeds';
import {
  HASHES,
  KEY_ENDS,
  KEY_STARTS,
  LONGEST_SAMPLED,
  PICKED,
  SAMPLE_COUNT,
  SAMPLE_COUNTER,
  SAMPLE_HIGHEST,
  SAMPLE_LENGTH,
  SAMPLE_RANKS,
  SAMPLE_TEXT,
  SAMPLES,
  SIGNIFICANT_BYTES,
} from '../area';
import {
  COUNTER_ENDINGS,
  COUNTER_HAS_ENDINGS,
  COUNTER_HASH_MASK,
  COUNTER_ROWS,
  COUNTER_STRIDE_MASK,
} from '../regions/counters';
import { addToWord, area, byteAt, copy, LF } from './bytes';
import { addToSketch, countKey, offerCandidate, strideOf, thresholdOf } from './counters';
import { hashOf } from './lookup';
import { foundMask, rowMask } from './matches';

function significantAt(at: i32): i32 {
  return load<u8>(area + byteAt(at), SIGNIFICANT_BYTES);
}

function shuffled(byte: i32): i32 {
  return (byte * 167) & 0xff;
}

/** Returns the high bits of a key's sampling hash, which come from its last two significant bytes. */
function highBitsOf(last: i32, previous: i32): i32 {
  return (shuffled(last) << 22) | ((shuffled(previous) >> 2) << 16);
}

/** Returns a lower bound on the sampling hash of any key that ends in the two given bytes. */
function leastRankOf(ending: i32): i32 {
  const previous = load<u8>(area + (ending & 0xff), SIGNIFICANT_BYTES);
  const last = load<u8>(area + (ending >> 8), SIGNIFICANT_BYTES);
  return inline.always(highBitsOf(select<i32>(last, previous, last !== 0), select<i32>(previous, 0, last !== 0)));
}

/** Tests a key's last two bytes without a branch, and returns 0 for most keys whose hash is too high to be sampled. */
export function mayBeWanted(start: i32, end: i32, highest: i32): i32 {
  return i32(inline.always(leastRankOf(load<u16>(max(end - 2, 0)))) <= highest) | i32(end - start < 2);
}

/**
 * Offers a key to one of the report's samples of keys. It is left out if it is too long, or if its hash is too high, as
 * a sample keeps the keys with the lowest hashes.
 */
export function offerKey(sample: i32, start: i32, end: i32): void {
  let last = end - 1;
  while (last >= start && inline.always(significantAt(last)) === 0) last--;
  let hash = 0;
  let previous = 0;
  for (let at = start; at < last; at++) {
    const byte = inline.always(significantAt(at));
    hash = select(hash, (hash ^ byte) * 0x9e3779b1, byte === 0);
    previous = select(previous, byte, byte === 0);
  }
  const rank = (last < start ? 0 : highBitsOf(significantAt(last), previous)) | (hash >>> 16);
  if (rank > load<i32>(sample, SAMPLE_HIGHEST) || end - start > LONGEST_SAMPLED) return;
  const count = load<i32>(sample, SAMPLE_COUNT);
  const text = sample + SAMPLE_TEXT;
  const lineEnd = copy(text + load<i32>(sample, SAMPLE_LENGTH), start, end - start);
  store<u8>(lineEnd, LF);
  store<i32>(sample + 4 * count, rank, SAMPLE_RANKS);
  store<i32>(sample, count + 1, SAMPLE_COUNT);
  store<i32>(sample, lineEnd + 1 - text, SAMPLE_LENGTH);
}

/** Adds `rows` to the report's count of rows for a key, if the given sample of keys has such counts. */
export function countRowsOfKey(sample: i32, start: i32, end: i32, rows: i32): void {
  const counter = load<i32>(sample, SAMPLE_COUNTER);
  if (counter === 0) return;
  countKey(
    counter,
    inline.always(hashOf(start, end, TABLE_SEED)) & load<i32>(counter, COUNTER_HASH_MASK),
    start,
    end,
    rows,
  );
}

/**
 * Counts and samples the batch's unmatched keys, while the counter is still exact and has not switched to its sketch.
 */
export function countUnmatchedKeys(tables: i32, count: i32): void {
  const sample = area + SAMPLES;
  const counter = load<i32>(sample, SAMPLE_COUNTER);
  for (let rows = area, end = area + 4 * count; rows < end; rows += 4 * 32) {
    for (
      let remaining = ~inline.always(foundMask(rows, tables)) & rowMask(rows, end);
      remaining !== 0;
      remaining &= remaining - 1
    ) {
      const row = rows + 4 * ctz(remaining);
      const start = load<i32>(row, KEY_STARTS);
      if (start < 0) continue;
      // Offer a key to the report's sample only if the counter does not know it yet. Otherwise it was offered before.
      if (!inline.always(countKey(counter, load<i32>(row, HASHES), start, load<i32>(row, KEY_ENDS), 1)))
        offerKey(sample, start, load<i32>(row, KEY_ENDS));
    }
  }
}

/**
 * Counts and samples the batch's unmatched keys once the counter has switched to its sketch. Every row of a table may
 * pass through this loop, so it is kept short, and looks the results of `leastRankOf` up in a table.
 */
export function sketchUnmatchedKeys(tables: i32, count: i32): void {
  const sample = area + SAMPLES;
  const counter = load<i32>(sample, SAMPLE_COUNTER);
  if (!load<i32>(counter, COUNTER_HAS_ENDINGS)) fillEndings(counter);
  const highest = load<i32>(sample, SAMPLE_HIGHEST) >> 16;
  // Store `strideMask` and load it back, because V8 would otherwise move its computation into the loop over the rows.
  store<i32>(counter, strideOf(thresholdOf(counter)) - 1, COUNTER_STRIDE_MASK);
  const strideMask = load<i32>(counter, COUNTER_STRIDE_MASK);
  let picked = area;
  let counted = 0;
  for (let rows = area, end = area + 4 * count; rows < end; rows += 4 * 32) {
    const unmatched = ~inline.always(foundMask(rows, tables)) & rowMask(rows, end);
    counted += popcnt(unmatched);
    for (let remaining = unmatched; remaining !== 0; remaining &= remaining - 1) {
      const row = rows + 4 * ctz(remaining);
      const start = load<i32>(row, KEY_STARTS);
      const keyEnd = load<i32>(row, KEY_ENDS);
      // One comparison finds the null keys, the keys that are too long, and those shorter than two bytes.
      if (u32((keyEnd - start - 2) | (start >> 31)) > u32(LONGEST_SAMPLED - 2)) {
        counted--;
        if (start < 0) continue;
        countKey(counter, load<i32>(row, HASHES), start, keyEnd, 1);
        offerKey(sample, start, keyEnd);
        continue;
      }
      if ((inline.always(addToSketch(counter, load<i32>(row, HASHES), 1)) & strideMask) === 0)
        offerCandidate(counter, load<i32>(row, HASHES), start, keyEnd, 1);
      store<i32>(picked, row, PICKED);
      picked += 4 * i32(i32(load<u16>(counter + 2 * i32(load<u16>(keyEnd - 2)), COUNTER_ENDINGS)) <= highest);
    }
  }
  addToWord(counter + COUNTER_ROWS, counted);
  for (let at = area; at < picked; at += 4) {
    const row = load<i32>(at, PICKED);
    inline.always(offerKey(sample, load<i32>(row, KEY_STARTS), load<i32>(row, KEY_ENDS)));
  }
}

function fillEndings(counter: i32): void {
  for (let ending = 0; ending < 1 << 16; ending++)
    store<u16>(counter + 2 * ending, inline.always(leastRankOf(ending)) >> 16, COUNTER_ENDINGS);
  store<i32>(counter, 1, COUNTER_HAS_ENDINGS);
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
