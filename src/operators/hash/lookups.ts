import { NULL_KEY, type Rows } from '../../base/rows.js';
import { HASH_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { NO_RECORD } from '../../kernel/records.js';
import { HEADS, HEADS_BYTES } from '../../kernel/regions/hash.js';
import { Arena } from './arena.js';
import { type BuildSide, HashTables } from './build-table.js';

/** Looks a batch's keys up in the build side. */
export class Lookups {
  readonly hashTables: HashTables;
  /** For each table and each row of the batch, the first record of the row's key. */
  readonly heads: Int32Array[];
  /** For each table, whether it lacked most of the last batch's keys. The next batch then goes through its Bloom filter. */
  private readonly missesMostly: boolean[];

  constructor(
    private readonly side: BuildSide,
    private readonly hashMask: number,
    private readonly kernel: Kernel,
  ) {
    this.hashTables = new HashTables(new Arena(side.heap), hashMask, kernel);
    this.missesMostly = side.tables.map(() => false);
    this.heads = side.tables.map((_, table) => kernel.words(HASH_REGION + HEADS + HEADS_BYTES * table).fill(NO_RECORD));
  }

  /** Looks the keys up in every build table. With `readsRows`, the rows that are found are about to be written. */
  find(rows: Rows, readsRows: boolean): void {
    const { tables } = this.side;
    const isInKernel = rows === this.kernel.rows;
    if (isInKernel) this.kernel.wasm.hashKeys(rows.count, this.hashMask);
    for (let table = 0; table < tables.length; table++) {
      const built = tables[table];
      if (isInKernel) this.findHashed(table, rows.count, readsRows);
      else if (built) this.findHeads(built.address, this.heads[table], rows);
    }
  }

  /** Looks the hashed keys of the kernel's batch up in one table, and returns how many it has. The probe side has none. */
  findHashed(table: number, count: number, readsRows: boolean): number {
    const built = this.side.tables[table];
    if (!built) return 0;
    const heads = this.heads[table].byteOffset;
    const found = this.kernel.wasm.findHeads(built.address, heads, count, this.missesMostly[table], readsRows);
    this.missesMostly[table] = 2 * found < count;
    return found;
  }

  /** Does the kernel's work for a batch that lies outside its memory. */
  private findHeads(address: number, heads: Int32Array, { count, view, keyStarts, keyEnds }: Rows): void {
    for (let row = 0; row < count; row++) {
      const start = keyStarts[row];
      heads[row] = start === NULL_KEY ? NO_RECORD : this.hashTables.find(address, view, start, keyEnds[row]);
    }
  }
}
