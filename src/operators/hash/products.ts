import type { Rows } from '../../base/rows.js';
import { HASH_REGION, OUTPUT_LENGTH, WRITTEN } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { PROBE_TABLE, RESULT_TABLES, TABLE_BYTES, TABLE_RECORD } from '../../kernel/programs.js';
import { KEY, KEY_LENGTH, NO_RECORD, ROW_LENGTH } from '../../kernel/records.js';
import { ROW_HANDED_BACK, ROW_NOT_BEGUN, ROW_STATE } from '../../kernel/regions/hash.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { type Chunk, NO_CHUNKS, type Outputs } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import { writeProgram } from './write-program.js';

/**
 * The settings of the hash join's row writer, `Products`: which rows it writes, and where the kernel's settings for
 * writing them lie in the thread's memory.
 */
export interface ProductSource {
  /**
   * The number of the table whose rows come in batches, to be combined with the rows that were found in the other
   * tables.
   */
  table: number;
  place: number;
  /** Whether every row of a batch is written, whatever the join's type says about matched and unmatched rows. */
  writesAll?: boolean;
}

/**
 * Writes each row of a batch with every combination of its key's records, which have been looked up into HEADS.
 *
 * The kernel decides which rows are written, and goes through the combinations. It hands back single result rows: those
 * that are empty or very long, and all of them if the batch lies outside the kernel's memory.
 */
export class Products {
  private readonly writer: RowWriter;
  private readonly program: Int32Array;
  /**
   * Whether the kernel's block of output settings describes the result's columns. Thousands of scattered columns do not
   * fit in it.
   */
  private readonly hasPieces: boolean;
  private readonly rowState: Int32Array;
  private state = ROW_NOT_BEGUN;
  private table: number;

  /**
   * Sets up the settings by which the kernel writes result rows. `outputs` must write its result into the kernel's
   * output buffer.
   */
  constructor(
    private readonly job: JoinJob,
    private readonly source: ProductSource,
    private readonly outputs: Outputs,
    private readonly tally: Tally,
    private readonly kernel: Kernel,
  ) {
    const programOf = (own: JoinJob) =>
      writeProgram(kernel.address + source.place, own, source.table, source.writesAll);
    const whole = programOf(job);
    const noPieces = { ...job.layout, pieces: [], fieldCounts: job.layout.fieldCounts.map(() => 1) };
    this.table = source.table;
    this.hasPieces = whole !== undefined;
    this.program = whole ?? (programOf({ ...job, layout: noPieces }) as Int32Array);
    this.writer = new RowWriter(job.layout, outputs.result);
    this.rowState = kernel.words(HASH_REGION + ROW_STATE, 1);
    kernel.words(source.place, this.program.length).set(this.program);
  }

  /** Makes the writer take its batches from another table. This is allowed only if it was created with `writesAll`. */
  takeRowsOf(table: number): void {
    this.table = table;
    this.kernel.bytes.writeInt32LE(table, this.kernel.address + this.source.place + PROBE_TABLE);
  }

  /** Writes a batch's result rows, and returns any full chunks. Usually there are none, and no generator is made. */
  write(rows: Rows): Iterable<Chunk> {
    const row = this.writeFrom(rows, 0);
    return this.outputs.full ? this.writeRest(rows, row) : NO_CHUNKS;
  }

  private *writeRest(rows: Rows, from: number): Generator<Chunk> {
    for (let row = from; this.outputs.full; row = this.writeFrom(rows, row)) yield* this.outputs.drain(true);
  }

  /** Writes result rows until the batch ends or the output is full, and returns the row to go on from. */
  private writeFrom(rows: Rows, from: number): number {
    const { kernel, outputs } = this;
    const { output, results } = kernel;
    const { counts } = this.tally;
    const program = kernel.address + this.source.place;
    let row = from;
    while (row < rows.count && !outputs.full) {
      // A very long row may have made the output buffer grow out of the kernel's memory, where the kernel cannot write
      // it.
      const enough = this.hasPieces && rows === kernel.rows && output.isInGivenMemory ? this.job.tuning.chunkBytes : 0;
      row = kernel.wasm.joinRows(program, row, rows.count, output.length, enough, this.state);
      this.state = this.rowState[0];
      output.length = results[OUTPUT_LENGTH / 4];
      counts.written += results[WRITTEN / 4];
      counts.kernelWritten += results[WRITTEN / 4];
      if (this.state === ROW_HANDED_BACK) this.writeCombination(rows, row);
    }
    return row;
  }

  /** Writes one result row that the kernel handed back: a row of the batch with each other table's current record. */
  private writeCombination({ view, starts, ends }: Rows, row: number): void {
    const { writer, program } = this;
    const heap = this.kernel.rows.view;
    for (let table = 0; table < program[RESULT_TABLES / 4 + 1]; table++) {
      const record = heap.getInt32(program[RESULT_TABLES / 4] + TABLE_BYTES * table + TABLE_RECORD, true);
      const start = record + KEY + heap.getInt32(record + KEY_LENGTH, true);
      if (table === this.table) writer.point(table, view, starts[row], ends[row]);
      else if (record === NO_RECORD) writer.pointAtNone(table);
      else writer.point(table, heap, start, start + heap.getInt32(record + ROW_LENGTH, true));
    }
    writer.write();
    this.tally.counts.written++;
  }
}
