// Writes the commonest result rows in the kernel: one field of the left row, and then one field of the right row.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { MATCHED_ROWS, OUTPUT_LENGTH, WRITTEN } from '../../kernel/area.js';
import { isWholePiece } from '../../rules/layout.js';
import type { Tally } from '../../rules/tally.js';
import { closersOf } from '../row-writer.js';
import type { Batch } from './batch.js';
import type { Matcher } from './matcher.js';
import { LEFT, type OrderedJob, wantsUnmatchedRows } from './ordering.js';

export class WholePairs {
  /** The place in the matcher's list of the first partner of the row at which `write` stopped. */
  next = 0;
  private readonly delimiter: number;
  private readonly skipsUnmatched: boolean;

  /** `out` starts as the output of the kernel that has the batches. */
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

  /** Returns the row at which it stopped. That is `to`, unless a row is handed back or the output is full. */
  write(batch: Batch, from: number, to: number, matcher: Matcher, first: number): number {
    const { out } = this;
    const { kernel } = batch;
    const { partners } = matcher;
    this.next = first;
    // Very long rows, or a row with very many partners, may have moved these out of the kernel's heap.
    if (!kernel || !out.isHome || partners.buffer !== kernel.bytes.buffer) return from;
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

  private countUnmatchedKeys({ view, keyStarts, keyEnds }: Batch, from: number, to: number, { counts }: Matcher): void {
    const counter = this.tally.keyCounter(LEFT);
    for (let row = from; counter && row < to; row++)
      if (counts[row] === 0) counter.add(view, keyStarts[row], keyEnds[row], 1);
  }
}
