// Updates, saves, merges and finishes the commonest aggregates: `count`, and decimal sums that a double holds exactly.
//
// Each such aggregate is a lane, a set of arrays with one item for each group, so adding a batch is a short loop with
// no object for any group. A sum is a whole number of units and a scale. A sum that outgrows a double or changes its
// scale is handed back to `DecimalSum` in TypeScript.
import { AGGREGATES_REGION, BATCH, STARTS } from '../../area';
import {
  ADDED_SCALES,
  ADDED_UNITS,
  CHOSEN_ROWS,
  DISTINCT,
  EXTREME_BYTES,
  EXTREME_MINOR,
  GROUP_TEXT,
  GROUP_TEXT_BYTES,
  HAS_CARRY,
  KEY_TEXT,
  LANE_BYTES,
  LANE_COUNTS,
  LANE_KIND,
  LANE_SCALES,
  LANE_UNITS,
  LANES,
  NEGATIVE,
  ROW_GROUPS,
  SCALE_SHIFT,
  TEXT_END,
  WRITTEN_ENDS,
  WRITTEN_KEY_ENDS,
  WRITTEN_KEY_STARTS,
  WRITTEN_STARTS,
} from '../../regions/aggregates';
import { area, byteAt, copy, FIELD_SEPARATOR, LF, NULL_CELL } from '../bytes';
import { eightDigits, MINUS, POINT, twice, ZERO } from '../decimals/digits';
import { saveDistinct } from './distinct';
import { writeExtreme } from './extremes';
import { cursor, readFrom, readWhole, writeWhole } from './wholes';

/**
 * The most bytes that one aggregate's saved state or finished cell takes, apart from the values of `count(distinct)`.
 */
const LANE_ROOM = 64;

/**
 * Adds to a group's sum. Returns false, changing nothing, if the scales differ or a double cannot hold the sum exactly.
 */
function addUnits(group: i32, known: f64, added: f64, scale: i32, units: i32, scales: i32): bool {
  const sum = load<f64>(units + 8 * group) + added;
  if ((i32(known > 0) & i32(scale !== byteAt(scales + group))) | i32(!(abs(sum) <= f64.MAX_SAFE_INTEGER))) return false;
  store<f64>(units + 8 * group, sum);
  store<u8>(scales + group, scale);
  return true;
}

export function addToLane(count: i32, counts: i32, units: i32, scales: i32): i32 {
  const region = area + AGGREGATES_REGION;
  for (let at = 0; at < count; at++) {
    const row = load<i32>(region + 4 * at, CHOSEN_ROWS);
    const group = load<i32>(region + 4 * row, ROW_GROUPS);
    const known = load<f64>(counts + 8 * group);
    if (units !== 0) {
      const added = load<f64>(region + 8 * row, ADDED_UNITS);
      if (!inline.always(addUnits(group, known, added, load<i32>(region + 4 * row, ADDED_SCALES), units, scales)))
        return at;
    }
    store<f64>(counts + 8 * group, known + 1);
  }
  return count;
}

export function mergeLane(first: i32, count: i32, counts: i32, units: i32, scales: i32): i32 {
  for (let row = first; row < count; row++) {
    const group = load<i32>(area + AGGREGATES_REGION + 4 * row, ROW_GROUPS);
    const known = load<f64>(counts + 8 * group);
    readFrom(load<i32>(area + 4 * row, STARTS));
    const added = inline.always(readWhole());
    if (units !== 0) {
      const flags = i32(inline.always(readWhole()));
      const size = inline.always(readWhole());
      const own = f64(flags & NEGATIVE ? -size : size);
      if (flags & HAS_CARRY || !inline.always(addUnits(group, known, own, flags >> SCALE_SHIFT, units, scales)))
        return row;
    }
    store<f64>(counts + 8 * group, known + f64(added));
    store<i32>(area + 4 * row, cursor, STARTS);
  }
  return count;
}

