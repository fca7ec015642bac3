/** The kernel's functions for self-joins. */
export interface GraphCalls {
  /** Does for edges what `gatherRows` does for rows, and leaves the number of edges among them at ROW_COUNT. */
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
  /** Returns where the names end. With `keepsRepeats`, each repeat of an edge has a link of its own. */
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
   * Lists at `ends` the number and the name's id of each entry, and at `names` the addresses of each name's key and first
   * spelling. Returns the number of names.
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
  /** Copies the names' spellings end to end, and returns their length. */
  copySpellings(names: number, count: number, texts: number): number;
  /** Unites the sets of each pair of ids that lies between these addresses. */
  uniteEnds(from: number, end: number, up: number): void;
  /** Puts the address of each of these texts into both lists. */
  listPlaces(texts: number, count: number, places: number, firsts: number): void;
  /** Counts each id of a range in its set, and offers its text as the first of that set. */
  findFirsts(from: number, to: number, up: number, places: number, firsts: number): void;
  tallyNames(from: number, end: number): void;
  numberNames(from: number, end: number, nodes: number, forks: number, parents: number, texts: number): void;
  /** Returns the pair to go on from. */
  writePairs(from: number, end: number, third: number, outputLength: number, enough: number): number;
}
