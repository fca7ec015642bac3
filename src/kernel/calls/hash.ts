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
  /** Points the batch at the copies of its rows that `rankRows` has made for --right-keep, which contain sort keys. */
  useRankedRows(count: number): void;

  hashKeys(count: number, hashMask: number): void;
  measurePage(count: number): number;
  /**
   * Drops build rows whose key this thread has already stored, if they need only be counted or they lose under
   * --right-keep. Returns how many rows remain.
   */
  combineRows(count: number, ...keep: KeepArguments): number;
  writePage(page: number, count: number, firstId: number): void;
  widenAddresses(table: number, slots: number, end: number): void;
  /** Inserts a page's keys that belong to a range of shards, and returns how many of them were already in the table. */
  insertPage(table: number, page: number, fromShard: number, toShard: number, ...keep: KeepArguments): number;
  /**
   * Counts the rows that --right-keep kept over another with equal values, among a page's records in a range of the
   * hash table's shards. It clears their TIED marks.
   */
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

  /**
   * Adds the keys in a page of build rows to the report's counts. Keys that the report may name are left to
   * `Tally.key`: their records are listed in PICKED, and their number is returned.
   */
  tallyPage(page: number, threads: number, isLeft: boolean, leastProduct: number): number;
  /**
   * Makes a batch of a page's build rows that were matched, or of those that were not, and returns their number. Their
   * keys are hashed, and PICKED has their records.
   */
  listRows(page: number, threads: number, matched: boolean): number;
  /**
   * Drops the build rows, of a batch that `listRows` made, whose key was also found in another build table. Returns how
   * many remain.
   */
  dropFound(heads: number, count: number): number;
}
