// Searches the build side of an as-of or a range join, in which each key has a group of rows that are sorted by value.
//
// A hash table gives each key's group. Interpolation then gives a bucket within the group, which usually has two rows
// at most, and a binary search finishes where it has more. Each step is a loop of its own over the whole batch, so that
// its cache misses overlap.
import { TABLE_SEED } from '../../base/seeds';
import { GROUPS, KEY_ENDS, KEY_STARTS, LIMITS, ROW_FLAGS, WRITE_PROGRAM } from '../area';
import {
  BUILD_BUCKETS,
  BUILD_KEYS,
  BUILD_LOWS,
  BUILD_SLOT_COUNT,
  BUILD_SLOTS,
  BUILD_SPREADS,
  BUILD_STARTS,
  KEY_HEAD,
  KEY_LENGTH,
  KEY_START,
  KEY_TAIL,
  KEY_WORDS,
  NO_GROUP,
  UNMATCHABLE,
} from '../ordered';
import { area, prefetch, sameBytes } from './bytes';
import { differenceAt, isInexact } from './decimals/ranges';
import { hashOf } from './lookup';

/** Returns one 32-bit integer from the block of settings that says where the build side's lists lie. */
export function buildWord(place: i32): i32 {
  return load<i32>(area + place, WRITE_PROGRAM);
}

function groupOf(firstSlot: i32, start: i32, length: i32): i32 {
  let head = load<i32>(start);
  if (length < 4) head = length === 0 ? 0 : bswap(head) >>> (32 - 8 * length);
  const tail = length > 4 ? load<i32>(start + length - 4) : 0;
  let slot = firstSlot;
  let group = load<i32>(buildWord(BUILD_SLOTS) + 4 * slot) - 1;
  while (group !== NO_GROUP) {
    const key = buildWord(BUILD_KEYS) + 4 * KEY_WORDS * group;
    const differs =
      (load<i32>(key, 4 * KEY_HEAD) ^ head) |
      (load<i32>(key, 4 * KEY_TAIL) ^ tail) |
      (load<i32>(key, 4 * KEY_LENGTH) ^ length);
    if (differs === 0 && (length <= 8 || sameBytes(start, load<i32>(key, 4 * KEY_START), length))) break;
    slot = slot + 1 === buildWord(BUILD_SLOT_COUNT) ? 0 : slot + 1;
    group = load<i32>(buildWord(BUILD_SLOTS) + 4 * slot) - 1;
  }
  return group;
}

export function findGroups(count: i32, hashMask: i32): i32 {
  const slots = buildWord(BUILD_SLOTS);
  const end = area + 4 * count;
  for (let row = area; row < end; row += 4) {
    const hash = inline.always(hashOf(load<i32>(row, KEY_STARTS), load<i32>(row, KEY_ENDS), TABLE_SEED)) & hashMask;
    store<i32>(row, i32((f64(hash >>> 1) * f64(buildWord(BUILD_SLOT_COUNT))) / 2147483648), LIMITS);
  }
  for (let row = area; row < end; row += 4) store<i32>(row, load<i32>(slots + 4 * load<i32>(row, LIMITS)), GROUPS);
  const read = prefetch(buildWord(BUILD_KEYS) - 4 * KEY_WORDS, 4 * KEY_WORDS, area + GROUPS, count);
  for (let index = 0; index < count; index++) {
    const row = area + 4 * index;
    const start = load<i32>(row, KEY_STARTS);
    const isUnmatchable = (load<u8>(area + index, ROW_FLAGS) & UNMATCHABLE) !== 0;
    const length = load<i32>(row, KEY_ENDS) - start;
    store<i32>(row, isUnmatchable ? NO_GROUP : inline.always(groupOf(load<i32>(row, LIMITS), start, length)), GROUPS);
  }
  return read;
}

function raised(rest: f64, raise: f64): f64 {
  return isInexact(rest) ? rest : rest + raise;
}

/**
 * For each left row, finds the first of its key's sorted right rows whose value is not below the left row's. `raise` is
 * a fraction of a billionth that is added to each exact value, so that the search can pass over equal values.
 */
export function searchValues(values: i32, raise: f64, found: i32, count: i32): i32 {
  const starts = buildWord(BUILD_STARTS);
  const buckets = buildWord(BUILD_BUCKETS);
  const lows = buildWord(BUILD_LOWS);
  const limits = area + LIMITS;
  for (let at = 0; at < 4 * count; at += 4) {
    const group = load<i32>(area + at, GROUPS);
    store<i32>(found + at, 0);
    if (group === NO_GROUP) continue;
    const spread = buildWord(BUILD_SPREADS) + 16 * group;
    const value = load<f64>(values + 4 * at) + raised(load<f64>(values + 4 * at, 8), raise) * 1e-15;
    const bucket = (value - load<f64>(spread)) * load<f64>(spread, 8);
    const start = load<i32>(starts + 4 * group);
    const size = load<i32>(starts + 4 * group, 4) - start;
    store<i32>(found + at, start + (bucket > 0 ? (bucket < f64(size) ? i32(bucket) : size - 1) : 0));
  }
  for (let at = 0; at < 4 * count; at += 4) {
    const bucket = buckets + 4 * load<i32>(found + at);
    store<i32>(found + at, load<i32>(bucket));
    store<i32>(limits + at, load<i32>(bucket, 4));
  }
  // Prefetch the rows just before and just after each bucket too, as either may be the partner.
  const read = prefetch(lows - 16, 16, found, count) ^ prefetch(lows + 8, 16, limits, count);

  for (let at = 0; at < 4 * count; at += 4) {
    if (load<i32>(area + at, GROUPS) === NO_GROUP) continue;
    const millions = load<f64>(values + 4 * at);
    const rest = raised(load<f64>(values + 4 * at, 8), raise);
    let from = load<i32>(found + at);
    let to = load<i32>(limits + at);
    while (to - from > 2) {
      const middle = (from + to) >> 1;
      const isBelow = differenceAt(lows + 16 * middle, millions, rest) < 0;
      from = select(middle + 1, from, isBelow);
      to = select(to, middle, isBelow);
    }
    // Nearly every bucket has at most two rows, and comparing with both costs less than a mispredicted branch.
    const first = i32(from < to) & i32(differenceAt(lows + 16 * from, millions, rest) < 0);
    const second = i32(from + 1 < to) & i32(differenceAt(lows + 16 * from + 16, millions, rest) < 0);
    store<i32>(found + at, from + first + second);
  }
  return read;
}
