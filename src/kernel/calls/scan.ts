/** The kernel's functions for scanning text into batches of rows. */
export interface ScanCalls {
  /** Finds the rows and cells of the window from here on. */
  indexWindow(from: number, to: number, isNewWindow: boolean): void;
  /** Adds rows to the batch, and returns why it stopped. */
  scanRows(): number;
  skipRow(next: number): boolean;
  /** Makes a batch of the lines between a chain's steps, and returns how many keys it handed back. */
  scanCarriedRows(end: number): number;
  /** Makes a batch of the lines between two stages, and returns where it stopped. */
  scanKeyedLines(from: number, end: number): number;
  /** Rewrites the batch's keys from this row on, and returns the row at which it stopped. */
  normaliseKeys(from: number, count: number): number;
}
