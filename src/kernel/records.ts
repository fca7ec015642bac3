// The layout of a hash join's build table in the arena, with offsets in bytes. The kernel and the TypeScript code both
// read and write this layout, and operators/hash/build-table.ts explains how it is filled.

// A record holds one row: these five 32-bit integers, then the row's key, then its fields.
/** The address of the next record with this key, in the file's order. */
export const NEXT = 0;
/** The number of rows that the key has. Only a key's first record holds it; later records and null keys have zero. */
export const COUNT = 4;
/** The index of the key's match count. All records of a key have the same one, once they are in the hash table. */
export const ID = 8;
export const KEY_LENGTH = 12;
export const ROW_LENGTH = 16;
export const KEY = 20;
export const RECORD_ALIGNMENT = 8;

/** A record has this COUNT if --right-keep has dropped it. Every reader of a page skips such records. */
export const DROPPED = -1;
/** While --right-keep is choosing rows, a record has this COUNT if it was kept over a later one with equal values. */
export const TIED = 2;

/** The address that means "no record". The arena starts with zeros, so it safely reads as a record of no rows. */
export const NO_RECORD = 0;

/** The address that a lookup gives for a key whose rows were only counted and have no records. It reads as zeros. */
export const COUNTED_KEY = 8;

/** The most digits that a key may have to be looked up in a number index instead of a hash table. */
export const MOST_DIGITS = 8;
/** The value given to a key that is not a plain number of up to eight digits. It is larger than any such number. */
export const NOT_A_KEY_NUMBER = 100_000_000;

// A page holds one batch: its number of rows, an entry of a hash and an address for each row, and then the records.
export const PAGE_ROWS = 0;
export const PAGE_ENTRIES = 8;
export const ENTRY_BYTES = 8;
/** A page lists the address of each of its records. That address has this bit set if the row's key is null. */
export const NULL_KEY_FLAG = 1;
/** A page ends in spare bytes, as the kernel copies 16 bytes at a time and the next page may be another thread's. */
export const PAGE_SLACK = 16;

// A hash table uses open addressing in buckets, and is divided into shards that threads fill independently. A slot has a
// record's address, divided by the alignment, in its low bits. The other bits are a tag, taken from the key's hash.
export const SHARDS = 16;
export const BUCKET_BYTES = 32;
/**
 * Each bucket of a hash table also has 32 bits in a Bloom filter, which is an eighth of the table's size and so stays
 * in the cache.
 */
export const FILTER_SHIFT = 3;

// A hash table starts with a description: the four 32-bit integers below, and then each shard's address and number of
// buckets.
/** The number of bits in a hash table's slot that hold the record's address. The rest hold the hash tag. */
export const ADDRESS_BITS = 0;
/**
 * The base address of the hash table's Bloom filter. A bucket's 32 bits of the filter lie at this base plus the
 * bucket's address shifted right by FILTER_SHIFT.
 */
export const FILTER = 4;
/**
 * A hash table lookup prefetches the start of a record, and also the memory this many bytes further on. Zero turns
 * prefetching off.
 */
export const PREFETCH_REACH = 8;
/** This 32-bit integer is zero if no key has several records. */
export const HAS_CHAINS = 12;
export const SHARD_LIST = 16;

// The codes for which of a key's rows stay in a hash table, as --right-keep asks.
export const KEEP_ALL = 0;
export const KEEP_FIRST = 1;
export const KEEP_LAST = 2;
export const KEEP_MIN = 3;
export const KEEP_MAX = 4;
