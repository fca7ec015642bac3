// These constants are shared by this folder's TypeScript and WebAssembly. They are the traits that a cell can have,
// which are bits that type inference collects, and the layout of the WebAssembly's memory.

// Each cell that is not null has exactly one of these kinds.
export const TEXT = 1;
export const NUMBER = 1 << 1;
export const BOOLEAN = 1 << 2;
export const DATE = 1 << 3;
export const LOCAL_TIMESTAMP = 1 << 4;
export const UTC_TIMESTAMP = 1 << 5;
export const KINDS = (1 << 6) - 1;

// The following traits describe how a number is spelled.
/** The number is probably a code, because no program would write it in this way: `007`, `+1`, `.5`, `1e3` or `-0`. */
export const ODD_SPELLING = 1 << 6;
export const INTEGER = 1 << 7;
/** The number's fraction is a single zero, as in `3.0`. */
export const POINT_ZERO = 1 << 8;
/** The number's fraction has two or more digits and ends in a zero, as in `1.50`. */
export const TRAILING_ZERO = 1 << 9;
/** The number has a spelling that only a float can have, such as `2.5e-08` or `-0.0`. */
export const FLOAT_ONLY = 1 << 10;
/** The number would lose digits if it were converted to a double. */
export const BEYOND_DOUBLE = 1 << 11;
export const BEYOND_INT64 = 1 << 12;

/** The timestamp lies outside the years that 64 bits of nanoseconds can count. */
export const FAR_YEAR = 1 << 13;
/** The cell is a null marker or a piece of JSON, so it has to be rewritten before a typed column can take it. */
export const NEEDS_RESPELLING = 1 << 14;

// Each column has a record with 32-bit integers at these offsets. The first four are the statistics from which its type
// is inferred.
export const TRAITS = 0;
export const MOST_WHOLE_DIGITS = 4;
/** LEAST_SCALE and MOST_SCALE count the digits after the point, in numbers and in the seconds of timestamps. */
export const LEAST_SCALE = 8;
export const MOST_SCALE = 12;
export const SUMMARY_WORDS = 4;
/**
 * The address and length of the column's null marker. The length is NO_MARKER in a typed table, where no text is null.
 */
export const MARKER = 16;
export const MARKER_LENGTH = 20;
export const NO_MARKER = -1;
export const COLUMN_BYTES = 24;

/** A cell with more bytes than this is always taken for text. */
export const LONGEST_VALUE = 100;

// These are addresses in WebAssembly memory. Spare bytes follow the window of input, as it is read 64 bytes at a time.
export const OUTPUT_LENGTH = 1024;
/** The list of the addresses at which the cells end, for the stretch of the input window that is being scanned. */
export const ENDS = 2048;
export const STRETCH_BYTES = 2048;
export const WINDOW = ENDS + 4 * STRETCH_BYTES + 64;
export const WINDOW_BYTES = 1 << 16;
export const OUTPUT = WINDOW + WINDOW_BYTES + 64;
/**
 * The address of the columns' records, which their null markers follow. The output before them has room for three
 * windows, because a window of empty cells grows that much when each becomes a true null.
 */
export const COLUMNS = OUTPUT + 3 * WINDOW_BYTES + 64;
