// The build phase of a hash join: copies batches of rows into pages of records, and inserts the pages' keys into a hash
// table. Keys are inserted in several short passes over a page, so that the cache misses of many keys overlap.
// operators/hash/build-table.ts explains the design.
import { BUCKETS, CANDIDATES, ENDS, HASH_REGION, HASHES, KEY_ENDS, KEY_STARTS, PICKED, STARTS, WRITTEN } from '../area';
import {
  ADDRESS_BITS,
  BUCKET_BYTES,
  COUNT,
  DROPPED,
  ENTRY_BYTES,
  ID,
  KEEP_ALL,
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
import { COMBINER_NEW_KEYS } from '../regions/hash';
import { area, copy } from './bytes';
import { replacesKept } from './keep';
import { bucketOf, filterBitsOf, filterWordOf, hasKey, likelySlot, recordIn, slotOf, tagOf } from './lookup';
import { headOf } from './matches';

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

/**
 * Drops build rows whose key this thread's combiner, a small hash table of keys, already has. Such a row is only
 * counted, or under --right-keep is dropped unless it beats the kept row. Returns how many rows remain. Rows with new
 * keys are counted by shard at COMBINER_NEW_KEYS.
 */
export function combineRows(count: i32, keep: i32, field: i32, ranks: i32): i32 {
  const newKeys = area + HASH_REGION + COMBINER_NEW_KEYS;
  for (let at = 0; at < 4 * SHARDS; at += 16) v128.store(newKeys + at, i32x4.splat(0));
  let to = area;
  for (let row = area, end = area + 4 * count; row < end; row += 4) {
    const record = headOf(row, 0);
    let remains = true;
    if (record === NO_RECORD) {
      const shard = newKeys + 4 * (load<i32>(row, HASHES) & (SHARDS - 1));
      store<i32>(shard, load<i32>(shard) + i32(load<i32>(row, KEY_STARTS) >= 0));
    } else if (keep === KEEP_ALL) {
      store<i32>(record, load<i32>(record, COUNT) + 1, COUNT);
      continue;
    } else {
      remains = inline.always(replacesKept(load<i32>(row, STARTS), load<i32>(row, ENDS), record, keep, field, ranks));
    }
    store<i32>(to, load<i32>(row, STARTS), STARTS);
    store<i32>(to, load<i32>(row, ENDS), ENDS);
    store<i32>(to, load<i32>(row, KEY_STARTS), KEY_STARTS);
    store<i32>(to, load<i32>(row, KEY_ENDS), KEY_ENDS);
    store<i32>(to, load<i32>(row, HASHES), HASHES);
    to += 4 * i32(remains);
  }
  return (to - area) >> 2;
}

/** Widens the address in each slot of a hash table by one bit, which is taken from the slot's hash tag. */
export function widenAddresses(table: i32, slots: i32, end: i32): void {
  const addressBits = load<i32>(table, ADDRESS_BITS);
  const tagMask = i32x4.splat(-1 << addressBits);
  // Adding each slot's tag bits to the slot shifts the tag left by one bit, and leaves the address as it is.
  for (let at = slots; at < end; at += 16) v128.store(at, i32x4.add(v128.load(at), v128.and(v128.load(at), tagMask)));
  store<i32>(table, addressBits + 1, ADDRESS_BITS);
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

/** Whether many keys of the last page were already in the hash table, which makes that likely for the next page too. */
let repeatsOften = false;

/** Prefetches the record that each listed key probably has in the hash table, so that the cache misses overlap. */
function prefetchRepeats(end: i32, addressBits: i32): i32 {
  for (let row = area; row < end; row += 4) {
    const bucket = load<i32>(row, BUCKETS);
    const slot = inline.always(likelySlot(bucket, tagOf(load<i32>(row, HASHES), addressBits), addressBits));
    store<i32>(row, recordIn(min(slot, bucket + BUCKET_BYTES - 4), addressBits), CANDIDATES);
  }
  let read = 0;
  for (let row = area; row < end; row += 4) {
    const record = load<i32>(row, CANDIDATES);
    read ^= load<i32>(record) ^ load<i32>(record, KEY + 12) ^ load<i32>(load<i32>(row, PICKED), KEY + 12);
  }
  return read;
}

/** Adds a record to a key whose later rows are already in the hash table, and returns the key's new first record. */
export function addRepeat(record: i32, later: i32, keep: i32, field: i32, ranks: i32): i32 {
  if (keep === KEEP_ALL) {
    store<i32>(record, later, NEXT);
    store<i32>(record, load<i32>(record, COUNT) + load<i32>(later, COUNT), COUNT);
    store<i32>(record, load<i32>(later, ID), ID);
    store<i32>(later, 0, COUNT);
    return record;
  }
  const row = later + KEY + load<i32>(later, KEY_LENGTH);
  const keepsLater = inline.always(replacesKept(row, row + load<i32>(later, ROW_LENGTH), record, keep, field, ranks));
  store<i32>(select(record, later, keepsLater), DROPPED, COUNT);
  return select(later, record, keepsLater);
}

/** Removes the records that a combiner has dropped from the lists of records to insert. Returns the lists' new end. */
function withoutDropped(end: i32): i32 {
  let to = area;
  for (let row = area; row < end; row += 4) {
    const record = load<i32>(row, PICKED);
    store<i32>(to, record, PICKED);
    store<i32>(to, load<i32>(row, HASHES), HASHES);
    store<i32>(to, load<i32>(row, BUCKETS), BUCKETS);
    to += 4 * i32(load<i32>(record, COUNT) !== DROPPED);
  }
  return to;
}

/**
 * Inserts a page's keys into a hash table, from the last row to the first, and returns how many were repeats. A record
 * that a combiner has already dropped counts as a repeat.
 */
export function insertPage(
  table: i32,
  page: i32,
  fromShard: i32,
  toShard: i32,
  keep: i32,
  field: i32,
  ranks: i32,
): i32 {
  const addressBits = load<i32>(table, ADDRESS_BITS);
  const first = area;
  let end = first;
  for (let entry = page + ENTRY_BYTES * (load<i32>(page, PAGE_ROWS) - 1); entry >= page; entry -= ENTRY_BYTES) {
    const hash = load<i32>(entry, PAGE_ENTRIES);
    const record = load<i32>(entry, PAGE_ENTRIES + 4);
    store<i32>(end, hash, HASHES);
    store<i32>(end, record, PICKED);
    store<i32>(end, inline.always(bucketOf(table, hash)), BUCKETS);
    // Keep the row in the lists only if its hash belongs to this thread's shards and its key is not null.
    end += 4 * (i32(u32((hash & (SHARDS - 1)) - fromShard) < u32(toShard - fromShard)) & ~record);
  }
  const listed = (end - first) >> 2;
  if (keep !== KEEP_ALL) end = withoutDropped(end);
  let repeats = listed - ((end - first) >> 2);
  let read = 0;
  for (let row = first; row < end; row += 4) {
    const bucket = load<i32>(row, BUCKETS);
    read ^= load<i32>(bucket) ^ load<i32>(inline.always(filterWordOf(table, bucket)));
  }
  if (repeatsOften) read ^= prefetchRepeats(end, addressBits);
  // The store keeps the compiler from removing the reads that prefetch.
  store<i32>(first, read, WRITTEN);

  for (let row = first; row < end; row += 4) {
    const hash = load<i32>(row, HASHES);
    const bucket = load<i32>(row, BUCKETS);
    let record = load<i32>(row, PICKED);
    const word = inline.always(filterWordOf(table, bucket));
    const bits = inline.always(filterBitsOf(hash));
    // If the Bloom filter proves that the key is new, it needs no comparison with other keys. Searching the bucket for
    // a slot whose 32 bits are all zero then finds the first free slot.
    const isNew = (bits & ~load<i32>(word)) !== 0;
    let slot = inline.always(likelySlot(bucket, isNew ? 0 : tagOf(hash, addressBits), isNew ? 0 : addressBits));
    if (slot === bucket + BUCKET_BYTES || load<i32>(slot) !== 0) {
      const length = load<i32>(record, KEY_LENGTH);
      if (slot === bucket + BUCKET_BYTES || !inline.always(hasKey(recordIn(slot, addressBits), record + KEY, length)))
        slot = slotOf(table, hash, record + KEY, length);
      const later = recordIn(slot, addressBits);
      if (later !== NO_RECORD) {
        record = inline.always(addRepeat(record, later, keep, field, ranks));
        repeats++;
      }
    }
    store<i32>(word, load<i32>(word) | bits);
    store<i32>(slot, tagOf(hash, addressBits) | (u32(record) / RECORD_ALIGNMENT));
  }
  repeatsOften = 8 * repeats > listed;
  return repeats;
}
