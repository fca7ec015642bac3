import { bufferOf } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY } from '../../base/rows.js';
import { FIELD_STARTS, HIGHS, LOWS, ROW_FLAGS, VALUES_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { COPIED_ROWS, COPIED_ROWS_BYTES } from '../../kernel/regions/values.js';

const offsets = (size: number): Int32Array => new Int32Array(size);

/** The parts of a batch that say where its rows and keys lie. */
type Located = Pick<ValueBatch, 'count' | 'view' | 'keyStarts' | 'keyEnds' | 'starts' | 'ends'>;

/**
 * A batch of rows with the values that the join compares. The rows are byte ranges of `view`, and one object is reused
 * for batch after batch.
 */
export class ValueBatch {
  count = 0;
  /** The kernel that can work on the batch. It is set only while both the lists and the rows' bytes lie in its heap. */
  kernel?: Kernel;
  view: DataView = new DataView(new ArrayBuffer(0));
  readonly flags: Uint8Array;
  /** The rows' numbers. They rise in the file's order, and no two rows of a table have the same one. */
  readonly ordinals: Float64Array;
  /**
   * The low and high ends of each row's range as fixed-point numbers, each split over two floats (see
   * values/fixed-point.ts). A single value has only a low end.
   */
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  readonly keyStarts: Int32Array;
  readonly keyEnds: Int32Array;
  /**
   * The offset at which the cells that the join compares start in each row. They end at `starts`, and are left out if
   * nothing needs their text.
   */
  readonly cellStarts: Int32Array;
  /** Where each row's output fields start. They end at `ends`. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** The address of each row's entry (see entries.ts), if the batch was read from entries. */
  readonly entries: Int32Array;

  /**
   * Creates an empty batch. If `home` is given, the batch uses that kernel's lists, so a thread can use only one such
   * batch at a time.
   */
  constructor(
    readonly capacity = BATCH_ROWS,
    readonly home?: Kernel,
  ) {
    this.flags = home?.region(ROW_FLAGS, capacity) ?? Buffer.alloc(capacity);
    this.ordinals = new Float64Array(capacity);
    this.lows = home?.floats(LOWS, 2 * capacity) ?? new Float64Array(2 * capacity);
    this.highs = home?.floats(HIGHS, 2 * capacity) ?? new Float64Array(2 * capacity);
    this.keyStarts = home?.rows.keyStarts ?? offsets(capacity);
    this.keyEnds = home?.rows.keyEnds ?? offsets(capacity);
    this.cellStarts = home?.rows.starts ?? offsets(capacity);
    this.starts = home?.words(FIELD_STARTS) ?? offsets(capacity);
    this.ends = home?.rows.ends ?? offsets(capacity);
    this.entries = offsets(capacity);
  }

  copyOf(other: ValueBatch): this {
    const { count } = other;
    this.locate(other, other.cellStarts);
    this.flags.set(other.flags.subarray(0, count));
    this.ordinals.set(other.ordinals.subarray(0, count));
    bufferOf(this.lows).fill(bufferOf(other.lows), 0, 16 * count);
    bufferOf(this.highs).fill(bufferOf(other.highs), 0, 16 * count);
    return this;
  }

  /**
   * Points the batch at rows that lie outside the kernel, and copies their bytes into the kernel's heap. If the bytes
   * do not fit there, they stay where they are and `kernel` is unset.
   */
  locate({ count, view, keyStarts, keyEnds, starts, ends }: Located, cellStarts: Int32Array): void {
    let [first, last] = [view.byteLength, 0];
    for (let row = 0; row < count; row++) {
      const hasKey = keyStarts[row] !== NULL_KEY && keyStarts[row] < keyEnds[row];
      first = Math.min(first, cellStarts[row], hasKey ? keyStarts[row] : first);
      last = Math.max(last, ends[row], hasKey ? keyEnds[row] : last);
    }
    const kernel = last - first <= COPIED_ROWS_BYTES ? this.home : undefined;
    const shift = kernel ? kernel.address + VALUES_REGION + COPIED_ROWS - first : 0;
    // `set` copies into shared memory a word at a time, while `fill` is a plain memcpy.
    if (first < last) kernel?.bytes.fill(bufferOf(view).subarray(first, last), first + shift, last + shift);
    this.count = count;
    this.kernel = kernel;
    this.view = kernel?.rows.view ?? view;
    for (let row = 0; row < count; row++) {
      const hasKey = keyStarts[row] !== NULL_KEY && keyStarts[row] < keyEnds[row];
      this.keyStarts[row] = hasKey ? keyStarts[row] + shift : Math.min(keyStarts[row], 0);
      this.keyEnds[row] = hasKey ? keyEnds[row] + shift : 0;
      this.cellStarts[row] = cellStarts[row] + shift;
      this.starts[row] = starts[row] + shift;
      this.ends[row] = ends[row] + shift;
    }
  }
}
