// What the TypeScript and the WebAssembly of this folder share: the traits that a cell can have, and places in memory.

// Each value has one of these kinds.
export const TEXT = 1;
export const NUMBER = 1 << 1;
export const BOOLEAN = 1 << 2;
export const DATE = 1 << 3;
export const LOCAL_TIMESTAMP = 1 << 4;
export const UTC_TIMESTAMP = 1 << 5;
export const KINDS = (1 << 6) - 1;

// The traits of numbers.
/** No program would write the number in this way: `007`, `+1`, `.5`, `1e3` or `-0`. It is probably a code. */
export const ODD_SPELLING = 1 << 6;
export const INTEGER = 1 << 7;
/** The number ends like `3.0`. */
export const POINT_ZERO = 1 << 8;
/** The number has a longer fraction that ends in a zero, like `1.50`. */
export const TRAILING_ZERO = 1 << 9;
/** A double has this spelling, but a decimal does not: `2.5e-08` or `-0.0`. */
export const FLOAT_ONLY = 1 << 10;
/** A double would not give all the number's digits back. */
export const BEYOND_DOUBLE = 1 << 11;
export const BEYOND_INT64 = 1 << 12;

/** The timestamp lies outside the years that 64 bits of nanoseconds can count. */
export const FAR_YEAR = 1 << 13;
/** The cell is a null that is spelled as text, or is a piece of JSON. A typed column needs it spelled anew. */
export const NEEDS_RESPELLING = 1 << 14;

// Each column has a record of these words. The first four sum its cells up.
export const TRAITS = 0;
export const MOST_WHOLE_DIGITS = 4;
/** These two count the digits after the point, in numbers and in the seconds of timestamps. */
export const LEAST_SCALE = 8;
export const MOST_SCALE = 12;
export const SUMMARY_WORDS = 4;
/** The column's null marker. The length is NO_MARKER if no text is null, as in a typed table. */
export const MARKER = 16;
export const MARKER_LENGTH = 20;
export const NO_MARKER = -1;
export const COLUMN_BYTES = 24;

/** Any longer cell is text. */
export const LONGEST_VALUE = 100;

// The module's memory. A window is followed by spare bytes, as loads take 64 bytes at a time.
export const OUTPUT_LENGTH = 1024;
/** The ends of the cells in a stretch of the window are listed here. */
export const ENDS = 2048;
export const STRETCH_BYTES = 2048;
export const WINDOW = ENDS + 4 * STRETCH_BYTES + 64;
export const WINDOW_BYTES = 1 << 16;
export const OUTPUT = WINDOW + WINDOW_BYTES + 64;
/** A window of empty cells grows to three times its size. The columns' markers follow their records. */
export const COLUMNS = OUTPUT + 3 * WINDOW_BYTES + 64;
