/**
 * The kernel's functions for as-of and range joins. Those that prefetch return a number that means nothing, and is
 * there only so that the compiler keeps their reads.
 */
export interface OrderedCalls {
  /** Fills GROUPS with the number of each row's key in the build side. */
  findGroups(count: number, hashMask: number): number;
  /** Fills `found` with the first position in each row's group whose value is not below the row's own. */
  searchValues(values: number, raise: number, found: number, count: number): number;
  prefetchRanges(count: number): number;
  /**
   * Lists the partners of some rows, and returns the row to go on from. If that is `from`, the row is handed back. With
   * `takesAll` the partners are marked as matched and listed as entries, and otherwise only their positions are listed.
   */
  listRanges(from: number, count: number, takesAll: boolean): number;
  /**
   * Marks the first `count` right rows in PARTNERS as matched, and replaces their positions there with their entries.
   */
  takePartners(count: number): number;
  /** Writes the rows' pairs until the output has `enough` bytes, and returns the row at which it stopped. */
  writeWholePairs(
    from: number,
    to: number,
    first: number,
    outputLength: number,
    enough: number,
    delimiter: number,
    skipsUnmatched: boolean,
  ): number;
}
