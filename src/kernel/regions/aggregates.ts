// The region of a thread's area in which one table of groups lies, in bytes from its start.

const LIST = 4096;

// A kernel function for groups leaves the results that it cannot return in these two 32-bit integers.
export const KEY_COUNT = 0;
export const TEXT_END = 4;

/** Two lists: the numbers of the rows that a call works on, and the number of each row's group. */
export const CHOSEN_ROWS = 64;
export const ROW_GROUPS = CHOSEN_ROWS + LIST;
/**
 * Neighbouring rows with the same key are called a run, and share one lookup of their group. These three lists give
 * each selected row's run, each run's first row, and each run's group.
 */
export const RUN_OF_PLACE = ROW_GROUPS + LIST;
export const RUN_PLACES = RUN_OF_PLACE + LIST;
export const RUN_GROUPS = RUN_PLACES + 2 * LIST;
/** Four lists say where each written group and its key start and end. They have the same layout as those of `Rows`. */
export const WRITTEN_STARTS = RUN_GROUPS + LIST;
export const WRITTEN_ENDS = WRITTEN_STARTS + LIST;
export const WRITTEN_KEY_STARTS = WRITTEN_ENDS + LIST;
export const WRITTEN_KEY_ENDS = WRITTEN_KEY_STARTS + LIST;
/**
 * Two lists with the layout of a `Vector`. They hold the decimals to add to a sum, or the two numbers that rank each
 * cell for `min` and `max`.
 */
export const ADDED_UNITS = WRITTEN_KEY_ENDS + LIST;
export const ADDED_SCALES = ADDED_UNITS + 2 * LIST;

// A lane is an aggregate whose per-group arrays lie in the kernel's memory. The 32-bit fields below hold the arrays'
// addresses. A decimal sum has three arrays: counts, unscaled sums and numbers of decimals. Other aggregates use only
// the first field: `count` for its counts, `min`, `max`, `first` and `last` for their best cells, and `count(distinct)`
// for the description of its hash table.
export const LANE_COUNTS = 0;
export const LANE_UNITS = 4;
export const LANE_SCALES = 8;
/**
 * The kind of an aggregate that the kernel computes is 0 for a count or a sum, 1 if the greatest value wins, -1 if the
 * least wins, or DISTINCT.
 */
export const LANE_KIND = 12;
export const DISTINCT = 2;
export const LANE_BYTES = 16;
export const MOST_LANES = 64;
export const LANES = ADDED_SCALES + LIST;

// The layout of the record that `min`, `max`, `first` or `last` has for each group.
export const EXTREME_MAJOR = 0;
/**
 * For `min` and `max`, cells are compared by a major and then a minor number. This field has the minor number of the
 * group's best cell, plus one. It is 0 while the group has no cell.
 */
export const EXTREME_MINOR = 8;
/** The length of the group's best cell, or the bitwise complement of that if the cell is stored outside the record. */
export const EXTREME_LENGTH = 12;
export const EXTREME_CELL = 16;
export const EXTREME_ROOM = 32;
export const EXTREME_BYTES = EXTREME_CELL + EXTREME_ROOM;

// These 32-bit integers describe the table of one `count(distinct)`. The first six are the addresses of its lists.
export const SET_COUNTS = 0;
export const SET_LASTS = 4;
export const SET_PREVIOUS = 8;
export const SET_SLOTS = 12;
export const SET_STARTS = 16;
export const SET_TEXT = 20;
export const SET_SLOT_MASK = 24;
export const SET_HASH_MASK = 28;
/** The limit that the number of distinct values in the table must stay below. */
export const SET_ROOM = 32;
/** The number of distinct values in the table, which the kernel keeps up to date. */
export const SET_COUNT = 36;
export const SET_BYTES = 40;
/** In the table of distinct values, each value starts with its group's number, which takes this many bytes. */
export const GROUP_BYTES = 4;
export const VALUE_TEXT_BYTES = 3 << 20;

// A saved partial aggregate writes each whole number in digits of six bits. Every byte has the bit DIGIT set, and every
// byte but the last also has MORE_DIGITS.
export const DIGIT = 0x40;
export const MORE_DIGITS = 0x80;

// When a group's partial sum is saved, one number in it holds these two flags, and above them the sum's count of
// decimal places.
export const NEGATIVE = 1;
export const HAS_CARRY = 2;
export const SCALE_SHIFT = 2;

/** Each text buffer is followed by this many spare bytes, because vector loads and stores may run past its end. */
export const SLACK = 128;
export const GROUP_TEXT = LANES + MOST_LANES * LANE_BYTES;
export const GROUP_TEXT_BYTES = 1 << 18;
export const KEY_TEXT = GROUP_TEXT + GROUP_TEXT_BYTES + SLACK;
export const KEY_TEXT_BYTES = 2 << 20;
/** The arrays of a table of groups are allocated here, for as long as they fit. */
export const GROUP_LISTS = KEY_TEXT + KEY_TEXT_BYTES + SLACK;
export const GROUP_LISTS_BYTES = 18 << 20;

export const AGGREGATES_REGION_BYTES = GROUP_LISTS + GROUP_LISTS_BYTES;
