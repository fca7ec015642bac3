/** The kernel's functions for fuzzy joins. `operators/fuzzy/text-index.ts` describes the lists that they work on. */
export interface FuzzyCalls {
  /** Tells the kernel where the lists of a fuzzy join's index lie. This must be called before the other functions. */
  useTextIndex(
    vocabulary: number,
    slotCount: number,
    weights: number,
    postingStarts: number,
    postings: number,
    termStarts: number,
    terms: number,
    summaries: number,
  ): void;
  /**
   * Adds the next text's terms, such as its trigrams, to a fuzzy index's vocabulary, and counts the text towards each
   * term's postings. Unless `frequencies` is 0, each term is also counted in that array. Returns the vocabulary's size.
   */
  addTerms(text: number, words: number, length: number, frequencies: number): number;
  /**
   * Writes the Bloom filter and the postings of each text in a fuzzy index, once the terms have their weights. `rests`
   * needs two 32-bit integers for each text.
   */
  writePostings(textCount: number, termCount: number, rests: number): void;
  /**
   * Gives each posting of a fuzzy index its level, which says how much of the text's weight lies in this term and
   * lighter ones. It then sorts each term's postings by level within each join key. `order` lists the terms from the
   * heaviest, `groupEnds` says for each text where its key's texts end, and `spare` needs 32 bits for each text.
   */
  rankPostings(order: number, termCount: number, rests: number, groupEnds: number, spare: number): void;
  /**
   * Tells searches where to find a text's rows, which are `heads[text]` and then `nextRows[row]` until -1. `marks` is
   * scratch memory with two zero bytes for each term, and `found` receives the best rows.
   */
  useSearchLists(firstRows: number, heads: number, nextRows: number, marks: number, found: number): void;
  /**
   * Finds the `wanted` best rows for the words at QUERY_WORDS, among a range of texts, and returns how many it found. A
   * row needs a score of `least`, and may be left out if its score is more than `window` below the best.
   */
  searchTexts(length: number, from: number, to: number, wanted: number, least: number, window: number): number;
}
