// Finds the fields of rows in flight, sixteen bytes at a time. The reference is `Batch.split`.
import { BATCH, ENDS, EXPRESSIONS_REGION, STARTS } from '../../area';
import { ENDS_OF_PAIR, FIELD_ESCAPES, FIELD_PAIRS, PAIR_BYTES, STOPPED_AT } from '../../regions/expressions';
import { area, byteAt, ESCAPE, FIELD_SEPARATOR, LF, splat } from '../bytes';

/** Has a bit for each field separator, escape and line break. The first two differ only in their lowest bit. */
function marksAt(at: i32): i32 {
  const bytes = v128.load(at);
  return i8x16.bitmask(v128.or(i8x16.eq(v128.or(bytes, splat(1)), splat(FIELD_SEPARATOR)), i8x16.eq(bytes, splat(LF))));
}

/** A line ends at its line break, and any other row at `limit`. Returns the row's end. */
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

export function splitRowFields(count: i32, fields: i32): void {
  for (let row = 0; row < count; row++) {
    inline.always(splitRow(row, load<i32>(area + 4 * row, STARTS), load<i32>(area + 4 * row, ENDS), fields, false));
  }
}

export function splitLineFields(from: i32, end: i32, fields: i32): i32 {
  let start = from;
  let row = 0;
  for (; row < BATCH && start < end; row++) start = inline.always(splitRow(row, start, end, fields, true)) + 1;
  store<i32>(area + EXPRESSIONS_REGION, start, STOPPED_AT);
  return row;
}
