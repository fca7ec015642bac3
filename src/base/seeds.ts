// Each use of the hash function has its own seed. Uses nest, as when one partition's keys go into a hash table, and
// with a shared seed those keys would crowd into a few buckets.

export const SHARE_SEED = 0;
export const TABLE_SEED = 1;
export const PARTITION_SEED = 2;
export const EDGE_SEED = 3;
export const BLOOM_WORD_SEED = 4;
export const BLOOM_BITS_SEED = 5;
/** The seed for splitting a partition that outgrows memory. Each further level of splitting uses the next number. */
export const FIRST_OVERFLOW_SEED = 6;
