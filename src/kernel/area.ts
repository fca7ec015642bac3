// The memory map of a kernel's area, which is the part of a heap that belongs to one thread. Each constant is an offset
// in bytes from the area's start, or a size. The kernel never allocates: every list has a fixed place, so that its
// address is a constant in the machine code. The sizes are generous, because pages that are never written cost nothing.

import { AGGREGATES_REGION_BYTES } from './regions/aggregates';
import { COUNTER_BYTES } from './regions/counters';
import { EXPRESSIONS_REGION_BYTES } from './regions/expressions';
import { HASH_REGION_BYTES } from './regions/hash';
import { KEYS_REGION_BYTES } from './regions/keys';
import { VALUES_REGION_BYTES } from './regions/values';

/** The most rows in a batch. This repeats BATCH_ROWS, whose module AssemblyScript cannot compile. */
export const BATCH = 1024;

/** A vector load or store may run past the end of a range of bytes, but by fewer bytes than this. */
export const OVERREAD = 128;

const LIST_BYTES = 4 * BATCH;

// A kernel function returns one number, and leaves any further results in the slots below. The three SWEPT slots hold
// 64-bit floats, and the others hold 32-bit integers.
export const CURSOR = 0;
export const LINES = 4;
export const ROW_COUNT = 8;
export const NULL_KEYS = 12;
export const WIDEST = 16;
export const COPIED = 20;
export const OUTPUT_LENGTH = 24;
export const WRITTEN = 28;
export const SWEPT_MATCHED = 32;
export const SWEPT_UNMATCHED = 40;
export const SWEPT_PROBE_ROWS = 48;
export const MATCHED_ROWS = 56;
/** A scan sets this 32-bit integer when it meets a byte that is not ASCII. */
export const MET_NON_ASCII = 60;

// Each list below has one 32-bit word for each row of a batch. The first four say where each row and its key start and
// end, and are shared with the `Rows` object in TypeScript.
export const STARTS = 64;
export const ENDS = STARTS + LIST_BYTES;
export const KEY_STARTS = ENDS + LIST_BYTES;
export const KEY_ENDS = KEY_STARTS + LIST_BYTES;
export const HASHES = KEY_ENDS + LIST_BYTES;
export const BUCKETS = HASHES + LIST_BYTES;
export const CANDIDATES = BUCKETS + LIST_BYTES;
export const PICKED = CANDIDATES + LIST_BYTES;

/**
 * The table of 256 bytes that `KeySample` uses to skip or fold a key's bytes when it hashes the key for the report's
 * sample.
 */
export const SIGNIFICANT_BYTES = PICKED + LIST_BYTES;
/** Scratch memory of 16 bytes, through which `pinned` passes a value to keep V8 from moving its computation. */
export const PINNED = SIGNIFICANT_BYTES + 256;
/**
 * A list with two addresses for each thread: those of the low bytes and of the high 32-bit parts of its match counts.
 */
export const COUNT_LISTS = PINNED + 64;
const MOST_THREADS = 64;

// The kernel follows two blocks of settings: the scan program says how to read rows, and the write program how to put
// result rows together. programs.ts has the layout of both.
export const PROGRAM_BYTES = 1 << 16;
export const SCAN_PROGRAM = COUNT_LISTS + 8 * MOST_THREADS;
export const WRITE_PROGRAM = SCAN_PROGRAM + PROGRAM_BYTES;

export const LARGEST_WINDOW = 1 << 17;
// The index of the window of text that is being scanned: a bitmap of its cell ends, a bitmap of its line ends, a list
// of the current row's cell ends, and a list of all row ends.
export const END_BITS = WRITE_PROGRAM + PROGRAM_BYTES;
export const LINE_BITS = END_BITS + LARGEST_WINDOW / 8 + OVERREAD;
export const CELL_ENDS = LINE_BITS + LARGEST_WINDOW / 8 + OVERREAD;
export const ROW_ENDS = CELL_ENDS + 4 * (LARGEST_WINDOW + OVERREAD);

