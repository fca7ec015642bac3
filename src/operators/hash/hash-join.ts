import { NULL_KEY, type Rows } from '../../base/rows.js';
import { OUTPUT_LENGTH, WRITE_PROGRAM, WRITTEN } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { ID, NO_RECORD } from '../../kernel/records.js';
import { EMITS, emission } from '../../rules/join-types.js';
import type { KeySample } from '../../rules/key-sample.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { KernelSamples } from '../kernel-samples.js';
import { type Chunk, NO_CHUNKS, Outputs } from '../outputs.js';
import type { BuildSide } from './build-table.js';
import { Lookups } from './lookups.js';
import { countMatch, type MatchCounts } from './match-counts.js';
import { Products } from './products.js';
import { writeProgram } from './write-program.js';

/** Joins the probe side's rows to the build side, in their own order. Each thread or task has its own. */
export class HashJoin {
  private readonly probeTable: number;
  private readonly buildTables: number[];
  private readonly lookups: Lookups;
  private readonly outputs: Outputs;
  private readonly products: Products;
  /** Absent if the kernel cannot write this job's rows. */
  private readonly kernel?: Kernel;
  private readonly loneKeys?: KernelSamples;

  constructor(
    private readonly job: JoinJob,
    side: BuildSide,
    private readonly tally: Tally,
    kernel?: Kernel,
  ) {
    this.probeTable = side.tables.indexOf(null);
    this.buildTables = [...job.tables.keys()].filter((table) => table !== this.probeTable);
    this.lookups = new Lookups(side, job.tuning.hashMask, kernel);
    this.outputs = new Outputs(job, kernel?.output);
    this.products = new Products(job.layout, this.lookups.hashTables.arena, this.outputs);
    const program = kernel && writeProgram(kernel.address + WRITE_PROGRAM, job, this.probeTable);
    if (!kernel || !program) return;
    kernel.words(WRITE_PROGRAM, program.length).set(program);
    this.kernel = kernel;
    this.loneKeys = new KernelSamples(kernel, [tally.unmatchedSample(this.probeTable)]);
  }

  /** Mostly a batch's rows fit in the output, and then there is nothing to hand on yet. */
  probe(rows: Rows, counts: MatchCounts): Iterable<Chunk> {
    const kernel = rows === this.kernel?.rows ? this.kernel : undefined;
    this.lookups.find(rows, this.buildTables);
    const found = this.countMatches(rows, counts, kernel);
    if (found < rows.count) this.tallyLoneRows(rows, found, kernel);
    const row = this.joinRows(rows, 0, kernel);
    return this.outputs.full ? this.joinRest(rows, row, kernel) : NO_CHUNKS;
  }

  private *joinRest(rows: Rows, from: number, kernel?: Kernel): Generator<Chunk> {
    for (let row = from; this.outputs.full; row = this.joinRows(rows, row, kernel)) yield* this.products.makeRoom();
  }

  /** Hands on what has been written so far. */
  *flush(): Generator<Chunk> {
    this.loneKeys?.close();
    this.tally.counts.written += this.products.writer.written;
    this.products.writer.written = 0;
    yield* this.outputs.drain();
  }

  /** Counts each row for the first build table that has its key, and returns for how many there was one. */
  private countMatches({ count }: Rows, counts: MatchCounts, kernel?: Kernel): number {
    const { heads, hashTables } = this.lookups;
    if (kernel) return kernel.wasm.countMatches(heads.length, count, counts.low.byteOffset, counts.high.byteOffset);
    let found = 0;
    for (let row = 0; row < count; row++) {
      let first = NO_RECORD;
      for (let table = 0; table < heads.length && first === NO_RECORD; table++) first = heads[table][row];
      if (first === NO_RECORD) continue;
      countMatch(counts, hashTables.arena.word(first + ID));
      found++;
    }
    return found;
  }

  /** Rows whose key is in some build table are tallied with that key, at the end. */
  private tallyLoneRows(rows: Rows, found: number, kernel?: Kernel): void {
    const { count, nullKeys } = rows;
    const lone = count - nullKeys - found;
    this.tally.counts.sides[this.probeTable].unmatched += lone;
    const sample = this.tally.unmatchedSample(this.probeTable);
    if (!sample || lone === 0) return;
    if (kernel) {
      this.loneKeys?.makeRoom();
      kernel.wasm.sampleLoneKeys(this.job.tables.length, count);
    } else this.sampleLoneKeys(rows, sample);
  }

  private sampleLoneKeys({ count, view, keyStarts, keyEnds }: Rows, sample: KeySample): void {
    for (let row = 0; row < count; row++) {
      if (keyStarts[row] !== NULL_KEY && this.tablesWithKey(row) === 0)
        sample.offer(view, keyStarts[row], keyEnds[row]);
    }
  }

  private tablesWithKey(row: number): number {
    const { heads } = this.lookups;
    let tables = 0;
    for (let table = 0; table < heads.length; table++) tables += Number(heads[table][row] !== NO_RECORD);
    return tables;
  }

  /** Stops early when the output is full, and returns the row to go on from. */
  private joinRows(rows: Rows, from: number, kernel?: Kernel): number {
    const { outputs } = this;
    const { counts } = this.tally;
    for (let row = from; row < rows.count; row++) {
      // A very long row may have moved the output out of the kernel's reach.
      if (kernel?.output.isHome) {
        row = kernel.wasm.joinRows(row, rows.count, kernel.output.length);
        kernel.output.length = kernel.results[OUTPUT_LENGTH / 4];
        counts.written += kernel.results[WRITTEN / 4];
        counts.kernelWritten += kernel.results[WRITTEN / 4];
        if (row === rows.count || outputs.full) return row;
      }
      this.joinRow(rows, row);
      if (outputs.full) return row + 1;
    }
    return rows.count;
  }

  private joinRow({ view, starts, ends }: Rows, row: number): void {
    const { job, probeTable, products } = this;
    const { heads } = this.lookups;
    const matched = this.tablesWithKey(row) === this.buildTables.length;
    if (!matched && job.tables[probeTable].saveUnmatched)
      this.outputs.saveUnmatched(probeTable, view, starts[row], ends[row]);
    const emitted = emission(EMITS[job.type], matched, probeTable === 0 || heads[0][row] !== NO_RECORD);
    if (emitted === 'nothing' || (emitted === 'leftOnce' && probeTable !== 0)) return;
    products.writer.point(probeTable, view, starts[row], ends[row]);
    products.start(probeTable, heads, row);
  }
}
