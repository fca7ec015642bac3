/** The kernel's functions for reading and comparing values. */
export interface ValueCalls {
  // The next three functions read the cell from `from` to `to`, write its canonical number or its sort key at `out`,
  // and return the end of what they wrote. They may return HANDED_BACK instead, and the first two also NOT_A_NUMBER.
  writeNumberKey(from: number, to: number, out: number): number;
  writeNumberRank(from: number, to: number, out: number): number;
  writeRank(from: number, to: number, out: number, scale: number): number;
  /** Reads the compared cells of an as-of or a range join's rows. Returns `count`, or the row that is handed back. */
  readRanges(from: number, count: number, scale: number, form: number, keepsCells: boolean): number;
}
