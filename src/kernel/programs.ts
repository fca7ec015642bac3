// What the kernel is told to do, as words. Each name is a place in bytes; a list or a text is an address and a length.

// The scan program.
export const DELIMITER = 0;
export const LINE_END = 4;
export const FLAGS = 8;
export const CELLS_NEEDED = 12;
export const WIDTH = 16;
export const USUAL_WIDTH = 20;
/** Rows of this width are another table's, and only those of the usual width are this one's. Or zero. */
export const SKIPPED_WIDTH = 24;
export const LONGEST_ROW = 28;
/** A comment's first byte, or -1. */
export const COMMENT = 32;
export const NULL_MARKER = 36;
/** What the header has in the first key column. */
export const KEY_NAME = 44;
export const KEY_COLUMNS = 52;
export const RUNS = 60;
/** In a row of the usual width, the ends of this many cells have to be found. The last cell ends with the row. */
export const LISTED_CELLS = 68;
export const SCAN_HEADER_BYTES = 72;

// Its flags.
export const READS_QUOTES = 1;
export const QUOTES_SPAN_LINES = 2;
export const READS_BACKSLASHES = 4;
export const CHECKS_BACKSLASHES = 8;
export const HAS_CLOSING_DELIMITER = 16;
export const MATCHES_NULLS = 32;
/** Neither an empty cell nor any marker is null. */
export const HAS_TRUE_NULLS = 64;
/** Each run is one cell, which needs no change unless it holds a quote or a control byte. */
export const HAS_SINGLE_CELLS = 128;

// A run: adjacent columns that are copied together.
export const RUN_FROM = 0;
export const RUN_TO = 4;
export const RUN_DELIMITER = 8;
export const RUN_STYLE = 12;
/** The byte that follows the run. */
export const RUN_CLOSER = 16;
export const RUN_BYTES = 20;
/** As RUN_TO: to the end of the row, however many cells it has. */
export const ROW_END = 1 << 30;

// A run's style: what becomes of a quoted cell.
export const KEEP_QUOTES = 0;
export const QUOTE_IF_NEEDED = 1;
/** The same, but `""` keeps its quotes. */
export const QUOTE_IF_NEEDED_OR_EMPTY = 2;
export const UNQUOTE_AND_ESCAPE = 3;
export const UNQUOTE_AND_BACKSLASH = 4;

// Why a scan stopped.
export const BATCH_FULL = 0;
export const IRREGULAR_ROW = 1;
export const END_OF_WINDOW = 2;

// The write program.
export const TABLE_COUNT = 0;
export const PROBE_TABLE = 4;
export const ON_MATCHED = 8;
export const ON_WITH_LEFT = 12;
export const ON_WITHOUT_LEFT = 16;
export const OUTPUT_DELIMITER = 20;
export const RESULT_TABLES = 24;
export const PIECES = 32;
/** If a matched row is each table's whole row, once, this lists the tables in that order. It is otherwise empty. */
export const WHOLE_FIELDS = 40;
/**
 * In a join of two tables, this lists a place in a list of fields and a closing byte for each piece of a matched row. It
 * is empty if such rows are not written.
 */
export const MATCHED_PIECES = 48;
export const WRITE_HEADER_BYTES = 56;

// What to do with a probe row.
export const SKIP = 0;
export const WRITE = 1;

// A table of the result: the list of where its row's fields start, and the record that is being written.
export const TABLE_FIELDS = 0;
export const TABLE_RECORD = 8;
export const TABLE_BYTES = 12;

// A piece of the result: a list of places in the tables' lists of fields, and the text for when all are missing.
export const PIECE_SOURCES = 0;
export const PIECE_FILLER = 8;
export const PIECE_CLOSER = 16;
/** Or zero. Three texts, which take the place of a field: for a row of the first source alone, the second, and both. */
export const PIECE_MARKS = 20;
export const PIECE_BYTES = 24;
