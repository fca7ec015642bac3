// The build phase of a hash join, which puts a table into memory that all threads share.
//
// It takes two steps, each on all threads and without locks. First each batch is copied into a page of records. The
// number of keys is then known, so the hash table is allocated once and never grows. Second, each thread goes through all
// pages and inserts the keys that fall to its own shards. A key's records are chained in the file's order, or under
// --right-keep all but one of them are dropped. kernel/records.ts has the layout, and number-index.ts has the
// index that takes the hash table's place where the keys are whole numbers.
import { copyBytes, hashBytes, sameBytes } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { TABLE_SEED } from '../../base/seeds.js';
import { sum } from '../../base/sum.js';
import type { KeepArguments } from '../../kernel/calls/hash.js';
import type { Heap } from '../../kernel/heap.js';
import type { Kernel } from '../../kernel/kernel.js';
import {
  ADDRESS_BITS,
  BUCKET_BYTES,
  COUNT,
  DROPPED,
  ENTRY_BYTES,
  FILTER,
  FILTER_SHIFT,
  HAS_CHAINS,
  ID,
  KEEP_ALL,
  KEEP_FIRST,
  KEEP_LAST,
  KEEP_MAX,
  KEEP_MIN,
  KEY,
  KEY_LENGTH,
  NEXT,
  NO_RECORD,
  NULL_KEY_FLAG,
  PAGE_ENTRIES,
  PAGE_ROWS,
  PAGE_SLACK,
  PREFETCH_REACH,
  RECORD_ALIGNMENT,
  ROW_LENGTH,
  SHARD_LIST,
  SHARDS,
} from '../../kernel/records.js';
import type { Keep } from '../job.js';
import type { Arena } from './arena.js';
import {
  addNumbers,
  countedPages,
  type LoadedNumbers,
  layOutIndex,
  type NumberIndex,
  noNumbers,
  shardsOf,
} from './number-index.js';

/** Half of a bucket's slots stay free, so that few buckets overflow. */
const KEYS_PER_BUCKET = BUCKET_BYTES / 4 / 2;

/**
 * The bytes that a build row costs beyond its own text and key: its record's header, its entry in a page, and its
 * slots.
 */
export const BUILD_ROW_OVERHEAD = KEY + RECORD_ALIGNMENT / 2 + ENTRY_BYTES + (BUCKET_BYTES + 4) / KEYS_PER_BUCKET;

const CACHE_LINE_BYTES = 64;
/** A build side of up to this size stays in the cache, so prefetching would only cost time. */
const CACHED_BYTES = 1 << 18;
const DESCRIPTION_BYTES = SHARD_LIST + 8 * SHARDS;

const KEEP_CODES = { first: KEEP_FIRST, last: KEEP_LAST, min: KEEP_MIN, max: KEEP_MAX };

export const keepArguments = (keep?: Keep): KeepArguments => [
  keep ? KEEP_CODES[keep.which] : KEEP_ALL,
  keep?.by?.field ?? 0,
  keep?.by?.scales.length ?? 0,
];

export interface BuildTable {
  /** The addresses of the table's pages, in the file's order. */
  pages: number[];
  /** The address of the hash table's header, which says where its shards lie and how large they are. */
  address: number;
  /** Whether the hash table has any keys. It has none if the number index has them all. */
  isHashed: boolean;
  index?: NumberIndex;
}

/**
 * The tables of a join that are held in memory, which are all but the probe side. The object can be posted to a thread.
 */
export interface BuildSide {
  heap: Heap;
  /** The join's tables in their order, with null for the probe side. */
  tables: (BuildTable | null)[];
}

export interface Filled {
  /** The number of rows whose key was already in the table. Under --right-keep, that many rows were dropped. */
  repeats: number;
  /** The number of keys for which --right-keep found several equally good rows. */
  ties: number;
}

