// The region of a thread's area in which one table of groups lies, in bytes from its start.

const LIST = 4096;

// A call leaves its further results in these two words.
export const KEY_COUNT = 0;
export const TEXT_END = 4;

/** The numbers of the rows that a call works on, and the group of each row. */
export const CHOSEN_ROWS = 64;
export const ROW_GROUPS = CHOSEN_ROWS + LIST;
/** Neighbouring rows with one key make a run. These lists have each chosen row's run, and each run's first place and group. */
export const RUN_OF_PLACE = ROW_GROUPS + LIST;
export const RUN_PLACES = RUN_OF_PLACE + LIST;
export const RUN_GROUPS = RUN_PLACES + 2 * LIST;
/** The four lists of a batch of groups that have been written, laid out as those of `Rows` are. */
export const WRITTEN_STARTS = RUN_GROUPS + LIST;
export const WRITTEN_ENDS = WRITTEN_STARTS + LIST;
export const WRITTEN_KEY_STARTS = WRITTEN_ENDS + LIST;
export const WRITTEN_KEY_ENDS = WRITTEN_KEY_STARTS + LIST;
/** The decimals that are added to a sum, laid out as the lists of a `Vector` are, or the two numbers that rank each cell. */
export const ADDED_UNITS = WRITTEN_KEY_ENDS + LIST;
export const ADDED_SCALES = ADDED_UNITS + 2 * LIST;

// A lane is an aggregate whose lists the kernel can reach, and is described by these words. A decimal sum has three addresses,
// and a count only the first. An extreme (`min`, `max`, `first` or `last`) has the address of its records, and
// `count(distinct)` that of the words which describe its table.
export const LANE_COUNTS = 0;
export const LANE_UNITS = 4;
export const LANE_SCALES = 8;
/** This is 0 for a count or a sum, 1 or -1 for an extreme whose greatest or least value wins, and otherwise DISTINCT. */
export const LANE_KIND = 12;
export const DISTINCT = 2;
export const LANE_BYTES = 16;
export const MOST_LANES = 64;
export const LANES = ADDED_SCALES + LIST;

// An extreme has this record for each group.
export const EXTREME_MAJOR = 0;
/** The second number that ranks the cell, plus one. It is 0 while the group has no cell. */
export const EXTREME_MINOR = 8;
/** The cell's length. If the cell lies outside the record, this is the bitwise complement of its length. */
export const EXTREME_LENGTH = 12;
export const EXTREME_CELL = 16;
export const EXTREME_ROOM = 32;
export const EXTREME_BYTES = EXTREME_CELL + EXTREME_ROOM;

// These words describe the table of one `count(distinct)`. The first six are the addresses of its lists.
export const SET_COUNTS = 0;
export const SET_LASTS = 4;
export const SET_PREVIOUS = 8;
export const SET_SLOTS = 12;
export const SET_STARTS = 16;
export const SET_TEXT = 20;
export const SET_SLOT_MASK = 24;
export const SET_HASH_MASK = 28;
/** The number of values must stay below this one. */
export const SET_ROOM = 32;
/** The number of values, which the kernel keeps up to date. */
export const SET_COUNT = 36;
export const SET_BYTES = 40;
/** Each value in that table is led by its group's number. */
export const GROUP_BYTES = 4;
export const VALUE_TEXT_BYTES = 3 << 20;

// A whole number of a saved state is written in digits of six bits, which have these bits set too.
export const DIGIT = 0x40;
export const MORE_DIGITS = 0x80;

// The saved state of a sum has these flags below its scale.
export const NEGATIVE = 1;
export const HAS_CARRY = 2;
export const SCALE_SHIFT = 2;

/** Each stretch of text is followed by bytes that loads and stores may run into. */
export const SLACK = 128;
export const GROUP_TEXT = LANES + MOST_LANES * LANE_BYTES;
export const GROUP_TEXT_BYTES = 1 << 18;
export const KEY_TEXT = GROUP_TEXT + GROUP_TEXT_BYTES + SLACK;
export const KEY_TEXT_BYTES = 2 << 20;
/** The table's lists are allocated here while there is room. */
export const GROUP_LISTS = KEY_TEXT + KEY_TEXT_BYTES + SLACK;
export const GROUP_LISTS_BYTES = 18 << 20;

export const AGGREGATES_REGION_BYTES = GROUP_LISTS + GROUP_LISTS_BYTES;
