// How a self-join's edges lie in a heap, in bytes. The kernel and operators/graph both go by this.

/** A text is a byte with its length, and then its bytes. From this length on, a word with the length lies between. */
export const LONG_TEXT = 255;
export const LONG_TEXT_HEADER = 5;

// An entry is a word with its row's number above two flags, and then texts: the keys of the child and of the parent,
// which is empty in a root's row. If the row spells them in another way, those two texts follow.
export const SIDE = 1;
export const SPELLED = 2;
export const FLAG_BITS = 2;
export const ENTRY_KEY = 4;

/** The side of the edges that meet at their parent. The other side meets at their child. */
export const BY_PARENT = 0;
export const BY_CHILD = 1;

/** The most that an entry takes beyond its key and its row, with room for a copy to overshoot. */
export const MOST_FRAMING = 64;

// A name in a partition. For each side, it has its rows, repeats included, the first link of its list, and the address
// of the word that is to lead to the next link. So a list is in the order of the file.
export const NAME_KEY = 0;
export const NAME_ROWS = 4;
export const NAME_LINKS = 12;
export const NAME_TAILS = 20;
export const HAS_ROOT_ROW = 28;
export const NAME_BYTES = 32;

// A link stands for a distinct edge: its first entry, and the first in byte order of each name's spellings.
export const NEXT_LINK = 0;
export const LINK_ENTRY = 4;
export const LINK_CHILD = 8;
export const LINK_PARENT = 12;
export const LINK_BYTES = 16;
export const NO_LINK = 0;

/** A result row is listed as three words: the texts of a child and an ancestor, and what the third cell has. */
export const PAIR_WORDS = 3;
export const PAIR_BYTES = 12;
export const NO_CELL = 0;
export const TEXT_CELL = 1;
/** A negative number leads to a cell that the writer of the pairs holds. */
export const NUMBER_CELL = 2;

// Under --components, each end of an edge is an entry by itself. It is a word with the end's number above one flag, then
// the name's key, and then its spelling if the flag is set. The ends of row N have the numbers 2N and 2N + 1.
export const END_IS_SPELLED = 1;
export const END_KEY = 4;
