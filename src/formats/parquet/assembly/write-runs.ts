// Writes levels and dictionary codes in Parquet's RLE. A value that repeats often enough becomes one run. All others are
// packed into a few bits each, in groups of eight, so a run can start only where a group ends.
import { writeVarint } from './varints';

/**
 * A run must replace at least this many bits, because it takes a few bytes and interrupts the packed values around it.
 */
const LEAST_RUN_BITS = 48;

function runLength<T>(from: i32, end: i32): i32 {
  const first = sizeof<T>() === 1 ? v128.load8_splat(from) : v128.load16_splat(from);
  let at = from;
  for (let same = 16; same === 16 && at < end; at += same) same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), first)));
  return (min(at, end) - from) >> alignof<T>();
}

function packFour<T>(from: i32, bits: u64): u64 {
  const low = u64(load<T>(from)) | (u64(load<T>(from, sizeof<T>())) << bits);
  const high = u64(load<T>(from, 2 * sizeof<T>())) | (u64(load<T>(from, 3 * sizeof<T>())) << bits);
  return low | (high << (2 * bits));
}

function writePacked<T>(from: i32, end: i32, bits: i32, start: i32): i32 {
  const groupBytes = 8 << alignof<T>();
  let to = writeVarint(start, (((end - from + groupBytes - 1) / groupBytes) << 1) | 1);
  const half = u64(4 * bits);
  for (let at = from; at < end; at += groupBytes, to += bits) {
    const high = inline.always(packFour<T>(at + (groupBytes >> 1), bits));
    // `half` may be 64, and WebAssembly treats a shift by 64 as a shift by 0, so the shift is made in two steps.
    store<u64>(to, inline.always(packFour<T>(at, bits)) | ((high << (half - 1)) << 1));
    store<u64>(to, high >> (64 - half), 8);
  }
  return to;
}

function writeRuns<T>(list: i32, count: i32, bits: i32, start: i32): i32 {
  const end = list + (count << alignof<T>());
  const leastRun = LEAST_RUN_BITS / bits;
  // Values are bit-packed in groups of eight, and the last group is padded with zeros. The bytes that the padding
  // overwrites are saved first, as they may be the next page's values.
  const beyond = v128.load(end);
  v128.store(end, i32x4.splat(0));
  let to = start;
  let packedFrom = list;
  for (let at = list; at < end; ) {
    const length = inline.always(runLength<T>(at, end));
    if (length < leastRun) {
      at += 8 << alignof<T>();
      continue;
    }
    if (packedFrom < at) to = writePacked<T>(packedFrom, at, bits, to);
    to = writeVarint(to, length << 1);
    store<T>(to, load<T>(at));
    to += (bits + 7) >> 3;
    at += length << alignof<T>();
    packedFrom = at;
  }
  if (packedFrom < end) to = writePacked<T>(packedFrom, end, bits, to);
  v128.store(end, beyond);
  return to;
}

export function writeLevels(levels: i32, count: i32, bits: i32, to: i32): i32 {
  const end = writeRuns<u8>(levels, count, bits, to + 4);
  store<i32>(to, end - to - 4);
  return end;
}

export function writeSameLevels(level: i32, count: i32, to: i32): i32 {
  const last = writeVarint(to + 4, count << 1);
  store<u8>(last, level);
  store<i32>(to, last - to - 3);
  return last + 1;
}

export function writeCodes(codes: i32, count: i32, bits: i32, to: i32): i32 {
  store<u8>(to, bits);
  return writeRuns<u16>(codes, count, bits, to + 1);
}

export function countLevels(levels: i32, count: i32, level: i32): i32 {
  let found = 0;
  for (let done = 0; done < count; done += 16) {
    const equal = i8x16.bitmask(i8x16.eq(v128.load(levels + done), i8x16.splat(i8(level))));
    found += popcnt(equal & ((1 << min(count - done, 16)) - 1));
  }
  return found;
}
