import { BATCH_ROWS, Rows } from '../../base/rows.js';
import { COUNT_LISTS, PICKED, SWEPT_MATCHED, SWEPT_PROBE_ROWS, SWEPT_UNMATCHED } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { COUNT, ID, NO_RECORD } from '../../kernel/records.js';
import { EMITS, emission, keepsLoneRows } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { KernelSamples } from '../kernel-samples.js';
import { type Chunk, Outputs } from '../outputs.js';
import type { BuildSide } from './build-table.js';
import { Lookups } from './lookups.js';
import { type MatchCounts, matchesOf } from './match-counts.js';
import { Products } from './products.js';

/** After the last probe row: goes through the build side to tally its keys, and to write the rows that are still owed. */
export class BuildSweep {
  private readonly probeTable: number;
  private readonly lookups: Lookups;
  private readonly outputs: Outputs;
  private readonly products: Products;
  private readonly rows: Rows;
  private readonly records: Int32Array;
  /** Each table's number of rows for the current key. */
  private readonly keyRows: number[];

  constructor(
    private readonly job: JoinJob,
    private readonly side: BuildSide,
    private readonly tally: Tally,
    private readonly kernel?: Kernel,
  ) {
    this.probeTable = side.tables.indexOf(null);
    this.lookups = new Lookups(side, job.tuning.hashMask, kernel);
    const { arena } = this.lookups.hashTables;
    this.outputs = new Outputs(job);
    this.products = new Products(job.layout, arena, this.outputs);
    this.rows = kernel?.rows ?? new Rows(arena.view);
    this.records = kernel?.words(PICKED) ?? new Int32Array(BATCH_ROWS);
    this.keyRows = job.tables.map(() => 0);
  }

  *sweepAll(counts: MatchCounts[]): Generator<Chunk> {
    for (const [table, own] of this.side.tables.entries()) if (own) yield* this.sweep(table, own.pages, counts);
  }

  /** `counts` has those of every thread. */
  *sweep(table: number, pages: number[], counts: MatchCounts[]): Generator<Chunk> {
    const { job, lookups, rows, records, products } = this;
    const owesMatched = table === 0 && EMITS[job.type].matched === 'leftOnce';
    const owesRows = owesMatched || keepsLoneRows(job.type, table) || Boolean(job.tables[table].saveUnmatched);
    const searched = [...job.tables.keys()].filter(
      (other) => other !== this.probeTable && (other !== table || owesRows),
    );
    const kernel = job.tables.length === 2 && !owesMatched ? this.kernel : undefined;
    kernel
      ?.words(COUNT_LISTS, 2 * counts.length)
      .set(counts.flatMap(({ low, high }) => [low.byteOffset, high.byteOffset]));
    const samples =
      kernel && new KernelSamples(kernel, [this.tally.unmatchedSample(table), this.tally.matchedSample()]);
    for (const page of pages) {
      if (kernel && samples) this.pickFromPage(kernel, samples, page, table, owesRows, counts.length);
      else lookups.hashTables.readPage(page, rows, records);
      if (!owesRows) lookups.heads[table].set(records);
      lookups.find(rows, searched);
      for (let row = 0; row < rows.count; ) {
        row = this.sweepRows(table, row, owesRows, counts);
        if (this.outputs.full) yield* products.makeRoom();
      }
    }
    samples?.close();
    this.tally.counts.written += products.writer.written;
    products.writer.written = 0;
    yield* this.outputs.drain();
  }

  /** The kernel counts the keys that need nothing more, and leaves the others in the batch. */
  private pickFromPage(
    kernel: Kernel,
    samples: KernelSamples,
    page: number,
    table: number,
    owesRows: boolean,
    threads: number,
  ): void {
    const { tally, rows } = this;
    const { sides } = tally.counts;
    const counts = kernel.address + COUNT_LISTS;
    samples.makeRoom();
    rows.count = kernel.wasm.sweepPage(page, counts, threads, table === 0, owesRows, tally.leastProduct);
    sides[table].matched += rows.view.getFloat64(kernel.address + SWEPT_MATCHED, true);
    sides[table].unmatched += rows.view.getFloat64(kernel.address + SWEPT_UNMATCHED, true);
    sides[this.probeTable].matched += rows.view.getFloat64(kernel.address + SWEPT_PROBE_ROWS, true);
  }

  /** Stops early when the output is full, and returns the row to go on from. */
  private sweepRows(table: number, from: number, owesRows: boolean, counts: MatchCounts[]): number {
    const { rows, records, keyRows } = this;
    const { arena } = this.lookups.hashTables;
    for (let row = from; row < rows.count; row++) {
      const isHead = arena.word(records[row] + COUNT) > 0;
      if (!isHead && !owesRows) continue;
      // The first table that has a key tallies it, and leads its products.
      const leads = this.countKeyRows(row, counts) >= table;
      if (isHead && leads) this.tally.key(rows.view, rows.keyStarts[row], rows.keyEnds[row], keyRows);
      if (!owesRows) continue;
      this.writeOwed(table, row, leads);
      if (this.outputs.full) return row + 1;
    }
    return rows.count;
  }

  /** Fills `keyRows`, and returns the first build table that has the key. */
  private countKeyRows(row: number, counts: MatchCounts[]): number {
    const { keyRows } = this;
    const { heads, hashTables } = this.lookups;
    let first = heads.length;
    for (let table = heads.length - 1; table >= 0; table--) {
      keyRows[table] = hashTables.arena.word(heads[table][row] + COUNT);
      if (heads[table][row] !== NO_RECORD) first = table;
    }
    if (first < heads.length)
      keyRows[this.probeTable] = matchesOf(counts, hashTables.arena.word(heads[first][row] + ID));
    return first;
  }

  private writeOwed(table: number, row: number, leads: boolean): void {
    const { job, keyRows, products } = this;
    const { view, starts, ends } = this.rows;
    const matched = !keyRows.includes(0);
    if (!matched && job.tables[table].saveUnmatched) this.outputs.saveUnmatched(table, view, starts[row], ends[row]);
    const emitted = leads ? emission(EMITS[job.type], matched, table === 0) : 'nothing';
    const isOwed = emitted === 'product' ? keyRows[this.probeTable] === 0 : emitted === 'leftOnce' && table === 0;
    if (!isOwed) return;
    products.writer.point(table, view, starts[row], ends[row]);
    products.start(table, this.lookups.heads, row);
  }
}
