/** The kernel's functions for the text lines that pass from the mapper to the reducer in a pipe. */
export interface LineCalls {
  /** Writes the mapper's line for each row of the batch, and returns the row at which it stopped. */
  tagRows(from: number, count: number, outputLength: number): number;
  /** Copies the mapper's lines to `to` in the order of their keys. */
  sortLines(from: number, end: number, to: number, scratch: number): void;
  /** Joins the reducer's sorted lines, and returns the address of the first line that it did not join. */
  joinLines(from: number, outputLength: number, enough: number): number;
}
