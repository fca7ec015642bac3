// The part of a thread's area that is for the hash join, in bytes from HASH_REGION.
import { BUCKET_BYTES } from '../records';

/**
 * The block of settings for writing the build rows that a hash join outputs after the last probe, such as the unmatched
 * rows of an outer join.
 */
export const SWEEP_PROGRAM = 0;

/** `joinRows` says in this field how far it got with the row at which it stopped. The three possible values follow. */
export const ROW_STATE = SWEEP_PROGRAM + (1 << 16);
export const ROW_NOT_BEGUN = 0;
/**
 * This status of `joinRows` means that the row has been written with the current combination of records, and more
 * combinations may remain.
 */
export const ROW_PAUSED = 1;
/**
 * This status of `joinRows` means that the TypeScript fallback has to write the row with the current combination of
 * records.
 */
export const ROW_HANDED_BACK = 2;

// `readNumbers` leaves the least and the largest of a batch's keys in these 32-bit integers.
export const LEAST_NUMBER = ROW_STATE + 4;
export const LARGEST_NUMBER = ROW_STATE + 8;

// --right-keep stores four things here: the scale of each compared column, the table's null marker, a list of where
// each row of a batch ends, and the rows with their compared cells rewritten as sort keys.
export const RANK_SCALES = ROW_STATE + 64;
export const MOST_RANKS = 16;
export const RANK_NULL_MARKER = RANK_SCALES + 4 * MOST_RANKS;
/**
 * The longest null marker that is stored. The kernel parses no longer cell, so it cannot mistake a longer marker for a
 * value.
 */
export const LONGEST_RANK_MARKER = 128;
export const RANKED_ENDS = RANK_NULL_MARKER + LONGEST_RANK_MARKER;
export const RANKED = RANKED_ENDS + 4096;
export const RANKED_BYTES = 1 << 20;

// A combiner is a thread's small hash table that drops build rows with repeated keys early. It keeps a count of new
// keys for each shard here, followed by the table itself with its header and Bloom filter.
export const COMBINER_NEW_KEYS = RANKED + RANKED_BYTES;
export const COMBINER_TABLE = COMBINER_NEW_KEYS + 64;
export const COMBINER_BUCKETS = 1 << 17;

export const MOST_TABLES = 500;

/** Each table has a list of lookup results, called heads: for each row of the batch, the first record of its key. */
export const HEADS = COMBINER_TABLE + 256 + (BUCKET_BYTES + 4) * COMBINER_BUCKETS;
/** The size of one table's list of heads. A spare cache line makes one row's heads fall into different cache sets. */
export const HEADS_BYTES = 4096 + 64;

/** The size of the hash join's region. It is a multiple of 64, so that the next region is aligned. */
export const HASH_REGION_BYTES = HEADS + MOST_TABLES * HEADS_BYTES;
