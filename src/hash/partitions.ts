// For tables beyond memory: rows are dealt into partitions by key, and each partition is then joined by itself.
import { ByteBuffer } from '../join/byte-buffer.js';
import { copyBytes, grown, hashBytes } from '../join/bytes.js';
import { NULL_KEY, type Rows } from '../table/rows.js';

const SEED = 2;

/** A record is the row's length, where its key starts and ends within the record, the row, and the key if need be. */
const HEADER_BYTES = 12;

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

  deal(rows: Rows): Dealt {
    const { partitions, out } = this;
    if (this.partitionOf.length < rows.count) this.partitionOf = grown(this.partitionOf, 2 * rows.count);
    const offsets = new Int32Array(partitions + 1);
    const rowCounts = new Int32Array(partitions);
    const keyInRow = rows.keyView === rows.view;
    this.measure(rows, keyInRow, offsets, rowCounts);
    for (let partition = 0; partition < partitions; partition++) offsets[partition + 1] += offsets[partition];
    out.reserve(offsets[partitions]);
    this.place(rows, keyInRow, offsets.slice());
    out.length = offsets[partitions];
    return { bytes: out.take(), offsets, rowCounts };
  }

  private measure(rows: Rows, keyInRow: boolean, sizes: Int32Array, rowCounts: Int32Array): void {
    const { starts, ends, keyView, keyStarts, keyEnds } = rows;
    for (let row = 0; row < rows.count; row++) {
      const isNull = keyStarts[row] === NULL_KEY;
      const hash = isNull ? row : hashBytes(keyView, keyStarts[row], keyEnds[row], SEED) >>> 2;
      const partition = hash % this.partitions;
      const ownKey = isNull || (keyInRow && keyEnds[row] <= ends[row]) ? 0 : keyEnds[row] - keyStarts[row];
      this.partitionOf[row] = partition;
      sizes[partition + 1] += HEADER_BYTES + ends[row] - starts[row] + ownKey;
      rowCounts[partition]++;
    }
  }

  private place(rows: Rows, keyInRow: boolean, next: Int32Array): void {
    const { view, starts, ends, keyView, keyStarts, keyEnds } = rows;
    const to = this.out.view;
    for (let row = 0; row < rows.count; row++) {
      const record = next[this.partitionOf[row]];
      const length = ends[row] - starts[row];
      const keyLength = keyEnds[row] - keyStarts[row];
      let end = record + HEADER_BYTES + length;
      let keyOffset = keyStarts[row] === NULL_KEY ? NULL_KEY : keyStarts[row] - starts[row];
      copyBytes(view, starts[row], length, to, record + HEADER_BYTES);
      if (keyStarts[row] !== NULL_KEY && !(keyInRow && keyEnds[row] <= ends[row])) {
        copyBytes(keyView, keyStarts[row], keyLength, to, end);
        keyOffset = length;
        end += keyLength;
      }
      to.setInt32(record, length, true);
      to.setInt32(record + 4, keyOffset, true);
      to.setInt32(record + 8, keyOffset === NULL_KEY ? 0 : keyOffset + keyLength, true);
      next[this.partitionOf[row]] = end;
    }
  }
}

/** Reads back the records that a Dealer wrote. */
export function readRecords(view: DataView, length: number, rows: Rows): Rows {
  rows.reset(view);
  for (let record = 0; record < length; ) {
    const start = record + HEADER_BYTES;
    const end = start + view.getInt32(record, true);
    const keyOffset = view.getInt32(record + 4, true);
    const keyEnd = start + view.getInt32(record + 8, true);
    rows.add(start, end, keyOffset === NULL_KEY ? NULL_KEY : start + keyOffset, keyEnd);
    record = Math.max(end, keyEnd);
  }
  return rows;
}
