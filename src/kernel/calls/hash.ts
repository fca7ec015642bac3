/** The arguments for --right-keep: a KEEP code of records.ts, the first field that is compared, and how many are. */
export type KeepArguments = [which: number, field: number, ranks: number];

/** The arguments that describe a number index, or a part of one: its address, its first number and its slot count. */
type IndexArguments = [slots: number, least: number, range: number];

/** The kernel's functions for building and probing hash tables. */
export interface HashCalls {
  /**
   * Copies rows to RANKED, with the compared fields rewritten as sort keys. Returns the first row that it leaves to the
   * TypeScript fallback, or `count`.
   */
  rankRows(from: number, count: number, field: number, ranks: number, markerLength: number): number;
  /** Points the batch at the rows that `rankRows` has written. */
  useRankedRows(count: number): void;

  hashKeys(count: number, hashMask: number): void;
  measurePage(count: number): number;
  /** Drops the batch's rows that the combiner's records make needless, and returns how many rows remain. */
  combineRows(count: number, ...keep: KeepArguments): number;
  writePage(page: number, count: number, firstId: number): void;
  widenAddresses(table: number, slots: number, end: number): void;
  /** Inserts a page's keys that belong to a range of shards, and returns how many of them were already in the table. */
  insertPage(table: number, page: number, fromShard: number, toShard: number, ...keep: KeepArguments): number;
  /** Counts a page's records in a range of shards that tied under --right-keep, and clears their marks. */
  countTies(page: number, fromShard: number, toShard: number): number;

  // assembly/number-index.ts describes the functions for keys that are whole numbers.
  readNumbers(count: number): void;
  insertNumbers(page: number, ...rest: [...IndexArguments, ...KeepArguments]): number;
  countNumbers(list: number, ...index: IndexArguments): void;
  findNumbers(table: number, heads: number, count: number, ...rest: [...IndexArguments, readsRows: boolean]): number;
  findCounted(heads: number, count: number, ...rest: [...IndexArguments, firstId: number]): void;
  writeCountedPage(page: number, ...rest: [...IndexArguments, firstId: number]): void;

  /**
   * Lists the first record of each hashed key, and returns how many keys have one. `readsRows` prefetches their rows
   * too.
   */
  findHeads(table: number, heads: number, count: number, filters: boolean, readsRows: boolean): number;
  /** Adds each row to its key's match count in the first table that has the key. Returns the number of matched rows. */
  countMatches(tables: number, count: number, low: number, high: number): number;
  /** Copies often-used chains of records end to end, into the memory from `from` on. Returns the end of the copies. */
  packChains(table: number, hashTable: number, count: number, low: number, from: number, limit: number): number;
  /**
   * Writes result rows until the output has `enough` bytes. Returns the row at which it stopped, and sets ROW_STATE.
   */
  joinRows(program: number, from: number, count: number, outputLength: number, enough: number, state: number): number;

  /** Counts the batch's unmatched keys, and offers them to the report's first sample. */
  countUnmatchedKeys(tables: number, count: number): void;
  /** Counts and samples unmatched keys more quickly, once the counter has too many to be exact and keeps a sketch. */
  sketchUnmatchedKeys(tables: number, count: number): void;
  /** Drops a sample's keys whose sampling hash is above `highest`. */
  narrowSample(sample: number, highest: number): void;

  /** Tallies a page's keys, and returns how many it left to `Tally.key`. Their records are listed in PICKED. */
  tallyPage(page: number, threads: number, isLeft: boolean, leastProduct: number): number;
  /**
   * Makes a batch of the page's rows that were matched, or of those that were not, and returns their number. Their keys are
   * hashed, and PICKED has their records.
   */
  listRows(page: number, threads: number, matched: boolean): number;
  /**
   * Drops the rows of a batch from `listRows` whose lookup in another table found a record. Returns how many remain.
   */
  dropFound(heads: number, count: number): number;
}
