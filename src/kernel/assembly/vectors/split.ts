// Finds where each field of a row starts and ends, by searching for field separators sixteen bytes at a time. Most rows
// are short enough for one bitmask to hold all their separators. `Batch.split` does the same in TypeScript.
import { BATCH, ENDS, EXPRESSIONS_REGION, STARTS } from '../../area';
import { ENDS_OF_PAIR, FIELD_ESCAPES, FIELD_PAIRS, PAIR_BYTES, STOPPED_AT } from '../../regions/expressions';
import { area, byteAt, ESCAPE, FIELD_SEPARATOR, LF, splat } from '../bytes';

/**
 * Returns a bit for each field separator, escape and line break among 16 bytes. The first two differ only in their
 * lowest bit, so one comparison finds both.
 */
function marksAt(at: i32): i32 {
  const bytes = v128.load(at);
  return i8x16.bitmask(v128.or(i8x16.eq(v128.or(bytes, splat(1)), splat(FIELD_SEPARATOR)), i8x16.eq(bytes, splat(LF))));
}

/**
 * Lists the fields of a row of any length, and returns its end. That is its line break if `isLine`, and otherwise
 * `limit`.
 */
function splitRow(row: i32, start: i32, limit: i32, fields: i32, isLine: bool): i32 {
  const region = area + EXPRESSIONS_REGION;
  let pair = region + FIELD_PAIRS + 4 * row;
  const rest = pair + fields * PAIR_BYTES;
  let block = start;
  let marks = inline.always(marksAt(block));
  let end = limit;
  store<i32>(pair, start);
  while (isLine || pair < rest) {
    while (marks === 0 && block + 16 < limit) {
      block += 16;
      marks = inline.always(marksAt(block));
    }
    const at = block + ctz(marks);
    if (at >= limit) break;
    marks &= marks - 1;
    const byte = byteAt(at);
    if (byte === FIELD_SEPARATOR && pair < rest) {
      store<i32>(pair, at, ENDS_OF_PAIR);
      pair += PAIR_BYTES;
      store<i32>(pair, at + 1);
    } else if (byte === ESCAPE) {
      store<u8>(region + u32(pair - region - FIELD_PAIRS) / PAIR_BYTES, 1, FIELD_ESCAPES);
    } else if (isLine && byte === LF) {
      end = at;
      break;
    }
  }
  for (; pair < rest; pair += PAIR_BYTES) {
    store<i32>(pair, end, ENDS_OF_PAIR);
    store<i32>(pair, end, PAIR_BYTES);
  }
  store<i32>(rest, end, ENDS_OF_PAIR);
  return end;
}

/** Returns a bit for each of the next 32 bytes that equals `byte`. */
function placesOf(byte: i32, at: i32): i32 {
  const low = i8x16.bitmask(i8x16.eq(v128.load(at), splat(byte)));
  return low | (i8x16.bitmask(i8x16.eq(v128.load(at, 16), splat(byte))) << 16);
}

/** Returns a bit for each of the next 64 bytes that equals `byte`. */
function widePlacesOf(byte: i32, at: i32): u64 {
  return u64(u32(inline.always(placesOf(byte, at)))) | (u64(inline.always(placesOf(byte, at + 32))) << 32);
}

/**
 * Lists a row's fields from a bitmask of its first separators, which includes the row's end if that is near. Returns
 * false if the mask has too few bits for the fields.
 */
function listFields(row: i32, start: i32, end: i32, fields: i32, fieldEnds: u64): bool {
  if (i32(popcnt(fieldEnds)) < fields) return false;
  let pair = area + EXPRESSIONS_REGION + FIELD_PAIRS + 4 * row;
  let next = start;
  for (let marks = fieldEnds, rest = pair + fields * PAIR_BYTES; pair < rest; pair += PAIR_BYTES, marks &= marks - 1) {
    store<i32>(pair, next);
    next = start + i32(ctz(marks)) + 1;
    store<i32>(pair, next - 1, ENDS_OF_PAIR);
  }
  store<i32>(pair, min(next, end));
  store<i32>(pair, end, ENDS_OF_PAIR);
  return true;
}

/**
 * Lists the fields of each row of the batch. Most rows have them within 32 bytes and no escape, and need only one
 * bitmask.
 */
export function splitRowFields(count: i32, fields: i32): void {
  for (let row = 0; row < count; row++) {
    const start = load<i32>(area + 4 * row, STARTS);
    const end = load<i32>(area + 4 * row, ENDS);
    const endBit = u64(1) << u64(min(end - start, 32));
    const separators = u64(u32(inline.always(placesOf(FIELD_SEPARATOR, start)))) & (endBit - 1);
    const hasEscape = (u64(u32(inline.always(placesOf(ESCAPE, start)))) & (endBit - 1)) !== 0;
    if (!hasEscape && inline.always(listFields(row, start, end, fields, separators | u64(u32(endBit))))) continue;
    splitRow(row, start, end, fields, false);
  }
}

/** Lists a line's fields, 64 bytes at a time, and returns its end. Returns -1 unless it has exactly `fields` fields. */
function splitWholeLine(row: i32, start: i32, limit: i32, fields: i32): i32 {
  let pair = area + EXPRESSIONS_REGION + FIELD_PAIRS + 4 * row;
  let left = fields;
  let next = start;
  for (let block = start; block < limit; block += 64) {
    const breaks = inline.always(widePlacesOf(LF, block));
    const within = breaks ^ (breaks - 1);
    let marks = (inline.always(widePlacesOf(FIELD_SEPARATOR, block)) | breaks) & within;
    const firstFlag = area + EXPRESSIONS_REGION + FIELD_ESCAPES + fields - left;
    left -= i32(popcnt(marks));
    if (left < 0) break;
    for (let escapes = inline.always(widePlacesOf(ESCAPE, block)) & within; escapes !== 0; escapes &= escapes - 1)
      store<u8>(firstFlag + i32(popcnt(marks & (escapes ^ (escapes - 1)))), 1);
    for (; marks !== 0; pair += PAIR_BYTES, marks &= marks - 1) {
      store<i32>(pair, next);
      next = block + i32(ctz(marks)) + 1;
      store<i32>(pair, next - 1, ENDS_OF_PAIR);
    }
    if (breaks === 0) continue;
    if (left > 0 || next > limit) break;
    store<i32>(pair, next - 1);
    store<i32>(pair, next - 1, ENDS_OF_PAIR);
    return next - 1;
  }
  return -1;
}

export function splitLineFields(from: i32, end: i32, fields: i32): i32 {
  let start = from;
  let row = 0;
  for (; row < BATCH && start < end; row++) {
    const lineEnd = inline.always(splitWholeLine(row, start, end, fields));
    start = (lineEnd !== -1 ? lineEnd : splitRow(row, start, end, fields, true)) + 1;
  }
  store<i32>(area + EXPRESSIONS_REGION, start, STOPPED_AT);
  return row;
}
