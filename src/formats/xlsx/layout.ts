// The codes and the places in memory on which this format's TypeScript and its WebAssembly agree.

// These codes say how a style shows a number, or which type a written column has.
export const AS_NUMBER = 0;
export const AS_DATE = 1;
export const AS_TIME = 2;
export const AS_TIMESTAMP = 3;
export const AS_INSTANT = 4;
/**
 * A number in this style is not rounded to Excel's 15 digits, and a text that spells a number is read as that number.
 */
export const AS_EXACT = 5;
export const AS_BOOLEAN = 6;
export const AS_OTHER = 7;

// These codes say what a cell of a sheet holds.
export const NUMBER_CELL = 0;
export const ISO_CELL = 1;
export const TEXT_CELL = 2;
export const SHARED_CELL = 3;
export const BOOLEAN_CELL = 4;
export const FORMULA_TEXT_CELL = 5;
export const ERROR_CELL = 6;

// These bits mark dates and times, in addition to the bits for JSON's kinds of value in ../jsonl/layout.ts.
export const DATE = 1 << 16;
export const TIME = 1 << 17;
export const TIMESTAMP = 1 << 18;
export const INSTANT = 1 << 19;

// These are the numbers of the styles in a workbook that mrjoin writes.
export const QUOTED_STYLE = 1;
export const INTEGER_STYLE = 2;
export const DATE_STYLE = 3;
export const TIME_STYLE = 4;
export const TIMESTAMP_STYLE = 5;
export const INSTANT_STYLE = 6;
export const EXACT_STYLE = 7;
export const HEADER_STYLE = 8;

// A summary describes one cell's value, or all the values of a column. Its fields are those of `Seen` in ../jsonl/seen.ts.
export const SUMMARY_BYTES = 24;
export const KINDS = 0;
export const WHOLE_DIGITS = 4;
export const SCALE = 8;
export const COLUMN = 12;
/** The offset of a summary's total length of text, which is a double and not a 32-bit integer. */
export const TEXT_BYTES = 16;

// These 32-bit integers hold a call's settings and results. The compiler keeps its own tables below them.
const WORDS = 1 << 14;
export const OUTPUT_LENGTH = WORDS;
/** The number of rows or strings that the last call has put into the output. */
export const COUNT = WORDS + 4;
/** The number of the last row that has been read or written. */
export const LAST_ROW = WORDS + 8;
/** The number of the last row that held a value. */
export const LAST_FILLED_ROW = WORDS + 12;
export const PREFIX_LENGTH = WORDS + 16;
export const HEADER_LENGTH = WORDS + 20;
export const COMMENT_LENGTH = WORDS + 24;
/** The day from which the workbook counts its dates, in days since 1970. */
export const EPOCH = WORDS + 28;
export const IS_UNCALCULATED = WORDS + 32;
/** The number of shared strings that are held in WebAssembly memory. */
export const HELD_STRINGS = WORDS + 36;
/**
 * The address of the 32-bit integer that says where the first held string starts. The integers of later strings lie
 * below it.
 */
export const STRING_INDEX = WORDS + 40;

const OVERREAD = 64;
export const SHORT_TEXT_BYTES = 256;
/** The prefix of the tags, such as `x:`. */
export const PREFIX = WORDS + 256;
/** The start of the text that --comment gives, as JSON spells it. */
export const COMMENT = PREFIX + SHORT_TEXT_BYTES;
export const SCRATCH = COMMENT + SHORT_TEXT_BYTES;
export const MOST_STYLES = 1 << 16;
/** One `AS_` code for each style that is read, or for each column that is written. */
export const CODES = SCRATCH + SHORT_TEXT_BYTES;
export const MOST_SUMMARIES = 1 << 14;
/**
 * Space for what type inference needs to know of each cell in one row, or for the ends of the shared strings in the
 * output.
 */
export const CELLS = CODES + MOST_STYLES;
export const COLUMNS = CELLS + MOST_SUMMARIES * SUMMARY_BYTES;
/** The size of the input buffer, which must be able to hold any piece that `unpack` in storage/zip.ts yields. */
export const WINDOW_BYTES = 1 << 19;
export const WINDOW = COLUMNS + MOST_SUMMARIES * SUMMARY_BYTES;
/** A WebAssembly function that converts rows stops and returns once its output has this many bytes. */
export const FULL_OUTPUT = 1 << 20;
export const OUTPUT = WINDOW + WINDOW_BYTES + OVERREAD;
/**
 * The address of the header's cells as JSON. It lies well past the output buffer, so that the last cell or row that is
 * written may overrun FULL_OUTPUT.
 */
export const HEADER = OUTPUT + 4 * FULL_OUTPUT;
export const STRINGS = HEADER + FULL_OUTPUT + OVERREAD;
/**
 * The most bytes of shared strings that are held in WebAssembly memory. Together with the areas above, they must fit
 * within `maximumMemory` in asconfig.json.
 */
export const MOST_HELD_BYTES = 32 << 20;
