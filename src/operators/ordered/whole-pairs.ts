// The commonest result row, at speed: one field of the left row, and one of the right.

import type { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, copyOverread, LF, SLACK } from '../../base/bytes.js';
import { MATCHED_ROWS, OUTPUT_LENGTH, WRITTEN } from '../../kernel/area.js';
import { FEW_PARTNERS, HAS_CUT_KEY } from '../../kernel/held.js';
import type { Kernel } from '../../kernel/kernel.js';
import { isWholePiece } from '../../rules/layout.js';
import type { Tally } from '../../rules/tally.js';
import { closersOf } from '../row-writer.js';
import { Batch } from './batch.js';
import type { Entries } from './entries.js';
import type { Matcher } from './matcher.js';
import { LEFT, type OrderedJob, wantsLoneRows } from './ordering.js';

export class WholePairs {
  /** The first partner of the row at which `write` stopped. */
  next = 0;
  private readonly partner = new Batch(1);
  private readonly delimiter: number;
  private readonly skipsUnmatched: boolean;

  constructor(
    private readonly job: OrderedJob,
    private readonly right: Entries,
    private readonly out: ByteBuffer,
    private readonly tally: Tally,
    private readonly kernel?: Kernel,
  ) {
    [this.delimiter] = closersOf(job.layout);
    this.skipsUnmatched = !wantsLoneRows(job, LEFT);
  }

  static suits({ layout }: OrderedJob): boolean {
    return layout.pieces.length === 2 && [0, 1].every((table) => isWholePiece(layout, table));
  }

  /** Returns the row at which it stopped: `to`, or one that needs more, or any once the output is full. */
  write(batch: Batch, from: number, to: number, matcher: Matcher, held: DataView, first: number): number {
    const { kernel, out } = this;
    // A very long row, or one with very many partners, may have moved them out of the kernel's reach.
    if (!kernel || batch.kernel !== kernel || !out.isHome || matcher.partners.buffer !== kernel.bytes.buffer) {
      return this.writeRows(batch, from, to, matcher, held, first);
    }
    const { wasm, results } = kernel;
    const { chunkBytes } = this.job.tuning;
    const row = wasm.writeWholePairs(from, to, first, out.length, chunkBytes, this.delimiter, this.skipsUnmatched);
    out.length = results[OUTPUT_LENGTH / 4];
    this.tally.counts.kernelWritten += results[WRITTEN / 4];
    this.count(row - from, results[MATCHED_ROWS / 4], first, results[WRITTEN / 4]);
    return row;
  }

  private writeRows(
    batch: Batch,
    from: number,
    to: number,
    { counts, partners }: Matcher,
    held: DataView,
    first: number,
  ): number {
    const { out, partner, right, delimiter, skipsUnmatched } = this;
    const { view, flags, starts, ends } = batch;
    const { chunkBytes } = this.job.tuning;
    const readsAhead = view.byteLength - SLACK;
    let next = first;
    let matched = 0;
    let row = from;
    for (; row < to && out.length < chunkBytes; row++) {
      const count = counts[row];
      const start = starts[row];
      const end = ends[row];
      if (flags[row] & ~HAS_CUT_KEY || count > FEW_PARTNERS || end > readsAhead || (count === 0 && !skipsUnmatched))
        break;
      if (count > 0) matched++;
      for (const last = next + count; next < last; next++) {
        const partnerEnd = right.locate(partner, 0, held, partners[next]);
        const partnerStart = partner.starts[0];
        out.reserve(end - start + partnerEnd - partnerStart + 2 * SLACK);
        const to = out.view;
        const middle = out.length + end - start;
        if (!copyOverread(view, start, end, to, out.length)) copyBytes(view, start, end - start, to, out.length);
        to.setUint8(middle, delimiter);
        if (!copyOverread(held, partnerStart, partnerEnd, to, middle + 1)) {
          copyBytes(held, partnerStart, partnerEnd - partnerStart, to, middle + 1);
        }
        out.length = middle + partnerEnd - partnerStart + 2;
        to.setUint8(out.length - 1, LF);
      }
    }
    this.count(row - from, matched, first, next - first);
    return row;
  }

  private count(rows: number, matched: number, first: number, pairs: number): void {
    const tallied = this.tally.counts;
    tallied.sides[LEFT].matched += matched;
    tallied.sides[LEFT].unmatched += rows - matched;
    tallied.written += pairs;
    tallied.ordered.pairs += pairs;
    this.next = first + pairs;
  }
}