/** A build table's pages of records, with the counts that are needed to size its hash table. */
export interface LoadedPages {
  pages: number[];
  /** An upper bound on the number of distinct keys in each shard of the hash table. */
  shardKeys: number[];
  rows: number;
  /** The number of loaded rows that a combiner has left out of the pages. */
  leftOut: number;
  numbers: LoadedNumbers;
}

export const noPages = (): LoadedPages => ({
  pages: [],
  shardKeys: Array(SHARDS).fill(0),
  rows: 0,
  leftOut: 0,
  numbers: noNumbers(),
});

export function addPages(all: LoadedPages, { pages, shardKeys, rows, leftOut, numbers }: LoadedPages): void {
  for (const page of pages) all.pages.push(page);
  for (const [shard, keys] of shardKeys.entries()) all.shardKeys[shard] += keys;
  all.rows += rows;
  all.leftOut += leftOut;
  addNumbers(all.numbers, numbers);
}

/**
 * Returns the size of a hash table: its description, a spare bucket for alignment, and each bucket with its filter
 * word.
 */
const tableBytes = (buckets: number): number => DESCRIPTION_BYTES + BUCKET_BYTES + (BUCKET_BYTES + 4) * buckets;

const addressBitsFor = (end: number): number => 32 - Math.clz32(end / RECORD_ALIGNMENT);

const keyLength = ({ keyStarts, keyEnds }: Rows, row: number): number =>
  keyStarts[row] === NULL_KEY ? 0 : keyEnds[row] - keyStarts[row];

const recordBytes = (rows: Rows, row: number): number =>
  (KEY + keyLength(rows, row) + rows.ends[row] - rows.starts[row] + RECORD_ALIGNMENT - 1) & -RECORD_ALIGNMENT;

/** Builds and searches the hash tables in an arena. Each thread has its own instance. */
export class HashTables {
  constructor(
    readonly arena: Arena,
    private readonly hashMask: number,
    private readonly kernel: Kernel,
  ) {}

  appendPage(rows: Rows, loaded: LoadedPages): void {
    const { arena, kernel } = this;
    const { count } = rows;
    const wasm = rows === kernel.rows ? kernel.wasm : undefined;
    const page = arena.allocate(wasm ? wasm.measurePage(count) : measurePage(rows));
    wasm?.hashKeys(count, this.hashMask);
    if (wasm) wasm.writePage(page, count, arena.addRows(count));
    else this.writePage(page, rows, arena.addRows(count));
    loaded.pages.push(page);
    loaded.rows += count;
    countShardKeys(arena.words, page, loaded.shardKeys);
  }

  /** Allocates a hash table, whose shards are filled later. It reserves memory as if every row had a distinct key. */
  layOut({ pages, shardKeys, rows, numbers }: LoadedPages): BuildTable {
    const { arena } = this;
    const recordsEnd = arena.top;
    const index = layOutIndex(arena, numbers, rows - numbers.listed);
    const hasAllKeys = index !== undefined && (!index.counted || sum(shardKeys) === 0);
    const hashedRows = hasAllKeys ? 0 : rows - numbers.listed;
    const address = arena.allocate(tableBytes(Math.floor(hashedRows / KEYS_PER_BUCKET) + SHARDS));
    const buckets = shardKeys.map((keys) => (hasAllKeys ? 0 : Math.floor(keys / KEYS_PER_BUCKET)) + 1);
    this.describe(address, buckets, recordsEnd, (recordsEnd - (pages[0] ?? 0)) / Math.max(rows, 1));
    return { pages: index ? pages.concat(countedPages(index)) : pages, address, isHashed: !hasAllKeys, index };
  }

  /**
   * Makes an empty hash table outside the arena, and returns its address. `rowBytes` is the typical size of a record.
   */
  emptyTableAt(address: number, buckets: number, rowBytes: number): number {
    this.describe(address, Array(SHARDS).fill(buckets / SHARDS), 4 * this.arena.top, rowBytes);
    this.clearShards(address, 0, SHARDS);
    return address;
  }

