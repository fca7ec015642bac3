// Writes and reads row tags. A tag holds a row's number within its block, and goes through the join in place of the
// cells that are copied straight from a Parquet table to a Parquet result.
import { ESCAPE, LF, sameBytes, splat } from '../../../kernel/assembly/bytes';
import { SET_END, SET_HAS_FOUND, SET_LINES, SET_SLOTS, TAG_BYTES, TAG_LETTER } from '../codes';

const TAG_START = ESCAPE | (TAG_LETTER << 8);
const ZERO_NUMBER = 0x40404040;
const MIXER = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;
/** A search of the hash table looks at no more slots than this. */
const MOST_STEPS = 8;

/** Writes `count` consecutive row numbers, from `first` on, into row tags that lie `stride` bytes apart. */
export function numberTags(tags: i32, stride: i32, first: i32, count: i32): void {
  for (let row = first, at = tags; row < first + count; row++, at += stride) {
    const halves = (row & 0xfff) | ((row >> 12) << 16);
    store<i32>(at, ZERO_NUMBER | (halves & 0x3f003f) | ((halves & 0xfc00fc0) << 2), 2);
  }
}

function numberOf(letters: i32): i32 {
  const halves = (letters & 0x3f003f) | ((letters >> 2) & 0xfc00fc0);
  return (halves & 0xfff) | ((halves >> 16) << 12);
}

/** The offset of the row tag within the line that `copyLine` copied last. */
let tag = 0;

/** Copies a line with its line end, and returns that length. */
function copyLine(line: i32, to: i32): i32 {
  let at = line;
  for (let length = 16; length === 16; at += length) {
    const bytes = v128.load(at);
    v128.store(to + at - line, bytes);
    length = ctz(i8x16.bitmask(i8x16.eq(bytes, splat(LF))) | 0x10000);
    const tags = i8x16.bitmask(v128.and(i8x16.eq(bytes, splat(ESCAPE)), i8x16.eq(v128.load(at, 1), splat(TAG_LETTER))));
    if (ctz(tags) < length) tag = at + ctz(tags) - line;
  }
  return at + 1 - line;
}

function hashOf(line: i32, length: i32): i32 {
  // The hash starts with the line's last eight bytes. A line has at least seven (a row tag and a line end), so at most
  // one byte from before the line has to be shifted out.
  let hash = load<u64>(line + length - 8) >> (length < 8 ? 8 : 0);
  for (let at = line; at < line + length - 8; at += 8) hash = rotl<u64>(hash * MIXER, 29) ^ load<u64>(at);
  return i32((hash * MIXER) >> 32);
}

/**
 * Returns the hash table's slot that holds this line. Failing that, it returns a free slot, or one that it has cleared.
 */
function slotOf(set: i32, slots: i32, line: i32, length: i32, hash: i32): i32 {
  let slot = 0;
  for (let step = 0; step < MOST_STEPS; step++) {
    slot = set + SET_SLOTS + 8 * (((hash >>> 8) + step) & (slots - 1));
    const place = load<i32>(slot);
    if (place === 0) return slot;
    if (load<u8>(slot, 4) === u8(hash) && inline.always(sameBytes(line, set + place, length))) return slot;
  }
  store<i32>(slot, 0);
  return slot;
}

/**
 * Adds the result lines between `from` and `end` to a set of distinct lines, ignoring their row tags, and returns how
 * many it read. For each line it stores the row number from its tag, and the index of its equal in the set. If the hash
 * table has no `slots`, a line is compared only with the one before it.
 */
export function addLines(set: i32, slots: i32, from: i32, end: i32, rowNumbers: i32, indexes: i32): i32 {
  let textEnd = set + load<i32>(set, SET_END);
  let distinct = load<i32>(set, SET_LINES);
  let lines = 0;
  for (let line = from; line < end; ) {
    // The line is copied to the end of the set with its row number erased, and the copy is kept only if it is new.
    const first = textEnd;
    const length = inline.always(copyLine(line, first));
    const tagAt = tag;
    store<i32>(rowNumbers + 4 * lines, inline.always(numberOf(load<i32>(first + tagAt, 2))));
    let index = distinct;
    store<i32>(first + tagAt, ZERO_NUMBER);
    store<i32>(first + tagAt, ZERO_NUMBER, 2);
    if (slots > 0) {
      const hash = inline.always(hashOf(first, length));
      const slot = inline.always(slotOf(set, slots, first, length, hash));
      if (load<i32>(slot) === 0) store<u64>(slot, u64(first - set) | (u64((index << 8) | (hash & 0xff)) << 32));
      index = load<i32>(slot, 4) >>> 8;
    }
    // Record that the hash table found a repeat. A repeat of the newest line does not count, as it only shows that a
    // run of equal lines goes on from the previous call.
    if (index < distinct - 1) store<i32>(set, 1, SET_HAS_FOUND);
    if (index === distinct) {
      textEnd += length;
      distinct++;
    }
    store<i32>(indexes + 4 * lines++, index);

    // Rows with the same join key often follow each other, so the next lines are compared with this one without
    // hashing.
    const rest = tagAt + TAG_BYTES;
    for (line += length; line + length <= end; line += length) {
      if (!inline.always(sameBytes(line + rest, first + rest, length - rest))) break;
      if (i32(load<u16>(line + tagAt)) !== TAG_START || !inline.always(sameBytes(line, first, tagAt))) break;
      store<i32>(rowNumbers + 4 * lines, inline.always(numberOf(load<i32>(line + tagAt, 2))));
      store<i32>(indexes + 4 * lines++, index);
    }
  }
  store<i32>(set, textEnd - set, SET_END);
  store<i32>(set, distinct, SET_LINES);
  return lines;
}
