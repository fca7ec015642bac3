// The constants that the TypeScript and the WebAssembly code for JSON Lines share: kinds of values, and addresses in
// WebAssembly memory.

// These bits say what kind of value was found. A column's kinds are the union of those of its values.
export const NULL = 0;
export const STRING = 1;
export const BOOLEAN = 2;
export const INTEGER = 4;
export const FRACTION = 8;
export const NESTED = 16;
/**
 * This flag marks a JSON value that can't be copied as it is: a string with escapes, or a list or object with spaces.
 */
export const RESPELLED = 32;
export const EXPONENT = 64;
/** This flag marks an integer that does not fit in 64 bits. */
export const WIDE = 128;
/** An integer of more than 15 digits, or another number that a double does not give back. */
export const PRECISE = 256;

export const MOST_DEPTH = 500;
/** Every number of up to this many digits comes back from a double unchanged. */
export const SAFE_DIGITS = 15;
/** Any double can be written exactly enough to be read back with this many significant digits. */
export const MOST_DIGITS_OF_DOUBLE = 17;

// The tree of JSON keys has a node for each key of a row or of an object inside it. Node 0 is the row itself.
export const MOST_NODES = 1 << 15;
export const NODE_BYTES = 64;
/** The number of the last line that had the key. The next three 32-bit integers describe that line's value. */
export const STAMP = 0;
export const START = 4;
export const END = 8;
export const KIND = 12;
/** Set if the keys inside this JSON key's objects are tracked too. */
export const IS_ENTERED = 16;
/** Set if this node of the tree of JSON keys gets no more children, so that an unknown key in it may be skipped. */
export const IS_CLOSED = 20;
export const FIRST_ENTRY = 24;
// The remaining fields sum up the values of a JSON key, so that its type can be inferred.
export const KINDS = 28;
export const WHOLE_DIGITS = 32;
export const SCALE = 36;
export const TEXT_BYTES = 40;

// An entry leads from a JSON key as a line writes it, with its closing quote, to its node in the tree of keys.
export const MOST_ENTRIES = 1 << 16;
export const ENTRY_BYTES = 32;
export const PARENT = 0;
export const NODE = 4;
export const KEY = 8;
export const KEY_LENGTH = 12;
/** The entry of the JSON key that followed this key last time. The parser tries it first, before the hash table. */
export const NEXT_ENTRY = 16;
export const SAME_HASH = 20;

// A scanner or a writer follows a list with one step for each cell. These are the 32-bit fields of a step.
export const STEP_BYTES = 32;
export const STEP_NODE = 0;
export const STYLE = 4;
export const DELIMITER = 8;
export const CLOSER = 12;
/** The offset of a step's fixed text. A scanner writes that text for a null, and a writer puts it before the value. */
export const TEXT = 16;
export const TEXT_LENGTH = 20;

export const AS_JSON = 0;
export const AS_CELL = 1;
export const AS_CSV = 2;
export const AS_LITERAL = 3;
export const AS_STRING = 4;
/**
 * The writer uses this style for a column of JSON text, in which a cell is known to be valid JSON only if a scanner has
 * put JSON_MARK before it.
 */
export const AS_UNCHECKED_JSON = 5;

// A call leaves its further results at these addresses.
export const LINES = 64;
export const ROW_COUNT = 68;
export const NULL_KEYS = 72;
export const OUTPUT_LENGTH = 76;
export const IS_FULL = 80;

export const BATCH = 1024;
const OVERREAD = 64;
/** A batch's four lists lie here: the starts and the ends of its rows, and those of its keys. */
export const LISTS = 128;
export const BUCKET_COUNT = 1 << 14;
export const BUCKETS = LISTS + 16 * BATCH;
export const WINDOW_BYTES = 1 << 17;
export const WINDOW = BUCKETS + 4 * BUCKET_COUNT;
export const SCRATCH = WINDOW + WINDOW_BYTES + OVERREAD;
export const OUTPUT_BYTES = 1 << 20;
export const OUTPUT = SCRATCH + WINDOW_BYTES + OVERREAD;
export const NODES = OUTPUT + OUTPUT_BYTES + OVERREAD;
export const ENTRIES = NODES + MOST_NODES * NODE_BYTES;
export const MOST_STEPS = 1 << 15;
export const STEPS = ENTRIES + MOST_ENTRIES * ENTRY_BYTES;
export const TEXTS = STEPS + MOST_STEPS * STEP_BYTES;
export const TEXTS_END = TEXTS + (4 << 20);
/** This must stay within `maximumMemory` in asconfig.json, without which each instance reserves 4 GB of addresses. */
export const MEMORY_BYTES = TEXTS_END + OVERREAD;
