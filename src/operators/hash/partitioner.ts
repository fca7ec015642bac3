// Rows are dealt into partitions by key, and each partition is then joined by itself, in memory and in the cache.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, grown, hashBytes } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';

const SEED = 2;

// A record is a header, the row, and the key if it is not in the row. The header has the row's length, and where the
// key starts and ends: in one word if they are short, and otherwise in three words after LONG.
const SHORT_BITS = 10;
const SHORT_MASK = (1 << SHORT_BITS) - 1;
const LONG = -1;

const isShort = (keyStart: number, recordBytes: number): boolean => keyStart !== NULL_KEY && recordBytes <= SHORT_MASK;

export interface Dealt {
  /** The records, one partition after another. */
  bytes: Uint8Array;
  /** Where each partition starts, and where the last one ends. */
  offsets: Int32Array;
  rowCounts: Int32Array;
}

export class Dealer {
  private readonly out = new ByteBuffer();
  private partitionOf: Int32Array = new Int32Array(0);

  constructor(private readonly partitions: number) {}

  /** Deals by each row's key, or by the part of it between `starts` and `ends`. Valid until the next call. */
  deal(rows: Rows, starts = rows.keyStarts, ends = rows.keyEnds): Dealt {
    const { partitions, out } = this;
    if (this.partitionOf.length < rows.count) this.partitionOf = grown(this.partitionOf, 2 * rows.count);
    const offsets = new Int32Array(partitions + 1);
    const rowCounts = new Int32Array(partitions);
    this.choose(rows, starts, ends);
    this.measure(rows, offsets, rowCounts);
    for (let partition = 0; partition < partitions; partition++) offsets[partition + 1] += offsets[partition];
    out.reserve(offsets[partitions]);
    this.place(rows, offsets.slice());
    out.length = offsets[partitions];
    return { bytes: out.take(), offsets, rowCounts };
  }

  private choose({ count, keyView, keyStarts }: Rows, starts: Int32Array, ends: Int32Array): void {
    const { partitionOf, partitions } = this;
    for (let row = 0; row < count; row++) {
      const hash = keyStarts[row] === NULL_KEY ? row : hashBytes(keyView, starts[row], ends[row], SEED) >>> 2;
      partitionOf[row] = hash % partitions;
    }
  }

  private measure(rows: Rows, sizes: Int32Array, rowCounts: Int32Array): void {
    const { count, starts, ends, keyStarts } = rows;
    const { partitionOf } = this;
    for (let row = 0; row < count; row++) {
      const bytes = ends[row] - starts[row] + keyBytesApart(rows, row);
      sizes[partitionOf[row] + 1] += bytes + (isShort(keyStarts[row], bytes) ? 4 : 16);
      rowCounts[partitionOf[row]]++;
    }
  }

  private place(rows: Rows, next: Int32Array): void {
    const { count, view, starts, ends, keyView, keyStarts, keyEnds } = rows;
    const { partitionOf } = this;
    const to = this.out.view;
    for (let row = 0; row < count; row++) {
      const length = ends[row] - starts[row];
      const apart = keyBytesApart(rows, row);
      const keyLength = keyStarts[row] === NULL_KEY ? 0 : keyEnds[row] - keyStarts[row];
      const keyOffset = keyStarts[row] === NULL_KEY ? NULL_KEY : apart > 0 ? length : offsetInRow(rows, row);
      const start = writeHeader(to, next[partitionOf[row]], length, keyOffset, keyOffset + keyLength);
      copyBytes(view, starts[row], length, to, start);
      if (apart > 0) copyBytes(keyView, keyStarts[row], apart, to, start + length);
      next[partitionOf[row]] = start + length + apart;
    }
  }
}

function keyBytesApart({ view, ends, keyView, keyStarts, keyEnds }: Rows, row: number): number {
  const isInRow = keyView === view && keyEnds[row] <= ends[row];
  return isInRow || keyStarts[row] === NULL_KEY ? 0 : keyEnds[row] - keyStarts[row];
}

/** An empty key lies anywhere. */
const offsetInRow = ({ starts, keyStarts, keyEnds }: Rows, row: number): number =>
  keyStarts[row] === keyEnds[row] ? 0 : keyStarts[row] - starts[row];

/** Returns where the row goes. */
function writeHeader(to: DataView, at: number, length: number, keyStart: number, keyEnd: number): number {
  if (isShort(keyStart, Math.max(length, keyEnd))) {
    to.setInt32(at, length | (keyStart << SHORT_BITS) | (keyEnd << (2 * SHORT_BITS)), true);
    return at + 4;
  }
  to.setInt32(at, LONG, true);
  to.setInt32(at + 4, length, true);
  to.setInt32(at + 8, keyStart, true);
  to.setInt32(at + 12, keyEnd, true);
  return at + 16;
}

/** Reads back the records that a Dealer wrote. */
export function readRecords(view: DataView, length: number, rows: Rows): Rows {
  rows.reset(view);
  for (let record = 0; record < length; ) {
    const header = view.getInt32(record, true);
    const long = header === LONG;
    const start = record + (long ? 16 : 4);
    const end = start + (long ? view.getInt32(record + 4, true) : header & SHORT_MASK);
    const keyOffset = long ? view.getInt32(record + 8, true) : (header >> SHORT_BITS) & SHORT_MASK;
    const keyEnd = start + (long ? view.getInt32(record + 12, true) : header >> (2 * SHORT_BITS));
    rows.add(start, end, keyOffset === NULL_KEY ? NULL_KEY : start + keyOffset, keyEnd);
    record = Math.max(end, keyEnd);
  }
  return rows;
}
