// Trims and folds UTF-8 by a table, which says what becomes of each character. The table starts empty. When a character
// is missing, the kernel stops, values/text-table.ts fills in its entry from the TypeScript fallback's rules, and the
// kernel starts that key again. So Unicode's rules are written once, and a job pays only for the characters that it
// has.
//
// A letter and its combining marks are folded together, as a cluster with an entry of its own in a hash table.
import { KEYS_REGION } from '../area';
import {
  BLANK,
  CASED_LETTER,
  CHARACTERS,
  CLUSTER_BITS,
  CLUSTER_BYTES,
  CLUSTER_COUNT,
  CLUSTERS,
  COMBINES,
  ENDS_WORD,
  ENTRY_BYTES,
  ENTRY_FLAGS,
  ENTRY_LENGTH,
  IGNORES_CASE,
  IGNORES_PUNCTUATION,
  PLAIN,
  SIGMA,
  UNKNOWN_END,
  UNKNOWN_ENTRY,
  UNKNOWN_START,
} from '../regions/keys';
import { area, byteAt, splat } from './bytes';

const LONGEST_CLUSTER = 16;
/** The UTF-8 bytes of the Greek final sigma, ς, as a 16-bit word. */
const FINAL_SIGMA = 0x82cf;

/** The length in bytes of the character that `entryAt` last looked up. */
let size = 0;

function clusterEntry(start: i32, length: i32): i32 {
  const region = area + KEYS_REGION;
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const key = v128.and(v128.load(start), i8x16.lt_u(places, splat(length)));
  const mixed = i64x2.extract_lane(key, 0) ^ (i64x2.extract_lane(key, 1) * 31);
  let index = ((i32(mixed) ^ (i32(mixed >>> 32) * 0x85ebca6b)) * 0x9e3779b1) >>> (32 - CLUSTER_BITS);
  let slot = region + CLUSTERS + CLUSTER_BYTES * index;
  while (byteAt(slot) !== 0) {
    if (!v128.any_true(v128.xor(v128.load(slot), key))) return slot + LONGEST_CLUSTER;
    index = (index + 1) & ((1 << CLUSTER_BITS) - 1);
    slot = region + CLUSTERS + CLUSTER_BYTES * index;
  }
  v128.store(slot, key);
  store<i32>(region, load<i32>(region, CLUSTER_COUNT) + 1, CLUSTER_COUNT);
  return slot + LONGEST_CLUSTER;
}

/** Returns the folding table's entry for the character at an address. Invalid UTF-8 gets the entry of U+0000. */
function entryAt(at: i32): i32 {
  const word = load<i32>(at);
  let code = word & 0xff;
  size = 1;
  if (code >= 0x80) {
    if ((word & 0xc0e0) === 0x80c0) {
      size = 2;
      code = ((word & 0x1f) << 6) | ((word >> 8) & 0x3f);
      code = select(code, 0, code >= 0x80);
    } else if ((word & 0xc0c0f0) === 0x8080e0) {
      size = 3;
      code = ((word & 0xf) << 12) | ((word >> 2) & 0xfc0) | ((word >> 16) & 0x3f);
      code = select(code, 0, code >= 0x800);
    } else if ((word & 0xc0c0c0f8) === 0x808080f0) {
      size = 4;
      return clusterEntry(at, 4);
    } else {
      code = 0;
    }
  }
  return area + KEYS_REGION + CHARACTERS + ENTRY_BYTES * code;
}

/**
 * Returns the flags of an entry of the folding table. An empty entry gives zero, and is noted for the TypeScript code
 * to fill.
 */
function flagsOf(entry: i32, start: i32, end: i32): i32 {
  const flags = byteAt(entry + ENTRY_FLAGS);
  if (flags === 0) {
    store<i32>(area + KEYS_REGION, start, UNKNOWN_START);
    store<i32>(area + KEYS_REGION, end, UNKNOWN_END);
    store<i32>(area + KEYS_REGION, entry, UNKNOWN_ENTRY);
  }
  return flags;
}

function flagsAt(at: i32): i32 {
  const entry = inline.always(entryAt(at));
  return inline.always(flagsOf(entry, at, at + size));
}

/** Returns the address of the first character that is not blank, or that the folding table does not have yet. */
export function afterBlanks(start: i32, end: i32): i32 {
  let at = start;
  while (at < end && flagsAt(at) & BLANK && at + size <= end) at += size;
  return at;
}

export function beforeBlanks(start: i32, end: i32): i32 {
  let at = end;
  while (at > start) {
    let last = at - 1;
    while (last > start && (byteAt(last) & 0xc0) === 0x80) last--;
    if (!(flagsAt(last) & BLANK) || last + size !== at) break;
    at = last;
  }
  return at;
}

function capitalsIn(bytes: v128): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, splat(0x41)), splat(26));
}

/** Returns a bit for each byte that needs the folding table: those beyond ASCII, and possible punctuation to ignore. */
function tableBits(bytes: v128, rules: i32): i32 {
  if (!(rules & IGNORES_PUNCTUATION)) return i8x16.bitmask(bytes);
  const digits = i8x16.lt_u(i8x16.sub(bytes, splat(0x30)), splat(10));
  return ~i8x16.bitmask(v128.or(digits, capitalsIn(v128.andnot(bytes, splat(0x20)))));
}

/** Folds a text and returns the end of the result. Returns zero if the table lacks a character, or cannot fold it. */
export function foldText(start: i32, end: i32, to: i32, rules: i32): i32 {
  const caseBit = splat(rules & IGNORES_CASE ? 0x20 : 0);
  let at = start;
  let out = to;
  // Remember where the last character starts in the input and the output, as a combining mark may still follow it.
  let cluster = start;
  let clusterOut = to;
  while (at < end) {
    if (byteAt(at) < 0x80) {
      const bytes = v128.load(at);
      const length = min(ctz(inline.always(tableBits(bytes, rules)) | 0x10000), end - at);
      if (length > 0) {
        v128.store(out, v128.or(bytes, v128.and(capitalsIn(bytes), caseBit)));
        at += length;
        out += length;
        cluster = at - 1;
        clusterOut = out - 1;
        continue;
      }
    }
    let entry = inline.always(entryAt(at));
    const next = at + size;
    const flags = byteAt(entry + ENTRY_FLAGS);
    if (flags & COMBINES) {
      if (next - cluster > LONGEST_CLUSTER) return 0;
      if (cluster < at) entry = clusterEntry(cluster, next - cluster);
      if (!(flagsOf(entry, cluster, next) & (PLAIN | COMBINES))) return 0;
      out = clusterOut;
    }
    v128.store(out, v128.load(entry));
    if (!(flags & (PLAIN | COMBINES))) {
      if (!(flagsOf(entry, at, next) & SIGMA)) return 0;
      const before = at > start ? flagsAt(cluster) : ENDS_WORD;
      if (at > start && cluster + size < at) return 0;
      const after = next < end ? flagsAt(next) : ENDS_WORD;
      if (!(before & (CASED_LETTER | ENDS_WORD)) || !(after & (CASED_LETTER | ENDS_WORD))) return 0;
      if (before & CASED_LETTER && after & ENDS_WORD) store<u16>(out, FINAL_SIGMA);
    }
    if (!(flags & COMBINES)) {
      cluster = at;
      clusterOut = out;
    }
    out += byteAt(entry + ENTRY_LENGTH);
    at = next;
  }
  return at === end ? out : 0;
}
