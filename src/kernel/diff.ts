// The layout of the program that tells the kernel what a diff compares and writes. The program is a block of data at
// WRITE_PROGRAM, and all offsets are in bytes.

/** The list of the diff's columns. If there are too many, the list is empty and the kernel compares no cells. */
export const COLUMNS = 0;
/** The list of the numbers of the columns that make up the diff's key. */
export const KEY_COLUMNS = 8;
/** The list of the texts that count as null, each as an address and a length. */
export const NULL_TEXTS = 16;
/** The text that is written for a null. */
export const NULL_OUTPUT = 24;
/** The words `changed`, `removed` and `added`, each as an address and a length. */
export const CHANGE_WORDS = 32;
/**
 * The number of cells that a result row copies from a table. It is zero if the result has a row for each changed cell.
 */
export const ROW_WIDTH = 56;
export const HAS_KEY = 60;
/**
 * This flag is set if texts are trimmed or folded, in which case different bytes do not prove that two cells differ.
 */
export const FOLDS_TEXT = 64;
/** The kernel's counts, with one 32-bit integer each for CHANGED, REMOVED, ADDED, REPEATED and SAME. */
export const KEY_COUNTS = 68;
export const DIFF_HEADER_BYTES = 96;

// The kinds of outcome that the kernel counts. REPEATED counts keys, and the others count rows. The first four are also
// bit numbers in the mask that tells the kernel which keys to hand back.
export const CHANGED = 0;
export const REMOVED = 1;
export const ADDED = 2;
export const REPEATED = 3;
export const SAME = 4;
export const KEY_KINDS = 5;

// The layout of one column's entry in the block of settings that tells the kernel what a diff compares.
export const COLUMN_KIND = 0;
export const COLUMN_NAME = 4;
/**
 * Two 32-bit integers of packed settings (see scales.ts) say how a column's times or durations are parsed: one for the
 * old table, and then one for the new table.
 */
export const COLUMN_SCALES = 12;
/** A number of more bytes than this is handed back, as it may be a float whose spelling has lost digits. */
export const COLUMN_LONGEST_NUMBER = 20;
/** A column's tolerance is two floats: an absolute amount, and a share of the old number. */
export const COLUMN_AMOUNT = 24;
export const COLUMN_SHARE = 32;
/** The kernel counts here the rows in which the column changed. */
export const COLUMN_CHANGES = 40;
/** The kernel notes here where the column's cell starts and ends in the old row, and then in the new row. */
export const COLUMN_CELLS = 44;
export const COLUMN_IS_CHANGED = 60;
export const COLUMN_BYTES = 64;

// A column's kind says how the diff compares its cells.
export const KEY_COLUMN = 0;
export const TEXT_COLUMN = 1;
export const CASELESS_COLUMN = 2;
export const NUMBER_COLUMN = 3;
export const TIME_COLUMN = 4;
/**
 * The kind of a column that holds lists or objects. If the bytes of its old and new cell differ, the kernel leaves the
 * rows to the TypeScript fallback.
 */
export const NESTED_COLUMN = 5;

/** This is the first 32-bit integer of a sort slot whose row has been cancelled by one with the same bytes. */
export const CANCELLED = -2;
