// These constants are shared by the Parquet format's TypeScript and its WebAssembly.

/** The size of one cell in a list of cells: the address of its bytes and their length, as two 32-bit words. */
export const CELL_BYTES = 8;
/** A cell with this length is a null in a key column, so its row has a null key. */
export const NO_KEY = -1;

/** Every allocation has this many spare bytes, because wide loads and stores may run past the end of a range. */
export const SLACK = 64;

// These kinds say how the stored bytes of a leaf column are to be read.
export const BYTES = 0;
export const BOOLEAN = 1;
export const SIGNED = 2;
export const UNSIGNED = 3;
/** A decimal that is stored in an INT32 or an INT64. */
export const DECIMAL = 4;
/** A decimal that is stored as an array of bytes, with the most significant byte first. */
export const WIDE_DECIMAL = 5;
export const FLOAT = 6;
export const DATE = 7;
export const TIME = 8;
export const TIMESTAMP = 9;
export const INT96 = 10;
export const UUID = 11;
export const DURATION = 12;
// Values of the following kinds are turned into text by the TypeScript fallback, and not by the WebAssembly.
/** A 32-bit float in a column that has been widened to doubles. */
export const WIDENED_FLOAT = 13;
export const PERIOD = 14;

// These are the styles in which a cell can be quoted and escaped, as in formats/spelling.ts.
export const CSV = 1;
export const LITERAL = 2;
export const CELLS = 3;

// The size of the state of an RLE decoder, which reads levels and dictionary indexes.
export const RUNS_BYTES = 32;

// A slot describes one position in a row: the address of the list that has its cells, and the byte that follows each.
export const SLOT_LIST = 0;
export const SLOT_CLOSER = 4;
export const SLOT_BYTES = 8;

// A row tag stands in a row in place of the cells that pass through. The tag is the byte ESCAPE, then TAG_LETTER, and
// then the row's number within its block as four letters of six bits each.
export const TAG_LETTER = 0x52;
export const TAG_BYTES = 6;
export const MOST_TAGGED_ROWS = 1 << 23;
// A set of distinct lines starts with three words: where its text ends, its number of lines, and whether any line has
// been found in it again. A hash table follows, and then the text. Each slot of the table has a line's offset within
// the set, and the line's index packed above one byte of its hash.
export const SET_END = 0;
export const SET_LINES = 4;
export const SET_HAS_FOUND = 8;
export const SET_SLOTS = 16;
/** In a list of indexes into a column's values, this index stands for a null. */
export const NO_VALUE = -1;

// These codes are the reasons that the WebAssembly can give for a page that it cannot read.
export const ENDS_EARLY = 0;
export const BAD_SNAPPY = 1;
export const BAD_RUNS = 2;
export const BAD_INDEX = 3;
export const BAD_DELTAS = 4;
export const BAD_TIME = 5;

/** The size of an entry's key in the hash table of a dictionary that is being written. */
export const KEY_BYTES = 16;
