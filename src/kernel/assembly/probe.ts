// The arena starts at address 0, so an entry's or a record's address is four times its place.
import {
  COUNT,
  FIELDS,
  ID,
  INDEX_SEED,
  KEY_LENGTH,
  LAST,
  LENGTH,
  NOT_FOUND,
  ROW_WORDS,
} from '../../operators/hash/arena';
import {
  BLOCK,
  ENDS,
  ENTRIES,
  HASHES,
  IDS,
  KEY_ENDS,
  KEY_STARTS,
  OUTPUT,
  OUTPUT_BYTES,
  RESULTS,
  STARTS,
} from '../areas';

const TAB: u8 = 0x09;
const LF: u8 = 0x0a;

let tags: usize = 0;
let slots: usize = 0;
let groupMask = 0;
let hashMask = 0;
let heldTables = 0;

export function useIndex(tagsAt: usize, slotsAt: usize, groups: i32, mask: i32, tables: i32): void {
  tags = tagsAt;
  slots = slotsAt;
  groupMask = groups - 1;
  hashMask = mask;
  heldTables = tables;
}

function word(place: i32): i32 {
  return load<i32>(usize(place) << 2);
}

/** The same as `hashBytes`. */
function hashOf(start: usize, end: usize): i32 {
  let hash = (INDEX_SEED + i32(end - start)) * 0x9e3779b1;
  for (let at = start; at + 4 < end; at += 4) {
    hash = (hash ^ load<i32>(at)) * 0x85ebca6b;
    hash ^= hash >>> 15;
  }
  let tail = 0;
  if (start + 4 <= end) tail = load<i32>(end - 4);
  else for (let at = start; at < end; at++) tail = (tail << 8) | load<u8>(at);
  hash = (hash ^ tail) * 0xc2b2ae35;
  hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
  return hash ^ (hash >>> 15);
}

/** A bit for each of a group's slots that has the hash's tag. */
function matches(group: i32, hash: i32): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load32_zero(tags + 4 * group), i8x16.splat(i8(max(hash >>> 24, 1)))));
}

function hasRoom(group: i32): bool {
  return load<u8>(tags + 4 * group, 3) === 0;
}

function holds(entry: i32, key: usize, length: i32): bool {
  if (word(entry + KEY_LENGTH) !== length) return false;
  const own = usize(entry + FIELDS + 2 * heldTables) << 2;
  for (let at = 0; at < length; at += 16) {
    const equalBytes = ctz(~i8x16.bitmask(i8x16.eq(v128.load(key + at), v128.load(own + at))));
    if (equalBytes < min(16, length - at)) return false;
  }
  return true;
}

function search(hash: i32, key: usize, length: i32): i32 {
  let group = hash - 1;
  do {
    group = (group + 1) & groupMask;
    for (let bits = matches(group, hash); bits !== 0; bits &= bits - 1) {
      const entry = load<i32>(slots + 4 * (4 * group + ctz(bits)));
      if (holds(entry, key, length)) return entry;
    }
  } while (!hasRoom(group));
  return NOT_FOUND;
}

/** The address of the first slot with the hash's tag, or else of the arena's first word, which is NOT_FOUND. */
function likelySlot(hash: i32): usize {
  let group = hash & groupMask;
  let bits = matches(group, hash);
  while (bits === 0 && !hasRoom(group)) {
    group = (group + 1) & groupMask;
    bits = matches(group, hash);
  }
  return select(slots + 4 * (4 * group + ctz(bits)), 0, bits !== 0);
}