/** The size of the input buffer, which holds a window of text and the fields copied from it, or rows read from disk. */
export const INPUT_BYTES = 3 << 20;
export const INPUT = ROW_ENDS + 8 * (LARGEST_WINDOW + OVERREAD);
export const COPIES = INPUT + LARGEST_WINDOW + OVERREAD;
export const COPIES_END = INPUT + INPUT_BYTES;

export const OUTPUT_BYTES = 1 << 20;
export const OUTPUT = COPIES_END + OVERREAD;

/** The size of the buffer in which a batch's rows are rewritten to include their partition columns. */
export const SPLICED_BYTES = 1 << 20;
export const SPLICED = OUTPUT + OUTPUT_BYTES + OVERREAD;

// As-of and range joins need further lists for the rows of a batch. The lists of low and high values have two floats
// for each row.
export const LOWS = SPLICED + SPLICED_BYTES + OVERREAD;
export const HIGHS = LOWS + 4 * LIST_BYTES;
export const ROW_FLAGS = HIGHS + 4 * LIST_BYTES;
/** A list of where each row's fields start, which is after the cells that an as-of or a range join compares. */
export const FIELD_STARTS = ROW_FLAGS + BATCH;
export const GROUPS = FIELD_STARTS + LIST_BYTES;
/**
 * FOUND has two lists for the results of the binary searches of an as-of or a range join, with a position for each row.
 * LIMITS holds the searches' bounds while they run.
 */
export const FOUND = GROUPS + LIST_BYTES;
export const LIMITS = FOUND + 2 * LIST_BYTES;
export const PARTNER_COUNTS = LIMITS + LIST_BYTES;
export const PARTNERS = PARTNER_COUNTS + LIST_BYTES;

// A sample buffer collects keys for one of the report's samples. It holds the number of keys, the length of their text,
// the highest hash that the sample still wants, each key's hash, and the keys as lines of text.
export const SAMPLE_COUNT = 0;
export const SAMPLE_LENGTH = 4;
export const SAMPLE_HIGHEST = 8;
/** The address of the counter that adds up the rows of this sample's keys, or 0 if it has none. */
export const SAMPLE_COUNTER = 12;
export const SAMPLE_RANKS = 16;
export const SAMPLE_CAPACITY = 8 * BATCH;
export const SAMPLE_TEXT = SAMPLE_RANKS + 4 * SAMPLE_CAPACITY;
/**
 * Keys of more bytes than this are not sampled for the report. They help nobody, and would leave its size unbounded.
 */
export const LONGEST_SAMPLED = 1000;
/** Once a sample buffer holds this many bytes of keys, it has room for only one more batch. */
export const SAMPLE_TEXT_BYTES = 1 << 18;
export const SAMPLE_BYTES = SAMPLE_TEXT + SAMPLE_TEXT_BYTES + BATCH * (LONGEST_SAMPLED + 8);
export const SAMPLES = PARTNERS + 2 * LIST_BYTES;
/** Two counters of unmatched keys, one for the left table and one for the right. */
export const COUNTERS = SAMPLES + 3 * SAMPLE_BYTES;

// Each region below belongs to one family of kernel functions, and has its layout in a file of `regions/`.
export const VALUES_REGION = COUNTERS + 2 * COUNTER_BYTES;
export const KEYS_REGION = VALUES_REGION + VALUES_REGION_BYTES;
export const HASH_REGION = KEYS_REGION + KEYS_REGION_BYTES;
export const EXPRESSIONS_REGION = HASH_REGION + HASH_REGION_BYTES;
export const AGGREGATES_REGION = EXPRESSIONS_REGION + EXPRESSIONS_REGION_BYTES;

export const AREA_BYTES = AGGREGATES_REGION + AGGREGATES_REGION_BYTES;
