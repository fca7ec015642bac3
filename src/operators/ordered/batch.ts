import { BATCH_ROWS } from '../../base/rows.js';

// A row's flags.
/** It matches nothing, and has been counted as unmatched. */
export const LONE = 1;
export const HAS_NULL_KEY = 2;
/** A copy of a row whose home is another partition. Only at home is a row counted, or written by itself. */
export const GUEST = 4;
/** It has guests in other partitions, where it may find the partner that it lacks at home. */
export const SHARED = 8;
/** Other partitions have rows of its key too. */
export const HAS_CUT_KEY = 16;
/** Set in a held row once all left rows have passed. */
export const MATCHED = 32;

const offsets = (size: number): Int32Array => new Int32Array(size);

/** Rows with their values read, as ranges of `view`. One object is filled again and again. */
export class Batch {
  count = 0;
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

  constructor(readonly capacity = BATCH_ROWS) {
    this.flags = new Uint8Array(capacity);
    this.ordinals = new Float64Array(capacity);
    this.lows = new Float64Array(2 * capacity);
    this.highs = new Float64Array(2 * capacity);
    this.keyStarts = offsets(capacity);
    this.keyEnds = offsets(capacity);
    this.cellStarts = offsets(capacity);
    this.starts = offsets(capacity);
    this.ends = offsets(capacity);
    this.entries = offsets(capacity);
  }
}
