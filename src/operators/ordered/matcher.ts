import { BATCH_ROWS } from '../../base/rows.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { HeldSide, Probe } from './held-side.js';

/** Finds the partners of left rows in the held side, and marks them. */
export interface Matcher {
  /** Does for a whole batch what is quicker so. */
  prepare(side: HeldSide, probe: Probe): void;
  /** Finds the partners of this row and of some after it, and returns the row to go on from. */
  find(from: number): number;
  /** For each of those rows, how many it has. */
  readonly counts: Int32Array;
  /** Their entries, row after row, and for each row in the file's order. */
  readonly partners: Int32Array;
}

/** A word for each row of a batch: at this place in the kernel's area, if there is a kernel. */
export const listIn = (kernel: Kernel | undefined, place: number, length = BATCH_ROWS): Int32Array =>
  kernel?.words(place, length) ?? new Int32Array(length);
