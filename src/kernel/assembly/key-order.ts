// Sorts entries by key, and finds the range that a key falls in.
//
// Keys are ordered by their bytes, except that the tab between two parts of a key comes before every other byte. Both
// loops compare 64-bit words instead of keys. A word holds seven bytes of a key, and in its lowest byte the number of bytes
// that the key has left. The sort is a stable radix sort on those words. Slots whose words are equal, and whose keys go on,
// are then sorted again by the next seven bytes.
import { HASHES, KEY_ENDS, KEY_STARTS, PICKED } from '../area';
import { POINT_BYTES, POINT_KEY, POINT_LENGTH, SLOT_BYTES, SLOT_ENTRY, SLOT_KEY_END } from '../entries';
import { area, byteAt, sameBytes, splat, TAB } from './bytes';
import { entryEndOf, keyEndOf, keyStartOf } from './entries';

const WORD_BYTES = 7;
/**
 * The lowest byte of the 64-bit integer by which a key is sorted has this value if the key has more bytes than that
 * integer holds.
 */
const GOES_ON = 8;
/**
 * The 64-bit integer by which a null key is sorted. It is larger than that of any other key, so null keys sort last.
 */
const NULL_WORD: u64 = u64(-1);
/** Up to this many rows, insertion sort is faster than radix sort. */
const FEW_SLOTS = 32;

