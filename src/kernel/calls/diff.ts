/** The kernel's functions for a diff. The entries of a partition lie one after another, with the old table's first. */
export interface DiffCalls {
  /**
   * Drops the rows of a diff's new table that equal the old row with their key, whose record is in the list `heads`. It
   * marks every old record whose key occurred, and returns how many rows remain. No row is dropped unless the batch
   * lies in the kernel's memory.
   */
  dropHeldRows(count: number, heads: number, isInKernel: boolean): number;
  /**
   * Makes a batch of a page's old rows that still need diffing, and returns their number. A row needs none if its key
   * had exactly one new row, and that was equal. MATCHED_ROWS gets how many of the listed rows met an equal row.
   */
  listUnsettledRows(page: number, onlyIfMetEqual: boolean): number;

  /**
   * Drops the keys that have one identical row in each table of a diff, moves the other rows together, and returns
   * their end. CURSOR gets the start of the new table's rows, and ROW_COUNT the number of rows that remain.
   */
  dropEqualKeys(from: number, newStart: number, end: number, oldRows: number, spare: number, hashMask: number): number;
  /**
   * Compares the rows of sorted slots key by key, and writes how they differ. Returns the slot at which it stopped,
   * with nothing written for that key. `handedBack` has a bit for each kind of change that is left to the TypeScript
   * fallback. PICKED gets the entries of the keys that have only one row, and ROW_COUNT their number.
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
