// How a build table lies in the arena, in bytes. The kernel and the TypeScript read and write the same.

// A record is one row: these words, its key, and its fields.
/** The next record with this key, in the file's order. */
export const NEXT = 0;
/** In a key's first record, how many it has. Zero in the others, and for a null key. */
export const COUNT = 4;
export const ID = 8;
export const KEY_LENGTH = 12;
export const ROW_LENGTH = 16;
export const KEY = 20;
export const RECORD_ALIGNMENT = 8;

/** The arena starts with zeros, so this reads as a record of no rows. */
export const NO_RECORD = 0;

// A page is one batch: its number of rows, a hash and an address for each, and the records.
export const PAGE_ROWS = 0;
export const PAGE_ENTRIES = 8;
export const ENTRY_BYTES = 8;
/** Added to the address of a record whose key is null. */
export const NULL_KEY_FLAG = 1;
/** The kernel copies 16 bytes at a time, and the next page may be another thread's. */
export const PAGE_SLACK = 16;

// A hash table is open addressing in buckets, cut into shards that threads fill apart. A slot has a record's address,
// divided by the alignment, in its low bits, and bits of the key's hash in the rest.
export const SHARDS = 16;
export const BUCKET_BYTES = 32;
/** Each bucket also has a word in a Bloom filter, which stays in the cache where the buckets don't. */
export const FILTER_SHIFT = 3;
/** A table's description: these words, then each shard's address and number of buckets. */
export const ADDRESS_BITS = 0;
/** Added to a bucket's address, shifted by FILTER_SHIFT, it gives that of the bucket's word. */
export const FILTER = 4;
export const SHARD_LIST = 8;
