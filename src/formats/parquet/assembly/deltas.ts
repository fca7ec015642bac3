// Decodes Parquet's three delta encodings back into plain values.
import { BAD_DELTAS, ENDS_EARLY } from '../codes';
import { fail } from './host';
import { afterVarint, readVarint } from './varints';

function readZigzag(from: i32, end: i32): u64 {
  const folded = readVarint(from, end);
  return (folded >> 1) ^ -(folded & 1);
}

export function readDeltas(from: i32, end: i32, width: i32, list: i32, count: i32): i32 {
  const blockValues = readVarint(from, end);
  const miniblocks = readVarint(afterVarint, end);
  const total = readVarint(afterVarint, end);
  let value = readZigzag(afterVarint, end);
  if (miniblocks === 0 || miniblocks > blockValues || blockValues > 1 << 30 || total < u64(count)) fail(BAD_DELTAS);
  const perMiniblock = i32(blockValues / miniblocks);
  if (perMiniblock & 7) fail(BAD_DELTAS);
  let at = afterVarint;
  // Each value is stored as 8 bytes. A narrower one runs over into the next value's place, which is written after it.
  store<u64>(list, value);
  let to = list + width;
  for (let left = count - 1; left > 0; ) {
    const leastDelta = readZigzag(at, end);
    const widths = afterVarint;
    if (i32(miniblocks) > end - widths) fail(ENDS_EARLY);
    at = widths + i32(miniblocks);
    for (let miniblock = 0; miniblock < i32(miniblocks) && left > 0; miniblock++) {
      const bits = u64(load<u8>(widths + miniblock));
      const taken = min(left, perMiniblock);
      if (bits > 64) fail(BAD_DELTAS);
      if (bits * taken > u64(end - at) << 3) fail(ENDS_EARLY);
      const mask = bits === 64 ? u64.MAX_VALUE : (u64(1) << bits) - 1;
      let bit = u64(at) << 3;
      for (const last = to + taken * width; to < last; to += width, bit += bits) {
        const byte = usize(bit >> 3);
        const packed = (load<u64>(byte) >> (bit & 7)) | ((u64(load<u8>(byte, 8)) << 1) << (63 - (bit & 7)));
        value += leastDelta + (packed & mask);
        store<u64>(to, value);
      }
      at += i32(min<u64>((bits * perMiniblock) >> 3, end - at));
      left -= taken;
    }
  }
  return at;
}

export function totalOf(lengths: i32, count: i32): f64 {
  let total: u64 = 0;
  for (let i = 0; i < count; i++) total += load<u32>(lengths + 4 * i);
  return f64(total);
}

export function readPrefixed(from: i32, end: i32, prefixes: i32, suffixes: i32, count: i32, values: i32): i32 {
  let at = from;
  let to = values;
  let previous = values;
  for (let i = 0; i < count; i++) {
    const prefix = prefixes ? load<i32>(prefixes + 4 * i) : 0;
    const suffix = load<i32>(suffixes + 4 * i);
    if (prefix > to - previous) fail(BAD_DELTAS);
    if (suffix > end - at) fail(ENDS_EARLY);
    store<i32>(to, prefix + suffix);
    to += 4;
    if (prefix > 0) memory.copy(to, previous, prefix);
    memory.copy(to + prefix, at, suffix);
    previous = to;
    at += suffix;
    to += prefix + suffix;
  }
  return to;
}
