// The layout of the kernel's memory for evaluating expressions. Each thread has one such region, and the constants here
// are offsets in bytes from its start. The cells of one column are given by a pair of lists of 32-bit words: the first
// says where each row's cell starts, and the second where it ends.

const LIST = 4096;
/**
 * Each list of a pair is followed by a spare cache line. Lists that lay a multiple of 4 KB apart would compete for one
 * set of the processor's first cache, which has room for only 8 to 12 of them.
 */
export const ENDS_OF_PAIR = LIST + 64;
export const PAIR_BYTES = 2 * ENDS_OF_PAIR;

/** Rows with more fields or more output pieces than these limits are left to the TypeScript fallback. */
export const MOST_FIELDS = 255;
export const MOST_PIECES = 128;

/** A kernel function leaves here the address at which it stopped reading or writing. */
export const STOPPED_AT = 0;
export const HANDED_BACK_COUNT = 4;
/** Each field has a byte here, which is 1 if the field has an escape in some row. */
export const FIELD_ESCAPES = 64;
/** The numbers of the rows that a call works on. */
export const SELECTED = FIELD_ESCAPES + MOST_FIELDS + 1;
/** The list of the rows whose cells the kernel could not parse, and has left to the TypeScript fallback. */
export const HANDED_BACK_ROWS = SELECTED + LIST;
/** The two lists of parsed values and of their scales, which have the layout of a `Vector`. */
export const VALUES = HANDED_BACK_ROWS + LIST;
export const SCALES = VALUES + 2 * LIST;
/**
 * A pair of lists that says where each finished row starts and ends, without its closing byte, in the order of
 * SELECTED.
 */
export const WOVEN_PAIR = SCALES + LIST;

/**
 * The constant texts that a filter compares cells with. Each has 32 bytes of room, and then a 32-bit integer for its
 * length.
 */
export const LISTED_TEXTS = WOVEN_PAIR + PAIR_BYTES;
export const LONGEST_LISTED = 32;
export const LISTED_BYTES = 48;
export const MOST_LISTED = 16;

/**
 * A cache of months for parsing dates. A slot has a date's first eight bytes, the number of the month's first day, and
 * how many days the month is known to have.
 */
export const KNOWN_MONTHS = LISTED_TEXTS + MOST_LISTED * LISTED_BYTES;
export const MONTH_BITS = 11;
export const MONTH_START = 8;
export const MONTH_DAYS = 12;
export const MONTH_BYTES = 16;

/**
 * For each field of the batch, two lists say where its cell starts and ends in each row. One more such pair of lists
 * covers the rest of each row.
 */
export const FIELD_PAIRS = KNOWN_MONTHS + (MONTH_BYTES << MONTH_BITS);
export const PIECE_PAIRS = FIELD_PAIRS + (MOST_FIELDS + 1) * PAIR_BYTES;

// A piece is one column of the rows that are put together. The 32-bit integers below describe it.
/**
 * An output column is described by the address of its lists of cell starts and ends, and by a base address to add to
 * the offsets in those lists.
 */
export const PIECE_PAIR = 0;
export const PIECE_BASE = 4;
export const PIECE_CLOSER = 8;
/**
 * The output's separator. A cell that contains it, a quote or a control byte needs quoting, and is left to the
 * TypeScript fallback. The value ALREADY_SPELLED turns that check off.
 */
export const PIECE_DELIMITER = 12;
/**
 * The start and the end of the text that is written for a null in this output column, and then those of the text for an
 * empty cell.
 */
export const PIECE_NULL = 16;
export const PIECE_EMPTY = 24;
export const PIECE_BYTES = 32;
export const PIECES = PIECE_PAIRS + MOST_PIECES * PAIR_BYTES;

export const ALREADY_SPELLED = -1;
export const NO_CLOSER = -1;
/**
 * In a list of cell starts, these two values stand for a null and for a cell that the TypeScript fallback has to write.
 */
export const NULL_START = -1;
export const HANDED_BACK_START = -2;

/** The bytes of room that writing one decimal as text needs. */
export const DECIMAL_ROOM = 32;

/** The size of each text buffer. Spare bytes follow each, because vector loads and stores may run past its end. */
export const TEXT_BYTES = 1 << 20;
const TEXT = TEXT_BYTES + 128;
/** The buffer into which lines are copied if they lie outside the kernel's memory. */
export const COPIED_LINES = PIECES + MOST_PIECES * PIECE_BYTES;
export const PIECE_TEXT = COPIED_LINES + TEXT;
/** The buffer for a scanned batch's computed keys and cells, which stay there while the batch is joined. */
export const COMPUTED_TEXT = PIECE_TEXT + TEXT;
/** Finished rows have two buffers, so that one step after the join can read the rows that another has written. */
export const FINISHED_TEXT = COMPUTED_TEXT + TEXT;
export const OTHER_FINISHED_TEXT = FINISHED_TEXT + TEXT;

export const EXPRESSIONS_REGION_BYTES = OTHER_FINISHED_TEXT + TEXT;