/** Writes a number below 10^16, padded with leading zeros to at least `least` digits. */
function writeDigits(to: i32, value: i64, least: i32): i32 {
  let out = to;
  for (let zeros = least - 16; zeros > 0; zeros--) store<u8>(out++, ZERO);
  const high = value < 100000000 ? 0 : inline.always(eightDigits(u32(value / 100000000)));
  const low = inline.always(eightDigits(u32(value % 100000000)));
  const skipped = min(high === 0 ? 8 + (i32(ctz(low)) >> 3) : i32(ctz(high)) >> 3, max(16 - least, 0));
  if (skipped < 8) store<u64>(out, (high | twice(0x30303030)) >> u64(8 * skipped));
  store<u64>(out + max(8 - skipped, 0), (low | twice(0x30303030)) >> u64(8 * max(skipped - 8, 0)));
  return out + 16 - skipped;
}

function writeSum(to: i32, units: i64, scale: i32): i32 {
  store<u8>(to, MINUS);
  const end = inline.always(writeDigits(to + i32(units < 0), abs(units), scale + 1));
  if (scale === 0) return end;
  for (let at = end; at > end - scale; at--) store<u8>(at, byteAt(at - 1));
  store<u8>(end - scale, POINT);
  return end + 1;
}

function writeNull(to: i32): i32 {
  store<u16>(to, NULL_CELL);
  return to + 2;
}

/**
 * Writes one aggregate of a group as a saved state or a finished cell. Returns its end, or 0 if it would pass `limit`.
 */
function writeLane(to: i32, limit: i32, lane: i32, group: i32, isFinished: bool): i32 {
  const kind = load<i32>(lane, LANE_KIND);
  if (kind === DISTINCT) return saveDistinct(to, limit, load<i32>(lane, LANE_COUNTS), group);
  if (kind !== 0) {
    const record = load<i32>(lane, LANE_COUNTS) + EXTREME_BYTES * group;
    return isFinished && load<i32>(record, EXTREME_MINOR) === 0 ? writeNull(to) : writeExtreme(to, record, isFinished);
  }
  const count = i64(load<f64>(load<i32>(lane, LANE_COUNTS) + 8 * group));
  if (load<i32>(lane, LANE_UNITS) === 0) return isFinished ? writeDigits(to, count, 1) : writeWhole(to, count);
  const units = i64(load<f64>(load<i32>(lane, LANE_UNITS) + 8 * group));
  const scale = byteAt(load<i32>(lane, LANE_SCALES) + group);
  if (!isFinished) {
    const flags = (scale << SCALE_SHIFT) | (units < 0 ? NEGATIVE : 0);
    return inline.always(writeWhole(writeWhole(writeWhole(to, count), flags), abs(units)));
  }
  return count > 0 ? writeSum(to, units, scale) : writeNull(to);
}

export function writeGroups(first: i32, end: i32, keyStarts: i32, lanes: i32, isFinished: bool): i32 {
  const region = area + AGGREGATES_REGION;
  const limit = region + GROUP_TEXT + GROUP_TEXT_BYTES - LANE_ROOM * lanes;
  let out = region + GROUP_TEXT;
  let row = 0;
  for (; row < min(end - first, BATCH); row++) {
    const key = load<i32>(keyStarts + 4 * (first + row));
    const length = load<i32>(keyStarts + 4 * (first + row), 4) - key;
    if (length >= limit - out) break;
    store<i32>(region + 4 * row, out, WRITTEN_KEY_STARTS);
    out = inline.always(copy(out, region + KEY_TEXT + key, length));
    store<i32>(region + 4 * row, out, WRITTEN_KEY_ENDS);
    store<i32>(region + 4 * row, out, WRITTEN_STARTS);
    for (let lane = region + LANES; lane < region + LANES + lanes * LANE_BYTES && out !== 0; lane += LANE_BYTES) {
      store<u8>(out, FIELD_SEPARATOR);
      out = inline.always(writeLane(out + i32(isFinished), limit, lane, first + row, isFinished));
    }
    if (out === 0) {
      out = load<i32>(region + 4 * row, WRITTEN_KEY_STARTS);
      break;
    }
    store<i32>(region + 4 * row, out, WRITTEN_ENDS);
    if (isFinished) store<u8>(out++, LF);
  }
  store<i32>(region, out, TEXT_END);
  return row;
}
