// The part of a thread's area that is for normalising keys, in bytes from KEYS_REGION.

/** The address at which the batch's next key is written. */
export const NEXT_KEY = 0;
// When the kernel meets a character that the folding table lacks, it leaves the character's range of bytes and the
// address of its empty entry in these 32-bit integers.
export const UNKNOWN_START = 4;
export const UNKNOWN_END = 8;
export const UNKNOWN_ENTRY = 12;
/** The flags of the text rules for which the folding table was filled. */
export const TABLE_RULES = 16;
export const CLUSTER_COUNT = 20;

// The block of settings for normalising keys has the flags of the rules, and a list with an entry for each part of the
// key.
export const KEY_PROGRAM = 64;
const KEY_PROGRAM_BYTES = 1 << 16;
export const RULES = 0;
export const PARTS = 4;
export const KEY_HEADER_BYTES = 12;

// The flags that say which rules normalise a key.
export const TRIMS = 1;
export const IGNORES_CASE = 2;
export const IGNORES_ACCENTS = 4;
export const IGNORES_PUNCTUATION = 8;
export const MATCHES_NULL_PARTS = 16;
export const RANKS = 32;

// The layout of the entry for one part of the key, which is one of its columns.
export const PART_KIND = 0;
/** The null marker's address and length. The length is -1 in a typed table, where no text is null. */
export const PART_MARKER = 4;
/** This flag is set if the column's type decided its kind. A cell that is not of that kind is then handed back. */
export const PART_IS_TYPED = 12;
/** A number with more bytes than this is handed back to the TypeScript fallback. */
export const PART_LONGEST_NUMBER = 16;
/**
 * The settings by which a key part's times or durations are read, packed into a 32-bit integer as kernel/scales.ts
 * describes.
 */
export const PART_SCALE = 20;
export const PART_BYTES = 24;

// These codes say how the cells of one key column are normalised.
export const TEXT_PART = 0;
export const NUMBER_PART = 1;
export const RANKED_PART = 2;
export const UNCHANGED_PART = 3;

// An entry of the character table has the folded text, then its length, then its flags. An empty entry is all zeros.
export const ENTRY_LENGTH = 14;
export const ENTRY_FLAGS = 15;
export const ENTRY_BYTES = 16;
/** Folding makes no text more than this many times as long. */
export const MOST_GROWTH = 3;

// An entry of the folding table has exactly one of the first four flags below, and any of the others.
/** The character folds to the same text wherever it stands. */
export const PLAIN = 1;
/** The character is a combining mark, and is folded together with the character before it. */
export const COMBINES = 2;
/** This flag marks a Greek sigma, whose lower case is ς at the end of a word and σ elsewhere. */
export const SIGMA = 4;
export const NEEDS_REFERENCE = 8;
/** The character is white space, which trimming removes from either end of a key. */
export const BLANK = 16;
export const CASED_LETTER = 32;
export const ENDS_WORD = 64;

/** The folding table's entries for the characters below U+10000, indexed by code point. */
export const CHARACTERS = KEY_PROGRAM + KEY_PROGRAM_BYTES;
/**
 * A hash table of folding entries for characters above U+FFFF, and for letters with combining marks. A slot has the
 * text's bytes, and then its entry.
 */
export const CLUSTERS = CHARACTERS + (ENTRY_BYTES << 16);
export const CLUSTER_BITS = 14;
export const CLUSTER_BYTES = 32;

/** The buffer for the normalised keys of a batch. */
export const KEY_TEXT = CLUSTERS + (CLUSTER_BYTES << CLUSTER_BITS);
export const KEY_TEXT_END = KEY_TEXT + (1 << 20);

/** The size of the region for normalising keys. It is a multiple of 64, so that the next region is aligned. */
export const KEYS_REGION_BYTES = KEY_TEXT_END + 128;
