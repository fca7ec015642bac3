// The binary layout of rows in a partition, with offsets in bytes. The kernel and the TypeScript code both use it.

// An entry is a header, the row, and then the key unless that lies inside the row. The header gives the row's length,
// and the start and the end of the key, counted from the row's start. Where all three are small they share one word.
// Otherwise the first word is LONG_ENTRY, and three more follow. A null key has a negative start, and so a long header.
export const SHORT_BITS = 10;
export const SHORT_MASK = (1 << SHORT_BITS) - 1;
export const LONG_ENTRY = -1;
export const LONG_HEADER_BYTES = 16;

// An item tells a partitioner to copy one gathered entry to one partition. An entry that is replicated has several.
/**
 * An item says which partition a buffered row is copied to. Its first 32-bit integer has the partition in its low bits,
 * and in its top byte any flags to set in the copy's first byte.
 */
export const ITEM_PARTITION = 0;
export const ITEM_START = 4;
export const ITEM_SIZE = 8;
export const ITEM_BYTES = 12;
export const ITEM_FLAG_SHIFT = 24;
/**
 * A row or an item with this partition number is dropped. The value also serves as the mask for an item's partition.
 */
export const NO_PARTITION = (1 << ITEM_FLAG_SHIFT) - 1;

// A sort slot stands for one entry while entries are sorted by key. It starts with eight bytes that the sort compares.
export const SLOT_ENTRY = 8;
/** After the sort, the first sort slot of each key holds here the address at which the next key's slots start. */
export const SLOT_KEY_END = 12;
export const SLOT_BYTES = 16;

// A split point is the first key of a range. Like a slot, it starts with eight bytes that are compared first.
export const POINT_KEY = 8;
export const POINT_LENGTH = 12;
export const POINT_BYTES = 16;

// A merge join is told what to do with three kinds of key: those with only left rows, only right rows, or both. Each
// kind has two bits, which hold one of the actions below.
export const SKIP_KEY = 0;
export const WRITE_KEY = 1;
export const HAND_BACK_KEY = 2;
export const KEY_ACTION_BITS = 2;
/** This flag makes a merge join pair each key's rows one to one, in order. The rows left over count as unmatched. */
export const PAIRS_IN_TURN = 1 << (3 * KEY_ACTION_BITS);
