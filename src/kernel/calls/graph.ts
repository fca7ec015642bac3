/** The kernel's functions for self-joins. */
export interface GraphCalls {
  /**
   * Appends each row of a self-join to the buffer `entries`, and notes in `items` that it goes to the partitions of its
   * child and its parent. Returns the row at which it ran out of room, or `count`. ROW_COUNT gets the number of those
   * rows that are edges.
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
  /** Buffers a self-join's rows for their partitions like `gatherEdges`, but sends an edge's two names separately. */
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
   * Gives an id to each distinct name in a partition of a graph, and returns the number of names. `ends` gets the
   * number of each end of an edge, with its name's id. `names` gets the addresses of each name's key and first
   * spelling.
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
  /**
   * Lists the address of each graph node's name in `places`, and also in `firsts`, which holds the least name of each
   * connected component. At this point, each node counts as its own least name.
   */
  listPlaces(texts: number, count: number, places: number, firsts: number): void;
  /**
   * Adds the nodes with ids from `from` to `to` to the sizes of their connected components, and keeps in `firsts` each
   * component's first name in byte order.
   */
  findFirsts(from: number, to: number, up: number, places: number, firsts: number): void;
  tallyNames(from: number, end: number): void;
  numberNames(from: number, end: number, nodes: number, forks: number, parents: number, texts: number): void;
  /**
   * Writes a self-join's result rows until the output has `enough` bytes, and returns the first pair that was not
   * written.
   */
  writePairs(from: number, end: number, third: number, outputLength: number, enough: number): number;
}
