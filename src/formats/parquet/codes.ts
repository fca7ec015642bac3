// The numbers that the TypeScript and the WebAssembly of this folder agree on.

/** A cell is a value's address and its length, a word each. A list of them is a column's part of a batch. */
export const CELL_BYTES = 8;
/** As a cell's length: a null that is no part of any key. */
export const NO_KEY = -1;

/** Loads and stores may pass the end of a range by less than this, so each allocation has that much more. */
export const SLACK = 64;

// What a leaf's bytes mean.
export const BYTES = 0;
export const BOOLEAN = 1;
export const SIGNED = 2;
export const UNSIGNED = 3;
/** In an INT32 or an INT64. */
export const DECIMAL = 4;
/** In bytes, the most significant first. */
export const WIDE_DECIMAL = 5;
export const FLOAT = 6;
export const DATE = 7;
export const TIME = 8;
export const TIMESTAMP = 9;
export const INT96 = 10;
export const UUID = 11;
export const DURATION = 12;
// The TypeScript spells the values of the kinds from here on.
/** A float of 32 bits in a column of doubles. */
export const WIDENED_FLOAT = 13;
export const PERIOD = 14;

// Spellings.
export const CSV = 1;
export const LITERAL = 2;
export const CELLS = 3;

// A reader of runs, which is how levels and a dictionary's indexes are stored.
export const RUNS_BYTES = 32;

// A slot of a row: the list that its cells are in, and the byte that follows them.
export const SLOT_LIST = 0;
export const SLOT_CLOSER = 4;
export const SLOT_BYTES = 8;

// A row's tag stands in the place of the cells that pass through. It is ESCAPE, this letter, and the row's number
// within its block as four letters of six bits each.
export const TAG_LETTER = 0x52;
export const TAG_BYTES = 6;
export const MOST_TAGGED_ROWS = 1 << 23;
// A set of distinct lines starts with three words: where its text ends, its number of lines, and whether its hash table
// has found any line. Then comes that table, whose slots each have a line's place within the set, and its index above
// a byte of its hash. The text follows.
export const SET_END = 0;
export const SET_LINES = 4;
export const SET_HAS_FOUND = 8;
export const SET_SLOTS = 16;
/** In a list of indexes, this stands for a null. */
export const NO_VALUE = -1;

// Why a page can't be read.
export const ENDS_EARLY = 0;
export const BAD_SNAPPY = 1;
export const BAD_RUNS = 2;
export const BAD_INDEX = 3;
export const BAD_DELTAS = 4;
export const BAD_TIME = 5;

/** The size of an entry's key in the hash table of a dictionary that is being written. */
export const KEY_BYTES = 16;
