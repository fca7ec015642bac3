// Gives each row of a batch the number of its group, and adds new keys to the hash table of groups. `KeyTable` explains
// that table, and takes the keys that lie outside the kernel's memory.
//
// Rows often come in runs of one key, so only the first row of each run is looked up. Finding the runs, hashing and
// looking up are separate passes, as the first two then need no branch that the processor could mispredict.
import { TABLE_SEED } from '../../../base/seeds';
import { AGGREGATES_REGION } from '../../area';
import {
  CHOSEN_ROWS,
  KEY_COUNT,
  KEY_TEXT,
  KEY_TEXT_BYTES,
  ROW_GROUPS,
  RUN_GROUPS,
  RUN_OF_PLACE,
  RUN_PLACES,
} from '../../regions/aggregates';
import { area, copy, sameBytes } from '../bytes';
import { hashOf } from '../lookup';

/**
 * Finds the runs of neighbouring rows with equal keys, and returns their number. A key over 16 bytes always starts a
 * run.
 */
function findRuns(region: i32, starts: i32, ends: i32, count: i32): i32 {
  let runs = 0;
  let last = i8x16.splat(0);
  let lastLength = -1;
  for (let at = 0; at < count; at++) {
    const row = 4 * load<i32>(region + 4 * at, CHOSEN_ROWS);
    const length = load<i32>(ends + row) - load<i32>(starts + row);
    const bytes = v128.load(load<i32>(starts + row));
    store<i32>(region + 4 * runs, at, RUN_PLACES);
    runs += i32(length !== lastLength) | i32(ctz(~i8x16.bitmask(i8x16.eq(bytes, last))) < length);
    store<i32>(region + 4 * at, runs - 1, RUN_OF_PLACE);
    last = bytes;
    lastLength = length;
  }
  store<i32>(region + 4 * runs, count, RUN_PLACES);
  return runs;
}

/** Returns the byte offset, in the batch's lists, of the first row of a run of equal keys. */
function rowOfRun(region: i32, run: i32): i32 {
  return 4 * load<i32>(region + 4 * load<i32>(region + 4 * run, RUN_PLACES), CHOSEN_ROWS);
}

/**
 * Looks a key up in the hash table of groups. Returns the address of its slot, or of the empty slot where it belongs.
 */
export function findSlot(slots: i32, slotMask: i32, keyStarts: i32, text: i32, hash: i32, key: i32, length: i32): i32 {
  let slot = (hash << 1) & slotMask;
  for (let next = load<i32>(slots + 4 * slot, 4); next !== 0; next = load<i32>(slots + 4 * slot, 4)) {
    if (load<i32>(slots + 4 * slot) === hash) {
      const own = load<i32>(keyStarts + 4 * next - 4);
      if (load<i32>(keyStarts + 4 * next) - own === length && inline.always(sameBytes(text + own, key, length))) break;
    }
    slot = (slot + 2) & slotMask;
  }
  return slots + 4 * slot;
}

export function numberGroupKeys(
  starts: i32,
  ends: i32,
  count: i32,
  slots: i32,
  slotMask: i32,
  keyStarts: i32,
  hashMask: i32,
): i32 {
  const region = area + AGGREGATES_REGION;
  const text = region + KEY_TEXT;
  const runs = findRuns(region, starts, ends, count);
  // Hash the key of each run of rows with equal keys. The hash is kept in RUN_GROUPS until the next pass replaces it
  // with the number of the key's group.
  for (let run = 0; run < runs; run++) {
    const row = inline.always(rowOfRun(region, run));
    const hash = inline.always(hashOf(load<i32>(starts + row), load<i32>(ends + row), TABLE_SEED));
    store<i32>(region + 4 * run, hash & hashMask, RUN_GROUPS);
  }

  let keys = load<i32>(region, KEY_COUNT);
  let run = 0;
  for (; run < runs; run++) {
    const row = inline.always(rowOfRun(region, run));
    const start = load<i32>(starts + row);
    const length = load<i32>(ends + row) - start;
    const hash = load<i32>(region + 4 * run, RUN_GROUPS);
    const slot = inline.always(findSlot(slots, slotMask, keyStarts, text, hash, start, length));
    let next = load<i32>(slot, 4);
    if (next === 0) {
      const end = load<i32>(keyStarts + 4 * keys);
      if (length > KEY_TEXT_BYTES - end) break;
      inline.always(copy(text + end, start, length));
      next = ++keys;
      store<i32>(keyStarts + 4 * keys, end + length);
      store<i32>(slot, hash);
      store<i32>(slot, next, 4);
    }
    store<i32>(region + 4 * run, next - 1, RUN_GROUPS);
  }
  store<i32>(region, keys, KEY_COUNT);

  const done = load<i32>(region + 4 * run, RUN_PLACES);
  for (let at = 0; at < done; at++) {
    const group = load<i32>(region + 4 * load<i32>(region + 4 * at, RUN_OF_PLACE), RUN_GROUPS);
    store<i32>(region + 4 * load<i32>(region + 4 * at, CHOSEN_ROWS), group, ROW_GROUPS);
  }
  return done;
}
