// Decodes Parquet's RLE, which has runs of one repeated value, and runs of values that are packed into a few bits each.
import { BAD_RUNS, ENDS_EARLY } from '../codes';
import { fail } from './host';
import { afterVarint, readVarint } from './varints';

@unmanaged
class Runs {
  next: i32;
  end: i32;
  bits: i32;
  /**
   * The number of values left in the current run. `value` is the one it repeats, or `bit` locates the next packed one.
   */
  left: i32;
  value: i32;
  isPacked: i32;
  bit: u64;
}

export function openRuns(runs: Runs, from: i32, end: i32, bits: i32): void {
  if (bits > 32) fail(BAD_RUNS);
  runs.next = from;
  runs.end = end;
  runs.bits = bits;
  // With a bit width of zero, every value is zero, and some writers leave out the runs.
  runs.left = bits === 0 ? i32.MAX_VALUE : 0;
  runs.value = 0;
  runs.isPacked = 0;
}

function startPacked(runs: Runs, from: i32, groups: u64): void {
  // Some writers leave out the padding of the last group.
  const bytes = min<u64>(groups * runs.bits, runs.end - from);
  runs.isPacked = 1;
  runs.bit = u64(from) << 3;
  runs.left = i32(min<u64>((bytes << 3) / runs.bits, i32.MAX_VALUE));
  runs.next = from + i32(bytes);
}

export function openBits(runs: Runs, from: i32, end: i32): void {
  openRuns(runs, from, end, 1);
  startPacked(runs, from, end - from);
}

function startRun(runs: Runs): void {
  const header = readVarint(runs.next, runs.end);
  if (header > u32.MAX_VALUE) fail(BAD_RUNS);
  if (header & 1) {
    startPacked(runs, afterVarint, header >> 1);
    return;
  }
  const bytes = (runs.bits + 7) >> 3;
  runs.isPacked = 0;
  runs.left = i32(header >> 1);
  runs.value = i32(load<u64>(afterVarint) & ((u64(1) << (8 * bytes)) - 1));
  runs.next = afterVarint + bytes;
  if (runs.next > runs.end) fail(ENDS_EARLY);
}

function packedAt(bit: u64, mask: u64): i32 {
  return i32((load<u64>(usize(bit >> 3)) >> (bit & 7)) & mask);
}

export function readRuns(runs: Runs, list: i32, count: i32): void {
  const bits = u64(runs.bits);
  const mask = (u64(1) << bits) - 1;
  for (let to = list, wanted = count; wanted > 0; ) {
    if (runs.left === 0) startRun(runs);
    const taken = min(wanted, runs.left);
    const last = to + 4 * taken;
    if (runs.isPacked) {
      let bit = runs.bit;
      for (; to < last; to += 4, bit += bits) store<i32>(to, inline.always(packedAt(bit, mask)));
      runs.bit = bit;
    } else {
      for (const values = i32x4.splat(runs.value); to < last; to += 16) v128.store(to, values);
    }
    to = last;
    runs.left -= taken;
    wanted -= taken;
  }
}

export function skipRuns(runs: Runs, count: i32, counted: i32): i32 {
  const bits = u64(runs.bits);
  const mask = (u64(1) << bits) - 1;
  let found = 0;
  for (let wanted = count; wanted > 0; ) {
    if (runs.left === 0) startRun(runs);
    const taken = min(wanted, runs.left);
    if (runs.isPacked) {
      const last = runs.bit + bits * taken;
      if (counted >= 0) for (let bit = runs.bit; bit < last; bit += bits) found += i32(packedAt(bit, mask) === counted);
      runs.bit = last;
    } else if (runs.value === counted) {
      found += taken;
    }
    runs.left -= taken;
    wanted -= taken;
  }
  return found;
}

export function countEqual(list: i32, count: i32, highest: i32): i32 {
  const levels = i32x4.splat(highest);
  let sums = i32x4.splat(0);
  let most = levels;
  // Levels are compared four at a time, so the four integers after the list are zeroed to keep them from counting.
  v128.store(list + 4 * count, i32x4.splat(0));
  for (let at = list, last = list + 4 * count; at < last; at += 16) {
    sums = i32x4.sub(sums, i32x4.eq(v128.load(at), levels));
    most = i32x4.max_u(most, v128.load(at));
  }
  if (!i32x4.all_true(i32x4.eq(most, levels))) fail(BAD_RUNS);
  return (
    i32x4.extract_lane(sums, 0) +
    i32x4.extract_lane(sums, 1) +
    i32x4.extract_lane(sums, 2) +
    i32x4.extract_lane(sums, 3)
  );
}