/** Each step is a loop of its own, so that its cache misses overlap. The result only keeps those reads alive. */
export function findEntries(area: usize, from: i32, to: i32): i32 {
  const block = area + BLOCK;
  const end = area + 4 * (to - from);
  const rows = 4 * from;
  let read = 0;
  for (let i = area; i < end; i += 4) {
    const start = load<i32>(i + rows, KEY_STARTS);
    store<i32>(i, start < 0 ? 0 : hashOf(block + start, block + load<i32>(i + rows, KEY_ENDS)) & hashMask, HASHES);
  }
  for (let i = area; i < end; i += 4) read ^= load<i32>(tags + 4 * (load<i32>(i, HASHES) & groupMask));
  for (let i = area; i < end; i += 4) store<i32>(i, likelySlot(load<i32>(i, HASHES)), ENTRIES);
  for (let i = area; i < end; i += 4) store<i32>(i, load<i32>(load<usize>(i, ENTRIES)), ENTRIES);
  for (let i = area; i < end; i += 4) read ^= word(load<i32>(i, ENTRIES)) ^ word(load<i32>(i, ENTRIES) + 16);
  for (let i = area; i < end; i += 4) {
    const likely = load<i32>(i, ENTRIES);
    if (likely === NOT_FOUND) continue;
    const start = load<i32>(i + rows, KEY_STARTS);
    const length = load<i32>(i + rows, KEY_ENDS) - start;
    if (start < 0) store<i32>(i, NOT_FOUND, ENTRIES);
    else if (!holds(likely, block + start, length)) {
      store<i32>(i, search(load<i32>(i, HASHES), block + start, length), ENTRIES);
    }
  }
  for (let held = 0; held < heldTables; held++) read ^= touchRows(area, end, FIELDS + 2 * held + LAST);
  return read;
}

function touchRows(area: usize, end: usize, field: i32): i32 {
  let read = 0;
  for (let i = area; i < end; i += 4) {
    const entry = load<i32>(i, ENTRIES);
    store<i32>(i, select(word(entry + field), 0, entry !== NOT_FOUND), HASHES);
  }
  for (let i = area; i < end; i += 4) read ^= word(load<i32>(i, HASHES) + LENGTH);
  for (let i = area; i < end; i += 4) {
    const record = load<i32>(i, HASHES);
    read ^= word(select(record + ROW_WORDS + ((word(record + LENGTH) + 15) >> 2), 0, record !== 0));
  }
  return read;
}

export function listIds(area: usize, count: i32): i32 {
  let found = 0;
  for (let i = 0; i < count; i++) {
    const entry = load<i32>(area + 4 * i, ENTRIES);
    store<i32>(area + 4 * found, word(entry + ID), IDS);
    found += i32(entry !== NOT_FOUND);
  }
  return found;
}

/** Copies a row and a tab, and returns where the next goes. */
function append(out: usize, row: usize, length: i32): usize {
  for (let at = 0; at < length; at += 16) v128.store(out + at, v128.load(row + at));
  store<u8>(out + length, TAB);
  return out + length + 1;
}

export function paste(
  area: usize,
  batchStart: i32,
  from: i32,
  to: i32,
  streamed: i32,
  skipsLoneRows: bool,
  length: i32,
): i32 {
  const output = area + OUTPUT;
  let out = output + length;
  let row = from;
  let written = 0;
  for (; row < to; row++) {
    const entry = load<i32>(area + 4 * (row - batchStart), ENTRIES);
    if (entry === NOT_FOUND) {
      if (skipsLoneRows) continue;
      break;
    }
    const next = pasteRow(area + 4 * row, area + BLOCK, entry, streamed, out, output + OUTPUT_BYTES);
    if (next === 0) break;
    store<u8>(next - 1, LF);
    out = next;
    written++;
  }
  store<i32>(area, out - output, RESULTS);
  store<i32>(area, written, RESULTS + 4);
  return row;
}

/** Zero if a held table has no row or several for the entry, or the output has no room. */
function pasteRow(row: usize, block: usize, entry: i32, streamed: i32, start: usize, limit: usize): usize {
  let out = start;
  for (let table = 0, fields = entry + FIELDS; table <= heldTables; table++) {
    let bytes = block + load<i32>(row, STARTS);
    let length = load<i32>(row, ENDS) - load<i32>(row, STARTS);
    if (table !== streamed) {
      if (word(fields + COUNT) !== 1) return 0;
      bytes = usize(word(fields + LAST) + ROW_WORDS) << 2;
      length = word(word(fields + LAST) + LENGTH);
      fields += 2;
    }
    if (out + length >= limit) return 0;
    out = append(out, bytes, length);
  }
  return out;
}
