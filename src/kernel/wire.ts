// The mapper writes each key as pairs of digits, which docs/wire-format.md describes. This file has those codes, and
// the layout of the blocks of settings by which the kernel writes and joins such lines.

export const END = 0;
export const PART_SEPARATOR = 1;
export const CONTROL = 3;
export const PRINTABLE_SHIFT = 28;
export const LAST_PRINTABLE = 0x7a;
export const HIGH = 95;
export const NULL = 99;

// The kernel's settings for a mapper have the table's tag with its tab, and a table of the digits that encode each byte
// of a key.
export const TAG = 0;
export const CODES = 8;
export const TAGGING_HEADER_BYTES = 16;

/** While the mapper sorts lines, each one's address and length take this many bytes. */
export const LINE_PLACE_BYTES = 8;

// The kernel's settings for a reducer have two texts for each of the two tables: its tag with its tab, and the filler
// for a missing row.
export const TAGS = 0;
export const FILLERS = 16;
export const WRITTEN_TABLES = 32;
export const WRITTEN_DELIMITER = 36;
/** Bits 1, 2 and 3 say whether a key that only the left table has, only the right one, or both, is in the result. */
export const WRITTEN_KEYS = 40;
export const JOINING_HEADER_BYTES = 44;

// The reducer leaves this many counts in PICKED: each table's unmatched rows, and then each table's matched rows.
export const LINE_COUNTS = 4;
