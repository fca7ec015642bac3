// How a diff tells the kernel what to compare and to write. The program lies at WRITE_PROGRAM, and all places are in bytes.

/** A list of the columns, each laid out as below. It is empty if they are too many, and no cells are then compared. */
export const COLUMNS = 0;
/** A list of the numbers of the key's columns. */
export const KEY_COLUMNS = 8;
/** A list of the texts that are null, each as an address and a length. */
export const NULL_TEXTS = 16;
/** What a null is written as. */
export const NULL_OUTPUT = 24;
/** The words `changed`, `removed` and `added`, each as an address and a length. */
export const CHANGE_WORDS = 32;
/** How many cells of a row are written. It is zero if the result has a row for each changed cell. */
export const ROW_WIDTH = 56;
export const HAS_KEY = 60;
/** Trimming or folding may make two texts equal, so the kernel can't tell that they differ. */
export const FOLDS_TEXT = 64;
/** The kernel adds to a word here for each of the kinds below. */
export const KEY_COUNTS = 68;
export const DIFF_HEADER_BYTES = 96;

// What the kernel counts: rows, but keys under REPEATED. The first four are also the bits by which the kernel is told to
// hand back every key that has such a row.
export const CHANGED = 0;
export const REMOVED = 1;
export const ADDED = 2;
export const REPEATED = 3;
export const SAME = 4;
export const KEY_KINDS = 5;

// A column.
export const COLUMN_KIND = 0;
export const COLUMN_NAME = 4;
/** For times and durations, the scale of the old table and then that of the new one. */
export const COLUMN_SCALES = 12;
/** A longer number is handed back, as it may be a float whose spelling has lost digits. */
export const COLUMN_LONGEST_NUMBER = 20;
/** The two bounds of a tolerance as floats: an amount, and a share of the old number. */
export const COLUMN_AMOUNT = 24;
export const COLUMN_SHARE = 32;
/** The kernel adds to this the number of rows in which the column changed. */
export const COLUMN_CHANGES = 40;
/** The kernel keeps here where the cell starts and ends in the old row, then in the new row, and whether it changed. */
export const COLUMN_CELLS = 44;
export const COLUMN_IS_CHANGED = 60;
export const COLUMN_BYTES = 64;

// The kinds of column.
export const KEY_COLUMN = 0;
export const TEXT_COLUMN = 1;
export const CASELESS_COLUMN = 2;
export const NUMBER_COLUMN = 3;
export const TIME_COLUMN = 4;
/** The kernel hands back lists and objects whose bytes differ. */
export const NESTED_COLUMN = 5;

/** This is the first word of a sort slot whose row has been cancelled by one with the same bytes. */
export const CANCELLED = -2;
