// The twins of `writePage` and `insertPage` in operators/hash/build-table.ts.
import { BUCKETS, ENDS, HASHES, KEY_ENDS, KEY_STARTS, PICKED, STARTS } from '../area';
import {
  ADDRESS_BITS,
  BUCKET_BYTES,
  COUNT,
  ENTRY_BYTES,
  ID,
  KEY,
  KEY_LENGTH,
  NEXT,
  NO_RECORD,
  NULL_KEY_FLAG,
  PAGE_ENTRIES,
  PAGE_ROWS,
  PAGE_SLACK,
  RECORD_ALIGNMENT,
  ROW_LENGTH,
  SHARDS,
} from '../records';
import { area, copy } from './bytes';
import { bucketOf, filterBitsOf, filterWordOf, likelySlot, recordIn, slotOf, tagOf } from './lookup';

function keyLength(row: i32): i32 {
  return load<i32>(row, KEY_STARTS) < 0 ? 0 : load<i32>(row, KEY_ENDS) - load<i32>(row, KEY_STARTS);
}

function recordBytes(row: i32): i32 {
  const bytes = KEY + keyLength(row) + load<i32>(row, ENDS) - load<i32>(row, STARTS);
  return (bytes + RECORD_ALIGNMENT - 1) & -RECORD_ALIGNMENT;
}

export function measurePage(count: i32): i32 {
  let bytes = PAGE_ENTRIES + ENTRY_BYTES * count + PAGE_SLACK;
  for (let row = area; row < area + 4 * count; row += 4) bytes += inline.always(recordBytes(row));
  return bytes;
}

export function writePage(page: i32, count: i32, firstId: i32): void {
  store<i32>(page, count, PAGE_ROWS);
  let record = page + PAGE_ENTRIES + ENTRY_BYTES * count;
  for (let i = 0; i < count; i++) {
    const row = area + 4 * i;
    const isNull = load<i32>(row, KEY_STARTS) < 0;
    const length = load<i32>(row, ENDS) - load<i32>(row, STARTS);
    store<i32>(page + ENTRY_BYTES * i, load<i32>(row, HASHES), PAGE_ENTRIES);
    store<i32>(page + ENTRY_BYTES * i, record + (isNull ? NULL_KEY_FLAG : 0), PAGE_ENTRIES + 4);
    store<i32>(record, NO_RECORD, NEXT);
    store<i32>(record, i32(!isNull), COUNT);
    store<i32>(record, firstId + i, ID);
    store<i32>(record, keyLength(row), KEY_LENGTH);
    store<i32>(record, length, ROW_LENGTH);
    const fields = inline.always(copy(record + KEY, max(load<i32>(row, KEY_STARTS), 0), keyLength(row)));
    inline.always(copy(fields, load<i32>(row, STARTS), length));
    record += inline.always(recordBytes(row));
  }
}

/** Returns how many of the keys were there already. */
export function insertPage(table: i32, page: i32, fromShard: i32, toShard: i32): i32 {
  const addressBits = load<i32>(table, ADDRESS_BITS);
  const first = area;
  let end = first;
  for (let entry = page + ENTRY_BYTES * (load<i32>(page, PAGE_ROWS) - 1); entry >= page; entry -= ENTRY_BYTES) {
    const hash = load<i32>(entry, PAGE_ENTRIES);
    const record = load<i32>(entry, PAGE_ENTRIES + 4);
    store<i32>(end, hash, HASHES);
    store<i32>(end, record, PICKED);
    store<i32>(end, inline.always(bucketOf(table, hash)), BUCKETS);
    end += 4 * (i32(u32((hash & (SHARDS - 1)) - fromShard) < u32(toShard - fromShard)) & ~record);
  }
  let read = 0;
  for (let row = first; row < end; row += 4) read ^= load<i32>(load<i32>(row, BUCKETS));
  // The store keeps the prefetching reads alive.
  store<i32>(first, read, KEY_ENDS);

  let repeats = 0;
  for (let row = first; row < end; row += 4) {
    const hash = load<i32>(row, HASHES);
    const record = load<i32>(row, PICKED);
    const bucket = load<i32>(row, BUCKETS);
    let slot = inline.always(likelySlot(bucket, tagOf(hash, addressBits), addressBits));
    if (slot === bucket + BUCKET_BYTES || load<i32>(slot) !== 0) {
      slot = slotOf(table, hash, record + KEY, load<i32>(record, KEY_LENGTH));
      const later = recordIn(slot, addressBits);
      if (later !== NO_RECORD) {
        store<i32>(record, later, NEXT);
        store<i32>(record, load<i32>(later, COUNT) + 1, COUNT);
        store<i32>(later, 0, COUNT);
        repeats++;
      }
    }
    const word = inline.always(filterWordOf(table, bucket));
    store<i32>(word, load<i32>(word) | inline.always(filterBitsOf(hash)));
    store<i32>(slot, tagOf(hash, addressBits) | (u32(record) / RECORD_ALIGNMENT));
  }
  return repeats;
}
