// The last phase of a hash join.
//
// Only after the last probe row is it known which of the build side's keys were matched. The sweep then goes through the
// build side's pages, in the file's order. It tallies each key for the report, and writes the rows that no probe row has
// written: the unmatched rows of an outer or an anti join, and the matched left rows of a semi join.
import type { Rows } from '../../base/rows.js';
import {
  COUNT_LISTS,
  HASH_REGION,
  PICKED,
  SWEPT_MATCHED,
  SWEPT_PROBE_ROWS,
  SWEPT_UNMATCHED,
} from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { COUNT, ID, KEY, KEY_LENGTH, NO_RECORD } from '../../kernel/records.js';
import { SWEEP_PROGRAM } from '../../kernel/regions/hash.js';
import { EMITS, emission } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { KernelSamples } from '../kernel-samples.js';
import { type Chunk, Outputs } from '../outputs.js';
import type { BuildSide } from './build-table.js';
import { Lookups } from './lookups.js';
import { type MatchCounts, matchesOf } from './match-counts.js';
import { Products } from './products.js';

export class BuildSweep {
  private readonly probeTable: number;
  private readonly lookups: Lookups;
  private readonly outputs: Outputs;
  private readonly records: Int32Array;
  /** Each table's number of rows for the current key. */
  private readonly keyRows: number[];

  constructor(
    private readonly job: JoinJob,
    private readonly side: BuildSide,
    private readonly tally: Tally,
    private readonly kernel: Kernel,
  ) {
    this.probeTable = side.tables.indexOf(null);
    this.lookups = new Lookups(side, job.tuning.hashMask, kernel);
    this.outputs = new Outputs(job, tally, kernel.output);
    this.records = kernel.words(PICKED);
    this.keyRows = job.tables.map(() => 0);
  }

  *sweepAll(counts: MatchCounts[]): Generator<Chunk> {
    for (const [table, own] of this.side.tables.entries()) if (own) yield* this.sweep(table, own.pages, counts);
  }

  /** Sweeps some pages of one build table. `counts` has the match counts of every thread. */
  *sweep(table: number, pages: number[], counts: MatchCounts[]): Generator<Chunk> {
    const { job, kernel, outputs, tally } = this;
    const source = { table, place: HASH_REGION + SWEEP_PROGRAM, writesAll: true };
    const products = new Products(job, source, outputs, tally, kernel);
    // The swept rows stand alone for their own table, so the probe phase's records must not be paired with them.
    this.lookups.heads[table].fill(NO_RECORD);
    if (job.tables.length === 2) yield* this.sweepInKernel(table, pages, counts, products);
    else for (const page of pages) yield* products.write(this.sweepAmongMany(table, page, counts));
    yield* outputs.drain();
  }

  /** In a join of two tables, a key's match count is all that has to be known about it. */
  private *sweepInKernel(table: number, pages: number[], counts: MatchCounts[], products: Products): Generator<Chunk> {
    const { job, kernel, outputs, tally } = this;
    const { rows, wasm } = kernel;
    const writesMatched = table === 0 && EMITS[job.type].matched === 'leftOnce';
    const writesRows = writesMatched || this.writesUnmatched(table);
    const samples = new KernelSamples(kernel, tally, [table]);
    const addresses = counts.flatMap(({ low, high }) => [low.byteOffset, high.byteOffset]);
    kernel.words(COUNT_LISTS, addresses.length).set(addresses);
    for (const page of pages) {
      samples.makeRoom();
      this.tallyPage(table, page, counts);
      const saved = job.tables[table].saveUnmatched ? wasm.listRows(page, counts.length, false) : 0;
      for (let row = 0; row < saved; row++) outputs.saveUnmatched(table, rows.view, rows.starts[row], rows.ends[row]);
      rows.count = writesRows ? wasm.listRows(page, counts.length, writesMatched) : 0;
      yield* products.write(rows);
    }
    samples.close();
  }

  private writesUnmatched(table: number): boolean {
    return emission(EMITS[this.job.type], false, table === 0) !== 'nothing';
  }

  private tallyPage(table: number, page: number, counts: MatchCounts[]): void {
    const { kernel, tally, keyRows, records, probeTable } = this;
    const { arena } = this.lookups.hashTables;
    const { sides } = tally.counts;
    const handedBack = kernel.wasm.tallyPage(page, counts.length, table === 0, tally.leastProduct);
    sides[table].matched += arena.view.getFloat64(kernel.address + SWEPT_MATCHED, true);
    sides[table].unmatched += arena.view.getFloat64(kernel.address + SWEPT_UNMATCHED, true);
    sides[probeTable].matched += arena.view.getFloat64(kernel.address + SWEPT_PROBE_ROWS, true);
    for (let at = 0; at < handedBack; at++) {
      const record = records[at];
      keyRows[table] = arena.word(record + COUNT);
      keyRows[probeTable] = matchesOf(counts, arena.word(record + ID));
      tally.key(arena.view, record + KEY, record + KEY + arena.word(record + KEY_LENGTH), keyRows);
    }
  }

  /**
   * In a join of three or more tables, each key is looked up in the other build tables. The first one that has the key
   * tallies it, and writes its combinations if no probe row has. Returns the rows that are to be written.
   */
  private sweepAmongMany(table: number, page: number, counts: MatchCounts[]): Rows {
    const { job, lookups, keyRows, records } = this;
    const { heads, hashTables } = lookups;
    const rows = hashTables.readPage(page, this.kernel.rows, records);
    const { view, starts, ends, keyStarts, keyEnds } = rows;
    const others = [...job.tables.keys()].filter((other) => other !== table && other !== this.probeTable);
    const writesRows = this.writesUnmatched(table);
    lookups.find(rows, others, false);
    let kept = 0;
    for (let row = 0; row < rows.count; row++) {
      const isFirstTable = this.countKeyRows(table, row, counts) === table;
      if (isFirstTable && hashTables.arena.word(records[row] + COUNT) > 0)
        this.tally.key(view, keyStarts[row], keyEnds[row], keyRows);
      if (job.tables[table].saveUnmatched && keyRows.includes(0))
        this.outputs.saveUnmatched(table, view, starts[row], ends[row]);
      if (!writesRows || !isFirstTable || keyRows[this.probeTable] > 0) continue;
      for (const other of others) heads[other][kept] = heads[other][row];
      starts[kept] = starts[row];
      ends[kept++] = ends[row];
    }
    rows.count = kept;
    return rows;
  }

  /**
   * Fills `keyRows`, and returns the first build table that has the row's key. Only a key's first record knows how many
   * rows its table has, so any other record counts as one.
   */
  private countKeyRows(own: number, row: number, counts: MatchCounts[]): number {
    const { keyRows } = this;
    const { heads, hashTables } = this.lookups;
    let first = own;
    let firstRecord = NO_RECORD;
    for (let table = heads.length - 1; table >= 0; table--) {
      const record = table === own ? this.records[row] : heads[table][row];
      keyRows[table] = record === NO_RECORD ? 0 : Math.max(hashTables.arena.word(record + COUNT), 1);
      if (record === NO_RECORD) continue;
      first = table;
      firstRecord = record;
    }
    keyRows[this.probeTable] = matchesOf(counts, hashTables.arena.word(firstRecord + ID));
    return first;
  }
}
