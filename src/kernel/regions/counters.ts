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

/** A key is a candidate for the report if the sketch says that it may have at least one in this many rows. */
export const CANDIDATE_ODDS = 2000;

// The header of a counter of unmatched keys.
export const COUNTER_HASH_MASK = 0;
/** This flag becomes 1 when the counter's hash table is full. From then on, keys are counted in the sketch. */
export const COUNTER_IS_SKETCHING = 4;
export const COUNTER_KEYS = 8;
/** The number of bytes that the entries of the counter's hash table take so far. */
export const COUNTER_LENGTH = 12;
/** The total number of rows that the counter has counted, over all keys. */
export const COUNTER_ROWS = 16;
export const COUNTER_CANDIDATE_COUNT = 20;
/** This flag becomes 1 once the lookup table COUNTER_ENDINGS has been computed, which happens on its first use. */
export const COUNTER_HAS_ENDINGS = 24;
export const COUNTER_STRIDE_MASK = 28;

/** The slots of the counter's hash table. Each has the address of a key's entry, or 0 if it is free. */
export const COUNTER_SLOTS = 64;
export const COUNTER_SKETCH = COUNTER_SLOTS + 4 * KEY_SLOTS;
/**
 * The keys of one batch that may be frequent. Each has four 32-bit integers: its hash, its start, its end and a number
 * of rows.
 */
export const COUNTER_CANDIDATES = COUNTER_SKETCH + 4 * SKETCH_COUNTERS;
/** A table of the lowest sampling hash for each pair of bytes that a key can end in. `sketchUnmatchedKeys` uses it. */
export const COUNTER_ENDINGS = COUNTER_CANDIDATES + 16 * 4096;
export const COUNTER_ENTRIES = COUNTER_ENDINGS + 2 * 65_536;

// In the hash table of unmatched keys, each entry has the key's hash, its number of rows, its length, and then the key.
export const ENTRY_HASH = 0;
export const ENTRY_ROWS = 4;
export const ENTRY_KEY_LENGTH = 8;
export const ENTRY_KEY = 12;

/** The size of a counter, with room to align it and to copy its last key in steps of 16 bytes. */
export const COUNTER_BYTES = COUNTER_ENTRIES + 16 * MOST_KEYS + MOST_KEY_TEXT;
