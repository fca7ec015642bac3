// The part of a thread's area that is for reading values, in bytes from VALUES_REGION.

// The region starts with a cache of time zones' rules, with a slot for each day. The kernel hands back a time whose day
// is not there, and the TypeScript code that then reads the time fills the slot.
export const ZONE_DAYS = 1 << 14;
export const SLOT_BYTES = 32;
export const SLOT_ZONE = 0;
export const SLOT_DAY = 4;
/**
 * A day's slot has the zone's UTC offsets in seconds before and after the nearest clock change. On most days they are
 * equal.
 */
export const SLOT_BEFORE = 8;
export const SLOT_AFTER = 12;
/** The instant at which the clocks change, in seconds from the day's midnight in UTC. */
export const SLOT_CHANGE = 16;

/** The null markers of a row's two compared cells. Each is a 32-bit integer with its length, and then its bytes. */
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
/** This part of a time is 1 for am, 2 for pm, and 0 for a 24-hour clock. */
export const HALF_OF_DAY = 6;
export const UNUSED_PART = 7;

/**
 * Each time format, such as %d/%m/%Y, is compiled to a program here. It has a byte of the flags below, the default
 * values of the time's parts, its steps, and a zero. A step has its kind, its own length in bytes, and then its
 * operands.
 */
export const FORMAT_PROGRAMS = TIME_PARTS + 64;
export const FORMAT_BYTES = 512;
export const HAS_SHORT_YEAR = 1;
export const HAS_DAY = 2;
export const HAS_CLOCK = 4;
/** This flag says that the time format ends with a zone, which is read after the format's other parts. */
export const HAS_ZONE = 8;
export const IS_EPOCH = 16;

/** This step reads a number. Its operands are the part of the time to set, and the fewest and the most digits. */
export const DIGITS_STEP = 1;
/** This step matches one literal byte, which is its operand. */
export const LITERAL_STEP = 2;
export const SPACES_STEP = 3;
/**
 * This step reads a name, such as a month's. Its operands are the part of the time to set, and then each name's length,
 * value and lower-case letters.
 */
export const NAME_STEP = 4;
export const EPOCH_STEP = 5;
export const FRACTION_STEP = 6;
/** This step reads a point and a fraction of a second, if a point comes next. */
export const POINT_STEP = 7;

/** Scratch memory for the sort key of one value by which a result is sorted. */
export const RANK_TEXT = FORMAT_PROGRAMS + 32 * FORMAT_BYTES;

/** The buffer into which a batch of an as-of or a range join is copied if it lies outside the kernel's memory. */
export const COPIED_ROWS = RANK_TEXT + 128;
export const COPIED_ROWS_BYTES = 2 << 20;

/**
 * The size of the region for values. It is a multiple of 64 for alignment, and ends in spare bytes for vector loads.
 */
export const VALUES_REGION_BYTES = COPIED_ROWS + COPIED_ROWS_BYTES + 128;
