/** The kernel's functions for fuzzy joins. `operators/fuzzy/text-index.ts` describes the lists that they work on. */
export interface FuzzyCalls {
  /** Gives the addresses of an index's lists. It has to be called before the other functions. */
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
   * Adds the terms of the next text to the vocabulary, and counts its postings. Unless `frequencies` is 0, each term is
   * counted there too. Returns the number of terms that are known.
   */
  addTerms(text: number, words: number, length: number, frequencies: number): number;
  /** Once the terms have their weights, writes each text's summary and postings. `rests` needs two words for each text. */
  writePostings(textCount: number, termCount: number, rests: number): void;
  /**
   * Gives each posting its level, and sorts each key's postings of a term by that. `order` has the heaviest terms first,
   * `groupEnds` has for each text the end of its key's texts, and `spare` has room for a word for each text.
   */
  rankPostings(order: number, termCount: number, rests: number, groupEnds: number, spare: number): void;
  /**
   * Says where searches find the rows of a text, which are `heads[text]` and then `nextRows[row]` until -1. `marks` is
   * two zero bytes for each term, and `found` is where the candidates go.
   */
  useSearchLists(firstRows: number, heads: number, nextRows: number, marks: number, found: number): void;
  /**
   * Finds the `wanted` best rows for the words at QUERY_WORDS, among the texts in a range. Returns their number. A row
   * needs the `least` score, and may be missed if it is more than `window` below the best.
   */
  searchTexts(length: number, from: number, to: number, wanted: number, least: number, window: number): number;
}
