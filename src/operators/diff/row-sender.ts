// Sends rows from the memory of a hash table to the exchange. A partitioner has a kernel of its own, which can't reach
// that memory, so the rows have to be copied.
//
// The hash table's kernel gathers them as entries in its output buffer, which a diff has no other use for at this
// stage. When that is half full, it is copied to the partitioner's kernel in one piece. This avoids a loop over the
// rows in TypeScript.
import { copyShared } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import { BATCH, INPUT, OUTPUT, OUTPUT_BYTES, OUTPUT_LENGTH, PICKED, ROW_COUNT } from '../../kernel/area.js';
import { ITEM_BYTES } from '../../kernel/entries.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Routing } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';

/**
 * The bytes of the kernel's output buffer that copied rows may fill. The rest is for the small record that `gatherRows`
 * writes about each row, which is not used here.
 */
const ENTRIES_BYTES = OUTPUT_BYTES - BATCH * ITEM_BYTES;

/**
 * Sends rows that lie in a hash table's memory to their partitions. Call `flush` before adding the rows of another
 * table.
 */
export class RowSender {
  private readonly partitioner: Partitioner;
  private readonly choices: Int32Array;
  private gathered = 0;

  constructor(
    private readonly kernel: Kernel,
    partitions: number,
    private readonly routing: Routing,
  ) {
    this.partitioner = new Partitioner(partitions, routing.runBytes);
    this.choices = kernel.words(PICKED);
  }

  add(table: number, rows: Rows): void {
    const isGathered = rows === this.kernel.rows && this.gather(rows.count);
    if (!isGathered || 2 * this.gathered > ENTRIES_BYTES) this.handOver(table);
    if (!isGathered) this.partition(table, rows);
  }

  flush(table: number): void {
    this.handOver(table);
    if (!this.partitioner.isEmpty) this.routing.exchange.write(table, this.partitioner.take());
  }

  /**
   * Copies the kernel's whole batch into its output buffer as entries. Returns false, and keeps none of them, if they
   * do not all fit.
   */
  private gather(count: number): boolean {
    const { wasm, address, results } = this.kernel;
    const entries = address + OUTPUT;
    this.choices.fill(0, 0, count);
    if (wasm.gatherRows(count, entries, this.gathered, ENTRIES_BYTES, entries + ENTRIES_BYTES) < count) return false;
    this.gathered = results[OUTPUT_LENGTH / 4];
    return true;
  }

  private handOver(table: number): void {
    const { kernel } = this.partitioner;
    const entries = copyShared(this.kernel.region(OUTPUT, this.gathered), kernel.region(INPUT, this.gathered));
    this.gathered = 0;
    for (let at = entries.byteOffset, end = at + entries.length; at < end; ) {
      at = kernel.wasm.readEntries(at, end);
      kernel.rows.count = kernel.results[ROW_COUNT / 4];
      this.partition(table, kernel.rows);
    }
  }

  private partition(table: number, rows: Rows): void {
    const { partitioner } = this;
    partitioner.chooseByHash(rows, PARTITION_SEED, partitioner.partitions);
    partitioner.addRows(rows);
    if (partitioner.isFull) this.routing.exchange.write(table, partitioner.take());
  }
}
