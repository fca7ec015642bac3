// How the build side of an as-of or a range join lies in the arena. The kernel and the TypeScript code share these
// constants.

// The flags of a row in an as-of or a range join.
/** The row can match nothing, and has already been counted as unmatched. */
export const UNMATCHABLE = 1;
export const HAS_NULL_KEY = 2;
/**
 * The row is a replica, a copy of a row that belongs to another partition. Only the original is counted or written
 * alone.
 */
export const REPLICA = 4;
/**
 * This flag says that the row may also match rows of other partitions. The driver, which collects all partitions'
 * results, decides afterwards whether it matched.
 */
export const LOOSE = 8;
/** This flag says that the rows with this row's key are spread over several partitions. */
export const HAS_SPLIT_KEY = 16;
/**
 * The position of the two flag bits that say how often a right row was matched. They are set only after the last left
 * row. In a left row that goes to the driver, they say whether it has a partner.
 */
export const MARK_SHIFT = 5;

/**
 * A right row's mark counts the left rows that it has matched. The count stops at this value, which means "several".
 */
export const REUSED = 2;

// Each row of an as-of or a range join is stored with its flags in the first byte. The lengths of its key, its compared
// cells and its output fields fill the next three bytes. If one is too long for that, the flag LONG is set, and all
// three lengths are stored as 32-bit integers after the parsed values.
export const LONG = 0x80;
export const LONG_BYTES = 12;
export const KEY_MASK = 0xff;
export const CELLS_MASK = 0x3f;
export const ROW_MASK = 0x3ff;
export const KEY_SHIFT = 8;
export const CELLS_SHIFT = 16;
export const ROW_SHIFT = 22;
export const ORDINAL = 4;
export const LOW_END = 12;
export const HIGH_END = 28;
export const END_BYTES = 16;

// These 32-bit integers describe the key of a group of right rows. They include its first and last four bytes, which
// cover most keys entirely, so a lookup seldom has to read the key itself.
export const KEY_START = 0;
export const KEY_LENGTH = 1;
export const KEY_HEAD = 2;
export const KEY_TAIL = 3;
export const KEY_WORDS = 4;

export const NO_GROUP = -1;
export const NO_LINK = -1;

// Compared values are held in fixed point, as millions and remaining billionths. values/fixed-point.ts explains why.
export const BILLION = 1e9;
export const MILLION = 1e6;
/** The number of billionths in a million. */
export const SPAN = 1e15;
export const JUST_ABOVE = 0.25;
export const INEXACT = 0.5;
/**
 * The value that stands for a range's missing end. It is huge but finite, so that differences from it are finite too.
 */
export const OPEN = 1e292;

/**
 * The kernel hands back a row with more partners than this, because only the TypeScript fallback can pause between two
 * of them.
 */
export const FEW_PARTNERS = 16;

// The block of settings that describes a build side to the kernel has the addresses of its lists, and then two sizes.
export const BUILD_ENTRIES = 0;
export const BUILD_LOWS = 4;
export const BUILD_HIGHS = 8;
export const BUILD_LINKS = 12;
export const BUILD_BUCKETS = 16;
export const BUILD_STARTS = 20;
export const BUILD_KEYS = 24;
export const BUILD_SPREADS = 28;
export const BUILD_SLOTS = 32;
export const BUILD_MARKS = 36;
export const BUILD_SLOT_COUNT = 40;
export const BUILD_FIXED_BYTES = 44;
