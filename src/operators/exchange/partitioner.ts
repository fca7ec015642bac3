// Sorts entries by partition, for every kind of join.
//
// This is a counting sort. Entries are first appended in the order in which they come, each with an *item*: a small
// record of its partition, its start and its size. When enough have come, the items' sizes are added up, which gives
// each partition its offset, and the entries are copied to those offsets. The result is one run, in which each
// partition's entries keep their order. The kernel does the work, unless a very long row has made a buffer grow out of
// its memory.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes, hashBytes } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { INPUT_BYTES, OUTPUT_LENGTH, PICKED, WRITTEN } from '../../kernel/area.js';
import {
  ITEM_BYTES,
  ITEM_FLAG_SHIFT,
  ITEM_PARTITION,
  ITEM_SIZE,
  ITEM_START,
  NO_PARTITION,
} from '../../kernel/entries.js';
import { Kernel } from '../../kernel/kernel.js';
import { appendEntry } from './entries.js';
import type { Run } from './exchange.js';

/** The room at the start of a partitioner's heap in which `KeyRanges` keeps its split points. */
export const POINTS_BYTES = 1 << 19;

export const partitionOfKey = (view: DataView, start: number, end: number, seed: number, partitions: number): number =>
  Math.floor(((hashBytes(view, start, end, seed) >>> 0) * partitions) / 2 ** 32);

export class Partitioner {
  /** The partitioner's kernel. Scanners should share it, so that their batches lie in its memory. */
  readonly kernel: Kernel;
  readonly entries: ByteBuffer;
  readonly items: ByteBuffer;
  private readonly scattered: ByteBuffer;
  private readonly counters: Int32Array;
  private readonly kernelChoices: Int32Array;
  private ownChoices = new Int32Array(0);

  /**
   * Allocates room for runs of `runBytes`. The caller may change `partitions` between runs, but never to more than its
   * first value.
   */
  constructor(
    public partitions: number,
    private readonly runBytes: number,
  ) {
    // The buffers need room for one batch beyond `runBytes`, as they are emptied only between batches. The copy that is
    // sorted by partition gets twice that room, because a self-join's edge goes to two partitions.
    const room = 64 * Math.ceil((runBytes + INPUT_BYTES) / 64);
    this.kernel = Kernel.withOwnHeap(POINTS_BYTES + 4 * room + 8 * partitions);
    const region = (from: number, to: number) =>
      new ByteBuffer(this.kernel.bytes.subarray(POINTS_BYTES + from * room, POINTS_BYTES + to * room));
    [this.entries, this.items, this.scattered] = [region(0, 1), region(1, 2), region(2, 4)];
    this.counters = new Int32Array(this.kernel.bytes.buffer, POINTS_BYTES + 4 * room, 2 * partitions);
    this.kernelChoices = this.kernel.words(PICKED);
  }

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  get isFull(): boolean {
    return this.entries.length + this.items.length >= this.runBytes;
  }

  /** Returns the array in which the caller sets each row's partition, or NO_PARTITION, before it calls `addRows`. */
  choicesFor(rows: Rows): Int32Array {
    if (rows === this.kernel.rows) return this.kernelChoices;
    if (this.ownChoices.length < rows.count) this.ownChoices = new Int32Array(2 * rows.count);
    return this.ownChoices;
  }

  /**
   * Chooses each row's partition, from 0 up to `partitions`, by the hash of its key. Rows with a null key match
   * nothing, so they are spread over the partitions in turn.
   */
  chooseByHash(rows: Rows, seed: number, partitions: number): Int32Array {
    const { count, view, keyStarts, keyEnds } = rows;
    const choices = this.choicesFor(rows);
    const turn = this.items.length / ITEM_BYTES;
    if (rows === this.kernel.rows) this.kernel.wasm.hashPartitions(count, seed, partitions, turn);
    else {
      for (let row = 0; row < count; row++) {
        const start = keyStarts[row];
        choices[row] =
          start === NULL_KEY ? (turn + row) % partitions : partitionOfKey(view, start, keyEnds[row], seed, partitions);
      }
    }
    return choices;
  }

