// A thread's own part of a heap, in bytes from its start. Pages that are never written cost nothing.

import { AGGREGATES_REGION_BYTES } from './regions/aggregates';
import { COUNTER_BYTES } from './regions/counters';
import { EXPRESSIONS_REGION_BYTES } from './regions/expressions';
import { HASH_REGION_BYTES } from './regions/hash';
import { KEYS_REGION_BYTES } from './regions/keys';
import { VALUES_REGION_BYTES } from './regions/values';

/** BATCH_ROWS, which AssemblyScript cannot import from beside a class of JavaScript's. */
export const BATCH = 1024;

/** Loads and stores may pass the end of a range by less than this. */
export const OVERREAD = 128;

const LIST_BYTES = 4 * BATCH;

// Words for a call's further results.
export const CURSOR = 0;
export const LINES = 4;
export const ROW_COUNT = 8;
export const NULL_KEYS = 12;
export const WIDEST = 16;
export const COPIED = 20;
export const OUTPUT_LENGTH = 24;
export const WRITTEN = 28;
// And three floats.
export const SWEPT_MATCHED = 32;
export const SWEPT_UNMATCHED = 40;
export const SWEPT_PROBE_ROWS = 48;
// And two more words.
export const MATCHED_ROWS = 56;
/** A scan sets this word when it meets a byte that is not ASCII. */
export const MET_NON_ASCII = 60;

// A word for each row of a batch. The first four are the lists of `Rows`.
export const STARTS = 64;
export const ENDS = STARTS + LIST_BYTES;
export const KEY_STARTS = ENDS + LIST_BYTES;
export const KEY_ENDS = KEY_STARTS + LIST_BYTES;
export const HASHES = KEY_ENDS + LIST_BYTES;
export const BUCKETS = HASHES + LIST_BYTES;
export const CANDIDATES = BUCKETS + LIST_BYTES;
export const PICKED = CANDIDATES + LIST_BYTES;

/** The table of `KeySample`. */
export const SIGNIFICANT_BYTES = PICKED + LIST_BYTES;
/** `pinned` passes values through these 16 bytes. */
export const PINNED = SIGNIFICANT_BYTES + 256;
/** Two addresses for each thread's match counts. */
export const COUNT_LISTS = PINNED + 64;
const MOST_THREADS = 64;

// What to scan and what to write, as programs.ts lays it out.
export const PROGRAM_BYTES = 1 << 16;
export const SCAN_PROGRAM = COUNT_LISTS + 8 * MOST_THREADS;
export const WRITE_PROGRAM = SCAN_PROGRAM + PROGRAM_BYTES;

export const LARGEST_WINDOW = 1 << 17;
// A window's index: two bitmaps of its bytes, where the current row's cells end, and where each row ends.
export const END_BITS = WRITE_PROGRAM + PROGRAM_BYTES;
export const LINE_BITS = END_BITS + LARGEST_WINDOW / 8 + OVERREAD;
export const CELL_ENDS = LINE_BITS + LARGEST_WINDOW / 8 + OVERREAD;
export const ROW_ENDS = CELL_ENDS + 4 * (LARGEST_WINDOW + OVERREAD);

/** The bytes that a batch's rows lie in: a window and after it the copies made of it, or records read from disk. */
export const INPUT_BYTES = 3 << 20;
export const INPUT = ROW_ENDS + 8 * (LARGEST_WINDOW + OVERREAD);
export const COPIES = INPUT + LARGEST_WINDOW + OVERREAD;
export const COPIES_END = INPUT + INPUT_BYTES;

export const OUTPUT_BYTES = 1 << 20;
export const OUTPUT = COPIES_END + OVERREAD;

/** A batch's rows once they have their partition columns. */
export const SPLICED_BYTES = 1 << 20;
export const SPLICED = OUTPUT + OUTPUT_BYTES + OVERREAD;

// For as-of and range joins, more lists for the rows of a batch. Each of the first two has two floats for a row.
export const LOWS = SPLICED + SPLICED_BYTES + OVERREAD;
export const HIGHS = LOWS + 4 * LIST_BYTES;
export const ROW_FLAGS = HIGHS + 4 * LIST_BYTES;
/** Where a row's fields start, after its ordered cells. */
export const FIELD_STARTS = ROW_FLAGS + BATCH;
export const GROUPS = FIELD_STARTS + LIST_BYTES;
/** Two lists for the positions that searches find, and one that they need as they go. */
export const FOUND = GROUPS + LIST_BYTES;
export const LIMITS = FOUND + 2 * LIST_BYTES;
export const PARTNER_COUNTS = LIMITS + LIST_BYTES;
export const PARTNERS = PARTNER_COUNTS + LIST_BYTES;

// Keys on their way to one of the report's samples: their number, the length of their text,
// the highest rank that is wanted, their ranks, and the text, with a line for each.
export const SAMPLE_COUNT = 0;
export const SAMPLE_LENGTH = 4;
export const SAMPLE_HIGHEST = 8;
/** The address of the counter that adds up the rows of this sample's keys, or 0 if it has none. */
export const SAMPLE_COUNTER = 12;
export const SAMPLE_RANKS = 16;
export const SAMPLE_CAPACITY = 8 * BATCH;
export const SAMPLE_TEXT = SAMPLE_RANKS + 4 * SAMPLE_CAPACITY;
/** Longer examples help nobody, and would make a sample's size unbounded. */
export const LONGEST_SAMPLED = 1000;
/** Beyond this much text, there is room for just one more batch. */
export const SAMPLE_TEXT_BYTES = 1 << 18;
export const SAMPLE_BYTES = SAMPLE_TEXT + SAMPLE_TEXT_BYTES + BATCH * (LONGEST_SAMPLED + 8);
export const SAMPLES = PARTNERS + 2 * LIST_BYTES;
/** The counters of the left and the right side's unmatched keys. */
export const COUNTERS = SAMPLES + 3 * SAMPLE_BYTES;

// Some families of functions lay out a region of their own, each in its file of `regions/`.
export const VALUES_REGION = COUNTERS + 2 * COUNTER_BYTES;
export const KEYS_REGION = VALUES_REGION + VALUES_REGION_BYTES;
export const HASH_REGION = KEYS_REGION + KEYS_REGION_BYTES;
export const EXPRESSIONS_REGION = HASH_REGION + HASH_REGION_BYTES;
export const AGGREGATES_REGION = EXPRESSIONS_REGION + EXPRESSIONS_REGION_BYTES;

export const AREA_BYTES = AGGREGATES_REGION + AGGREGATES_REGION_BYTES;
