import type { HeldSide, Probe } from './held-side.js';

/** Finds the partners of left rows in the held side, and marks them. */
export interface Matcher {
  /** Does for a whole batch what is quicker so. */
  prepare(side: HeldSide, probe: Probe): void;
  /** Lists a row's partners' entries in `partners`, in the file's order, and returns how many there are. */
  find(row: number): number;
  readonly partners: Int32Array;
}
