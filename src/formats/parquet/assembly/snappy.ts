// Snappy, between two places in WebAssembly memory. Nearly every page has it, and a library would copy each twice.
//
// A block is a row of elements, each of which starts with a tag: a literal, or a copy of earlier bytes. They are only a
// few bytes long, so the time goes into branches that the processor fails to predict, and both loops avoid those.
import { copy } from '../../../kernel/assembly/bytes';
import { BAD_SNAPPY } from '../codes';
import { fail } from './host';
import { afterVarint, readVarint, writeVarint } from './varints';

const SHORT_LITERAL = 60;
const LONGEST_COPY = 64;

/**
 * Each tag has two 32-bit integers: the mask of its offset in the next four bytes, and then its length and the rest of
 * its offset.
 */
const TAGS = memory.data(8 * 256, 8);
for (let tag = 0; tag < 256; tag++) {
  const kind = tag & 3;
  store<i32>(TAGS + 8 * tag, kind === 3 ? -1 : (1 << (8 * kind)) - 1);
  store<u16>(TAGS + 8 * tag, kind === 1 ? ((tag >> 2) & 7) + 4 : (tag >> 2) + 1, 4);
  store<u16>(TAGS + 8 * tag, kind === 1 ? (tag >> 5) << 8 : 0, 6);
}

export function decompress(from: i32, end: i32, start: i32, size: i32): void {
  if (readVarint(from, end) !== u64(size)) fail(BAD_SNAPPY);
  const limit = start + size;
  let at = afterVarint;
  let to = start;
  // In damaged data, a literal or a copy may overrun the input or the output, but only into the spare bytes that every
  // allocation has. The overrun is detected after the loop.
  while (at < end && to < limit) {
    const tag = i32(load<u8>(at));
    const kind = tag & 3;
    let length = i32(load<u16>(TAGS + 8 * tag, 4));
    const offset = (load<i32>(at, 1) & load<i32>(TAGS + 8 * tag)) | load<u16>(TAGS + 8 * tag, 6);
    const source = select<i32>(to - offset, at + 1, kind);
    const isNear = u32(select<i32>(offset, 16, kind)) < u32(select<i32>(length, 16, length < 16));
    if (!(i32(isNear) | i32(u32(offset) > u32(to - start)) | i32(tag >= 4 * SHORT_LITERAL) | i32(kind === 3))) {
      v128.store(to, v128.load(source));
      v128.store(to, v128.load(source, 16), 16);
      if (length > 32) {
        v128.store(to, v128.load(source, 32), 32);
        v128.store(to, v128.load(source, 48), 48);
      }
      at += select<i32>(kind + 1, (tag >> 2) + 2, kind);
    } else if (kind === 0) {
      const bytes = length - SHORT_LITERAL;
      length = (load<i32>(at, 1) & (-1 >>> (32 - 8 * bytes))) + 1;
      at += 1 + bytes;
      if (length <= 0 || length > end - at || length > limit - to) fail(BAD_SNAPPY);
      inline.always(copy(to, at, length));
      at += length;
    } else {
      if (u32(offset - 1) >= u32(to - start) || length > limit - to) fail(BAD_SNAPPY);
      // A Snappy copy may overlap its own output, so each step advances only by the bytes that were already written.
      for (let done = 0; done < length; done += min(offset, 16)) v128.store(to + done, v128.load(source + done));
      at += kind + 1 + i32(kind === 3);
    }
    to += length;
  }
  if (at !== end || to !== limit) fail(BAD_SNAPPY);
}

const MOST_HASH_BITS = 14;
/** The low 16 bits of the address at which the bytes with each hash were last seen. A copy reaches no further back. */
const SEEN = memory.data(2 << MOST_HASH_BITS, 16);
/** A hash of five bytes finds fewer and longer copies than one of four, which is both quicker and smaller. */
const HASHED = 5;
const MIXER = ((u64(0xcf1b) << 32) | 0xbcdcbf9b) << (64 - 8 * HASHED);

function writeLiteral(to: i32, from: i32, length: i32): i32 {
  if (length <= 16) {
    store<u8>(to, (length - 1) << 2);
    v128.store(to, v128.load(from), 1);
    return to + length + i32(length > 0);
  }
  const bytes = length <= SHORT_LITERAL ? 0 : (39 - clz(length - 1)) >> 3;
  store<u8>(to, (bytes === 0 ? length - 1 : SHORT_LITERAL - 1 + bytes) << 2);
  store<i32>(to, length - 1, 1);
  return inline.always(copy(to + 1 + bytes, from, length));
}

function writeCopy(start: i32, offset: i32, length: i32): i32 {
  let to = start;
  let left = length;
  for (; left > LONGEST_COPY; left -= LONGEST_COPY, to += 3)
    store<i32>(to, 2 | ((LONGEST_COPY - 1) << 2) | (offset << 8));
  const isShort = i32(u32(left - 4) < 8) & i32(offset < 2048);
  const tag = select<i32>(1 | ((left - 4) << 2) | ((offset >> 8) << 5), 2 | ((left - 1) << 2), isShort);
  store<i32>(to, tag | (offset << 8));
  return to + 3 - isShort;
}

function sameAt(at: i32, earlier: i32): i32 {
  return ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(earlier))));
}

/**
 * Records this position in the compressor's hash table. Returns how far back the same four bytes were last seen, or
 * zero if no match is found.
 */
function lookBack(at: i32, shift: u64): i32 {
  const bytes = load<u64>(at);
  const slot = SEEN + 2 * i32((bytes * MIXER) >> shift);
  const offset = (at - load<u16>(slot)) & 0xffff;
  store<u16>(slot, at);
  return offset & -i32(load<i32>(at - offset) === i32(bytes));
}

export function compress(from: i32, end: i32, start: i32): i32 {
  const bits = min(32 - clz(end - from), MOST_HASH_BITS);
  const shift = u64(64 - bits);
  for (let slot = 0; slot < 2 << bits; slot += 16) v128.store(SEEN + slot, i16x8.splat(i16(from)));
  let to = writeVarint(start, end - from);
  let literal = from;
  for (let at = from + 1; at < end - 12; ) {
    const first = inline.always(lookBack(at, shift));
    const second = inline.always(lookBack(at + 1, shift));
    const third = inline.always(lookBack(at + 2, shift));
    const offset = select<i32>(first, select<i32>(second, third, second), first);
    if (offset === 0) {
      // The longer no match has been found, the more bytes are skipped, so that incompressible data is passed quickly.
      at += 3 + ((at - literal) >> 4);
      continue;
    }
    at += select<i32>(0, select<i32>(1, 2, second), first);
    let length = inline.always(sameAt(at, at - offset));
    for (let same = length; same === 16 && length < end - at; length += same) {
      same = inline.always(sameAt(at + length, at + length - offset));
    }
    length = min(length, end - at);
    to = inline.always(writeCopy(inline.always(writeLiteral(to, literal, at - literal)), offset, length));
    at += length;
    literal = at;
  }
  return writeLiteral(to, literal, end - literal);
}
