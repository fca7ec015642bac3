// Snappy, between two places in the module's memory. Nearly every page has it, and a library would copy each twice.
import { copy } from '../../../kernel/assembly/bytes';
import { BAD_SNAPPY } from '../codes';
import { fail } from './host';
import { afterVarint, readVarint, writeVarint } from './varints';

const SHORT_LITERAL = 60;
const LONGEST_COPY = 64;

export function decompress(from: i32, end: i32, start: i32, size: i32): void {
  if (readVarint(from, end) !== u64(size)) fail(BAD_SNAPPY);
  const limit = start + size;
  let at = afterVarint;
  let to = start;
  while (at < end) {
    const tag = i32(load<u8>(at));
    const next = load<i32>(at, 1);
    const kind = tag & 3;
    let length = (tag >> 2) + 1;
    if (kind === 0) {
      at++;
      if (length > SHORT_LITERAL) {
        const bytes = length - SHORT_LITERAL;
        length = (next & (-1 >>> (32 - 8 * bytes))) + 1;
        at += bytes;
      }
      if (length <= 0 || length > end - at || length > limit - to) fail(BAD_SNAPPY);
      to = inline.always(copy(to, at, length));
      at += length;
      continue;
    }
    const isShort = kind === 1;
    const offset = select<i32>(
      ((tag >> 5) << 8) | (next & 0xff),
      select<i32>(next & 0xffff, next, kind === 2),
      isShort,
    );
    length = select<i32>(((tag >> 2) & 7) + 4, length, isShort);
    at += kind + 1 + i32(kind === 3);
    if (u32(offset - 1) >= u32(to - start) || length > limit - to) fail(BAD_SNAPPY);
    if (offset >= min(length, 16)) {
      inline.always(copy(to, to - offset, length));
    } else {
      // It repeats itself, so each step may take only what is there already.
      for (let done = 0; done < length; done += offset) v128.store(to + done, v128.load(to + done - offset));
    }
    to += length;
  }
  if (at !== end || to !== limit) fail(BAD_SNAPPY);
}

const HASH_BITS = 13;
const LONGEST_OFFSET = 0xffff;
/** Where the four bytes with each hash were last seen. */
const SEEN = memory.data(4 << HASH_BITS, 16);

function writeLiteral(to: i32, from: i32, length: i32): i32 {
  if (length === 0) return to;
  const bytes = length <= SHORT_LITERAL ? 0 : (39 - clz(length - 1)) >> 3;
  store<u8>(to, (bytes === 0 ? length - 1 : SHORT_LITERAL - 1 + bytes) << 2);
  store<i32>(to, length - 1, 1);
  return inline.always(copy(to + 1 + bytes, from, length));
}

function writeCopy(start: i32, offset: i32, length: i32): i32 {
  if (length < 12 && offset < 2048) {
    store<u16>(start, 1 | ((length - 4) << 2) | ((offset >> 8) << 5) | (offset << 8));
    return start + 2;
  }
  let to = start;
  for (let left = length; left > 0; left -= LONGEST_COPY, to += 3) {
    store<i32>(to, 2 | ((min(left, LONGEST_COPY) - 1) << 2) | (offset << 8));
  }
  return to;
}

export function compress(from: i32, end: i32, start: i32): i32 {
  memory.fill(SEEN, 0, 4 << HASH_BITS);
  let to = writeVarint(start, end - from);
  let literal = from;
  let misses = 32;
  for (let at = from; at < end - 4; ) {
    const word = load<i32>(at);
    const slot = SEEN + 4 * ((word * 0x1e35a7bd) >>> (32 - HASH_BITS));
    const seen = load<i32>(slot);
    store<i32>(slot, at);
    if (load<i32>(seen) !== word || at - seen > LONGEST_OFFSET || seen === 0) {
      // The steps grow through bytes that will not compress.
      at += misses++ >> 5;
      continue;
    }
    let length = 4;
    for (let same = 8; same === 8 && length < end - at; length += same) {
      same = i32(ctz(load<u64>(at + length) ^ load<u64>(seen + length))) >> 3;
    }
    length = min(length, end - at);
    to = inline.always(writeCopy(inline.always(writeLiteral(to, literal, at - literal)), at - seen, length));
    at += length;
    literal = at;
    misses = 32;
  }
  return writeLiteral(to, literal, end - literal);
}