function wordOf(start: i32, left: i32): u64 {
  const bytes = v128.load64_zero(start);
  const ranks = v128.andnot(i8x16.sub(bytes, i8x16.lt_u(bytes, splat(TAB))), i8x16.eq(bytes, splat(TAB)));
  const word = u64(i64x2.extract_lane(i8x16.shuffle(ranks, ranks, 7, 6, 5, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0));
  return (word & ~(NULL_WORD >>> u64(8 * min(left, WORD_BYTES)))) | u64(min(left, GOES_ON));
}

function isBefore(a: i32, aLength: i32, b: i32, bLength: i32): bool {
  let at = 0;
  while (at < min(aLength, bLength) && byteAt(a + at) === byteAt(b + at)) at++;
  return wordOf(a + at, aLength - at) < wordOf(b + at, bLength - at);
}

export function preparePoints(points: i32, pointCount: i32): i32 {
  if (pointCount === 0) return 0;
  const last = points + POINT_BYTES * (pointCount - 1);
  const most = min(load<i32>(points, POINT_LENGTH), load<i32>(last, POINT_LENGTH));
  let shared = 0;
  while (shared < most && byteAt(load<i32>(points, POINT_KEY) + shared) === byteAt(load<i32>(last, POINT_KEY) + shared))
    shared++;
  for (let point = points; point <= last; point += POINT_BYTES) {
    store<u64>(point, wordOf(load<i32>(point, POINT_KEY) + shared, load<i32>(point, POINT_LENGTH) - shared));
  }
  return shared;
}

function rangeOf(key: i32, length: i32, points: i32, pointCount: i32, shared: i32): i32 {
  const first = load<i32>(points, POINT_KEY);
  if (shared > 0 && (length < shared || !inline.always(sameBytes(key, first, shared))))
    return isBefore(key, length, first, shared) ? 0 : pointCount;
  const word = inline.always(wordOf(key + shared, length - shared));
  let range = 0;
  for (let left = pointCount; left > 0; left >>= 1) {
    const point = points + POINT_BYTES * (range + (left >> 1));
    let isReached = load<u64>(point) <= word;
    if (load<u64>(point) === word && u8(word) === GOES_ON)
      isReached = !isBefore(key, length, load<i32>(point, POINT_KEY), load<i32>(point, POINT_LENGTH));
    range += (left - (left >> 1)) & -i32(isReached);
  }
  return range;
}

export function rangePartitions(count: i32, points: i32, pointCount: i32, shared: i32): void {
  for (let row = area, end = area + 4 * count; row < end; row += 4) {
    const key = load<i32>(row, KEY_STARTS);
    if (key < 0) store<i32>(row, pointCount + 1, PICKED);
    else
      store<i32>(row, inline.always(rangeOf(key, load<i32>(row, KEY_ENDS) - key, points, pointCount, shared)), PICKED);
  }
}

/**
 * Loads the seven key bytes from offset `depth` on into each row's sort slot. Returns a mask of the bits that are not
 * the same in all slots, so that the radix sort can skip the other bytes.
 */
function readWords(from: i32, end: i32, depth: i32): u64 {
  let differing: u64 = 0;
  for (let slot = from; slot < end; slot += SLOT_BYTES) {
    const entry = load<i32>(slot, SLOT_ENTRY);
    const key = inline.always(keyStartOf(entry));
    const word = key < 0 ? NULL_WORD : inline.always(wordOf(key + depth, inline.always(keyEndOf(entry)) - key - depth));
    store<u64>(slot, word);
    differing |= word ^ load<u64>(from);
  }
  return differing;
}

function sortByInsertion(from: i32, end: i32): void {
  for (let next = from + SLOT_BYTES; next < end; next += SLOT_BYTES) {
    const moved = v128.load(next);
    const word = load<u64>(next);
    let slot = next;
    for (; slot > from && load<u64>(slot - SLOT_BYTES) > word; slot -= SLOT_BYTES)
      v128.store(slot, v128.load(slot - SLOT_BYTES));
    v128.store(slot, moved);
  }
}

/**
 * Radix-sorts slots by the 64-bit integers that stand for their keys, with one pass for each byte in which those
 * differ. `spare` is scratch memory.
 */
function sortByRadix(from: i32, end: i32, spare: i32, differing: u64): void {
  const places = area + HASHES;
  const size = end - from;
  let source = from;
  let target = spare;
  for (let byte = 0; byte < 8; byte++) {
    if (u8(differing >>> u64(8 * byte)) === 0) continue;
    memory.fill(places, 0, 4 * 256);
    for (let slot = source; slot < source + size; slot += SLOT_BYTES) {
      const place = places + 4 * byteAt(slot + byte);
      store<i32>(place, load<i32>(place) + SLOT_BYTES);
    }
    for (let place = places, next = target; place < places + 4 * 256; place += 4) {
      const bytes = load<i32>(place);
      store<i32>(place, next);
      next += bytes;
    }
    for (let slot = source; slot < source + size; slot += SLOT_BYTES) {
      const place = places + 4 * byteAt(slot + byte);
      const to = load<i32>(place);
      store<i32>(place, to + SLOT_BYTES);
      v128.store(to, v128.load(slot));
    }
    target = source;
    source = from + spare - source;
  }
  if (source !== from) for (let at = 0; at < size; at += SLOT_BYTES) v128.store(from + at, v128.load(spare + at));
}

/**
 * The first slot of an unsorted group holds the key offset at which its sort goes on. This value marks a group that is
 * finished, because all its rows have the same key.
 */
const IS_ONE_KEY = -1;

export function sortEntries(from: i32, end: i32, slots: i32): void {
  let last = slots;
  for (let entry = from; entry < end; last += SLOT_BYTES) {
    store<i32>(last, entry, SLOT_ENTRY);
    entry = inline.always(entryEndOf(entry));
  }
  store<i32>(slots, 0);
  store<i32>(slots, last, SLOT_KEY_END);
  for (let group = slots; group < last; ) {
    const depth = load<i32>(group);
    const groupEnd = load<i32>(group, SLOT_KEY_END);
    if (depth === IS_ONE_KEY) {
      group = groupEnd;
      continue;
    }
    const differing = readWords(group, groupEnd, depth);
    if (groupEnd - group <= FEW_SLOTS * SLOT_BYTES) sortByInsertion(group, groupEnd);
    else sortByRadix(group, groupEnd, last, differing);
    for (let start = group, next = group; start < groupEnd; start = next) {
      const word = load<u64>(start);
      while (next < groupEnd && load<u64>(next) === word) next += SLOT_BYTES;
      store<i32>(start, next - start > SLOT_BYTES && u8(word) === GOES_ON ? depth + WORD_BYTES : IS_ONE_KEY);
      store<i32>(start, next, SLOT_KEY_END);
    }
  }
}
