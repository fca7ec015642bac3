/** These say which of a key's rows stay: a code of records.ts, the first field that is a rank, and the number of ranks. */
export type KeepArguments = [which: number, field: number, ranks: number];

/** These say where an index of numbers lies, or a part of one. */
type IndexArguments = [slots: number, least: number, range: number];

/** The kernel's functions for building and probing hash tables. */
export interface HashCalls {
  /** Copies rows to RANKED with ranks in place of so many fields. Returns the row that it hands back, or `count`. */
  rankRows(from: number, count: number, field: number, ranks: number, markerLength: number): number;
  /** Makes the rows at RANKED those of the batch. */
  useRankedRows(count: number): void;

  hashKeys(count: number, hashMask: number): void;
  measurePage(count: number): number;
  /** Takes the rows out of the batch that the records in the first list of HEADS make needless. Returns how many remain. */
  combineRows(count: number, ...keep: KeepArguments): number;
  writePage(page: number, count: number, firstId: number): void;
  widenAddresses(table: number, slots: number, end: number): void;
  /** Inserts the page's keys that fall to these shards, and returns how many of them were there already. */
  insertPage(table: number, page: number, fromShard: number, toShard: number, ...keep: KeepArguments): number;
  /** Counts the page's TIED records that fall to these shards, and takes their marks off. */
  countTies(page: number, fromShard: number, toShard: number): number;

  // assembly/number-index.ts describes the functions for keys that are whole numbers.
  readNumbers(count: number): void;
  insertNumbers(page: number, ...rest: [...IndexArguments, ...KeepArguments]): number;
  countNumbers(list: number, ...index: IndexArguments): void;
  findNumbers(table: number, heads: number, count: number, ...rest: [...IndexArguments, readsRows: boolean]): number;
  findCounted(heads: number, count: number, ...rest: [...IndexArguments, firstId: number]): void;
  writeCountedPage(page: number, ...rest: [...IndexArguments, firstId: number]): void;

  /** Lists the first record of each hashed key, and returns how many keys have one. `readsRows` prefetches more. */
  findHeads(table: number, heads: number, count: number, filters: boolean, readsRows: boolean): number;
  /** Counts each row for the first table that has its key, and returns for how many rows there was one. */
  countMatches(tables: number, count: number, low: number, high: number): number;
  /** Copies the chains that the batch's keys have walked often to the memory `from` on. Returns the end of the copies. */
  packChains(table: number, hashTable: number, count: number, low: number, from: number, limit: number): number;
  /** Writes result rows until the output has `enough` bytes, and returns the row at which it stopped. See ROW_STATE. */
  joinRows(program: number, from: number, count: number, outputLength: number, enough: number, state: number): number;

  /** Gives those keys of the batch that no table has to the first sample, and to its counter. */
  countUnmatchedKeys(tables: number, count: number): void;
  /** A quicker way to count and sample those keys, once the counter has too many to count exactly and keeps a sketch. */
  sketchUnmatchedKeys(tables: number, count: number): void;
  /** Drops a sample's keys whose rank is above `highest`. */
  narrowSample(sample: number, highest: number): void;

  /** Adds up a page's keys, and lists in PICKED the records that it leaves to `Tally.key`. Returns their number. */
  tallyPage(page: number, threads: number, isLeft: boolean, leastProduct: number): number;
  /**
   * Makes a batch of the page's rows that were matched, or of those that were not, and returns their number. Their keys are
   * hashed, and PICKED has their records.
   */
  listRows(page: number, threads: number, matched: boolean): number;
  /** Takes the rows out of such a batch that have a record in this list of heads, and returns how many remain. */
  dropFound(heads: number, count: number): number;
}
