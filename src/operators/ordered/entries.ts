// An entry is a row of an as-of or a range join as it lies in the build side, in a partition or in a shuffle. It has a
// header, the row's ordinal, its values in fixed point, its key, and then the row. kernel/ordered.ts has the offsets.

import type { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, viewOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import {
  CELLS_MASK,
  CELLS_SHIFT,
  END_BYTES,
  HIGH_END,
  KEY_MASK,
  KEY_SHIFT,
  LONG,
  LONG_BYTES,
  LOW_END,
  ORDINAL,
  ROW_MASK,
  ROW_SHIFT,
} from '../../kernel/ordered.js';
import { type End, HIGH, LOW, type Range } from '../../rules/ordered/ranges.js';
import { difference, isInexact } from '../../values/fixed-point.js';
import type { EntryBlock } from '../exchange/exchange.js';
import { ValueBatch } from './batch.js';
import { CellValues } from './cell-values.js';
import type { OrderedJob } from './ordering.js';

export const flagsAt = (view: DataView, entry: number): number => view.getUint8(entry) & ~LONG;

export const addFlag = (view: DataView, entry: number, flag: number): void =>
  view.setUint8(entry, view.getUint8(entry) | flag);

export const ordinalAt = (view: DataView, entry: number): number => view.getFloat64(entry + ORDINAL, true);

/** Writes and reads one table's entries. */
export class Entries {
  readonly values: CellValues;
  readonly hasHighs: boolean;
  readonly fixedBytes: number;
  private readonly batch = new ValueBatch();
  private readonly single = new ValueBatch(1);

  constructor(
    job: OrderedJob,
    readonly table: number,
  ) {
    this.values = new CellValues(job, table);
    this.hasHighs = this.values.reader.role !== 'value';
    this.fixedBytes = (this.hasHighs ? HIGH_END : LOW_END) + END_BYTES;
  }

  sizeOf({ keyStarts, keyEnds, cellStarts, starts, ends }: ValueBatch, row: number): number {
    const key = keyEnds[row] - keyStarts[row];
    const isLong = key > KEY_MASK || starts[row] - cellStarts[row] > CELLS_MASK || ends[row] - starts[row] > ROW_MASK;
    return this.fixedBytes + (isLong ? LONG_BYTES : 0) + key + ends[row] - cellStarts[row];
  }

  /** Writes a row of the batch as an entry, and returns where the entry ends. */
  write(batch: ValueBatch, row: number, to: DataView, entry: number): number {
    const { view, lows, highs } = batch;
    const key = batch.keyEnds[row] - batch.keyStarts[row];
    const cells = batch.starts[row] - batch.cellStarts[row];
    const length = batch.ends[row] - batch.starts[row];
    let at = entry + this.fixedBytes;
    if (key > KEY_MASK || cells > CELLS_MASK || length > ROW_MASK) {
      to.setInt32(entry, batch.flags[row] | LONG, true);
      to.setInt32(at, key, true);
      to.setInt32(at + 4, cells, true);
      to.setInt32(at + 8, length, true);
      at += LONG_BYTES;
    } else {
      to.setInt32(entry, batch.flags[row] | (key << KEY_SHIFT) | (cells << CELLS_SHIFT) | (length << ROW_SHIFT), true);
    }
    to.setFloat64(entry + ORDINAL, batch.ordinals[row], true);
    to.setFloat64(entry + LOW_END, lows[2 * row], true);
    to.setFloat64(entry + LOW_END + 8, lows[2 * row + 1], true);
    if (this.hasHighs) {
      to.setFloat64(entry + HIGH_END, highs[2 * row], true);
      to.setFloat64(entry + HIGH_END + 8, highs[2 * row + 1], true);
    }
    copyBytes(view, batch.keyStarts[row], key, to, at);
    copyBytes(view, batch.cellStarts[row], cells + length, to, at + key);
    return at + key + cells + length;
  }

  append(batch: ValueBatch, row: number, out: ByteBuffer): void {
    out.reserve(this.sizeOf(batch, row));
    out.length = this.write(batch, row, out.view, out.length);
  }

  /** Reads the entries between two addresses as batches. Each batch is valid until the next. */
  *batches(view: DataView, from: number, to: number): Generator<ValueBatch> {
    for (let at = from; at < to; ) {
      at = this.read(this.batch, view, at, to);
      yield this.batch;
    }
  }

  *batchesOf(blocks: Iterable<EntryBlock>): Generator<ValueBatch> {
    for (const { bytes } of blocks) yield* this.batches(viewOf(bytes), 0, bytes.length);
  }

  /** Returns one entry as a batch, which is valid until the next call. */
  at(view: DataView, entry: number): ValueBatch {
    this.read(this.single, view, entry, entry + 1);
    return this.single;
  }

  /** Points a row of the batch at an entry's flags, key and fields, and returns where the entry ends. */
  locate(batch: ValueBatch, row: number, view: DataView, entry: number): number {
    const header = view.getInt32(entry, true);
    const isLong = (header & LONG) !== 0;
    const at = entry + this.fixedBytes;
    const keyStart = isLong ? at + LONG_BYTES : at;
    const keyEnd = keyStart + (isLong ? view.getInt32(at, true) : (header >> KEY_SHIFT) & KEY_MASK);
    const start = keyEnd + (isLong ? view.getInt32(at + 4, true) : (header >> CELLS_SHIFT) & CELLS_MASK);
    const end = start + (isLong ? view.getInt32(at + 8, true) : header >>> ROW_SHIFT);
    batch.entries[row] = entry;
    batch.flags[row] = header & (LONG - 1);
    batch.keyStarts[row] = keyStart;
    batch.keyEnds[row] = keyEnd;
    batch.cellStarts[row] = keyEnd;
    batch.starts[row] = start;
    batch.ends[row] = end;
    return end;
  }

  rangeAt(view: DataView, entry: number): Range {
    return this.values.rangeOf(this.at(view, entry), 0);
  }

  sortTextAt(view: DataView, entry: number, end: End): ByteText {
    return this.values.sortText(this.at(view, entry), 0, end);
  }

  /** Compares two range ends by their full text. This is needed when rounding has made them equal in fixed point. */
  breakTie(view: DataView, a: number, aEnd: End, b: number, bEnd: End): number {
    return compareTexts(this.sortTextAt(view, a, aEnd), this.sortTextAt(view, b, bEnd));
  }

  compareEnds(view: DataView, a: number, aEnd: End, b: number, bEnd: End): number {
    const first = a + (aEnd === HIGH ? HIGH_END : LOW_END);
    const second = b + (bEnd === HIGH ? HIGH_END : LOW_END);
    const rest = view.getFloat64(first + 8, true);
    const order = difference(
      view.getFloat64(first, true),
      rest,
      view.getFloat64(second, true),
      view.getFloat64(second + 8, true),
    );
    return order === 0 && isInexact(rest) ? this.breakTie(view, a, aEnd, b, bEnd) : order;
  }

  /** Compares two entries by their low ends, and then by their order in the file. */
  compare(view: DataView, a: number, b: number): number {
    return this.compareEnds(view, a, LOW, b, LOW) || ordinalAt(view, a) - ordinalAt(view, b);
  }

  /** Reads entries into the batch until it is full or `to` is reached, and returns where the next entry starts. */
  private read(batch: ValueBatch, view: DataView, from: number, to: number): number {
    const { lows, highs, ordinals, capacity } = batch;
    let entry = from;
    let row = 0;
    for (; entry < to && row < capacity; row++) {
      ordinals[row] = view.getFloat64(entry + ORDINAL, true);
      lows[2 * row] = view.getFloat64(entry + LOW_END, true);
      lows[2 * row + 1] = view.getFloat64(entry + LOW_END + 8, true);
      if (this.hasHighs) {
        highs[2 * row] = view.getFloat64(entry + HIGH_END, true);
        highs[2 * row + 1] = view.getFloat64(entry + HIGH_END + 8, true);
      }
      entry = this.locate(batch, row, view, entry);
    }
    batch.view = view;
    batch.count = row;
    return entry;
  }
}

export const compareTexts = (a: ByteText, b: ByteText): number => (a < b ? -1 : Number(a > b));
