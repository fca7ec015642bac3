/** The kernel's functions for scanning text into batches of rows. */
export interface ScanCalls {
  /** Indexes the rows and cells in a window of text, from the start of a row on. */
  indexWindow(from: number, to: number, isNewWindow: boolean): void;
  /** Adds the indexed rows to the batch, and returns a code that says why it stopped. */
  scanRows(): number;
  skipRow(next: number): boolean;
  /** Makes a batch of the lines between a chain's steps, and returns how many keys it handed back. */
  scanCarriedRows(end: number): number;
  /** Makes a batch of the lines between two stages, and returns the address at which it stopped. */
  scanKeyedLines(from: number, end: number): number;
  /** Normalises the batch's keys from the row `from` on, and returns the row at which it stopped. */
  normaliseKeys(from: number, count: number): number;
}
