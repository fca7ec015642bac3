// A thread's own part of the kernel's memory, in bytes from its start. Pages that are never written cost nothing.
import { BATCH, LINE_WORDS } from '../operators/hash/arena';

/** Loads and stores may overshoot a range by less than this. */
export const OVERSHOOT = 4 * LINE_WORDS;

export const LARGEST_BLOCK = 2 << 20;
/** A regular row has at least a byte, a tab and a line end. */
export const MOST_ROWS = LARGEST_BLOCK >> 1;
export const OUTPUT_BYTES = 1 << 20;

export const BLOCK = 0;
export const OUTPUT = BLOCK + LARGEST_BLOCK + OVERSHOOT;

// Two words for a call's further results.
export const RESULTS = OUTPUT + OUTPUT_BYTES + OVERSHOOT;

// A word for each key of a batch.
export const HASHES = RESULTS + OVERSHOOT;
export const ENTRIES = HASHES + 4 * BATCH;
export const IDS = ENTRIES + 4 * BATCH;

// A word for each row of the block; KEY_CELLS has two. The gaps keep them from competing for places in the cache.
const LIST_BYTES = 4 * MOST_ROWS + 4 * OVERSHOOT;
export const STARTS = IDS + 4 * BATCH;
export const ENDS = STARTS + LIST_BYTES;
export const KEY_STARTS = ENDS + LIST_BYTES;
export const KEY_ENDS = KEY_STARTS + LIST_BYTES;
export const KEY_CELLS = KEY_ENDS + LIST_BYTES;

export const AREA_BYTES = KEY_CELLS + 2 * LIST_BYTES;
