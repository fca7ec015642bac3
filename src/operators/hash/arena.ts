// The places of words in the arena of KeyIndex and HeldTables. The kernel reads the same ones.

// A key's entry, before the key's bytes.
export const ID = 0;
export const KEY_LENGTH = 1;
/** The first field that is the owner's to use. */
export const FIELDS = 2;

// HeldTables gives an entry two fields for each held table: its number of rows, and the last of them. They form a ring.
export const COUNT = 0;
export const LAST = 1;

// A row's record, before its bytes.
export const NEXT_OF_KEY = 0;
export const NEXT_OF_TABLE = 1;
export const ENTRY = 2;
export const LENGTH = 3;
export const ROW_WORDS = 4;

export const NOT_FOUND = 0;
export const NO_ROW = 0;

export const INDEX_SEED = 1;

/** Keys are looked up this many at a time. */
export const BATCH = 256;

/** A cache line. The arena goes on for this much after its last record, so reads may overshoot. */
export const LINE_WORDS = 16;