  addRows(rows: Rows): void {
    const { entries } = this;
    const choices = this.choicesFor(rows);
    for (let row = this.gatherInKernel(rows, 1, this.kernel.wasm.gatherRows); row < rows.count; row++) {
      if (choices[row] === NO_PARTITION) continue;
      const start = entries.length;
      appendEntry(rows, row, entries);
      this.addItem(choices[row], start, entries.length - start);
    }
  }

  /**
   * Has a kernel function such as `gatherRows` append the batch's rows as entries, if the batch lies in the kernel's
   * memory. Returns the first row that the caller still has to append itself.
   */
  gatherInKernel(rows: Rows, itemsEach: number, gather: Kernel['wasm']['gatherRows']): number {
    const { kernel, entries, items } = this;
    items.reserve(itemsEach * ITEM_BYTES * rows.count);
    if (rows !== kernel.rows || !entries.isInGivenMemory || !items.isInGivenMemory) return 0;
    const { byteOffset, length: capacity } = entries.bytes;
    const row = gather(rows.count, byteOffset, entries.length, capacity, items.bytes.byteOffset + items.length);
    entries.length = kernel.results[OUTPUT_LENGTH / 4];
    items.length += kernel.results[WRITTEN / 4];
    return row;
  }

  /**
   * Assigns bytes that were appended to `entries` to a partition, and returns the offset of the new item. `flags` are
   * set in the first byte of the sorted copy.
   */
  addItem(partition: number, start: number, size: number, flags = 0): number {
    this.items.reserve(ITEM_BYTES);
    const { view, length } = this.items;
    view.setInt32(length + ITEM_PARTITION, partition | (flags << ITEM_FLAG_SHIFT), true);
    view.setInt32(length + ITEM_START, start, true);
    view.setInt32(length + ITEM_SIZE, size, true);
    this.items.length += ITEM_BYTES;
    return length;
  }

  /**
   * Reads an item's partition, start or size. `place` is that 32-bit integer's offset, as `kernel/entries.ts` defines
   * it.
   */
  wordOf(item: number, place: number): number {
    return this.items.view.getInt32(item + place, true);
  }

  moveItem(item: number, partition: number): void {
    this.items.view.setInt32(item + ITEM_PARTITION, partition, true);
  }

  /**
   * Sorts the gathered entries by partition, returns them as a run, and empties the partitioner. The run's bytes are
   * valid until the next call.
   */
  take(): Run {
    const { entries, items, scattered, partitions } = this;
    const { wasm } = this.kernel;
    const places = this.counters.subarray(0, partitions).fill(0);
    const rowCounts = this.counters.subarray(partitions, 2 * partitions).fill(0);
    const [from, to] = [items.bytes.byteOffset, items.bytes.byteOffset + items.length];
    if (items.isInGivenMemory) wasm.measureItems(from, to, places.byteOffset, rowCounts.byteOffset);
    else {
      this.eachItem((partition, item) => {
        places[partition] += this.wordOf(item, ITEM_SIZE);
        rowCounts[partition]++;
      });
    }

    const offsets = new Int32Array(partitions + 1);
    for (let partition = 0; partition < partitions; partition++) {
      offsets[partition + 1] = offsets[partition] + places[partition];
      places[partition] = offsets[partition];
    }
    scattered.reserve(offsets[partitions]);
    if (items.isInGivenMemory && entries.isInGivenMemory && scattered.isInGivenMemory) {
      wasm.scatterItems(from, to, entries.bytes.byteOffset, scattered.bytes.byteOffset, places.byteOffset);
    } else {
      this.eachItem((partition, item) => {
        const size = this.wordOf(item, ITEM_SIZE);
        copyBytes(entries.view, this.wordOf(item, ITEM_START), size, scattered.view, places[partition]);
        scattered.bytes[places[partition]] |= this.wordOf(item, ITEM_PARTITION) >>> ITEM_FLAG_SHIFT;
        places[partition] += size;
      });
    }
    scattered.length = offsets[partitions];
    entries.take();
    items.take();
    return { bytes: scattered.take(), offsets, rowCounts: rowCounts.slice() };
  }

  private eachItem(visit: (partition: number, item: number) => void): void {
    for (let item = 0; item < this.items.length; item += ITEM_BYTES) {
      const partition = this.wordOf(item, ITEM_PARTITION) & NO_PARTITION;
      if (partition !== NO_PARTITION) visit(partition, item);
    }
  }
}
