// Looks a batch's keys up in a hash table.
//
// A lookup in a large table misses the cache twice, for the bucket and for the record. WebAssembly has no instruction to
// prefetch, so each step is a short loop of its own over the whole batch, whose misses the processor can overlap.
// Rows often come in runs of one key, so only the first row of a run takes those steps.
import { TABLE_SEED } from '../../base/seeds';
import { BUCKETS, CANDIDATES, HASHES, KEY_ENDS, KEY_STARTS, WRITTEN } from '../area';
import {
  ADDRESS_BITS,
  BUCKET_BYTES,
  FILTER,
  FILTER_SHIFT,
  KEY,
  KEY_LENGTH,
  NO_RECORD,
  PREFETCH_REACH,
  RECORD_ALIGNMENT,
  ROW_LENGTH,
  SHARD_LIST,
  SHARDS,
} from '../records';
import { area, sameBytes } from './bytes';

/** Hashes a key. The result must equal that of `hashBytes` in base/bytes.ts. */
export function hashOf(start: i32, end: i32, seed: i32): i32 {
  let hash = (seed + end - start) * 0x9e3779b1;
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

export function hashKeys(count: i32, hashMask: i32): void {
  for (let row = area, end = area + 4 * count; row < end; row += 4) {
    const start = load<i32>(row, KEY_STARTS);
    store<i32>(
      row,
      start < 0 ? 0 : inline.always(hashOf(start, load<i32>(row, KEY_ENDS), TABLE_SEED)) & hashMask,
      HASHES,
    );
  }
}

function shardOf(table: i32, hash: i32): i32 {
  return table + SHARD_LIST + 8 * (hash & (SHARDS - 1));
}

export function bucketOf(table: i32, hash: i32): i32 {
  const shard = shardOf(table, hash);
  return load<i32>(shard) + BUCKET_BYTES * i32((u64(hash >>> 8) * u64(load<u32>(shard, 4))) >> 24);
}

export function filterWordOf(table: i32, bucket: i32): i32 {
  return load<i32>(table, FILTER) + (bucket >> FILTER_SHIFT);
}

export function filterBitsOf(hash: i32): i32 {
  const bits = hash * 0x9e3779b1;
  return (1 << (bits >>> 27)) | (1 << (bits >>> 22)) | (1 << (bits >>> 17));
}

export function tagOf(hash: i32, addressBits: i32): i32 {
  return (hash >>> 4) << addressBits;
}

export function recordIn(slot: i32, addressBits: i32): i32 {
  return (load<i32>(slot) & ((1 << addressBits) - 1)) * RECORD_ALIGNMENT;
}

/** Returns the first slot of a hash table's bucket that is free or has the given hash tag, or else the bucket's end. */
export function likelySlot(bucket: i32, tag: i32, addressBits: i32): i32 {
  const tags = i32x4.splat(tag);
  const tagMask = i32x4.splat(-1 << addressBits);
  const low = v128.load(bucket);
  const high = v128.load(bucket, 16);
  const free = i32x4.splat(0);
  const lowFits = v128.or(i32x4.eq(v128.and(low, tagMask), tags), i32x4.eq(low, free));
  const highFits = v128.or(i32x4.eq(v128.and(high, tagMask), tags), i32x4.eq(high, free));
  return bucket + 4 * ctz(i32x4.bitmask(lowFits) | (i32x4.bitmask(highFits) << 4) | 0x100);
}

export function hasKey(record: i32, key: i32, length: i32): bool {
  return load<i32>(record, KEY_LENGTH) === length && inline.always(sameBytes(record + KEY, key, length));
}

/** Looks a key up in a hash table by linear probing. Returns its slot, or else the free slot that the key would get. */
export function slotOf(table: i32, hash: i32, key: i32, length: i32): i32 {
  const addressBits = load<i32>(table, ADDRESS_BITS);
  const tag = tagOf(hash, addressBits);
  const first = load<i32>(shardOf(table, hash));
  const end = first + BUCKET_BYTES * load<i32>(shardOf(table, hash), 4);
  let slot = bucketOf(table, hash);
  for (; load<i32>(slot) !== 0; slot = slot + 4 === end ? first : slot + 4) {
    if ((load<i32>(slot) ^ tag) >>> addressBits === 0 && hasKey(recordIn(slot, addressBits), key, length)) break;
  }
  return slot;
}

/**
 * Lists the rows that pass the Bloom filter in CANDIDATES, and their buckets in BUCKETS, and returns the lists' end.
 * `toSpare` is the offset of a list that can be used as scratch memory.
 */
function filterRows(table: i32, last: i32, toSpare: i32): i32 {
  const first = area;
  const filter = load<i32>(table, FILTER);
  for (let row = first; row < last; row += 4)
    store<i32>(row, inline.always(bucketOf(table, load<i32>(row, HASHES))), BUCKETS);
  for (let row = first; row < last; row += 4)
    store<i32>(row + toSpare, load<i32>(filter + (load<i32>(row, BUCKETS) >> FILTER_SHIFT)));
  let end = first;
  for (let row = first; row < last; row += 4) {
    if (inline.always(filterBitsOf(load<i32>(row, HASHES))) & ~load<i32>(row + toSpare)) continue;
    store<i32>(end, row, CANDIDATES);
    store<i32>(end, load<i32>(row, BUCKETS), BUCKETS);
    end += 4;
  }
  return end;
}

/**
 * Where neighbouring rows have the same hash, only the first needs a lookup. This lists those first rows in CANDIDATES
 * and their buckets in BUCKETS, and returns the lists' end. The other rows are set aside at the far end of CANDIDATES,
 * from `last` downwards.
 */
function listFirstOfRuns(table: i32, last: i32): i32 {
  let end = area;
  let previous = ~load<i32>(area, HASHES);
  for (let row = area; row < last; row += 4) {
    const hash = load<i32>(row, HASHES);
    store<i32>(last - (row - end) - 4, row, CANDIDATES);
    store<i32>(end, row, CANDIDATES);
    store<i32>(end, inline.always(bucketOf(table, hash)), BUCKETS);
    end += 4 * i32(hash !== previous);
    previous = hash;
  }
  return end;
}

/**
 * Completes the lookup for rows that have the same hash as the row before, which `listFirstOfRuns` skipped. They
 * usually have its key too, and so share its result. Returns how many of them were found in the hash table.
 */
function completeRuns(table: i32, end: i32, last: i32, toHeads: i32): i32 {
  let found = 0;
  for (let at = last - 4; at >= end; at -= 4) {
    const row = load<i32>(at, CANDIDATES);
    const key = load<i32>(row, KEY_STARTS);
    const length = load<i32>(row, KEY_ENDS) - key;
    const before = load<i32>(row - 4, KEY_STARTS);
    let record = load<i32>(row - 4 + toHeads);
    if (key < 0) record = NO_RECORD;
    else if (
      before < 0 ||
      load<i32>(row - 4, KEY_ENDS) - before !== length ||
      !inline.always(sameBytes(key, before, length))
    ) {
      record = recordIn(slotOf(table, load<i32>(row, HASHES), key, length), load<i32>(table, ADDRESS_BITS));
    }
    store<i32>(row + toHeads, record);
    found += i32(record !== NO_RECORD);
  }
  return found;
}

/** Prefetches the end of each listed record, and a little beyond it, because rows are copied 16 bytes at a time. */
export function prefetchRows(records: i32, count: i32): i32 {
  let read = 0;
  for (let at = records, end = records + 4 * count; at < end; at += 4) {
    const record = load<i32>(at);
    read ^= load<u8>(record + load<i32>(record, KEY_LENGTH) + load<i32>(record, ROW_LENGTH), KEY + 12);
  }
  return read;
}

/**
 * Finds the first record of each key of the batch, and returns how many rows have one. `filters` turns on the Bloom
 * filter, which saves time only where most keys are absent.
 */
export function findHeads(table: i32, heads: i32, count: i32, filters: bool, readsRows: bool): i32 {
  const addressBits = load<i32>(table, ADDRESS_BITS);
  const first = area;
  const last = first + 4 * count;
  const reach = load<i32>(table, PREFETCH_REACH);
  const toHeads = heads - first;
  const end = filters ? filterRows(table, last, toHeads) : listFirstOfRuns(table, last);
  if (filters) memory.fill(heads, u8(NO_RECORD), 4 * count);
  let read = 0;
  const prefetched = reach > 0 ? end : first;
  for (let at = first; at < prefetched; at += 4) read ^= load<i32>(load<i32>(at, BUCKETS));
  for (let at = first; at < end; at += 4) {
    const bucket = load<i32>(at, BUCKETS);
    const tag = tagOf(load<i32>(load<i32>(at, CANDIDATES), HASHES), addressBits);
    const slot = inline.always(likelySlot(bucket, tag, addressBits));
    // If the bucket is full and no tag fits, take its last record. The key comparison then fails and starts a full
    // search.
    store<i32>(at, recordIn(min(slot, bucket + BUCKET_BYTES - 4), addressBits), BUCKETS);
  }
  for (let at = first; at < prefetched; at += 4) {
    const record = load<i32>(at, BUCKETS);
    read ^= load<i32>(record) ^ load<i32>(record + reach);
  }
  let found = 0;
  for (let at = first; at < end; at += 4) {
    const row = load<i32>(at, CANDIDATES);
    let record = load<i32>(at, BUCKETS);
    if (record !== NO_RECORD) {
      const key = load<i32>(row, KEY_STARTS);
      const length = load<i32>(row, KEY_ENDS) - key;
      if (key < 0) record = NO_RECORD;
      else if (!inline.always(hasKey(record, key, length))) {
        record = recordIn(slotOf(table, load<i32>(row, HASHES), key, length), addressBits);
      }
    }
    store<i32>(row + toHeads, record);
    store<i32>(at, record, BUCKETS);
    found += i32(record !== NO_RECORD);
  }
  if (readsRows) read ^= prefetchRows(first + BUCKETS, (prefetched - first) >> 2);
  // The store keeps the compiler from removing the reads that prefetch.
  store<i32>(first, read, WRITTEN);
  return filters ? found : found + completeRuns(table, end, last, toHeads);
}
