// Provides typed arrays over the region of the kernel's memory that expressions use. A thread has one such region, so
// all its batches share it, and each overwrites what the last one left there.
import { ByteBuffer } from '../base/byte-buffer.js';
import { BATCH_ROWS } from '../base/rows.js';
import { EXPRESSIONS_REGION } from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import * as region from '../kernel/regions/expressions.js';
import type { Selection, Vector } from './vectors.js';

/** One range of bytes for each row of a batch, as an array of starts and an array of ends. */
export interface Ranges {
  starts: Int32Array;
  ends: Int32Array;
}

export class KernelLists {
  readonly wasm: Kernel['wasm'];
  /** A view of the kernel's whole memory, so an offset in it is an address. */
  readonly heap: DataView;
  /**
   * The first 32-bit integers of the region, where the kernel reports where it stopped and how many rows it handed
   * back.
   */
  readonly results: Int32Array;
  readonly selected: Int32Array;
  private readonly handedBack: Int32Array;
  readonly values: Float64Array;
  readonly scales: Int32Array;

  constructor(readonly kernel: Kernel) {
    this.wasm = kernel.wasm;
    this.heap = kernel.rows.view;
    this.results = this.words(0, 2);
    this.selected = this.words(region.SELECTED);
    this.handedBack = this.words(region.HANDED_BACK_ROWS);
    this.values = kernel.floats(EXPRESSIONS_REGION + region.VALUES, BATCH_ROWS);
    this.scales = this.words(region.SCALES);
  }

  get stoppedAt(): number {
    return this.results[region.STOPPED_AT / 4];
  }

  words(place: number, count = BATCH_ROWS): Int32Array {
    return this.kernel.words(EXPRESSIONS_REGION + place, count);
  }

  bytes(place: number, length = region.TEXT_BYTES): Buffer {
    return this.kernel.region(EXPRESSIONS_REGION + place, length);
  }

  /** Returns a growable buffer that starts out in the kernel's memory, at this offset in the expressions' region. */
  buffer(place: number): ByteBuffer {
    return new ByteBuffer(this.bytes(place));
  }

  /**
   * Returns the arrays that say where each row's cell starts and ends, for one column. The kernel's memory has such a
   * pair of arrays for each column from `place` on, and `index` picks the pair.
   */
  pair(place: number, index: number): Ranges {
    const start = place + index * region.PAIR_BYTES;
    return { starts: this.words(start), ends: this.words(start + region.ENDS_OF_PAIR) };
  }

  /**
   * Tells whether some ranges already lie in the kernel's memory in the layout that it reads, and so need no copying.
   */
  holds({ starts, ends }: Ranges): boolean {
    return starts.buffer === this.heap.buffer && ends.byteOffset === starts.byteOffset + region.ENDS_OF_PAIR;
  }

  select({ rows, count }: Selection): void {
    this.selected.set(rows.subarray(0, count));
  }

  /** Fills a selection with the rows that the kernel's last call could not handle. */
  takeHandedBack(into: Selection, from: Selection): Selection {
    const count = this.results[region.HANDED_BACK_COUNT / 4];
    if (count > 0) into.rows.set(this.handedBack.subarray(0, count));
    return into.filled(count, from);
  }

  /** Copies the values that the kernel has just parsed into a vector, up to the last selected row. */
  copyValuesTo(out: Vector, { rows, count }: Selection): void {
    out.values.set(this.values.subarray(0, rows[count - 1] + 1));
    out.scales.set(this.scales.subarray(0, rows[count - 1] + 1));
  }
}
