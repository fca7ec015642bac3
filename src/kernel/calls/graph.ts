/** The kernel's functions for self-joins. */
export interface GraphCalls {
  /**
   * Appends an entry for each row, addressed to its child's and its parent's partitions. Returns the row at which it
   * ran out of room, or `count`. ROW_COUNT gets the number of those rows that are edges.
   */
  gatherEdges(
    count: number,
    entries: number,
    length: number,
    capacity: number,
    items: number,
    firstRow: number,
    partitions: number,
  ): number;
  /** Works as `gatherEdges` does, but makes a separate entry for each of an edge's two names. */
  gatherEnds: GraphCalls['gatherEdges'];
  /**
   * Links a partition's edges into a list for each name, and returns the end of the list of names. Repeated edges are
   * dropped unless `keepsRepeats` is set.
   */
  linkEdges(
    from: number,
    end: number,
    names: number,
    links: number,
    slots: number,
    mask: number,
    hashMask: number,
    keepsRepeats: boolean,
  ): number;
  /**
   * Gives each distinct name of a partition an id, and returns the number of names. `ends` gets each entry's number and
   * its name's id, and `names` gets the addresses of each name's key and first spelling.
   */
  numberEnds(
    from: number,
    end: number,
    ends: number,
    names: number,
    slots: number,
    mask: number,
    hashMask: number,
  ): number;
  /** Copies the names' spellings end to end, and returns their total length. */
  copySpellings(names: number, count: number, texts: number): number;
  /** Unites the two sets of each pair of ids in a list, in the shared union-find. */
  uniteEnds(from: number, end: number, up: number): void;
  /** Lists the address of each name's text, both in `places` and as the initial first name of its set in `firsts`. */
  listPlaces(texts: number, count: number, places: number, firsts: number): void;
  /** Counts a range of ids in their sets, and keeps the name that comes first in byte order for each set. */
  findFirsts(from: number, to: number, up: number, places: number, firsts: number): void;
  tallyNames(from: number, end: number): void;
  numberNames(from: number, end: number, nodes: number, forks: number, parents: number, texts: number): void;
  /**
   * Writes a self-join's result rows until the output has `enough` bytes, and returns the first pair that was not
   * written.
   */
  writePairs(from: number, end: number, third: number, outputLength: number, enough: number): number;
}
