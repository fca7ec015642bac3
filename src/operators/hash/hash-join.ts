// The probe phase of a hash join.
//
// Every table but one, the probe side, is held in a hash table. Each batch of the probe side is looked up in all of them,
// and gives its result rows at once, so the result has the probe side's order. The join also counts how many probe rows
// each key has met. From those counts, `BuildSweep` later writes the build side's unmatched rows and tallies its keys.
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { WRITE_PROGRAM } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { NO_RECORD } from '../../kernel/records.js';
import { givesLeftAlone } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { KernelSamples } from '../kernel-samples.js';
import { type Chunk, Outputs, RESULT } from '../outputs.js';
import type { BuildSide } from './build-table.js';
import { Lookups } from './lookups.js';
import type { MatchCounts } from './match-counts.js';
import { Products } from './products.js';

/** A key's chain of records is worth packing once a batch gives at least this many result rows for each probe row. */
const LONG_CHAIN = 4;
/** A thread takes this much of the arena's spare memory at a time for packed chains. */
const PACKING_BYTES = 1 << 20;

/** Probes the hash tables with batches of rows, and writes the result. Each thread or task has its own instance. */
export class HashJoin {
  private readonly probeTable: number;
  private readonly buildTables: number[];
  private readonly lookups: Lookups;
  private readonly outputs: Outputs;
  private readonly products: Products;
  private readonly unmatchedKeys: KernelSamples;
  /**
   * A threshold for the count of result rows. If the count has reached it when the next batch comes, the last batch
   * matched keys with many build rows, whose records are then worth copying end to end.
   */
  private manyWritten = Infinity;
  /**
   * The start and end of the memory that this thread has left for copying the records of often-matched keys end to end.
   */
  private room = 0;
  private roomEnd = 0;

  constructor(
    private readonly job: JoinJob,
    private readonly side: BuildSide,
    private readonly tally: Tally,
    private readonly kernel: Kernel,
  ) {
    this.probeTable = side.tables.indexOf(null);
    this.buildTables = [...job.tables.keys()].filter((table) => table !== this.probeTable);
    this.lookups = new Lookups(side, job.tuning.hashMask, kernel);
    this.outputs = new Outputs(job, tally, kernel);
    this.products = new Products(job, { table: this.probeTable, place: WRITE_PROGRAM }, this.outputs, tally, kernel);
    this.unmatchedKeys = new KernelSamples(kernel, tally, [this.probeTable]);
  }

  /** Joins one batch. Its result rows are buffered, so they may come in the returned chunks or in later ones. */
  probe(rows: Rows, { low, high }: MatchCounts): Iterable<Chunk> {
    const { tables } = this.job;
    this.lookups.find(rows, !givesLeftAlone(this.job.type));
    const found = this.kernel.wasm.countMatches(tables.length, rows.count, low.byteOffset, high.byteOffset);
    this.tallyUnmatched(rows, rows.count - rows.nullKeys - found);
    if (tables[this.probeTable].saveUnmatched) this.saveUnmatched(rows);
    if (this.tally.counts.written >= this.manyWritten) this.packChains(rows, low);
    this.manyWritten = this.tally.counts.written + LONG_CHAIN * rows.count;
    return this.products.write(rows);
  }

  /** Yields the result rows that are still in the buffers. */
  *flush(): Generator<Chunk> {
    this.unmatchedKeys.close();
    // Give up the memory that was reserved for copies of often-matched records, because the arena may be cleared before
    // the next batch.
    this.roomEnd = this.room;
    yield* this.outputs.drain();
  }

  /**
   * Copies the records of often-matched keys end to end, unless that would gain nothing or memory is short.
   * kernel/assembly/chains.ts explains why this helps.
   */
  private packChains({ count }: Rows, low: Uint8Array): void {
    const { job, side, kernel } = this;
    const { arena } = this.lookups.hashTables;
    // Only the first build table's records are copied end to end, because the match counts do not say which keys of the
    // other tables are matched often.
    const [table] = this.buildTables;
    const address = side.tables[table]?.address ?? 0;
    // Do not pack a small table, nor one in an early step of a chain, whose spare memory the later steps may need.
    if (address < 2 * job.tuning.blockBytes || job.outputs[RESULT].name === 'inner') return;
    if (this.roomEnd - this.room < PACKING_BYTES / 4) {
      // Records are copied end to end only while half the arena is free, because a partition's arena is twice the
      // memory that the partition may use. The margin is for other threads that allocate at the same moment.
      if (arena.freeBytes < Math.max(arena.top, 64 * PACKING_BYTES)) return;
      this.room = arena.allocate(PACKING_BYTES);
      this.roomEnd = this.room + PACKING_BYTES;
    }
    this.room = kernel.wasm.packChains(table, address, count, low.byteOffset, this.room, this.roomEnd);
  }

  /**
   * Tallies the rows whose key no build table has. The other rows are tallied with their key, in the pass over the
   * build side after the last probe.
   */
  private tallyUnmatched(rows: Rows, unmatched: number): void {
    const { count, view, keyStarts, keyEnds } = rows;
    this.tally.counts.sides[this.probeTable].unmatched += unmatched;
    if (!this.job.diagnose || unmatched === 0) return;
    if (rows === this.kernel.rows) {
      this.lookups.hashKeys(count);
      this.unmatchedKeys.addUnmatchedRows(this.job.tables.length, count);
      return;
    }
    for (let row = 0; row < count; row++) {
      if (keyStarts[row] !== NULL_KEY && this.tablesWithKey(row) === 0)
        this.tally.unmatchedKey(this.probeTable, view, keyStarts[row], keyEnds[row], 1);
    }
  }

  private saveUnmatched({ count, view, starts, ends }: Rows): void {
    for (let row = 0; row < count; row++) {
      if (this.tablesWithKey(row) < this.buildTables.length)
        this.outputs.saveUnmatched(this.probeTable, view, starts[row], ends[row]);
    }
  }

  private tablesWithKey(row: number): number {
    const { heads } = this.lookups;
    let tables = 0;
    for (let table = 0; table < heads.length; table++) tables += Number(heads[table][row] !== NO_RECORD);
    return tables;
  }
}
