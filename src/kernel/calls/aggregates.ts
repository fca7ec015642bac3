/** The kernel's functions for a table of groups. They work in the region that `regions/aggregates.ts` lays out. */
export interface AggregateCalls {
  /**
   * Gives each selected row the number of its group, and adds new keys to the hash table of groups, whose slots and
   * `keyStarts` must have room for them. Returns the index of the first row whose key's text does not fit, or `count`.
   */
  numberGroupKeys(
    starts: number,
    ends: number,
    count: number,
    slots: number,
    slotMask: number,
    keyStarts: number,
    hashMask: number,
  ): number;
  /** Adds the chosen rows to their groups' count or sum. Returns the index of the first row handed back, or `count`. */
  addToLane(count: number, counts: number, units: number, scales: number): number;
  /**
   * Merges the saved count or sum at the start of each row of `Kernel.rows` into its group, and moves the row's start
   * past it. Returns the row that it hands back, or `count`.
   */
  mergeLane(first: number, count: number, counts: number, units: number, scales: number): number;
  /**
   * Offers the chosen rows' cells to their groups' `min`, `max`, `first` or `last`, from the index `first` on. Returns
   * the index of the first row handed back, or `count`.
   */
  addExtremes(first: number, count: number, records: number, sign: number, starts: number, ends: number): number;
  /** Merges each row's saved `min`, `max`, `first` or `last` into its group. Returns a row handed back, or `count`. */
  mergeExtremes(first: number, count: number, records: number, sign: number): number;
  /**
   * Adds the chosen rows' cells to their groups' distinct values, in the table that `set` describes. Returns the index
   * of the first row handed back, or `count`.
   */
  addDistinct(count: number, set: number, starts: number, ends: number): number;
  /** Merges each row's saved distinct values into its group. Returns the row that it hands back, or `count`. */
  mergeDistinct(first: number, count: number, set: number): number;
  /**
   * Writes up to a batch of groups at GROUP_TEXT, as many as fit, and returns their number. Each group is its key,
   * followed by its finished cells and a line break, or else by its saved state. The WRITTEN lists get their positions.
   */
  writeGroups(first: number, end: number, keyStarts: number, lanes: number, isFinished: boolean): number;
}
