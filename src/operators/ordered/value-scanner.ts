import { bufferOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { BATCH_ROWS, NULL_KEY, type Rows } from '../../base/rows.js';
import type { Block } from '../../formats/blocks.js';
import type { Scanner } from '../../formats/format.js';
import type { Kernel } from '../../kernel/kernel.js';
import { HAS_NULL_KEY, UNMATCHABLE } from '../../kernel/ordered.js';
import type { Tally } from '../../rules/tally.js';
import { isInexact } from '../../values/fixed-point.js';
import type { Misfit } from '../../values/misfits.js';
import { rankingScanner } from '../exchange/route-rows.js';
import { ValueBatch } from './batch.js';
import { CellValues } from './cell-values.js';
import { hasValues, type OrderedJob, RIGHT } from './ordering.js';

/** Scans a table, and reads each row's value or range. It counts the rows, and those that can match nothing. */
export class ValueScanner {
  /** The ordinal that the next row gets. */
  ordinal = 0;
  private readonly scanner: Scanner;
  private readonly values: CellValues;
  private readonly batch: ValueBatch;
  private readonly hasValues: boolean;
  private readonly hasHighs: boolean;
  /**
   * Whether every row keeps the text of its compared cells, for messages or sorting. Otherwise only rounded values keep
   * it.
   */
  private readonly keepsCells: boolean;

  constructor(
    job: OrderedJob,
    private readonly table: number,
    private readonly tally: Tally,
    private readonly kernel: Kernel,
  ) {
    const { sortsBy, refusesOverlaps, refusesReuse } = job.ordering;
    this.batch = new ValueBatch(BATCH_ROWS, kernel);
    this.scanner = rankingScanner(job, table, tally, kernel);
    this.values = new CellValues(job, table, kernel);
    this.hasValues = hasValues(job);
    this.hasHighs = this.values.reader.role !== 'value';
    this.keepsCells = sortsBy === 'key' || (table === RIGHT && (refusesOverlaps ?? refusesReuse) !== undefined);
  }

  get lines(): number {
    return this.scanner.lines;
  }

  /**
   * Yields a block's rows as batches, each valid until the next. An error's line counts from the start of the block.
   */
  *scan(block: Block): Generator<ValueBatch> {
    const first = this.ordinal;
    for (const rows of this.scanner.scan(block)) {
      this.tally.read(this.table, rows);
      const batch = this.batchOf(rows);
      const misfit = this.hasValues ? this.read(batch) : this.readKeys(batch);
      if (misfit) throw this.errorOf(misfit, block, this.ordinal - first);
      numberFrom(this.ordinal, batch);
      this.ordinal += batch.count;
      yield batch;
    }
  }

  private errorOf({ reason, remedy }: Misfit, block: Block, row: number): JoinError {
    return new JoinError('BAD_ROW', reason, remedy, { line: this.scanner.linesOfRows?.(block)[row] });
  }

  private batchOf(rows: Rows): ValueBatch {
    const { batch, kernel } = this;
    if (rows === kernel.rows) Object.assign(batch, { kernel, view: rows.view, count: rows.count });
    else batch.locate(rows, rows.starts);
    return batch;
  }

  /**
   * Reads the batch's values. If a cell cannot be read as its column's kind of value, returns the reason and leaves
   * `ordinal` at that cell's row.
   */
  private read(batch: ValueBatch): Misfit | undefined {
    const { values, hasHighs, keepsCells } = this;
    const { count, flags, lows, highs, keyStarts, cellStarts, starts } = batch;
    const readInKernel = values.kernelReader(batch, keepsCells);
    for (let row = readInKernel(0); row < count; row = readInKernel(row + 1)) {
      const read = values.read(batch, row);
      if (typeof read !== 'boolean') {
        this.ordinal += row;
        return read;
      }
      flags[row] = read && keyStarts[row] !== NULL_KEY ? 0 : this.countUnmatchable(batch, row);
      const isRounded = isInexact(lows[2 * row + 1]) || (hasHighs && isInexact(highs[2 * row + 1]));
      if (!read || !(keepsCells || isRounded)) cellStarts[row] = starts[row];
    }
    return undefined;
  }

  /** Prepares a batch for a join on keys alone, which compares no values, by giving every row the value 0. */
  private readKeys(batch: ValueBatch): undefined {
    const { count, flags, keyStarts, cellStarts, starts } = batch;
    bufferOf(batch.lows).fill(0, 0, 16 * count);
    for (let row = 0; row < count; row++) {
      starts[row] = cellStarts[row];
      flags[row] = keyStarts[row] === NULL_KEY ? this.countUnmatchable(batch, row) : 0;
    }
  }

  /** Counts a row that can match nothing, and returns its flags. */
  private countUnmatchable(batch: ValueBatch, row: number): number {
    const { table } = this;
    if (batch.keyStarts[row] === NULL_KEY) {
      batch.keyStarts[row] = 0;
      batch.keyEnds[row] = 0;
      return UNMATCHABLE | HAS_NULL_KEY;
    }
    this.tally.counts.sides[table].unmatched++;
    this.tally.counts.ordered.nullValues[table]++;
    this.tally.keyCounter(table)?.add(batch.view, batch.keyStarts[row], batch.keyEnds[row], 1);
    return UNMATCHABLE;
  }
}

function numberFrom(first: number, { count, ordinals }: ValueBatch): void {
  for (let row = 0; row < count; row++) ordinals[row] = first + row;
}