  /**
   * Gives the record address in each slot of a hash table enough bits to reach `end`. This is put off until needed,
   * because the slot's other bits hold part of the key's hash, and more of those save cache misses.
   */
  widenAddresses(table: number, end: number): void {
    const slots = this.arena.word(table + SHARD_LIST);
    while (this.arena.word(table + ADDRESS_BITS) < addressBitsFor(end))
      this.kernel.wasm.widenAddresses(table, slots, this.shardEnd(table + SHARD_LIST + 8 * (SHARDS - 1)));
  }

  /**
   * Inserts the keys of some shards. Rows go in from the last to the first, each at the head of its key's chain, which
   * leaves the chains in the file's order.
   */
  fillShards({ pages, address, isHashed, index }: BuildTable, from: number, to: number, keep?: Keep): Filled {
    const { wasm } = this.kernel;
    const choice = keepArguments(keep);
    this.clearShards(address, from, to);
    let repeats = 0;
    const part = index && shardsOf(index, from, to);
    if (part) {
      const [slots, , range] = part;
      this.kernel.bytes.fill(0, slots, slots + 4 * range);
      for (const list of index.counted?.lists ?? []) wasm.countNumbers(list, ...part);
    }
    for (const page of pages.filter((page) => page > 0).reverse()) {
      if (isHashed) repeats += wasm.insertPage(address, page, from, to, ...choice);
      else if (part) repeats += wasm.insertNumbers(page, ...part, ...choice);
    }
    if (repeats > 0 && !keep) this.arena.setWord(address + HAS_CHAINS, 1);
    return { repeats, ties: keep?.by ? sum(pages.map((page) => wasm.countTies(page, from, to))) : 0 };
  }

  /** Returns the first record of a key that lies outside the kernel's memory. The kernel's `slotOf` searches the same way. */
  find(table: number, view: DataView, start: number, end: number): number {
    const { arena } = this;
    const length = end - start;
    const hash = hashBytes(view, start, end, TABLE_SEED) & this.hashMask;
    const addressBits = arena.word(table + ADDRESS_BITS);
    const shard = table + SHARD_LIST + 8 * (hash & (SHARDS - 1));
    const first = arena.word(shard);
    const last = this.shardEnd(shard) - 4;
    let slot = first + BUCKET_BYTES * Math.floor(((hash >>> 8) * arena.word(shard + 4)) / 2 ** 24);
    for (; arena.word(slot) !== 0; slot = slot === last ? first : slot + 4) {
      if ((arena.word(slot) ^ ((hash >>> 4) << addressBits)) >>> addressBits !== 0) continue;
      const record = (arena.word(slot) & ((1 << addressBits) - 1)) * RECORD_ALIGNMENT;
      if (arena.word(record + KEY_LENGTH) === length && sameBytes(view, start, arena.view, record + KEY, length))
        return record;
    }
    return NO_RECORD;
  }

  /** Fills the batch with the rows of a page that were not dropped, and `records` with their addresses. */
  readPage(page: number, rows: Rows, records: Int32Array): Rows {
    const { words } = this.arena;
    rows.clear();
    for (let row = 0, count = words[(page + PAGE_ROWS) >> 2]; row < count; row++) {
      const entry = words[(page + PAGE_ENTRIES + ENTRY_BYTES * row + 4) >> 2];
      const record = entry & ~NULL_KEY_FLAG;
      if (words[(record + COUNT) >> 2] === DROPPED) continue;
      const keyEnd = record + KEY + words[(record + KEY_LENGTH) >> 2];
      records[rows.count] = record;
      rows.add(keyEnd, keyEnd + words[(record + ROW_LENGTH) >> 2], entry === record ? record + KEY : NULL_KEY, keyEnd);
    }
    return rows;
  }

