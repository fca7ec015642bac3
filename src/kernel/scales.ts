// A scale tells the kernel how to read a column's values. It is packed into one 32-bit integer, which has a kind, some
// flags, and the numbers of a time format and a time zone.

/** The kind of value that the kernel cannot read at all, so that it hands back every cell. */
export const UNREAD_KIND = 0;
export const NUMBER_KIND = 1;
export const TIME_KIND = 2;
export const DURATION_KIND = 3;
export const ADDRESS_KIND = 4;
export const KIND_MASK = 7;

/** This flag says that a column's times have dates. Without it, they are times of day. */
export const DATED = 8;
/** This flag says that a column's times each name their own zone. */
export const ZONED = 16;
/** This flag lets a plain integer count as an IPv4 address. */
export const TAKES_INTEGERS = 32;
/** This flag says that a column's numbers are positions from 0, so 1 is added to each. Only `readRanges` obeys it. */
export const SHIFTED = 64;
/**
 * This flag hands back any date that has a time of day. Only `readValueCells` and the filters of expressions obey it.
 */
export const DATES_ONLY = 128;
/** This flag hands back a cell that does not fit the scale's time format, instead of trying it as ISO 8601. */
export const NOT_ISO = 256;
/**
 * In the packed settings for reading a column, the time format's number starts at this bit. It counts from 1, and 0
 * means no format.
 */
export const FORMAT_SHIFT = 9;
export const MOST_FORMATS = 31;
export const FORMAT_MASK = MOST_FORMATS << FORMAT_SHIFT;
/**
 * In the packed settings for reading a column, the number of the --time-zone starts at this bit. It counts from 1, and
 * 0 means no zone.
 */
export const ZONE_SHIFT = 14;

// The forms that a row's compared cells take in an as-of or a range join.
export const ONE_VALUE = 0;
export const ONE_BLOCK = 1;
export const TWO_CLOSED_ENDS = 2;
export const TWO_HALF_OPEN_ENDS = 3;

/** A function returns this in place of an address when it leaves a cell to the TypeScript fallback. */
export const HANDED_BACK = 0;
/** A function that reads numbers returns this when the cell is certainly not a number. */
export const NOT_A_NUMBER = -1;

/**
 * The bytes of room that a function needs to write one value as a join key or a sort key. It may overwrite all of them.
 */
export const VALUE_ROOM = 96;

/** A canonical number whose point lies within this many digits is spelled without an exponent. */
export const PLAIN_DIGITS = 40;

// The special byte values in a rank, the sortable encoding of a value that values/ranks.ts explains.
export const ZERO_RANK = 0xbf;
export const LOWEST_POINT = -20;
export const FIRST_PAIR = 0x80;
export const NEGATIVE_END = 0xff;
export const TEXT_RANK = 0xff;
