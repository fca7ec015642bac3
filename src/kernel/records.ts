// How a build table lies in the arena, in bytes. The kernel and the TypeScript both read and write this layout, and
// operators/hash/build-table.ts explains how it is filled.

// A record holds one row: these five words, then the row's key, then its fields.
/** The address of the next record with this key, in the file's order. */
export const NEXT = 0;
/** A key's first record has the number of the key's rows here. Its other records have zero, and so does a null key's. */
export const COUNT = 4;
/** The index of the key's match count. All records of a key have the same one, once they are in the hash table. */
export const ID = 8;
export const KEY_LENGTH = 12;
export const ROW_LENGTH = 16;
export const KEY = 20;
export const RECORD_ALIGNMENT = 8;

/** The COUNT of a record that --right-keep has left out. Whatever reads a page passes over such records. */
export const DROPPED = -1;
/** While --right-keep is choosing, this is the COUNT of a record that has stayed against a later one with equal values. */
export const TIED = 2;

/** The arena starts with zeros, so this address reads as a record of no rows. */
export const NO_RECORD = 0;

/** This address stands for the records of a key whose rows are only counted. It reads as zeros too. */
export const COUNTED_KEY = 8;

/** A key can be found by its number if it has at most this many digits. */
export const MOST_DIGITS = 8;
/** Every other key has this number, which is larger than any of those. */
export const NOT_A_KEY_NUMBER = 100_000_000;

// A page holds one batch: its number of rows, an entry of a hash and an address for each row, and then the records.
export const PAGE_ROWS = 0;
export const PAGE_ENTRIES = 8;
export const ENTRY_BYTES = 8;
/** An entry's address has this bit set if the row's key is null. */
export const NULL_KEY_FLAG = 1;
/** A page ends in spare bytes, as the kernel copies 16 bytes at a time and the next page may be another thread's. */
export const PAGE_SLACK = 16;

// A hash table uses open addressing in buckets, and is divided into shards that threads fill independently. A slot has a
// record's address, divided by the alignment, in its low bits. The other bits are a tag, taken from the key's hash.
export const SHARDS = 16;
export const BUCKET_BYTES = 32;
/** Each bucket also has a word in a Bloom filter, which is an eighth of the table's size and so stays in the cache. */
export const FILTER_SHIFT = 3;

// A hash table's description has these words, and then each shard's address and number of buckets.
/** How many of a slot's bits are the address. */
export const ADDRESS_BITS = 0;
/** This word, plus a bucket's address shifted right by FILTER_SHIFT, is the address of the bucket's word in the filter. */
export const FILTER = 4;
/** A lookup prefetches a record's first word, and the one that lies this many bytes after it. Zero means no prefetching. */
export const PREFETCH_REACH = 8;
/** This word is zero if no key has several records. */
export const HAS_CHAINS = 12;
export const SHARD_LIST = 16;

// Which of a key's rows stay in a hash table.
export const KEEP_ALL = 0;
export const KEEP_FIRST = 1;
export const KEEP_LAST = 2;
export const KEEP_MIN = 3;
export const KEEP_MAX = 4;
