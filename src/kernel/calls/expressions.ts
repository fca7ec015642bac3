/** The kernel's functions for expressions. They work in the region that `regions/expressions.ts` lays out. */
export interface ExpressionCalls {
  /** Lists where the first `fields` fields of each row of `Kernel.rows` lie, and where the rest of the row lies. */
  splitRowFields(count: number, fields: number): void;
  /**
   * Lists the fields of up to a batch of lines. Returns the number of lines, and leaves the next one's address at
   * STOPPED_AT.
   */
  splitLineFields(from: number, end: number, fields: number): number;
  /**
   * Parses the selected rows' cells into VALUES and SCALES, and lists the rows that it hands back. `scale` says how to
   * read times, or is 0 for decimals.
   */
  readValueCells(pair: number, count: number, scale: number): void;
  /**
   * Narrows SELECTED to the rows whose cell lies within both bounds, and those that are handed back. Returns their
   * number.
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
  /** Narrows SELECTED to the rows whose cell is among LISTED_TEXTS, or is not if `isNegated`. Returns their number. */
  keepListedCells(pair: number, count: number, texts: number, isNegated: boolean): number;
  /**
   * Returns 0 if a column certainly has no null in its first rows. The null marker is given by its length and first
   * byte.
   */
  mayHaveNullCells(pair: number, rows: number, markerLength: number, markerStart: number): number;
  /** Copies the selected rows' 32-bit integers of one list to the start of another, which may be the same. */
  gatherSelected(to: number, from: number, count: number): void;
  /** Writes the selected decimals as text at `to`, lists where each cell lies, and returns the end of the text. */
  spellDecimalCells(pair: number, count: number, to: number): number;
  /**
   * Puts the selected rows together from their pieces, at `to`. It stops at a row that it hands back, or that does not
   * fit before `limit`, and returns that row's index in SELECTED. STOPPED_AT gets the end of the text.
   */
  weaveCells(first: number, count: number, pieces: number, to: number, limit: number): number;
}
