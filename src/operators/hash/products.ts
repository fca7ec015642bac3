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

/** Which rows a `Products` writes, and where in the kernel's area its write program lies. */
export interface ProductSource {
  /** The table whose rows come in batches. */
  table: number;
  place: number;
  /** Every row of a batch is written, whatever the join's type says of the tables that have its key. */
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
  /** False for a result of thousands of scattered columns, whose pieces do not fit in a write program. */
  private readonly hasPieces: boolean;
  private readonly rowState: Int32Array;
  private state = ROW_NOT_BEGUN;
  private table: number;

  /** The result of `outputs` must be the kernel's output. */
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

  /** Makes the next batches those of another table. The source must write all its rows. */
  takeRowsOf(table: number): void {
    this.table = table;
    this.kernel.bytes.writeInt32LE(table, this.kernel.address + this.source.place + PROBE_TABLE);
  }

  /** A batch's rows usually fit in the output, and then there is no chunk yet, and no generator is made. */
  write(rows: Rows): Iterable<Chunk> {
    const row = this.writeFrom(rows, 0);
    return this.outputs.full ? this.writeRest(rows, row) : NO_CHUNKS;
  }

  private *writeRest(rows: Rows, from: number): Generator<Chunk> {
    for (let row = from; this.outputs.full; row = this.writeFrom(rows, row)) yield* this.outputs.drain(true);
  }

  /** Stops early when the output is full, and returns the row to go on from. */
  private writeFrom(rows: Rows, from: number): number {
    const { kernel, outputs } = this;
    const { output, results } = kernel;
    const { counts } = this.tally;
    const program = kernel.address + this.source.place;
    let row = from;
    while (row < rows.count && !outputs.full) {
      // A very long row may have moved the output out of the kernel's memory.
      const enough = this.hasPieces && rows === kernel.rows && output.isHome ? this.job.tuning.chunkBytes : 0;
      row = kernel.wasm.joinRows(program, row, rows.count, output.length, enough, this.state);
      this.state = this.rowState[0];
      output.length = results[OUTPUT_LENGTH / 4];
      counts.written += results[WRITTEN / 4];
      counts.kernelWritten += results[WRITTEN / 4];
      if (this.state === ROW_HANDED_BACK) this.writeCombination(rows, row);
    }
    return row;
  }

  /** Writes the row with the records at which the kernel has stopped. */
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
