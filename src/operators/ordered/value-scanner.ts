import { JoinError } from '../../base/errors.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Block } from '../../formats/blocks.js';
import type { Scanner } from '../../formats/format.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Misfit } from '../../rules/ordered/misfits.js';
import type { Tally } from '../../rules/tally.js';
import { scannerOf } from '../table-scanner.js';
import { Batch, HAS_NULL_KEY, LONE } from './batch.js';
import { CellValues } from './cell-values.js';
import { isInexact } from './fixed-point.js';
import { type OrderedJob, RIGHT } from './ordering.js';

/** Scans a table, and reads each row's value or range. It counts the rows, and those that can match nothing. */
export class ValueScanner {
  /** The next row's. */
  ordinal = 0;
  private readonly scanner: Scanner;
  private readonly values: CellValues;
  private readonly batch = new Batch();
  private readonly hasHighs: boolean;
  /** A message or the result's order may want the cells. Otherwise only inexact values keep them. */
  private readonly keepsCells: boolean;

  constructor(
    job: OrderedJob,
    private readonly table: number,
    private readonly tally: Tally,
    kernel?: Kernel,
  ) {
    const { sortsBy, refusesOverlaps } = job.ordering;
    this.scanner = scannerOf(job, table, tally, kernel);
    this.values = new CellValues(job, table);
    this.hasHighs = this.values.reader.role !== 'value';
    this.keepsCells = sortsBy === 'key' || (table === RIGHT && refusesOverlaps !== undefined);
  }

  get lines(): number {
    return this.scanner.lines;
  }

  /** Each batch is valid until the next. An error has its line within the block. */
  *scan(block: Block): Generator<Batch> {
    const first = this.ordinal;
    for (const rows of this.scanner.scan(block)) {
      this.tally.read(this.table, rows);
      const misfit = this.read(rows);
      if (misfit) throw this.errorOf(misfit, block, this.ordinal - first);
      yield this.batch;
    }
  }

  private errorOf({ reason, remedy }: Misfit, block: Block, row: number): JoinError {
    return new JoinError('BAD_ROW', reason, remedy, { line: this.scanner.linesOfRows?.(block)[row] });
  }

  /** Stops at a row that does not fit, with `ordinal` at it. */
  private read(rows: Rows): Misfit | undefined {
    const { batch, values, ordinal, hasHighs, keepsCells } = this;
    const { flags, lows, highs, keyStarts, keyEnds, cellStarts, starts, ends } = batch;
    const { count } = rows;
    batch.view = rows.view;
    batch.count = count;
    keyStarts.set(rows.keyStarts.subarray(0, count));
    keyEnds.set(rows.keyEnds.subarray(0, count));
    cellStarts.set(rows.starts.subarray(0, count));
    ends.set(rows.ends.subarray(0, count));
    for (let row = 0; row < count; row++) {
      const read = values.read(batch, row);
      if (typeof read !== 'boolean') {
        this.ordinal += row;
        return read;
      }
      batch.ordinals[row] = ordinal + row;
      flags[row] = read && keyStarts[row] !== NULL_KEY ? 0 : this.setApart(row);
      const needsCells = keepsCells || isInexact(lows[2 * row + 1]) || (hasHighs && isInexact(highs[2 * row + 1]));
      if (!needsCells || !read) cellStarts[row] = starts[row];
    }
    this.ordinal += count;
    return undefined;
  }

  /** Returns its flags. */
  private setApart(row: number): number {
    const { batch, table } = this;
    if (batch.keyStarts[row] === NULL_KEY) {
      batch.keyStarts[row] = 0;
      batch.keyEnds[row] = 0;
      return LONE | HAS_NULL_KEY;
    }
    this.tally.counts.sides[table].unmatched++;
    this.tally.counts.ordered.nullValues[table]++;
    return LONE;
  }
}
