// Uses of the hash nest: a partition's keys go into a hash table. Each has its own seed, so their bits are independent.

export const SHARE_SEED = 0;
export const TABLE_SEED = 1;
export const PARTITION_SEED = 2;
export const EDGE_SEED = 3;
export const BLOOM_WORD_SEED = 4;
export const BLOOM_BITS_SEED = 5;
/** A partition that outgrows memory is split with this one, its parts with the next, and so on. */
export const FIRST_OVERFLOW_SEED = 6;
