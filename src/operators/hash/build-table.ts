// A build table is made in two steps, each on all threads: rows are copied into pages, then shards of a hash table are
// filled from them. kernel/records.ts has the layout.
import { copyBytes, hashBytes, sameBytes } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { TABLE_SEED } from '../../base/seeds.js';
import { sum } from '../../base/sum.js';
import type { Heap } from '../../kernel/heap.js';
import type { Kernel } from '../../kernel/kernel.js';
import {
  ADDRESS_BITS,
  BUCKET_BYTES,
  COUNT,
  ENTRY_BYTES,
  FILTER,
  FILTER_SHIFT,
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
  SHARD_LIST,
  SHARDS,
} from '../../kernel/records.js';
import type { Arena } from './arena.js';

/** Half of a bucket's slots stay free, so that few buckets overflow. */
const KEYS_PER_BUCKET = BUCKET_BYTES / 4 / 2;

/** What a row costs beyond its own bytes and its key's: its record, its entry in a page, and its slots. */
export const BUILD_ROW_OVERHEAD = KEY + RECORD_ALIGNMENT / 2 + ENTRY_BYTES + (BUCKET_BYTES + 4) / KEYS_PER_BUCKET;

export interface BuildTable {
  /** In the file's order. */
  pages: number[];
  /** Of its hash table's description. */
  address: number;
}

/** Every table of a join but the probe side. It can be posted to a thread. */
export interface BuildSide {
  heap: Heap;
  /** By table, with null for the probe side. */
  tables: (BuildTable | null)[];
}

/** Pages as they are loaded, and how many of their keys fall to each shard. */
export interface LoadedPages {
  pages: number[];
  shardKeys: number[];
}

export const noPages = (): LoadedPages => ({ pages: [], shardKeys: Array(SHARDS).fill(0) });

export function addPages(all: LoadedPages, { pages, shardKeys }: LoadedPages): void {
  for (const page of pages) all.pages.push(page);
  for (const [shard, keys] of shardKeys.entries()) all.shardKeys[shard] += keys;
}

const keyLength = ({ keyStarts, keyEnds }: Rows, row: number): number =>
  keyStarts[row] === NULL_KEY ? 0 : keyEnds[row] - keyStarts[row];

const recordBytes = (rows: Rows, row: number): number =>
  (KEY + keyLength(rows, row) + rows.ends[row] - rows.starts[row] + RECORD_ALIGNMENT - 1) & -RECORD_ALIGNMENT;

/** One thread's means to make and to search the tables in an arena. */
export class HashTables {
  constructor(
    readonly arena: Arena,
    private readonly hashMask: number,
    private readonly kernel?: Kernel,
  ) {}

  appendPage(rows: Rows, loaded: LoadedPages): void {
    const { arena, kernel } = this;
    const { count } = rows;
    const wasm = rows === kernel?.rows ? kernel.wasm : undefined;
    const page = arena.allocate(wasm ? wasm.measurePage(count) : measurePage(rows));
    wasm?.hashKeys(count, this.hashMask);
    if (wasm) wasm.writePage(page, count, arena.takeIds(count));
    else this.writePage(page, rows, arena.takeIds(count));
    loaded.pages.push(page);
    countShardKeys(arena.words, page, loaded.shardKeys);
  }

  /** Makes room for the hash table. Its shards are still to be filled. */
  layOut({ pages, shardKeys }: LoadedPages): BuildTable {
    const { arena } = this;
    const address = arena.allocate(SHARD_LIST + 8 * SHARDS);
    arena.setWord(address + ADDRESS_BITS, 32 - Math.clz32(arena.top / RECORD_ALIGNMENT));
    const buckets = shardKeys.map((keys) => Math.floor(keys / KEYS_PER_BUCKET) + 1);
    const total = sum(buckets);
    // One more, so that no bucket need lie across two cache lines.
    let shardAt = (arena.allocate(BUCKET_BYTES * (total + 1)) + BUCKET_BYTES - 1) & -BUCKET_BYTES;
    arena.setWord(address + FILTER, arena.allocate(4 * total) - (shardAt >> FILTER_SHIFT));
    for (const [shard, count] of buckets.entries()) {
      arena.setWord(address + SHARD_LIST + 8 * shard, shardAt);
      arena.setWord(address + SHARD_LIST + 8 * shard + 4, count);
      shardAt += BUCKET_BYTES * count;
    }
    return { pages, address };
  }

  /** Last row first, each at the head of its key's list, which leaves the lists in order. Returns the number of repeats. */
  fillShards({ pages, address }: BuildTable, from: number, to: number): number {
    const { arena, kernel } = this;
    const start = arena.word(address + SHARD_LIST + 8 * from);
    const length = this.shardEnd(address + SHARD_LIST + 8 * (to - 1)) - start;
    Buffer.from(arena.heap.buffer, start, length).fill(0);
    Buffer.from(arena.heap.buffer, this.filterWordOf(address, start), length >> FILTER_SHIFT).fill(0);
    let repeats = 0;
    for (const page of pages.toReversed()) {
      repeats += kernel ? kernel.wasm.insertPage(address, page, from, to) : this.insertPage(address, page, from, to);
    }
    return repeats;
  }

