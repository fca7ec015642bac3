/** The kernel's functions for expressions. They work in the region that `regions/expressions.ts` lays out. */
export interface ExpressionCalls {
  /** Lists the first so many fields of each row of `Kernel.rows`, and the rest of the row. */
  splitRowFields(count: number, fields: number): void;
  /** Does the same for up to a batch of lines. Returns their number, and leaves the next one's address at STOPPED_AT. */
  splitLineFields(from: number, end: number, fields: number): number;
  // These two read the selected rows' ranges in a pair of lists into VALUES and SCALES. They leave the rows that they
  // hand back in SELECTED, and return their number.
  readDecimalCells(pair: number, count: number): number;
  readTimeCells(pair: number, count: number, scale: number, longest: number): number;
  /** Spells the selected decimals of VALUES and SCALES at `to`, lists them in a pair, and returns where they end. */
  spellDecimalCells(pair: number, count: number, to: number): number;
  /**
   * Puts the selected rows from `first` on together from their pieces, at `to`. It stops at a row that it hands back, or
   * that does not fit before `limit`, and returns that row's place in SELECTED. The text ends at STOPPED_AT.
   */
  weaveCells(first: number, count: number, pieces: number, to: number, limit: number): number;
}
