// Rows go into partitions by key, and each partition is then joined by itself, in memory and in the cache.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, copyOverread, hashBytes, SLACK } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';

// An entry is a header, the row, and the key if it is not in the row. The header has the row's length, and where the
// key starts and ends: in one word if they are short, and otherwise in three words after LONG.
const SHORT_BITS = 10;
const SHORT_MASK = (1 << SHORT_BITS) - 1;
const LONG = -1;
const LONG_HEADER_BYTES = 16;

export interface Partitioned {
  /** The entries, one partition after another. */
  bytes: Uint8Array;
  /** Where each partition starts, and where the last one ends. */
  offsets: Int32Array;
  rowCounts: Int32Array;
}

/** Gathers entries in the order that they come, and sorts them by partition when they are taken. */
export class Partitioner {
  private readonly gathered = new ByteBuffer();
  /** For each entry, its partition and its size. */
  private readonly list = new ByteBuffer();
  private readonly sorted = new ByteBuffer();
  private chosen = new Int32Array(0);

  constructor(
    private readonly partitions: number,
    private readonly seed = PARTITION_SEED,
  ) {}

  /** The bytes of the entries that have not been taken. */
  get size(): number {
    return this.gathered.length;
  }

  add(rows: Rows): void {
    const { count, view, keyStarts, keyEnds } = rows;
    const { partitions, seed } = this;
    const chosen = this.listFor(rows);
    for (let row = 0; row < count; row++) {
      // Null keys meet no others, so any partition will do.
      const hash =
        keyStarts[row] === NULL_KEY
          ? (this.list.length >> 3) + row
          : hashBytes(view, keyStarts[row], keyEnds[row], seed) >>> 2;
      chosen[row] = hash % partitions;
    }
    this.addTo(chosen, rows);
  }

  /** Room for a partition for each row. */
  listFor({ count }: Rows): Int32Array {
    if (this.chosen.length < count) this.chosen = new Int32Array(count);
    return this.chosen;
  }

  addTo(partitions: Int32Array, { count, view, starts, ends, keyStarts, keyEnds }: Rows): void {
    const { gathered, list } = this;
    const readsAhead = view.byteLength - SLACK;
    list.reserve(8 * count);
    for (let row = 0; row < count; row++) {
      const start = starts[row];
      const length = ends[row] - start;
      const isNull = keyStarts[row] === NULL_KEY;
      const keyLength = isNull ? 0 : keyEnds[row] - keyStarts[row];
      const apart = keyStarts[row] >= start && keyEnds[row] <= ends[row] ? 0 : keyLength;
      const keyOffset = isNull ? NULL_KEY : apart > 0 ? length : keyLength > 0 ? keyStarts[row] - start : 0;
      gathered.reserve(LONG_HEADER_BYTES + length + apart + 2 * SLACK);
      const to = gathered.view;
      const at = writeHeader(to, gathered.length, length, keyOffset, keyOffset + keyLength);
      if (ends[row] > readsAhead || !copyOverread(view, start, ends[row], to, at))
        copyBytes(view, start, length, to, at);
      if (apart > 0) copyBytes(view, keyStarts[row], apart, to, at + length);
      list.view.setInt32(list.length, partitions[row], true);
      list.view.setInt32(list.length + 4, at + length + apart - gathered.length, true);
      list.length += 8;
      gathered.length = at + length + apart;
    }
  }

  /** Valid until the next call. */
  take(): Partitioned {
    const { gathered, sorted, partitions } = this;
    const list = new Int32Array(this.list.bytes.buffer, 0, this.list.length / 4);
    const offsets = new Int32Array(partitions + 1);
    const rowCounts = new Int32Array(partitions);
    measure(list, offsets, rowCounts);
    for (let partition = 0; partition < partitions; partition++) offsets[partition + 1] += offsets[partition];
    sorted.reserve(gathered.length);
    scatter(list, gathered.view, sorted.view, offsets.slice());
    sorted.length = gathered.length;
    gathered.length = 0;
    this.list.length = 0;
    return { bytes: sorted.take(), offsets, rowCounts };
  }
}

function measure(list: Int32Array, sizes: Int32Array, rowCounts: Int32Array): void {
  for (let at = 0; at < list.length; at += 2) {
    sizes[list[at] + 1] += list[at + 1];
    rowCounts[list[at]]++;
  }
}

function scatter(list: Int32Array, from: DataView, to: DataView, next: Int32Array): void {
  for (let at = 0, start = 0; at < list.length; start += list[at + 1], at += 2) {
    copyBytes(from, start, list[at + 1], to, next[list[at]]);
    next[list[at]] += list[at + 1];
  }
}

/** Returns where the row goes. */
function writeHeader(to: DataView, at: number, length: number, keyStart: number, keyEnd: number): number {
  if (keyStart !== NULL_KEY && Math.max(length, keyEnd) <= SHORT_MASK) {
    to.setInt32(at, length | (keyStart << SHORT_BITS) | (keyEnd << (2 * SHORT_BITS)), true);
    return at + 4;
  }
  to.setInt32(at, LONG, true);
  to.setInt32(at + 4, length, true);
  to.setInt32(at + 8, keyStart, true);
  to.setInt32(at + 12, keyEnd, true);
  return at + LONG_HEADER_BYTES;
}

/** Fills the batch with up to `most` of the entries that lie in its view, and returns where the next one starts. */
export function readEntries(rows: Rows, from: number, to: number, most: number): number {
  const { view } = rows.clear();
  let entry = from;
  while (entry < to && rows.count < most) {
    const header = view.getInt32(entry, true);
    const long = header === LONG;
    const start = entry + (long ? LONG_HEADER_BYTES : 4);
    const end = start + (long ? view.getInt32(entry + 4, true) : header & SHORT_MASK);
    const keyOffset = long ? view.getInt32(entry + 8, true) : (header >> SHORT_BITS) & SHORT_MASK;
    const keyEnd = start + (long ? view.getInt32(entry + 12, true) : header >> (2 * SHORT_BITS));
    rows.add(start, end, keyOffset === NULL_KEY ? NULL_KEY : start + keyOffset, keyEnd);
    entry = Math.max(end, keyEnd);
  }
  return entry;
}
