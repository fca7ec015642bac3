/** The kernel's functions for scanning text into batches of rows. */
export interface ScanCalls {
  /** Indexes the rows and cells in a window of text, from the start of a row on. */
  indexWindow(from: number, to: number, isNewWindow: boolean): void;
  /** Adds to the batch the rows whose ends have been found in the text, and returns a code that says why it stopped. */
  scanRows(): number;
  skipRow(next: number): boolean;
  /**
   * Makes a batch of the lines that one join of a chain of joins wrote for the next. Returns how many of their keys are
   * left to the TypeScript fallback.
   */
  scanCarriedRows(end: number): number;
  /**
   * Makes a batch of lines that an earlier stage of the job wrote with their key in front. Returns the address at which
   * it stopped.
   */
  scanKeyedLines(from: number, end: number): number;
  /** Normalises the batch's keys from the row `from` on, and returns the row at which it stopped. */
  normaliseKeys(from: number, count: number): number;
}
