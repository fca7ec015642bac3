/**
 * The kernel's functions for as-of and range joins. Those that prefetch return a number that means nothing, and is
 * there only so that the compiler keeps their reads.
 */
export interface OrderedCalls {
  /** Looks up each left row's key, and stores in GROUPS the number of the group of right rows that has that key. */
  findGroups(count: number, hashMask: number): number;
  /** Fills `found` with the first position in each row's group whose value is not below the row's own. */
  searchValues(values: number, raise: number, found: number, count: number): number;
  prefetchRanges(count: number): number;
  /**
   * Lists the matching right rows for the left rows from `from` on, and returns the row to go on from. If that is
   * `from` itself, the TypeScript fallback must take that row. With `takesAll` the right rows are marked as matched and
   * listed by address, and otherwise only their positions in the sorted order are listed.
   */
  listRanges(from: number, count: number, takesAll: boolean): number;
  /**
   * Marks the first `count` right rows in the list PARTNERS as matched. The list has their positions in the sorted
   * order, which are replaced with the rows' addresses.
   */
  takePartners(count: number): number;
  /**
   * Writes each left row beside each right row that it matched, until the output has `enough` bytes. Returns the left
   * row at which it stopped.
   */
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
