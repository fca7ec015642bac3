/** The kernel's functions for expressions. They work in the region that `regions/expressions.ts` lays out. */
export interface ExpressionCalls {
  /** Lists the first so many fields of each row of `Kernel.rows`, and the rest of the row. */
  splitRowFields(count: number, fields: number): void;
  /** Lists the fields of up to a batch of lines in the same way. Returns their number, and leaves the next one's address at STOPPED_AT. */
  splitLineFields(from: number, end: number, fields: number): number;
  /**
   * Reads the selected rows' ranges in a pair of lists into VALUES and SCALES, and lists the rows that it hands back. The
   * scale is one for times, or 0 for decimals.
   */
  readValueCells(pair: number, count: number, scale: number): void;
  /**
   * Reads the selected cells as values, and keeps in SELECTED the rows that it hands back and those that lie within both
   * bounds. Returns their number.
   */
  keepCellsInRange(
    pair: number,
    count: number,
    scale: number,
    low: number,
    lowOrders: number,
    high: number,
    highOrders: number,
  ): number;
  /** Keeps in SELECTED the rows whose cell is among LISTED_TEXTS, or is not. Returns their number. */
  keepListedCells(pair: number, count: number, texts: number, isNegated: boolean): number;
  /** Returns 0 if none of the first so many rows has a null. The marker is given by its length and its first byte. */
  mayHaveNullCells(pair: number, rows: number, markerLength: number, markerStart: number): number;
  /** Copies the selected rows' words of one list to the start of another, which may be the same. */
  gatherSelected(to: number, from: number, count: number): void;
  /** Spells the selected decimals of VALUES and SCALES at `to`, lists them in a pair, and returns where they end. */
  spellDecimalCells(pair: number, count: number, to: number): number;
  /**
   * Puts the selected rows from `first` on together from their pieces, at `to`. It stops at a row that it hands back, or
   * that does not fit before `limit`, and returns that row's place in SELECTED. The text ends at STOPPED_AT.
   */
  weaveCells(first: number, count: number, pieces: number, to: number, limit: number): number;
}
