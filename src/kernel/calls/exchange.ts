/**
 * The kernel's functions for putting rows into partitions, and for sorting and merging them. The partition of each row of
 * the batch is listed at PICKED. `../entries.ts` has the layout of entries, items, slots and split points.
 */
export interface ExchangeCalls {
  /** Chooses partitions by the hash of the key. Rows with a null key go round the partitions, from `turn` on. */
  hashPartitions(count: number, seed: number, partitions: number, turn: number): void;
  /** Fills in the eight leading bytes of each split point, and returns how many bytes all their keys start with. */
  preparePoints(points: number, pointCount: number): number;
  /** Chooses partitions by counting the split points at or below the key. Null keys go after the last range. */
  rangePartitions(count: number, points: number, pointCount: number, shared: number): void;
  /**
   * Appends an entry and an item for each row, and returns the row at which it ran out of room. The entries' new length is
   * left at OUTPUT_LENGTH, and the bytes of the new items at WRITTEN.
   */
  gatherRows(count: number, entries: number, length: number, capacity: number, items: number): number;
  /** Adds up the bytes and the rows that the items give each partition. */
  measureItems(items: number, end: number, sizes: number, rowCounts: number): void;
  /** Copies each item's entry to the place of its partition, and moves that place on. */
  scatterItems(items: number, end: number, entries: number, to: number, places: number): void;
  /** Makes a batch of the entries from this address on, and returns the address of the next. ROW_COUNT has its size. */
  readEntries(from: number, end: number): number;

  /** Makes a slot for each entry, and sorts the slots by key. It needs as much room again after the slots. */
  sortEntries(from: number, end: number, slots: number): void;
  /** Writes the rows of these slots, and returns the slot at which it stopped: the first of a key, or `end`. */
  writeSorted(from: number, end: number, outputLength: number, enough: number): number;
  /**
   * Joins the keys of these slots, at most a batch of them, and returns the slot at which it stopped. Entries from
   * `rightStart` on are the right table's. It hands back a key that repeats in a table whose bit is set in `checked`, and
   * one that multiplies left rows beyond `leastProduct`. PICKED gets each table's unmatched rows, then its matched ones,
   * and then the left rows that were left over under PAIRS_IN_TURN.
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
