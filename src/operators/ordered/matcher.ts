/** Finds the partners of a `Probe`'s rows in the build side, and marks each partner as matched. */
export interface Matcher {
  /**
   * Does the part of the search for partners that is quicker for a whole batch of left rows at once. Call it after each
   * `Probe.load`.
   */
  prepare(): void;
  /** Finds the partners of the row `from` and of some rows after it. Returns the first row that it has not handled. */
  find(from: number): number;
  /** The number of partners of each row that the last call of `find` handled. */
  readonly counts: Int32Array;
  /**
   * The addresses of the partners' entries, grouped by left row. Each left row's partners are in the order of the right
   * file.
   */
  readonly partners: Int32Array;
}
