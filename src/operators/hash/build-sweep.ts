// The last phase of a hash join.
//
// Only after the last probe row is it known which of the build side's keys were matched. The sweep then goes through the
// build side's pages, in the file's order. It tallies each key for the report, and writes the rows that no probe row has
// written: the unmatched rows of an outer or an anti join, and the matched left rows of a semi join.
import {
  COUNT_LISTS,
  HASH_REGION,
  PICKED,
  SWEPT_MATCHED,
  SWEPT_PROBE_ROWS,
  SWEPT_UNMATCHED,
} from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { COUNT, HAS_CHAINS, ID, KEY, KEY_LENGTH, NO_RECORD } from '../../kernel/records.js';
import { SWEEP_PROGRAM } from '../../kernel/regions/hash.js';
import { EMITS, emission } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { KernelSamples } from '../kernel-samples.js';
import { type Chunk, Outputs } from '../outputs.js';
import type { BuildSide } from './build-table.js';
import { Lookups } from './lookups.js';
import { type MatchCounts, matchesOf } from './match-counts.js';
import { makeCountedPage } from './number-index.js';
import { Products } from './products.js';

export class BuildSweep {
  private readonly probeTable: number;
  private readonly lookups: Lookups;
  private readonly outputs: Outputs;
  private readonly products: Products;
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
    this.outputs = new Outputs(job, tally, kernel);
    const source = { table: 0, place: HASH_REGION + SWEEP_PROGRAM, writesAll: true };
    this.products = new Products(job, source, this.outputs, tally, kernel);
    this.records = kernel.words(PICKED);
    this.keyRows = job.tables.map(() => 0);
  }

  *sweepAll(counts: MatchCounts[]): Generator<Chunk> {
    this.listCounts(counts);
    for (const [table, own] of this.side.tables.entries()) if (own) yield* this.sweepPages(table, own.pages, counts);
    yield* this.outputs.drain();
  }

  /** Sweeps some pages of one build table. `counts` has the match counts of every thread. */
  *sweep(table: number, pages: number[], counts: MatchCounts[]): Generator<Chunk> {
    this.listCounts(counts);
    yield* this.sweepPages(table, pages, counts);
    yield* this.outputs.drain();
  }

  private listCounts(counts: MatchCounts[]): void {
    const addresses = counts.flatMap(({ low, high }) => [low.byteOffset, high.byteOffset]);
    this.kernel.words(COUNT_LISTS, addresses.length).set(addresses);
  }

  private sweepPages(table: number, pages: number[], counts: MatchCounts[]): Iterable<Chunk> {
    this.products.takeRowsOf(table);
    // The build table's own rows now come in batches, as probe rows did, so the records that the last probe found in
    // that table are cleared.
    this.lookups.heads[table].fill(NO_RECORD);
    const isPair = this.job.tables.length === 2;
    return isPair ? this.sweepInKernel(table, pages, counts) : this.sweepAmongMany(table, pages, counts);
  }

  /** Sweeps the build table of a join of two tables, where a key's match count is all that must be known about it. */
  private *sweepInKernel(table: number, pages: number[], counts: MatchCounts[]): Generator<Chunk> {
    const { job, kernel, outputs, products, tally } = this;
    const { rows, wasm } = kernel;
    const writesMatched = table === 0 && EMITS[job.type].matched === 'leftOnce';
    const writesRows = writesMatched || this.writesUnmatched(table);
    const samples = new KernelSamples(kernel, tally, [table]);
    const index = this.side.tables[table]?.index;
    for (const address of pages) {
      const page = index && address < 0 ? makeCountedPage(index, address, kernel) : address;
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
   * Sweeps one build table of a join of three or more tables. A key belongs to the first build table that has it. That
   * table tallies the key, and writes its combinations if no probe row has. Only that table looks the key up in all the
   * others, so the sweep takes about one lookup for each cell of a full join's result, however many tables there are.
   */
  private *sweepAmongMany(table: number, pages: number[], counts: MatchCounts[]): Generator<Chunk> {
    const { rows, wasm } = this.kernel;
    const { lookups } = this;
    const writesRows = this.writesUnmatched(table);
    for (const page of pages) {
      // A probe row is counted as a match only in the first build table that has its key. So if a key has matches here,
      // no earlier table has it, and this table is the one to tally it.
      this.tallyKeys(table, wasm.listRows(page, counts.length, true), counts, false);
      let count = wasm.listRows(page, counts.length, false);
      for (let earlier = 0; earlier < table && count > 0; earlier++) {
        if (lookups.findHashed(earlier, count, false) > 0)
          count = wasm.dropFound(lookups.heads[earlier].byteOffset, count);
      }
      this.tallyKeys(table, count, counts, writesRows);
      if (!writesRows || count === 0) continue;
      for (let earlier = 0; earlier < table; earlier++) lookups.heads[earlier].fill(NO_RECORD, 0, count);
      rows.count = count;
      yield* this.products.write(rows);
    }
  }

  /**
   * Tallies each key of the batch once. The keys belong to the table `own`, so they are looked up only in later tables.
   */
  private tallyKeys(own: number, count: number, counts: MatchCounts[], readsRows: boolean): void {
    if (count === 0) return;
    const { keyRows, lookups, records } = this;
    const { heads } = lookups;
    const { words } = lookups.hashTables.arena;
    const { view, keyStarts, keyEnds } = this.kernel.rows;
    for (let table = own + 1; table < heads.length; table++) lookups.findHashed(table, count, readsRows);
    // Reading a record misses the cache, and is needless where each key has one row.
    const hasChains = this.side.tables.map((built) => built !== null && words[(built.address + HAS_CHAINS) >> 2] !== 0);
    keyRows.fill(0);
    for (let row = 0; row < count; row++) {
      keyRows[own] = words[(records[row] + COUNT) >> 2];
      if (keyRows[own] === 0) continue;
      for (let table = own + 1; table < heads.length; table++) {
        const head = heads[table][row];
        keyRows[table] = hasChains[table] ? words[(head + COUNT) >> 2] : Math.sign(head);
      }
      keyRows[this.probeTable] = matchesOf(counts, words[(records[row] + ID) >> 2]);
      this.tally.key(view, keyStarts[row], keyEnds[row], keyRows);
    }
  }
}
