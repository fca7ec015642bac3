// The layout of the kernel's programs. A program is not code, but a block of 32-bit words that tells a loop what to do.
// Each name here is an offset in bytes, a flag or a code. A list or a text takes two words: its address and its length.

// The header of the scan program, the block of settings that tells the kernel how to read a table's rows.
export const DELIMITER = 0;
export const LINE_END = 4;
export const FLAGS = 8;
export const CELLS_NEEDED = 12;
export const WIDTH = 16;
export const USUAL_WIDTH = 20;
/**
 * In a stream that mixes two tables, rows with this many cells are the other table's and are skipped. Otherwise zero.
 */
export const SKIPPED_WIDTH = 24;
export const LONGEST_ROW = 28;
/** The first byte of the prefix that marks a comment line, or -1 if there is none. */
export const COMMENT = 32;
export const NULL_MARKER = 36;
/** The header's name for the first key column, by which a repeated header is noticed. */
export const KEY_NAME = 44;
export const KEY_COLUMNS = 52;
export const RUNS = 60;
/** In a row of the usual width, the ends of this many cells have to be found. The last cell ends with the row. */
export const LISTED_CELLS = 68;
export const SCAN_HEADER_BYTES = 72;

// The bits of the FLAGS field in the settings of the kernel's scanner.
export const READS_QUOTES = 1;
export const QUOTES_SPAN_LINES = 2;
export const READS_BACKSLASHES = 4;
export const CHECKS_BACKSLASHES = 8;
export const HAS_CLOSING_DELIMITER = 16;
export const MATCHES_NULLS = 32;
/** This flag is set for a typed table, in which neither an empty cell nor any marker counts as null. */
export const HAS_TRUE_NULLS = 64;
/**
 * This flag is set if each run of columns is one cell, which needs no change unless it has a quote or a control byte.
 */
export const HAS_SINGLE_CELLS = 128;

// The layout of a run, which is a range of adjacent columns that the scanner copies together.
export const RUN_FROM = 0;
export const RUN_TO = 4;
export const RUN_DELIMITER = 8;
export const RUN_STYLE = 12;
/** The byte that the scanner writes after it has copied a range of adjacent columns. */
export const RUN_CLOSER = 16;
export const RUN_BYTES = 20;
/** As the end of a run of columns, this value means the end of the row, however many cells that has. */
export const ROW_END = 1 << 30;

// These styles say what the scanner does with quoted cells when it copies a range of adjacent columns.
export const KEEP_QUOTES = 0;
export const QUOTE_IF_NEEDED = 1;
/** A cell keeps its quotes only if it needs them, or if it is the empty string `""`. */
export const QUOTE_IF_NEEDED_OR_EMPTY = 2;
export const UNQUOTE_AND_ESCAPE = 3;
export const UNQUOTE_AND_BACKSLASH = 4;

// The codes by which `scanRows` says why it stopped.
export const BATCH_FULL = 0;
export const IRREGULAR_ROW = 1;
export const END_OF_WINDOW = 2;

// The header of the write program, the block of settings that tells the kernel which rows a join writes and how they
// are put together.
export const TABLE_COUNT = 0;
export const PROBE_TABLE = 4;
export const ON_MATCHED = 8;
export const ON_WITH_LEFT = 12;
export const ON_WITHOUT_LEFT = 16;
export const OUTPUT_DELIMITER = 20;
export const RESULT_TABLES = 24;
export const PIECES = 32;
/**
 * If a matched result row is just each table's whole row, this lists the tables in their order there. Otherwise it is
 * empty.
 */
export const WHOLE_FIELDS = 40;
/**
 * A simpler list of pieces for the matched rows of a join of two tables. Each piece is the address at which its field's
 * start is listed, and the byte to write after it. The list is empty if matched rows are not written.
 */
export const MATCHED_PIECES = 48;
export const WRITE_HEADER_BYTES = 56;

// The actions that the kernel can be told to take for a probe row, depending on whether the row matched.
export const SKIP = 0;
export const WRITE = 1;

// Each table of the result has an entry with the list of where its current row's fields start, and its current record.
export const TABLE_FIELDS = 0;
export const TABLE_RECORD = 8;
export const TABLE_BYTES = 12;

// A piece is one part of a result row. Its entry lists the fields that it may be taken from, of which the first that is
// present wins, and has a filler text for when all are missing.
export const PIECE_SOURCES = 0;
export const PIECE_FILLER = 8;
export const PIECE_CLOSER = 16;
/**
 * The address of the three texts of --indicator, for a row of the left table only, the right only, and both. It is zero
 * for any other piece.
 */
export const PIECE_MARKS = 20;
export const PIECE_BYTES = 24;
