// Makes the chains of repeated keys quick to walk.
//
// A key's records lie all over the arena, and each one's address is known only from the one before it, so a plain walk
// waits for a cache miss at every step. Chains are therefore prefetched side by side. A chain that is walked again and
// again is also packed: its records are copied end to end, and its first record is made to lead to the copies.
import { BUCKETS, CANDIDATES, WRITTEN } from '../area';
import { COUNT, ID, KEY, KEY_LENGTH, NEXT, NO_RECORD, RECORD_ALIGNMENT, ROW_LENGTH } from '../records';
import { area, byteAt, copy } from './bytes';
import { headOf } from './matches';

/** The number of chains that are prefetched together. With the depth limit below, their records fit in the cache. */
export const PREFETCHED_CHAINS = 48;
const PREFETCHED_DEPTH = 128;
/** The number of bytes to prefetch of a chain whose records lie end to end in memory. */
const PREFETCHED_RUN = 768;

/** Packing a chain costs about as much as it saves on one walk, so it waits until a thread has met the key this often. */
const WALKS_BEFORE_PACKING = 2;

function recordBytes(record: i32): i32 {
  return KEY + load<i32>(record, KEY_LENGTH) + load<i32>(record, ROW_LENGTH);
}

/**
 * Prefetches several chains of records by taking one step along each in turn, which lets their cache misses overlap.
 */
export function prefetchChains(list: i32, count: i32): void {
  let end = copy(area + BUCKETS, list, 4 * count);
  let read = 0;
  for (let depth = 0; depth < PREFETCHED_DEPTH && end > area + BUCKETS; depth++) {
    const last = end;
    // Prefetch the records in a loop that only reads, so that no write to memory has to wait for a cache miss.
    for (let at = area + BUCKETS; at < last; at += 4)
      read ^= load<i32>(load<i32>(at)) ^ load<i32>(load<i32>(at), KEY + 8);
    end = area + BUCKETS;
    for (let at = area + BUCKETS; at < last; at += 4) {
      const record = load<i32>(at);
      const next = load<i32>(record, NEXT);
      const bytes = inline.always(recordBytes(record));
      const run = min(load<i32>(record, COUNT), PREFETCHED_RUN) * min(bytes, PREFETCHED_RUN);
      if (run > 0 && u32(next - record - bytes) < u32(RECORD_ALIGNMENT)) {
        // The chain's records lie end to end from here on. After a few cache lines, the processor prefetches the rest.
        for (let line = next; line < record + min(run, PREFETCHED_RUN); line += 64) read ^= load<i32>(line);
        continue;
      }
      read ^= byteAt(record + bytes);
      store<i32>(end, next);
      end += 4 * i32(next !== NO_RECORD);
    }
  }
  // The store keeps the compiler from removing the reads that prefetch.
  store<i32>(area, read, WRITTEN);
}

/**
 * Copies as much of a chain as fits, end to end, and returns the end of the copies. The last copy links to the rest.
 */
function packChain(head: i32, from: i32, limit: i32): i32 {
  let to = from;
  let last = NO_RECORD;
  for (let record = load<i32>(head, NEXT); record !== NO_RECORD; record = load<i32>(record, NEXT)) {
    const bytes = inline.always(recordBytes(record));
    if (bytes + 16 > limit - to) break;
    inline.always(copy(to, record, bytes));
    if (last !== NO_RECORD) store<i32>(last, to, NEXT);
    last = to;
    to += (bytes + RECORD_ALIGNMENT - 1) & -RECORD_ALIGNMENT;
  }
  if (to === from) return to;
  // Only a key's first record needs its COUNT of rows. Repeat that count in the first copied record, where it tells
  // `prefetchChains` how many records follow.
  store<i32>(from, load<i32>(head, COUNT), COUNT);
  // Other threads may be walking the chain. They find either the old records or the copies, which give the same rows.
  atomic.store<i32>(head, from, NEXT);
  return to;
}

/** Says whether a chain is still unpacked. Original records lie before the hash table, and packed copies after it. */
function isUnpacked(head: i32, hashTable: i32): bool {
  return u32(load<i32>(head, NEXT) - 1) < u32(hashTable);
}

export function packChains(table: i32, hashTable: i32, count: i32, low: i32, from: i32, limit: i32): i32 {
  let end = area + CANDIDATES;
  for (let row = area; row < area + 4 * count; row += 4) {
    const head = headOf(row, table);
    store<i32>(end, head);
    if (isUnpacked(head, hashTable) && byteAt(low + load<i32>(head, ID)) >= WALKS_BEFORE_PACKING) end += 4;
  }
  let to = from;
  for (let group = area + CANDIDATES; group < end; group += 4 * PREFETCHED_CHAINS) {
    const last = min(group + 4 * PREFETCHED_CHAINS, end);
    prefetchChains(group, (last - group) >> 2);
    for (let at = group; at < last; at += 4)
      if (isUnpacked(load<i32>(at), hashTable)) to = packChain(load<i32>(at), to, limit);
  }
  return to;
}