  /** Copies a batch into a page of records. The kernel does this itself unless the batch lies outside its memory. */
  private writePage(page: number, rows: Rows, firstId: number): void {
    const { arena, hashMask } = this;
    const { count, view, starts, ends, keyStarts, keyEnds } = rows;
    arena.setWord(page + PAGE_ROWS, count);
    let record = page + PAGE_ENTRIES + ENTRY_BYTES * count;
    for (let row = 0; row < count; record += recordBytes(rows, row++)) {
      const isNull = keyStarts[row] === NULL_KEY;
      const entry = page + PAGE_ENTRIES + ENTRY_BYTES * row;
      arena.setWord(entry, isNull ? 0 : hashBytes(view, keyStarts[row], keyEnds[row], TABLE_SEED) & hashMask);
      arena.setWord(entry + 4, record + (isNull ? NULL_KEY_FLAG : 0));
      arena.setWord(record + NEXT, NO_RECORD);
      arena.setWord(record + COUNT, isNull ? 0 : 1);
      arena.setWord(record + ID, firstId + row);
      arena.setWord(record + KEY_LENGTH, keyLength(rows, row));
      arena.setWord(record + ROW_LENGTH, ends[row] - starts[row]);
      copyBytes(view, keyStarts[row], keyLength(rows, row), arena.view, record + KEY);
      copyBytes(view, starts[row], ends[row] - starts[row], arena.view, record + KEY + keyLength(rows, row));
    }
  }

  /** Writes the header of a hash table, which says where each shard lies, given the number of buckets in each shard. */
  private describe(table: number, buckets: number[], recordsEnd: number, rowBytes: number): void {
    const { arena } = this;
    // Align the buckets, so that none lies across two cache lines.
    let shardAt = (table + DESCRIPTION_BYTES + BUCKET_BYTES - 1) & -BUCKET_BYTES;
    arena.setWord(table + ADDRESS_BITS, addressBitsFor(recordsEnd));
    arena.setWord(table + HAS_CHAINS, 0);
    // Prefetch at least 16 bytes of a record's key, because keys are compared 16 bytes at a time however short they
    // are.
    const reach = Math.max(KEY + 12, Math.min(rowBytes - ENTRY_BYTES, CACHE_LINE_BYTES) - 4);
    arena.setWord(table + PREFETCH_REACH, recordsEnd > CACHED_BYTES ? reach : 0);
    arena.setWord(table + FILTER, shardAt + BUCKET_BYTES * sum(buckets) - (shardAt >> FILTER_SHIFT));
    for (let shard = 0; shard < SHARDS; shard++) {
      const count = buckets[shard];
      arena.setWord(table + SHARD_LIST + 8 * shard, shardAt);
      arena.setWord(table + SHARD_LIST + 8 * shard + 4, count);
      shardAt += BUCKET_BYTES * count;
    }
  }

  private clearShards(table: number, from: number, to: number): void {
    const { arena } = this;
    const start = arena.word(table + SHARD_LIST + 8 * from);
    const length = this.shardEnd(table + SHARD_LIST + 8 * (to - 1)) - start;
    const filter = arena.word(table + FILTER) + (start >> FILTER_SHIFT);
    this.kernel.bytes.fill(0, start, start + length).fill(0, filter, filter + (length >> FILTER_SHIFT));
  }

  private shardEnd(shard: number): number {
    return this.arena.word(shard) + BUCKET_BYTES * this.arena.word(shard + 4);
  }
}

function measurePage(rows: Rows): number {
  let bytes = PAGE_ENTRIES + ENTRY_BYTES * rows.count + PAGE_SLACK;
  for (let row = 0; row < rows.count; row++) bytes += recordBytes(rows, row);
  return bytes;
}

function countShardKeys(words: Int32Array, page: number, shardKeys: number[]): void {
  const first = (page + PAGE_ENTRIES) >> 2;
  for (let at = first, end = first + 2 * words[(page + PAGE_ROWS) >> 2]; at < end; at += 2) {
    shardKeys[words[at] & (SHARDS - 1)] += ~words[at + 1] & NULL_KEY_FLAG;
  }
}
