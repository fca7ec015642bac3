/** The kernel's functions for the lines between the bare mapper and reducer. */
export interface LineCalls {
  /** Returns the row at which it stopped. */
  tagRows(from: number, count: number, outputLength: number): number;
  /** Copies the lines to `to` in the order of their keys. */
  sortLines(from: number, end: number, to: number, scratch: number): void;
  /** Returns where the first key that it left starts. */
  joinLines(from: number, outputLength: number, enough: number): number;
}