  /** The first record with this key. */
  find(table: number, view: DataView, start: number, end: number): number {
    const hash = hashBytes(view, start, end, TABLE_SEED) & this.hashMask;
    return this.recordIn(table, this.slotOf(table, hash, view, start, end - start));
  }

  /** Makes this record the first of its key. */
  replaceHead(table: number, hash: number, record: number): void {
    const { arena } = this;
    const slot = this.slotOf(table, hash, arena.view, record + KEY, arena.word(record + KEY_LENGTH));
    arena.setWord(slot, this.slotWord(table, hash, record));
  }

  /** Fills the batch with a page's rows, and `records` with their addresses. */
  readPage(page: number, rows: Rows, records: Int32Array): Rows {
    const { words } = this.arena;
    rows.clear();
    for (let row = 0, count = words[(page + PAGE_ROWS) >> 2]; row < count; row++) {
      const entry = words[(page + PAGE_ENTRIES + ENTRY_BYTES * row + 4) >> 2];
      const record = entry & ~NULL_KEY_FLAG;
      const keyEnd = record + KEY + words[(record + KEY_LENGTH) >> 2];
      records[row] = record;
      rows.add(keyEnd, keyEnd + words[(record + ROW_LENGTH) >> 2], entry === record ? record + KEY : NULL_KEY, keyEnd);
    }
    return rows;
  }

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

  private insertPage(table: number, page: number, fromShard: number, toShard: number): number {
    const { arena } = this;
    let repeats = 0;
    for (let row = arena.word(page + PAGE_ROWS) - 1; row >= 0; row--) {
      const hash = arena.word(page + PAGE_ENTRIES + ENTRY_BYTES * row);
      const record = arena.word(page + PAGE_ENTRIES + ENTRY_BYTES * row + 4);
      const shard = hash & (SHARDS - 1);
      if (record & NULL_KEY_FLAG || shard < fromShard || shard >= toShard) continue;
      const slot = this.slotOf(table, hash, arena.view, record + KEY, arena.word(record + KEY_LENGTH));
      const later = this.recordIn(table, slot);
      if (later !== NO_RECORD) {
        arena.setWord(record + NEXT, later);
        arena.setWord(record + COUNT, arena.word(later + COUNT) + 1);
        arena.setWord(later + COUNT, 0);
        repeats++;
      }
      arena.setWord(slot, this.slotWord(table, hash, record));
      const word = this.filterWordOf(table, this.bucketOf(table, hash));
      arena.setWord(word, arena.word(word) | filterBitsOf(hash));
    }
    return repeats;
  }

  /** The slot that has the key, or the free one that it would get. */
  private slotOf(table: number, hash: number, view: DataView, key: number, length: number): number {
    const { arena } = this;
    const addressBits = arena.word(table + ADDRESS_BITS);
    const shard = table + SHARD_LIST + 8 * (hash & (SHARDS - 1));
    const first = arena.word(shard);
    const end = this.shardEnd(shard);
    let slot = this.bucketOf(table, hash);
    for (; arena.word(slot) !== 0; slot = slot + 4 === end ? first : slot + 4) {
      if ((arena.word(slot) ^ ((hash >>> 4) << addressBits)) >>> addressBits !== 0) continue;
      const record = this.recordIn(table, slot);
      if (arena.word(record + KEY_LENGTH) === length && sameBytes(view, key, arena.view, record + KEY, length)) break;
    }
    return slot;
  }

  private bucketOf(table: number, hash: number): number {
    const shard = table + SHARD_LIST + 8 * (hash & (SHARDS - 1));
    return this.arena.word(shard) + BUCKET_BYTES * Math.floor(((hash >>> 8) * this.arena.word(shard + 4)) / 2 ** 24);
  }

  private filterWordOf(table: number, bucket: number): number {
    return this.arena.word(table + FILTER) + (bucket >> FILTER_SHIFT);
  }

  private slotWord(table: number, hash: number, record: number): number {
    return ((hash >>> 4) << this.arena.word(table + ADDRESS_BITS)) | (record / RECORD_ALIGNMENT);
  }

  private shardEnd(shard: number): number {
    return this.arena.word(shard) + BUCKET_BYTES * this.arena.word(shard + 4);
  }

  private recordIn(table: number, slot: number): number {
    return (this.arena.word(slot) & ((1 << this.arena.word(table + ADDRESS_BITS)) - 1)) * RECORD_ALIGNMENT;
  }
}

function filterBitsOf(hash: number): number {
  const bits = Math.imul(hash, 0x9e3779b1);
  return (1 << (bits >>> 27)) | (1 << (bits >>> 22)) | (1 << (bits >>> 17));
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
