// Counts the rows of each unmatched key, so that the report can name the commonest ones.
//
// Keys are counted exactly in a hash table until that is full. From then on they go into a count-min sketch, which has
// a fixed size, and keys whose estimate is high are listed as candidates for the TypeScript fallback to track. A
// counter keeps its state from batch to batch, until `KernelCounter` adds it to the tally. `KeyCounter` does the same
// work for the rows that the kernel does not see.
import { LONGEST_SAMPLED } from '../area';
import {
  CANDIDATE_ODDS,
  COUNTER_CANDIDATE_COUNT,
  COUNTER_CANDIDATES,
  COUNTER_ENTRIES,
  COUNTER_IS_SKETCHING,
  COUNTER_KEYS,
  COUNTER_LENGTH,
  COUNTER_ROWS,
  COUNTER_SKETCH,
  COUNTER_SLOTS,
  ENTRY_HASH,
  ENTRY_KEY,
  ENTRY_KEY_LENGTH,
  ENTRY_ROWS,
  FIRST_COUNTER_MASK,
  KEY_SLOTS,
  MOST_KEY_TEXT,
  MOST_KEYS,
  SECOND_COUNTER_SHIFT,
} from '../regions/counters';
import { addToWord, copy, sameBytes } from './bytes';

/** Adds rows to a key's count. Returns true if the counter's hash table already had the key. */
export function countKey(counter: i32, hash: i32, start: i32, end: i32, rows: i32): bool {
  const length = end - start;
  if (length > LONGEST_SAMPLED) return false;
  if (!load<i32>(counter, COUNTER_IS_SKETCHING)) {
    let slot = hash & (KEY_SLOTS - 1);
    for (; load<i32>(counter + 4 * slot, COUNTER_SLOTS) !== 0; slot = (slot + 1) & (KEY_SLOTS - 1)) {
      const entry = load<i32>(counter + 4 * slot, COUNTER_SLOTS);
      if (load<i32>(entry, ENTRY_HASH) !== hash || load<i32>(entry, ENTRY_KEY_LENGTH) !== length) continue;
      if (!inline.always(sameBytes(entry + ENTRY_KEY, start, length))) continue;
      addToWord(entry + ENTRY_ROWS, rows);
      addToWord(counter + COUNTER_ROWS, rows);
      return true;
    }
    if (addEntry(counter, slot, hash, start, length, rows)) return false;
    startSketch(counter);
  }
  addToWord(counter + COUNTER_ROWS, rows);
  const sum = inline.always(addToSketch(counter, hash, rows));
  const threshold = inline.always(thresholdOf(counter));
  if (inline.always(hasCrossed(sum, rows, strideOf(threshold)))) offerCandidate(counter, hash, start, end, rows);
  return false;
}

/** Adds a new key to the counter's hash table. Returns false if there is no room for it. */
function addEntry(counter: i32, slot: i32, hash: i32, start: i32, length: i32, rows: i32): bool {
  const keys = load<i32>(counter, COUNTER_KEYS);
  const used = load<i32>(counter, COUNTER_LENGTH);
  if (keys === MOST_KEYS || used - ENTRY_KEY * keys + length > MOST_KEY_TEXT) return false;
  const entry = counter + COUNTER_ENTRIES + used;
  store<i32>(entry, hash, ENTRY_HASH);
  store<i32>(entry, rows, ENTRY_ROWS);
  store<i32>(entry, length, ENTRY_KEY_LENGTH);
  copy(entry + ENTRY_KEY, start, length);
  store<i32>(counter + 4 * slot, entry, COUNTER_SLOTS);
  store<i32>(counter, keys + 1, COUNTER_KEYS);
  addToWord(counter + COUNTER_ROWS, rows);
  store<i32>(counter, used + ENTRY_KEY + length, COUNTER_LENGTH);
  return true;
}

/** Moves the exact counts into the sketch. The keys' text stays in place, so that frequent keys can be candidates. */
function startSketch(counter: i32): void {
  store<i32>(counter, 1, COUNTER_IS_SKETCHING);
  const first = counter + COUNTER_ENTRIES;
  for (let entry = first; entry < first + load<i32>(counter, COUNTER_LENGTH); ) {
    const rows = load<i32>(entry, ENTRY_ROWS);
    const end = entry + ENTRY_KEY + load<i32>(entry, ENTRY_KEY_LENGTH);
    addToSketch(counter, load<i32>(entry, ENTRY_HASH), rows);
    if (rows > thresholdOf(counter)) listCandidate(counter, load<i32>(entry, ENTRY_HASH), entry + ENTRY_KEY, end, rows);
    entry = end;
  }
  store<i32>(counter, 0, COUNTER_LENGTH);
}

function firstCounter(counter: i32, hash: i32): i32 {
  return counter + 4 * (hash & FIRST_COUNTER_MASK);
}

function secondCounter(counter: i32, hash: i32): i32 {
  return counter + 4 * ((hash & FIRST_COUNTER_MASK) ^ (hash >>> SECOND_COUNTER_SHIFT) ^ 8);
}

/** Adds `rows` to both of a key's counters in the count-min sketch, and returns the first counter's new value. */
export function addToSketch(counter: i32, hash: i32, rows: i32): i32 {
  const first = inline.always(firstCounter(counter, hash));
  const second = inline.always(secondCounter(counter, hash));
  const sum = load<i32>(first, COUNTER_SKETCH) + rows;
  store<i32>(first, sum, COUNTER_SKETCH);
  store<i32>(second, load<i32>(second, COUNTER_SKETCH) + rows, COUNTER_SKETCH);
  return sum;
}

/** Returns the count that both of a key's sketch counters must reach for the key to be a candidate for the report. */
export function thresholdOf(counter: i32): i32 {
  return load<i32>(counter, COUNTER_ROWS) / CANDIDATE_ODDS;
}

/**
 * Returns the stride for a candidate key with this many rows: the key is listed only once in that many further rows.
 * The stride is a power of two that lists a key 32 times while its count doubles, so a key with a billion rows costs
 * the TypeScript code only a few hundred calls.
 */
export function strideOf(rows: i32): i32 {
  return 1 << max(26 - clz(rows), 0);
}

/**
 * Says whether a count passed or reached a multiple of `stride`, a power of two, when `rows` was added to give `sum`.
 */
export function hasCrossed(sum: i32, rows: i32, stride: i32): bool {
  return (sum ^ (sum - rows)) >= stride;
}

/** Lists a key as a candidate for the report, if its estimated count is high enough and has just grown by a stride. */
export function offerCandidate(counter: i32, hash: i32, start: i32, end: i32, rows: i32): void {
  const sum = load<i32>(firstCounter(counter, hash), COUNTER_SKETCH);
  const least = min(sum, load<i32>(secondCounter(counter, hash), COUNTER_SKETCH));
  if (least >= thresholdOf(counter) && hasCrossed(sum, rows, strideOf(least)))
    listCandidate(counter, hash, start, end, max(rows, strideOf(least)));
}

function listCandidate(counter: i32, hash: i32, start: i32, end: i32, rows: i32): void {
  const candidate = counter + COUNTER_CANDIDATES + 16 * load<i32>(counter, COUNTER_CANDIDATE_COUNT);
  store<i32>(candidate, hash);
  store<i32>(candidate, start, 4);
  store<i32>(candidate, end, 8);
  store<i32>(candidate, rows, 12);
  addToWord(counter + COUNTER_CANDIDATE_COUNT, 1);
}
