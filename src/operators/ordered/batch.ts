import { BATCH_ROWS } from '../../base/rows.js';
import { FIELD_STARTS, HIGHS, LOWS, ROW_FLAGS } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';

const offsets = (size: number): Int32Array => new Int32Array(size);

/** Rows with their values read, as ranges of `view`. One object is filled again and again. */
export class Batch {
  count = 0;
  /** Set while the batch lies in this kernel's lists, and all its values are exact. */
  kernel?: Kernel;
  view: DataView = new DataView(new ArrayBuffer(0));
  readonly flags: Uint8Array;
  /** They rise in the file's order, and no two rows of a table have the same. */
  readonly ordinals: Float64Array;
  /** In fixed point, two floats for each row. One value has no high end. */
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  readonly keyStarts: Int32Array;
  readonly keyEnds: Int32Array;
  /** The ordered cells lie from here to `starts`. They are left out if unneeded. */
  readonly cellStarts: Int32Array;
  /** The fields that outputs want. */
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** Where each row's entry starts, if it was read from one. */
  readonly entries: Int32Array;

  /** With a kernel, it is that one's batch of rows. */
  constructor(
    readonly capacity = BATCH_ROWS,
    kernel?: Kernel,
  ) {
    this.flags = kernel?.region(ROW_FLAGS, capacity) ?? Buffer.alloc(capacity);
    this.ordinals = new Float64Array(capacity);
    this.lows = kernel?.floats(LOWS, 2 * capacity) ?? new Float64Array(2 * capacity);
    this.highs = kernel?.floats(HIGHS, 2 * capacity) ?? new Float64Array(2 * capacity);
    this.keyStarts = kernel?.rows.keyStarts ?? offsets(capacity);
    this.keyEnds = kernel?.rows.keyEnds ?? offsets(capacity);
    this.cellStarts = kernel?.rows.starts ?? offsets(capacity);
    this.starts = kernel?.words(FIELD_STARTS) ?? offsets(capacity);
    this.ends = kernel?.rows.ends ?? offsets(capacity);
    this.entries = offsets(capacity);
  }
}
