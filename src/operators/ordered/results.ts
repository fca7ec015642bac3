// Writes and counts the results of an as-of or a range join: its pairs, and each row once it is known to be matched or
// unmatched.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { JoinError } from '../../base/errors.js';
import type { Kernel } from '../../kernel/kernel.js';
import { LOOSE, MARK_SHIFT, REPLICA, REUSED, UNMATCHABLE } from '../../kernel/ordered.js';
import { EMITS, keepsUnmatchedRows } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import { type Chunk, Outputs } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import { ValueBatch } from './batch.js';
import { Entries, ordinalAt } from './entries.js';
import { DRIVER_CHANNEL, LEFT, type OrderedJob, RIGHT } from './ordering.js';
import { type Preference, preferenceOf } from './preference.js';
import { describe, ofKey } from './range-links.js';
import { SortKey } from './sort-key.js';
import { WholePairs } from './whole-pairs.js';

/**
 * The size of the header before each buffer of rows that a partition leaves for the driver to decide (see
 * loose-ends.ts). The header has the table's number in one byte, and the length of the entries in four.
 */
export const FRAME_HEADER_BYTES = 5;
/**
 * Rows that a partition sends to the driver are headed by their table's number, or by this number if they are
 * candidates of --right-keep. A candidate is a left row's ordinal, followed by one of that row's right partners.
 */
export const CANDIDATES = 2;
export const ORDINAL_BYTES = 8;

/** Returns the job without the fields of the compared cells, as the rows that reach a writer no longer have them. */
function afterCells(job: OrderedJob): OrderedJob {
  const cells = job.ordering.nullMarkers.map(({ length }) => length);
  const pieces = job.layout.pieces.map((piece) => ({
    ...piece,
    sources: piece.sources.map(({ table, field }) => ({ table, field: field - cells[table] })),
  }));
  const fieldCounts = job.layout.fieldCounts.map((count, table) => Math.max(1, count - cells[table]));
  const tables = job.tables.map(({ fields, keep, ...table }, index) => ({
    ...table,
    fields: fields.slice(cells[index]),
    keep: keep?.by ? { ...keep, by: { ...keep.by, field: keep.by.field - cells[index] } } : keep,
  }));
  return { ...job, tables, layout: { ...job.layout, pieces, fieldCounts } };
}

export class Results {
  readonly tables: Entries[];
  readonly wholePairs?: WholePairs;
  /** The function that chooses between two partners under --right-keep. */
  readonly prefers?: Preference;
  private readonly outputs: Outputs;
  private readonly writer: RowWriter;
  private readonly partner = new ValueBatch(1);
  private readonly looseEnds = [LEFT, RIGHT, CANDIDATES].map(() => new ByteBuffer());
  /** For each table, whether a row with no partner is in the result. */
  private readonly keepsUnmatched: boolean[];
  private readonly keepsMatchedLeft: boolean;
  private readonly sortKey?: SortKey;

  constructor(
    private readonly job: OrderedJob,
    private readonly tally: Tally,
    kernel: Kernel,
  ) {
    const written = afterCells(job);
    this.tables = [LEFT, RIGHT].map((table) => new Entries(job, table));
    this.outputs = new Outputs(written, tally, kernel);
    this.writer = new RowWriter(written.layout, this.outputs.result);
    this.keepsUnmatched = [LEFT, RIGHT].map((table) => keepsUnmatchedRows(job.type, table));
    this.keepsMatchedLeft = EMITS[job.type].matched === 'leftOnce';
    if (job.ordering.sortsBy !== undefined) this.sortKey = new SortKey(job, kernel);
    const { keep } = written.tables[RIGHT];
    this.prefers = keep && preferenceOf(keep, this.tables[RIGHT]);
    if (!this.sortKey && WholePairs.suits(written)) {
      this.wholePairs = new WholePairs(written, this.outputs.result, tally);
    }
  }

  get full(): boolean {
    const { looseEnds } = this;
    const looseBytes = looseEnds[LEFT].length + looseEnds[RIGHT].length + looseEnds[CANDIDATES].length;
    return this.outputs.full || looseBytes >= this.job.tuning.chunkBytes;
  }

  /** Makes a row of the batch the current row of its table, which the following calls of `pair` write. */
  pointAt(table: number, batch: ValueBatch, row: number): void {
    this.writer.point(table, batch.view, batch.starts[row], batch.ends[row]);
    this.sortKey?.pointAt(table, batch, row);
  }

