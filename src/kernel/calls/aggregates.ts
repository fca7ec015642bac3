/** The kernel's functions for a table of groups. They work in the region that `regions/aggregates.ts` lays out. */
export interface AggregateCalls {
  /**
   * Numbers the keys of the chosen rows, whose ranges are in two lists, and adds the new ones to the table. The slots and
   * `keyStarts` must have room for them. Returns the place of the first key whose text has no room, or `count`.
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
  /** Adds the chosen rows to their groups in a lane. Returns the place of the first that it hands back, or `count`. */
  addToLane(count: number, counts: number, units: number, scales: number): number;
  /**
   * Merges the saved state at the start of each row of `Kernel.rows` into a lane, and moves the row's start past it.
   * Returns the row that it hands back, or `count`.
   */
  mergeLane(first: number, count: number, counts: number, units: number, scales: number): number;
  /** Does as `addToLane` for an extreme, from the place `first` on. The rows' cells are in two lists of addresses. */
  addExtremes(first: number, count: number, records: number, sign: number, starts: number, ends: number): number;
  /** Does as `mergeLane` for an extreme. */
  mergeExtremes(first: number, count: number, records: number, sign: number): number;
  /** Does as `addToLane` for `count(distinct)`. `set` is the address of the words that describe its table. */
  addDistinct(count: number, set: number, starts: number, ends: number): number;
  /** Does as `mergeLane` for `count(distinct)`. */
  mergeDistinct(first: number, count: number, set: number): number;
  /**
   * Writes up to a batch of groups at GROUP_TEXT, as many as there is room for, and returns their number. Each is
   * its key, followed by finished cells and a line break, or else by its saved state. The WRITTEN lists say where.
   */
  writeGroups(first: number, end: number, keyStarts: number, lanes: number, isFinished: boolean): number;
}
