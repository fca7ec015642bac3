// The layout of a counter of unmatched keys, in bytes from its start. A thread's area has one for each side of a join.
// rules/key-counter.ts explains how keys are counted, and shares the limits and the sketch's shape that are set here.

/** Keys are counted exactly as long as there are no more than this many, with no more than this much text. */
export const MOST_KEYS = 10_000;
export const MOST_KEY_TEXT = 1 << 20;
export const KEY_SLOTS = 1 << 15;

/**
 * A key has two counters in the sketch, which lie in one line of the processor's cache. The bits of its hash pick a
 * group of 16 counters, and then one counter in each half of that group.
 */
export const SKETCH_COUNTERS = 1 << 14;
export const FIRST_COUNTER_MASK = SKETCH_COUNTERS - 1 - 8;
export const SECOND_COUNTER_SHIFT = 29;

/** A key is a candidate if it may have one in so many of the rows. */
export const CANDIDATE_ODDS = 2000;

// A counter starts with some words.
export const COUNTER_HASH_MASK = 0;
/** This becomes 1 when a key finds no room in the hash table. The counts are in the sketch from then on. */
export const COUNTER_IS_SKETCHING = 4;
export const COUNTER_KEYS = 8;
/** The number of bytes that are used at COUNTER_ENTRIES. */
export const COUNTER_LENGTH = 12;
/** The rows of all keys. */
export const COUNTER_ROWS = 16;
export const COUNTER_CANDIDATE_COUNT = 20;
/** This becomes 1 when COUNTER_ENDINGS has been filled. */
export const COUNTER_HAS_ENDINGS = 24;
export const COUNTER_STRIDE_MASK = 28;

/** The hash table. A slot has an entry's address, or 0. */
export const COUNTER_SLOTS = 64;
export const COUNTER_SKETCH = COUNTER_SLOTS + 4 * KEY_SLOTS;
/** The candidates of one batch. Each has four words: its hash, its start, its end and the rows that it stands for. */
export const COUNTER_CANDIDATES = COUNTER_SKETCH + 4 * SKETCH_COUNTERS;
/** A table that speeds up the sampling of keys, once there is a sketch. See `sketchUnmatchedKeys`. */
export const COUNTER_ENDINGS = COUNTER_CANDIDATES + 16 * 4096;
export const COUNTER_ENTRIES = COUNTER_ENDINGS + 2 * 65_536;

// An entry of the hash table has three words, and then its key.
export const ENTRY_HASH = 0;
export const ENTRY_ROWS = 4;
export const ENTRY_KEY_LENGTH = 8;
export const ENTRY_KEY = 12;

/** The size leaves room to align the counter, and to copy the last key in steps of 16 bytes. */
export const COUNTER_BYTES = COUNTER_ENTRIES + 16 * MOST_KEYS + MOST_KEY_TEXT;
