// Updates, saves and merges the states of `min`, `max`, `first` and `last`. Each group has a record of fixed size with
// its best cell so far, and a major and a minor number by which cells are ranked. `Extreme` in TypeScript takes longer
// cells, NaN, and ties between cells that differ.
import { AGGREGATES_REGION, STARTS } from '../../area';
import {
  ADDED_SCALES,
  ADDED_UNITS,
  CHOSEN_ROWS,
  EXTREME_BYTES,
  EXTREME_CELL,
  EXTREME_LENGTH,
  EXTREME_MAJOR,
  EXTREME_MINOR,
  EXTREME_ROOM,
  ROW_GROUPS,
} from '../../regions/aggregates';
import { area, copy, sameBytes } from '../bytes';
import { cursor, readFrom, readWhole, writeWhole } from './wholes';

/**
 * Replaces a group's best cell for `min`, `max`, `first` or `last` if the given cell beats it. Cells are ordered by
 * `major` and then by `minor`, which counts from 1. Returns false to leave the cell to the TypeScript fallback.
 */
function offer(record: i32, sign: i32, major: f64, minor: i32, cell: i32, length: i32): bool {
  const ownMinor = load<i32>(record, EXTREME_MINOR);
  const ownLength = load<i32>(record, EXTREME_LENGTH);
  if (Number.isNaN(major)) return false;
  if (ownMinor !== 0) {
    const ownMajor = load<f64>(record, EXTREME_MAJOR);
    const order = sign * (major === ownMajor ? minor - ownMinor : major > ownMajor ? 1 : -1);
    if (order < 0) return true;
    if (order === 0) return length === ownLength && sameBytes(record + EXTREME_CELL, cell, length);
  }
  if (length > EXTREME_ROOM || ownLength < 0) return false;
  store<f64>(record, major, EXTREME_MAJOR);
  store<i32>(record, minor, EXTREME_MINOR);
  store<i32>(record, length, EXTREME_LENGTH);
  for (let at = 0; at < EXTREME_ROOM; at += 16) v128.store(record + at, v128.load(cell + at), EXTREME_CELL);
  return true;
}

export function addExtremes(first: i32, count: i32, records: i32, sign: i32, starts: i32, ends: i32): i32 {
  const region = area + AGGREGATES_REGION;
  for (let at = first; at < count; at++) {
    const row = load<i32>(region + 4 * at, CHOSEN_ROWS);
    const record = records + EXTREME_BYTES * load<i32>(region + 4 * row, ROW_GROUPS);
    const major = load<f64>(region + 8 * row, ADDED_UNITS);
    const minor = load<i32>(region + 4 * row, ADDED_SCALES) + 1;
    const cell = load<i32>(starts + 4 * row);
    if (!inline.always(offer(record, sign, major, minor, cell, load<i32>(ends + 4 * row) - cell))) return at;
  }
  return count;
}

export function mergeExtremes(first: i32, count: i32, records: i32, sign: i32): i32 {
  for (let row = first; row < count; row++) {
    const record = records + EXTREME_BYTES * load<i32>(area + AGGREGATES_REGION + 4 * row, ROW_GROUPS);
    readFrom(load<i32>(area + 4 * row, STARTS));
    const minor = i32(inline.always(readWhole()));
    let length = 0;
    if (minor !== 0) {
      const low = inline.always(readWhole());
      const major = reinterpret<f64>(low | (inline.always(readWhole()) << 32));
      length = i32(inline.always(readWhole()));
      if (!inline.always(offer(record, sign, major, minor, cursor, length))) return row;
    }
    store<i32>(area + 4 * row, cursor + length, STARTS);
  }
  return count;
}

/** Writes a group's saved minimum or maximum, or just its cell if `isFinished`, and returns the end of the text. */
export function writeExtreme(to: i32, record: i32, isFinished: bool): i32 {
  const minor = load<i32>(record, EXTREME_MINOR);
  const length = load<i32>(record, EXTREME_LENGTH);
  let out = to;
  if (!isFinished) {
    out = writeWhole(out, minor);
    if (minor === 0) return out;
    out = writeWhole(out, i64(load<u32>(record, EXTREME_MAJOR)));
    out = writeWhole(writeWhole(out, i64(load<u32>(record + 4, EXTREME_MAJOR))), length);
  }
  return inline.always(copy(out, record + EXTREME_CELL, length));
}
