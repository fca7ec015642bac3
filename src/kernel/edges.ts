// The layout of a self-join's edges in a heap, with offsets in bytes. The kernel and operators/graph/ both use it.

/**
 * A text is stored after a byte with its length. For this length or more, that byte is followed by the length as a
 * 32-bit integer.
 */
export const LONG_TEXT = 255;
export const LONG_TEXT_HEADER = 5;

// In a partition, an edge starts with a 32-bit integer that has its row's number above two flags. Then come the child's
// key and the parent's, which is empty for a root. If the row's own spellings of the two names differ from those
// normalised keys, the spellings follow.
export const SIDE = 1;
export const SPELLED = 2;
export const FLAG_BITS = 2;
export const ENTRY_KEY = 4;

/**
 * Each edge is sent to two partitions. These values say whether a copy went to its parent's partition or to its
 * child's.
 */
export const BY_PARENT = 0;
export const BY_CHILD = 1;

/** The most bytes that an edge's entry takes beyond its key and its row, with room for a copy to overrun. */
export const MOST_FRAMING = 64;

// The layout of a name in a partition. A name has two lists of edges, one as a parent and one as a child. For each, it
// stores the number of rows, the first link, and the address at which to append, which keeps the file's order.
export const NAME_KEY = 0;
export const NAME_ROWS = 4;
export const NAME_LINKS = 12;
export const NAME_TAILS = 20;
export const HAS_ROOT_ROW = 28;
export const NAME_BYTES = 32;

// A link is one distinct edge in a name's list. It points to the edge's first entry, and to the spelling of each of its
// two names that comes first in byte order.
export const NEXT_LINK = 0;
export const LINK_ENTRY = 4;
export const LINK_CHILD = 8;
export const LINK_PARENT = 12;
export const LINK_BYTES = 16;
export const NO_LINK = 0;

/**
 * A result row is listed as three 32-bit integers: the addresses of a child's and an ancestor's texts, and its third
 * cell's value.
 */
export const PAIR_WORDS = 3;
export const PAIR_BYTES = 12;
export const NO_CELL = 0;
export const TEXT_CELL = 1;
/**
 * The third column of a self-join's result holds a number. A negative value instead refers to a cell that `PairWriter`
 * holds in TypeScript.
 */
export const NUMBER_CELL = 2;

// Under --components, each end of an edge is sent to a partition by itself. It starts with a 32-bit integer that has
// the end's number above one flag. The name's key follows, and then its spelling if the flag is set. The ends of row N
// have the numbers 2N and 2N + 1.
export const END_IS_SPELLED = 1;
export const END_KEY = 4;
