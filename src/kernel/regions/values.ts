// The part of a thread's area that is for reading values, in bytes from VALUES_REGION.

// The region starts with a cache of time zones' rules, with a slot for each day. The kernel hands back a time whose day is not
// there, and the TypeScript that then reads the time fills the slot.
export const ZONE_DAYS = 1 << 14;
export const SLOT_BYTES = 32;
export const SLOT_ZONE = 0;
export const SLOT_DAY = 4;
/** The zone's offsets in seconds before and after the nearest change of the clocks. They are equal on most days. */
export const SLOT_BEFORE = 8;
export const SLOT_AFTER = 12;
/** The instant of that change, in seconds from the day's midnight in UTC. */
export const SLOT_CHANGE = 16;

/** The null markers of a row's two compared cells. Each is a word with its length, and then its bytes. */
export const NULL_MARKERS = ZONE_DAYS * SLOT_BYTES;
export const MARKER_BYTES = 128;

/** The parts of the time that was last split by a format. Each is two bytes, at one of the indexes below. */
export const TIME_PARTS = NULL_MARKERS + 2 * MARKER_BYTES;
export const TIME_PARTS_BYTES = 16;
export const YEAR = 0;
export const MONTH = 1;
export const DAY_OF_MONTH = 2;
export const HOUR = 3;
export const MINUTE = 4;
export const SECOND = 5;
/** This part is 1 for am, 2 for pm, and 0 under a clock of 24 hours. */
export const HALF_OF_DAY = 6;
export const UNUSED_PART = 7;

/**
 * A program for each format of times. It has a byte of the flags below, the values that the parts start with, its steps,
 * and a zero. A step has its kind, its own length in bytes, and then its operands.
 */
export const FORMAT_PROGRAMS = TIME_PARTS + 64;
export const FORMAT_BYTES = 512;
export const HAS_SHORT_YEAR = 1;
export const HAS_DAY = 2;
export const HAS_CLOCK = 4;
/** The cell ends with a zone, for which there is no step. */
export const HAS_ZONE = 8;
export const IS_EPOCH = 16;

/** The operands are a part, and the fewest and the most digits that it has. */
export const DIGITS_STEP = 1;
/** The operand is the byte that must come next. */
export const LITERAL_STEP = 2;
export const SPACES_STEP = 3;
/** The operands are a part, and then for each name its length, its value and its letters in lower case. */
export const NAME_STEP = 4;
export const EPOCH_STEP = 5;
export const FRACTION_STEP = 6;
/** This step takes a point and a fraction of a second, if a point comes next. */
export const POINT_STEP = 7;

/** The room for one value's rank, by which a result is sorted. */
export const RANK_TEXT = FORMAT_PROGRAMS + 32 * FORMAT_BYTES;

/** A copy of the rows of an as-of or a range join's batch that lay outside the heap. */
export const COPIED_ROWS = RANK_TEXT + 128;
export const COPIED_ROWS_BYTES = 2 << 20;

/** The size is a multiple of 64, so that the next region is aligned. Its last bytes are for reads that overshoot. */
export const VALUES_REGION_BYTES = COPIED_ROWS + COPIED_ROWS_BYTES + 128;
