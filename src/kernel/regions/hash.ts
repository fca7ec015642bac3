// The part of a thread's area that is for the hash join, in bytes from HASH_REGION.
import { BUCKET_BYTES } from '../records';

/** The write program for the rows that are written after the last probe. The probe side's is at WRITE_PROGRAM. */
export const SWEEP_PROGRAM = 0;

/** `joinRows` leaves one of the next three values in this word, to say how it left the row at which it stopped. */
export const ROW_STATE = SWEEP_PROGRAM + (1 << 16);
export const ROW_NOT_BEGUN = 0;
/** The combination of records in the write program has been written, and there may be more. */
export const ROW_PAUSED = 1;
/** The TypeScript has to write the combination of records in the write program. */
export const ROW_HANDED_BACK = 2;

// `readNumbers` leaves the least and the largest of a batch's keys in these words.
export const LEAST_NUMBER = ROW_STATE + 4;
export const LARGEST_NUMBER = ROW_STATE + 8;

// --right-keep has the scale of each compared column, the table's null marker, a word for where each row of a batch ends,
// and those rows with their ranks.
export const RANK_SCALES = ROW_STATE + 64;
export const MOST_RANKS = 16;
export const RANK_NULL_MARKER = RANK_SCALES + 4 * MOST_RANKS;
/** The kernel reads no value that is longer than this, so it cannot take a longer marker for one. */
export const LONGEST_RANK_MARKER = 128;
export const RANKED_ENDS = RANK_NULL_MARKER + LONGEST_RANK_MARKER;
export const RANKED = RANKED_ENDS + 4096;
export const RANKED_BYTES = 1 << 20;

// For the combiner: a word for each shard, and a hash table with its description and its filter.
export const COMBINER_NEW_KEYS = RANKED + RANKED_BYTES;
export const COMBINER_TABLE = COMBINER_NEW_KEYS + 64;
export const COMBINER_BUCKETS = 1 << 17;

export const MOST_TABLES = 500;

/** Each table has a list of heads, with the first record of each row's key. */
export const HEADS = COMBINER_TABLE + 256 + (BUCKET_BYTES + 4) * COMBINER_BUCKETS;
/** A list has a word for each row of a batch, and a spare cache line, so that one row's heads fall into different cache sets. */
export const HEADS_BYTES = 4096 + 64;

/** The size is a multiple of 64, so that the next region is aligned. */
export const HASH_REGION_BYTES = HEADS + MOST_TABLES * HEADS_BYTES;
