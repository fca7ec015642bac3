// The digits of keys on the wire, and the programs by which the kernel writes and joins its lines.

export const END = 0;
export const PART_SEPARATOR = 1;
export const CONTROL = 3;
export const PRINTABLE_SHIFT = 28;
export const LAST_PRINTABLE = 0x7a;
export const HIGH = 95;
export const NULL = 99;

// The mapper's program: a tag with its tab, and each byte's digits as a word.
export const TAG = 0;
export const CODES = 8;
export const TAGGING_HEADER_BYTES = 16;

/** While the mapper sorts lines, each one's address and length take this many bytes. */
export const LINE_PLACE_BYTES = 8;

// The reducer's program. For each of two tables: its tag with its tab, and what stands for its missing row.
export const TAGS = 0;
export const FILLERS = 16;
export const WRITTEN_TABLES = 32;
export const WRITTEN_DELIMITER = 36;
/** Bits 1, 2 and 3 say whether a key that only the left table has, only the right one, or both, is in the result. */
export const WRITTEN_KEYS = 40;
export const JOINING_HEADER_BYTES = 44;

// What the reducer has counted, as words in PICKED: each table's unmatched rows, then each one's matched rows.
export const LINE_COUNTS = 4;