  /** Writes a result row that pairs the current left row with the right row at `entry`. */
  pair(view: DataView, entry: number): void {
    const { partner, writer } = this;
    this.tables[RIGHT].locate(partner, 0, view, entry);
    writer.point(RIGHT, view, partner.starts[0], partner.ends[0]);
    this.sortKey?.write(this.outputs.result, ordinalAt(view, entry));
    writer.write();
    this.tally.counts.ordered.pairs++;
  }

  /** Tells the driver of a right row that a left row will take, unless it has a better partner elsewhere. */
  candidate(leftOrdinal: number, right: ValueBatch): void {
    const frame = this.frameOf(CANDIDATES);
    frame.reserve(ORDINAL_BYTES);
    frame.view.setFloat64(frame.length, leftOrdinal, true);
    frame.length += ORDINAL_BYTES;
    this.tables[RIGHT].append(right, 0, frame);
  }

  /**
   * Counts a row as matched or unmatched, and writes it without a partner if an output wants that. `uses` is a right
   * row's match count in this partition, or 1 for a left row that has any partner. If other partitions may change the
   * outcome, the row goes to the driver instead.
   */
  settle(table: number, batch: ValueBatch, row: number, uses: number): void {
    const flags = batch.flags[row];
    const isFinal = flags & UNMATCHABLE || uses === (table === LEFT ? 1 : REUSED);
    if (flags & REPLICA ? uses > 0 : flags & LOOSE && !isFinal) {
      batch.flags[row] |= uses << MARK_SHIFT;
      this.tables[table].append(batch, row, this.frameOf(table));
    } else if (!(flags & REPLICA)) {
      if (uses > 0) this.matched(table, batch, row, uses);
      else this.unmatched(table, batch, row);
    }
  }

  *drain(): Generator<Chunk> {
    this.tally.counts.written += this.writer.written;
    this.writer.written = 0;
    yield* this.outputs.drain();
    for (const [table, frame] of this.looseEnds.entries()) {
      if (frame.length === 0) continue;
      frame.view.setUint8(0, table);
      frame.view.setUint32(1, frame.length - FRAME_HEADER_BYTES, true);
      yield { channel: DRIVER_CHANNEL, bytes: frame.take() };
    }
  }

  /** Counts a right row that several left rows have as their partner, or fails the job under --validate. */
  private reused(batch: ValueBatch, row: number): void {
    const { ordering, rules } = this.job;
    this.tally.counts.ordered.reused++;
    if (ordering.refusesReuse === undefined) return;
    const { key, range } = describe(batch, row);
    throw new JoinError(
      'REPEATED_KEY',
      `the row ${ordering.condition.kind === 'as-of' ? 'at' : 'with the range'} ${range}${ofKey(key, rules)} is the partner of several left rows, and --validate says it must not be`,
      `${ordering.condition.kind === 'as-of' ? 'Give --one-to-one to use each right row only once. Or remove' : 'Remove'} the repeated left rows, add a column to the key, or mark the left side "m".`,
      { file: ordering.refusesReuse },
    );
  }

  private matched(table: number, batch: ValueBatch, row: number, uses: number): void {
    this.tally.counts.sides[table].matched++;
    if (uses === REUSED) this.reused(batch, row);
    if (this.keepsMatchedLeft && table === LEFT) this.writeAlone(table, batch, row);
  }

  private unmatched(table: number, batch: ValueBatch, row: number): void {
    if (!(batch.flags[row] & UNMATCHABLE)) {
      this.tally.counts.sides[table].unmatched++;
      this.tally.keyCounter(table)?.add(batch.view, batch.keyStarts[row], batch.keyEnds[row], 1);
    }
    if (this.keepsUnmatched[table]) this.writeAlone(table, batch, row);
    if (this.job.tables[table].saveUnmatched)
      this.outputs.saveUnmatched(table, batch.view, batch.starts[row], batch.ends[row]);
  }

  private frameOf(kind: number): ByteBuffer {
    const frame = this.looseEnds[kind];
    frame.length ||= FRAME_HEADER_BYTES;
    return frame;
  }

  private writeAlone(table: number, batch: ValueBatch, row: number): void {
    this.pointAt(table, batch, row);
    this.writer.pointAtNone(1 - table);
    this.sortKey?.write(this.outputs.result);
    this.writer.write();
  }
}
