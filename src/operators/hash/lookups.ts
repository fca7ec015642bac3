import { NULL_KEY, type Rows } from '../../base/rows.js';
import { CANDIDATES, HASH_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { COUNTED_KEY, NO_RECORD } from '../../kernel/records.js';
import { HEADS, HEADS_BYTES } from '../../kernel/regions/hash.js';
import { Arena } from './arena.js';
import { type BuildSide, type BuildTable, HashTables } from './build-table.js';
import { numberOf } from './number-index.js';

/** Looks a batch's keys up in the build side. */
export class Lookups {
  readonly hashTables: HashTables;
  /** The results of the last lookup: for each table and each row of the batch, the first record of the row's key. */
  readonly heads: Int32Array[];
  /**
   * For each build table, whether it lacked most of the last batch's keys. If so, the next batch's keys are tested
   * against its Bloom filter before they are looked up.
   */
  private readonly missesMostly: boolean[];
  private areKeysHashed = false;

  constructor(
    private readonly side: BuildSide,
    private readonly hashMask: number,
    private readonly kernel: Kernel,
  ) {
    this.hashTables = new HashTables(new Arena(side.heap), hashMask, kernel);
    this.missesMostly = side.tables.map(() => false);
    this.heads = side.tables.map((_, table) => kernel.words(HASH_REGION + HEADS + HEADS_BYTES * table).fill(NO_RECORD));
  }

  /**
   * Looks a batch's keys up in every build table. `readsRows` prefetches the rows found, which are about to be written.
   */
  find(rows: Rows, readsRows: boolean): void {
    const { tables } = this.side;
    const isInKernel = rows === this.kernel.rows;
    this.areKeysHashed = false;
    for (let table = 0; table < tables.length; table++) {
      const built = tables[table];
      if (isInKernel && built?.isHashed) this.hashKeys(rows.count);
      if (isInKernel) this.findHashed(table, rows.count, readsRows);
      else if (built) this.findHeads(built, this.heads[table], rows);
    }
  }

  /** Hashes the keys of the kernel's batch, unless that has already been done for this batch. */
  hashKeys(count: number): void {
    if (!this.areKeysHashed) this.kernel.wasm.hashKeys(count, this.hashMask);
    this.areKeysHashed = true;
  }

  /** Looks the hashed keys of the kernel's batch up in one table, and returns how many have records there. */
  findHashed(table: number, count: number, readsRows: boolean): number {
    const built = this.side.tables[table];
    if (!built) return 0;
    const heads = this.heads[table].byteOffset;
    const { wasm } = this.kernel;
    const { address, isHashed, index } = built;
    if (index && !index.counted)
      return wasm.findNumbers(address, heads, count, index.slots, index.least, index.range, readsRows);
    const found = isHashed ? wasm.findHeads(address, heads, count, this.missesMostly[table], readsRows) : 0;
    this.missesMostly[table] = 2 * found < count;
    if (!isHashed) this.kernel.bytes.fill(NO_RECORD, heads, heads + 4 * count);
    if (index?.counted) wasm.findCounted(heads, count, index.slots, index.least, index.range, index.counted.firstId);
    return found;
  }

  /** Looks a batch's keys up in one table. The kernel does this itself unless the batch lies outside its memory. */
  private findHeads(
    { address, index }: BuildTable,
    heads: Int32Array,
    { count, view, keyStarts, keyEnds }: Rows,
  ): void {
    const ids = this.kernel.words(CANDIDATES);
    for (let row = 0; row < count; row++) {
      const start = keyStarts[row];
      heads[row] = start === NULL_KEY ? NO_RECORD : this.hashTables.find(address, view, start, keyEnds[row]);
      const place = index ? numberOf(view, start, keyEnds[row]) - index.least : -1;
      const slot = index && place >= 0 && place < index.range ? this.hashTables.arena.word(index.slots + 4 * place) : 0;
      if (slot === 0) continue;
      heads[row] = index?.counted ? COUNTED_KEY : slot;
      if (index?.counted) ids[row] = index.counted.firstId + place;
    }
  }
}
