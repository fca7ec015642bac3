// How the kernel is told to read values. A scale is one word: a kind, some flags, and the number of a time zone.

/** The kernel hands back every cell of this kind. */
export const UNREAD_KIND = 0;
export const NUMBER_KIND = 1;
export const TIME_KIND = 2;
export const DURATION_KIND = 3;
export const ADDRESS_KIND = 4;
export const KIND_MASK = 7;

/** The times have dates. Otherwise they are times of day. */
export const DATED = 8;
/** The times name their own zone. */
export const ZONED = 16;
/** An integer is an IPv4 address too. */
export const TAKES_INTEGERS = 32;
/** The numbers are whole positions, and 1 is added to each. Only `readRanges` knows this flag. */
export const SHIFTED = 64;
/** A cell with a time of day is handed back. Only `readValueCells` and the filters of expressions know this flag. */
export const DATES_ONLY = 128;
/** A cell that does not fit the scale's format is handed back, and not read as ISO 8601. */
export const NOT_ISO = 256;
/** The next bits number the format of the times, from 1. */
export const FORMAT_SHIFT = 9;
export const MOST_FORMATS = 31;
export const FORMAT_MASK = MOST_FORMATS << FORMAT_SHIFT;
/** The bits from here on number the zone of --time-zone, from 1. */
export const ZONE_SHIFT = 14;

// The forms that a row's compared cells take in an as-of or a range join.
export const ONE_VALUE = 0;
export const ONE_BLOCK = 1;
export const TWO_CLOSED_ENDS = 2;
export const TWO_HALF_OPEN_ENDS = 3;

/** A function returns this in place of an address when it leaves a cell to the TypeScript. */
export const HANDED_BACK = 0;
/** A function for numbers returns this when the cell is certainly no number. */
export const NOT_A_NUMBER = -1;

/** The room that a function needs to write one key or rank. It may overwrite all of it. */
export const VALUE_ROOM = 96;

/** A canonical number whose point lies within this many digits is spelled without an exponent. */
export const PLAIN_DIGITS = 40;

// The bytes of a rank, which values/ranks.ts explains.
export const ZERO_RANK = 0xbf;
export const LOWEST_POINT = -20;
export const FIRST_PAIR = 0x80;
export const NEGATIVE_END = 0xff;
export const TEXT_RANK = 0xff;
