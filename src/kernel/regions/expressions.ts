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

/** Rows with more fields than this, or with more pieces, are left to the TypeScript. */
export const MOST_FIELDS = 255;
export const MOST_PIECES = 128;

/** A call leaves here the address at which it stopped reading or writing. */
export const STOPPED_AT = 0;
export const HANDED_BACK_COUNT = 4;
/** Each field has a byte here, which is 1 if the field has an escape in some row. */
export const FIELD_ESCAPES = 64;
/** The numbers of the rows that a call works on. */
export const SELECTED = FIELD_ESCAPES + MOST_FIELDS + 1;
/** The rows whose cells a reader has handed back. */
export const HANDED_BACK_ROWS = SELECTED + LIST;
/** These two lists are laid out as those of a `Vector` are. */
export const VALUES = HANDED_BACK_ROWS + LIST;
export const SCALES = VALUES + 2 * LIST;
/** Where the rows that have been put together lie, without their last closer. It goes by their places in SELECTED. */
export const WOVEN_PAIR = SCALES + LIST;

/** The texts that cells are compared with. Each has room for the longest, and then a word for its length. */
export const LISTED_TEXTS = WOVEN_PAIR + PAIR_BYTES;
export const LONGEST_LISTED = 32;
export const LISTED_BYTES = 48;
export const MOST_LISTED = 16;

/** A hash table of months. A slot has a date's first eight bytes, the month's first day, and how many days it surely has. */
export const KNOWN_MONTHS = LISTED_TEXTS + MOST_LISTED * LISTED_BYTES;
export const MONTH_BITS = 11;
export const MONTH_START = 8;
export const MONTH_DAYS = 12;
export const MONTH_BYTES = 16;

/** A pair of lists for each field of the batch, and one more for the rest of each row. */
export const FIELD_PAIRS = KNOWN_MONTHS + (MONTH_BYTES << MONTH_BITS);
export const PIECE_PAIRS = FIELD_PAIRS + (MOST_FIELDS + 1) * PAIR_BYTES;

// A piece of a row is described by these words.
/** The address of its pair of lists, and a number to add to the places in them. */
export const PIECE_PAIR = 0;
export const PIECE_BASE = 4;
export const PIECE_CLOSER = 8;
/** A cell with this byte, a quote or a control byte is handed back. With ALREADY_SPELLED, none is. */
export const PIECE_DELIMITER = 12;
/** The start and the end of the text for a null, and then of the text for an empty cell. */
export const PIECE_NULL = 16;
export const PIECE_EMPTY = 24;
export const PIECE_BYTES = 32;
export const PIECES = PIECE_PAIRS + MOST_PIECES * PAIR_BYTES;

export const ALREADY_SPELLED = -1;
export const NO_CLOSER = -1;
/** In place of a start, these stand for a null and for a cell that the TypeScript has to write. */
export const NULL_START = -1;
export const HANDED_BACK_START = -2;

/** The room that one decimal needs when it is spelled. */
export const DECIMAL_ROOM = 32;

/** Each stretch of text has this size, and is followed by bytes that loads and stores may run into. */
export const TEXT_BYTES = 1 << 20;
const TEXT = TEXT_BYTES + 128;
/** A copy of lines that lay outside the heap. */
export const COPIED_LINES = PIECES + MOST_PIECES * PIECE_BYTES;
export const PIECE_TEXT = COPIED_LINES + TEXT;
/** A scanned batch's computed keys and cells. They stay here while the batch is joined. */
export const COMPUTED_TEXT = PIECE_TEXT + TEXT;
/** Finished rows have two places, so that one finisher can read what another wrote. */
export const FINISHED_TEXT = COMPUTED_TEXT + TEXT;
export const OTHER_FINISHED_TEXT = FINISHED_TEXT + TEXT;

export const EXPRESSIONS_REGION_BYTES = OTHER_FINISHED_TEXT + TEXT;
