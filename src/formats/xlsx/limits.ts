// The limits of Excel.
export const MOST_ROWS = 1_048_576;
export const MOST_COLUMNS = 16_384;
export const LONGEST_TEXT = 32_767;
export const SHOWN_DIGITS = 15;

/** Returns the letters by which Excel names a column: A for column 0, and AA for column 26. */
export const lettersOf = (column: number): string =>
  (column < 26 ? '' : lettersOf(Math.floor(column / 26) - 1)) + String.fromCharCode(0x41 + (column % 26));
