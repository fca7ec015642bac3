/** The kernel's functions for a diff. The entries of a partition lie one after another, with the old table's first. */
export interface DiffCalls {
  /**
   * Takes the rows out of the batch that equal their record in the list `heads`, marks all those records, and returns
   * how many rows remain. Unless the batch `isInKernel`, no row is taken out.
   */
  dropHeldRows(count: number, heads: number, isInKernel: boolean): number;
  /**
   * Makes a batch of the page's rows that were not cancelled by their key's only new row, and returns their number. It
   * leaves at MATCHED_ROWS how many of them have met an equal row.
   */
  listUnsettledRows(page: number, onlyIfMetEqual: boolean): number;

  /**
   * Drops the keys that have one row in each table, with the same bytes, and moves the other entries together. It returns
   * their new end, and leaves at CURSOR where the new table's now start, and at ROW_COUNT how many there are.
   */
  dropEqualKeys(from: number, newStart: number, end: number, oldRows: number, spare: number, hashMask: number): number;
  /**
   * Compares the rows of these sorted slots key by key, and writes how they differ. It returns the slot at which it stopped,
   * having written nothing for that key. `handedBack` has a bit for each kind of key that it must stop at. PICKED gets the
   * entries of the keys that have only one row, and ROW_COUNT their number.
   */
  diffKeys(
    from: number,
    end: number,
    newStart: number,
    handedBack: number,
    outputLength: number,
    enough: number,
  ): number;
}
