/**
 * The kernel's functions for putting rows into partitions, and for sorting and merging them. The partition of each row of
 * the batch is listed at PICKED. `../entries.ts` has the layout of entries, items, slots and split points.
 */
export interface ExchangeCalls {
  /** Chooses each row's partition by the hash of its key. Rows with a null key go round-robin, starting from `turn`. */
  hashPartitions(count: number, seed: number, partitions: number, turn: number): void;
  /** Prepares split points for searching, and returns the length of the prefix that all their keys share. */
  preparePoints(points: number, pointCount: number): number;
  /**
   * Assigns each row to a range partition, by counting the boundary keys at `points` that are at or below its key. Rows
   * with a null key get a partition after the last range.
   */
  rangePartitions(count: number, points: number, pointCount: number, shared: number): void;
  /**
   * Appends each row and its key to the buffer `entries`, and notes the row's partition in the list `items`. Returns
   * the row at which it ran out of room, or `count`. OUTPUT_LENGTH gets the buffer's new length, and WRITTEN the number
   * of bytes added to the list.
   */
  gatherRows(count: number, entries: number, length: number, capacity: number, items: number): number;
  /** Adds up the bytes and the rows that each partition will receive. */
  measureItems(items: number, end: number, sizes: number, rowCounts: number): void;
  /** Copies each gathered row to its partition's write position, and advances that position. */
  scatterItems(items: number, end: number, entries: number, to: number, places: number): void;
  /**
   * Makes a batch of a partition's rows from the address `from` on, and returns the address of the first row left over.
   * ROW_COUNT gets the batch's size.
   */
  readEntries(from: number, end: number): number;

  /**
   * Makes a sort slot for each entry, and sorts the slots by key. As much memory again must be free after the slots.
   */
  sortEntries(from: number, end: number, slots: number): void;
  /**
   * Writes rows to the output in the order of their sort slots. Returns the slot at which it stopped, which is the
   * first slot of a key, or `end`.
   */
  writeSorted(from: number, end: number, outputLength: number, enough: number): number;
  /**
   * Merge-joins up to a batch of sorted slots, and returns the slot at which it stopped. Entries from `rightStart` on
   * are the right table's. A key is handed back if it repeats in a table whose bit is set in `checked`, or if it
   * multiplies left rows into more than `leastProduct` pairs. PICKED gets counts: each table's unmatched rows, each
   * table's matched rows, and the left rows that found no partner under PAIRS_IN_TURN.
   */
  mergeKeys(
    from: number,
    end: number,
    rightStart: number,
    actions: number,
    checked: number,
    leastProduct: number,
    outputLength: number,
    enough: number,
  ): number;
}
