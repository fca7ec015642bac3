// Updates, saves and merges the states of `count(distinct)`. All groups share one hash table, whose key is a group's
// number and a value, and each group's values are linked into a list. When the table is full, the row is handed back to
// `DistinctCount` in TypeScript, which enlarges it.
import { TABLE_SEED } from '../../../base/seeds';
import { AGGREGATES_REGION, ENDS, STARTS } from '../../area';
import {
  CHOSEN_ROWS,
  GROUP_BYTES,
  ROW_GROUPS,
  SET_COUNT,
  SET_COUNTS,
  SET_HASH_MASK,
  SET_LASTS,
  SET_PREVIOUS,
  SET_ROOM,
  SET_SLOT_MASK,
  SET_SLOTS,
  SET_STARTS,
  SET_TEXT,
  VALUE_TEXT_BYTES,
} from '../../regions/aggregates';
import { area, copy } from '../bytes';
import { hashOf } from '../lookup';
import { findSlot } from './keys';
import { cursor, readFrom, readWhole, writeWhole } from './wholes';

/** Says whether the table of distinct values has room for more values, given their number and their total bytes. */
function hasRoom(set: i32, values: i32, bytes: i32): bool {
  const count = load<i32>(set, SET_COUNT);
  const used = load<i32>(load<i32>(set, SET_STARTS) + 4 * count);
  return values < load<i32>(set, SET_ROOM) - count && bytes <= VALUE_TEXT_BYTES - used - GROUP_BYTES * values;
}

/**
 * Adds a value to a group's distinct values. Its key is built after the table's last one, and stays there if it is new.
 */
function addValue(set: i32, group: i32, cell: i32, length: i32): void {
  const count = load<i32>(set, SET_COUNT);
  const starts = load<i32>(set, SET_STARTS);
  const text = load<i32>(set, SET_TEXT);
  const key = text + load<i32>(starts + 4 * count);
  store<i32>(key, group);
  const end = inline.always(copy(key + GROUP_BYTES, cell, length));
  const hash = inline.always(hashOf(key, end, TABLE_SEED)) & load<i32>(set, SET_HASH_MASK);
  const slots = load<i32>(set, SET_SLOTS);
  const slot = inline.always(findSlot(slots, load<i32>(set, SET_SLOT_MASK), starts, text, hash, key, end - key));
  if (load<i32>(slot, 4) !== 0) return;
  store<i32>(slot, hash);
  store<i32>(slot, count + 1, 4);
  store<i32>(starts + 4 * count, end - text, 4);
  store<i32>(set, count + 1, SET_COUNT);
  const last = load<i32>(set, SET_LASTS) + 4 * group;
  store<i32>(load<i32>(set, SET_PREVIOUS) + 4 * count, load<i32>(last));
  store<i32>(last, count + 1);
  const members = load<i32>(set, SET_COUNTS) + 8 * group;
  store<f64>(members, load<f64>(members) + 1);
}

export function addDistinct(count: i32, set: i32, starts: i32, ends: i32): i32 {
  const region = area + AGGREGATES_REGION;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(region + 4 * at, CHOSEN_ROWS);
    const cell = load<i32>(starts + 4 * row);
    const length = load<i32>(ends + 4 * row) - cell;
    if (!inline.always(hasRoom(set, 1, length))) return at;
    addValue(set, load<i32>(region + 4 * row, ROW_GROUPS), cell, length);
  }
  return count;
}

export function mergeDistinct(first: i32, count: i32, set: i32): i32 {
  for (let row = first; row < count; row++) {
    readFrom(load<i32>(area + 4 * row, STARTS));
    let values = i32(inline.always(readWhole()));
    if (!inline.always(hasRoom(set, values, load<i32>(area + 4 * row, ENDS) - cursor))) return row;
    for (; values > 0; values--) {
      const length = i32(inline.always(readWhole()));
      addValue(set, load<i32>(area + AGGREGATES_REGION + 4 * row, ROW_GROUPS), cursor, length);
      readFrom(cursor + length);
    }
    store<i32>(area + 4 * row, cursor, STARTS);
  }
  return count;
}

/** Saves a group's distinct values, and returns the end of the saved bytes. Returns 0 if a value would pass `limit`. */
export function saveDistinct(to: i32, limit: i32, set: i32, group: i32): i32 {
  const starts = load<i32>(set, SET_STARTS);
  let out = writeWhole(to, i64(load<f64>(load<i32>(set, SET_COUNTS) + 8 * group)));
  let next = load<i32>(load<i32>(set, SET_LASTS) + 4 * group);
  for (; next > 0; next = load<i32>(load<i32>(set, SET_PREVIOUS) + 4 * next - 4)) {
    const value = load<i32>(starts + 4 * next - 4) + GROUP_BYTES;
    const length = load<i32>(starts + 4 * next) - value;
    if (length >= limit - out) return 0;
    out = inline.always(copy(writeWhole(out, length), load<i32>(set, SET_TEXT) + value, length));
  }
  return out;
}
