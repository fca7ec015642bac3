// The functions that this folder's WebAssembly exports, as the TypeScript code calls them.

/**
 * The functions that the WebAssembly exports. Every position is an address in its memory, and a function that reads or
 * writes a range of bytes returns where that range ends.
 */
export interface Functions {
  allocate(size: number): number;
  release(address: number): void;

  decompress(from: number, end: number, to: number, size: number): void;
  compress(from: number, end: number, to: number): number;

  openRuns(runs: number, from: number, end: number, bits: number): void;
  /** Starts reading plain booleans, which are treated as one run of packed bits. */
  openBits(runs: number, from: number, end: number): void;
  /** Decodes the next `count` values of some RLE runs into a list of 32-bit words. */
  readRuns(runs: number, list: number, count: number): void;
  /** Skips `count` values of some RLE runs, and returns how many of them were equal to `counted`. */
  skipRuns(runs: number, count: number, counted: number): number;
  /** Returns how many of the levels are equal to `highest`, and throws if any is greater. */
  countEqual(levels: number, count: number, highest: number): number;

  // In the writer's functions, a level takes one byte and a dictionary code two. A pick takes four, and is the index of
  // a row's value in a list of values.
  countLevels(levels: number, count: number, level: number): number;
  /** Writes levels as RLE runs, preceded by the length of those runs. */
  writeLevels(levels: number, count: number, bits: number, to: number): number;
  writeSameLevels(level: number, count: number, to: number): number;
  /** Writes dictionary codes as RLE runs, preceded by a byte that holds their bit width. */
  writeCodes(codes: number, count: number, bits: number, to: number): number;

  /**
   * Starts an empty dictionary in place of the previous one. dictionary.ts has the sizes of the lists that it needs.
   */
  openDictionary(slots: number, slotBits: number, keys: number, entries: number): void;
  /**
   * Lists the dictionary code of each cell, and returns how many it listed. It stops early rather than let the
   * dictionary grow beyond `most` entries.
   */
  encodeCells(cells: number, count: number, most: number, codes: number): number;
  dictionarySize(): number;
  /** Counts the dictionary entries that recur after some other value. `marks` needs a byte for each entry. */
  countRecurring(codes: number, count: number, marks: number): number;

  /**
   * Writes a definition level for each index in `picks`, lists the indexes whose value is not null, and returns their
   * number. `cells` may be zero if none of the values is null.
   */
  dropNullPicks(cells: number, picks: number, count: number, levels: number, to: number): number;
  /**
   * Lists the cells that at least one row uses, and returns their number. `picks` has each row's index in `cells`.
   * `places` gets each cell's position in the new list.
   */
  keepPicked(cells: number, cellCount: number, picks: number, count: number, places: number, to: number): number;
  /**
   * Lists each row's cell, given each row's index in `cells` in the list `picks`. An index of -1 gives a null's text.
   */
  pickCells(cells: number, picks: number, count: number, to: number): void;
  /**
   * Lists each row's dictionary code. `picks` has each row's index among the cells, `places` maps that index to a
   * position in `codes`, and the code is read there. If `codes` is zero, the position itself is the code.
   */
  pickCodes(codes: number, places: number, picks: number, count: number, to: number): void;
  /** Widens 16-bit dictionary codes into 32-bit indexes, and adds `base` to each. */
  widenCodes(codes: number, count: number, base: number, to: number): void;

  readDeltas(from: number, end: number, width: number, list: number, count: number): number;
  totalOf(lengths: number, count: number): number;
  /**
   * Rebuilds plain strings, each from a prefix of the one before and its own suffix. `prefixes` is zero if there are
   * none.
   */
  readPrefixed(from: number, end: number, prefixes: number, suffixes: number, count: number, to: number): number;

  /** Lists the address and length of each plain value. If `width` is zero, each value is preceded by its length. */
  findCells(from: number, end: number, width: number, cells: number, count: number): number;
  totalLength(cells: number, count: number): number;
  /** Writes each stored value's text followed by the suffix, and points the value's cell at that text. */
  formatValues(kind: number, scale: number, cells: number, count: number, text: number, ...suffix: ByteSpan): void;
  /**
   * Adds quotes and escapes to cells. Returns false if a cell can't be written in that style, and sets that cell's
   * address to zero.
   */
  spellCells(
    style: number,
    delimiter: number,
    cells: number,
    count: number,
    spelled: number,
    text: number,
    ...empty: ByteSpan
  ): boolean;
  lookUp(dictionary: number, size: number, indexes: number, cells: number, count: number): void;
  /** Moves the cells to the rows whose definition level is `level`, and gives the other rows the text of a null. */
  spreadCells(cells: number, present: number, levels: number, count: number, level: number, ...text: ByteSpan): void;
  /**
   * Builds rows from the columns' cells, starting at the row `from`, until one is too long or they fill `room`. Returns
   * their number. `lists` gets the offsets that a `Rows` has, as if the text lay at `base`, and then the number of null
   * keys.
   */
  weaveRows(
    slots: number,
    keySlots: number,
    allSlots: number,
    from: number,
    count: number,
    text: number,
    room: number,
    longest: number,
    lists: number,
    base: number,
  ): number;

  countRows(from: number, end: number): number;
  /**
   * Splits rows into a list of cells for each column. Returns how many nulls pad short rows, or -1 if a row is too
   * long.
   */
  splitRows(from: number, end: number, columns: number, rows: number, lists: number): number;
  /** Writes a definition level for each cell, removes the null cells from the list, and returns how many are left. */
  dropNulls(cells: number, count: number, levels: number): number;
  unescapeCells(cells: number, count: number): void;
  /** Parses cells of text into plain values. Values that are stored as integers must lie between `low` and `high`. */
  parseValues(
    kind: number,
    width: number,
    scale: number,
    isUtc: boolean,
    low: bigint,
    high: bigint,
    cells: number,
    count: number,
    to: number,
  ): number;
  /**
   * Stores the least and the greatest of some plain numbers at `bounds`, 8 bytes apart. Returns false if one is NaN.
   */
  findNumberBounds(kind: number, width: number, values: number, count: number, bounds: number): boolean;
  /** Finds the least and the greatest of one or more cells, and stores their addresses and lengths at `bounds`. */
  findTextBounds(cells: number, count: number, bounds: number): void;

  numberTags(tags: number, stride: number, firstRow: number, count: number): void;
  /**
   * Adds result lines to a set of distinct lines, ignoring the tags that hold their row numbers, and returns how many
   * it read. Each line's row number and its index in the set are listed.
   */
  addLines(set: number, slots: number, from: number, end: number, rowNumbers: number, indexes: number): number;
  /** Returns 1 if each number is greater than the one before it, -1 if some number is less, and otherwise 0. */
  leastStep(numbers: number, count: number): number;
  /** Checks the codes of a dictionary of this size, and lists them as indexes that start at `first`. */
  appendCodes(codes: number, count: number, size: number, first: number, indexes: number): void;
  /**
   * Appends cells to a list at the index `first`, with `shift` added to their addresses, and lists their new indexes.
   */
  appendCells(cells: number, count: number, shift: number, list: number, first: number, indexes: number): void;
  /** Moves the indexes to the rows whose definition level is `level`, and marks the other rows as null. */
  spreadIndexes(indexes: number, present: number, levels: number, count: number, level: number): void;
  /**
   * Lists, for each row in `rowNumbers`, the index of its value. These are looked up in `indexes`, whose first item is
   * for the row `firstRow`.
   */
  pickIndexes(indexes: number, firstRow: number, rowNumbers: number, count: number, to: number): void;
}

export type ByteSpan = [address: number, length: number];
