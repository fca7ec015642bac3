// Writes the commonest result rows in the kernel: one field of the left row, and then one field of the right row.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { MATCHED_ROWS, OUTPUT_LENGTH, WRITTEN } from '../../kernel/area.js';
import { isWholePiece } from '../../rules/layout.js';
import type { Tally } from '../../rules/tally.js';
import { closersOf } from '../row-writer.js';
import type { ValueBatch } from './batch.js';
import type { Matcher } from './matcher.js';
import { LEFT, type OrderedJob, wantsUnmatchedRows } from './ordering.js';

export class WholePairs {
  /** The index in the matcher's list of partners at which the last call of `write` stopped. */
  next = 0;
  private readonly delimiter: number;
  private readonly skipsUnmatched: boolean;

  /** Creates a writer. `out` must start as the output buffer of the kernel that holds the batches. */
  constructor(
    private readonly job: OrderedJob,
    private readonly out: ByteBuffer,
    private readonly tally: Tally,
  ) {
    [this.delimiter] = closersOf(job.layout);
    this.skipsUnmatched = !wantsUnmatchedRows(job, LEFT);
  }

  static suits({ layout }: OrderedJob): boolean {
    return layout.pieces.length === 2 && [0, 1].every((table) => isWholePiece(layout, table));
  }

  /**
   * Has the kernel write the pairs of the left rows from `from` up to `to`. Returns the row at which it stopped, which
   * is `to` unless a row was handed back or the output is full.
   */
  write(batch: ValueBatch, from: number, to: number, matcher: Matcher, first: number): number {
    const { out } = this;
    const { kernel } = batch;
    const { partners } = matcher;
    this.next = first;
    // The kernel cannot be used if very long rows, or very many partners, have moved the batch, the output or the list
    // of partners out of its heap.
    if (!kernel || !out.isInGivenMemory || partners.buffer !== kernel.bytes.buffer) return from;
    const { wasm, results } = kernel;
    const { chunkBytes } = this.job.tuning;
    const row = wasm.writeWholePairs(from, to, first, out.length, chunkBytes, this.delimiter, this.skipsUnmatched);
    const [matched, pairs] = [results[MATCHED_ROWS / 4], results[WRITTEN / 4]];
    const { counts } = this.tally;
    out.length = results[OUTPUT_LENGTH / 4];
    counts.sides[LEFT].matched += matched;
    counts.sides[LEFT].unmatched += row - from - matched;
    counts.written += pairs;
    counts.kernelWritten += pairs;
    counts.ordered.pairs += pairs;
    this.next += pairs;
    if (matched < row - from) this.countUnmatchedKeys(batch, from, row, matcher);
    return row;
  }

  private countUnmatchedKeys(
    { view, keyStarts, keyEnds }: ValueBatch,
    from: number,
    to: number,
    { counts }: Matcher,
  ): void {
    const counter = this.tally.keyCounter(LEFT);
    for (let row = from; counter && row < to; row++)
      if (counts[row] === 0) counter.add(view, keyStarts[row], keyEnds[row], 1);
  }
}
