// Builds the index of a fuzzy join's right table: an inverted index from each term to the texts that have it.
//
// A text is the words of some rows that share a key. Texts are numbered key by key, so the texts of one key are a range
// of numbers, and lie together among each term's postings. `kernel/assembly/fuzzy/terms.ts` says what the terms of a
// text are. A term's weight is the square of its inverse document frequency among the different right texts, whatever
// their keys. Weights are whole numbers, so that their sums do not depend on the order in which they are added.
import { SPACE } from '../../base/bytes.js';
import { NUMBER_SHARES, RAREST_WEIGHT, SLOT_BYTES, SUMMARY_BYTES } from '../../kernel/fuzzy.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../hash/arena.js';
import { allocateMatchCounts, MATCH_COUNT_BYTES } from '../hash/match-counts.js';
import { allocateInts, FirstRows, LINK_BYTES, linkCopies, type RowList, StoredRows } from './stored-rows.js';

/** Where the index lies in its heap. It is plain data, which travels to threads and to Hadoop's tasks. */
export interface TextIndex extends RowList {
  textCount: number;
  termCount: number;
  /** The addresses and sizes of the index's lists, in the order in which the kernel's `useTextIndex` takes them. */
  lists: Parameters<Kernel['wasm']['useTextIndex']>;
  /** The address of the slots of the `FirstRows` hash table that finds the first row of each key. */
  keySlots: number;
  /**
   * The address of a list with the number of each distinct pair of key and text, stored at the first row that has it.
   */
  textsOfRows: number;
  /** The address of a list that gives, for each right row, the next row with the same key and text. */
  nextRows: number;
  /**
   * The addresses of two lists with an entry for each distinct right text: the first row that has the text, and where
   * the numbers of the texts that share its --on key end.
   */
  firstRows: number;
  groupEnds: number;
  /** The address of the match counts, which say how many left rows have each right row as a partner. */
  uses: number;
}

/** An index, and the address of the scratch memory that each thread searches with. */
export interface FuzzyBuild {
  heap: Heap;
  index: TextIndex;
  scratch: number[];
}

/** The number of possible ASCII trigrams. Their alphabet has 26 letters, 10 digits, 8 symbols and the space. */
const ASCII_TRIGRAMS = 45 ** 3;
const SLOTS_PER_TERM = 1.25;

/** The frequencies in a tiny table mean little, so every table counts as if it had this many more texts. */
const SMOOTHING_TEXTS = 10;

const HEAVIEST = NUMBER_SHARES * RAREST_WEIGHT;

/** Works out how large the lists of a fuzzy join's inverted index can become, from the normalised text of each row. */
export class IndexSize {
  /** The number of index terms, such as trigrams, in all rows, including repeats. */
  postings = 0;
  private asciiTrigrams = 0;

  /** An upper bound on the number of distinct terms. */
  get terms(): number {
    return this.postings - Math.max(this.asciiTrigrams - ASCII_TRIGRAMS, 0);
  }

  add(words: Uint8Array, length: number): void {
    let [characters, spaces] = [0, 0];
    for (let at = 0; at < length; at++) {
      if (words[at] >> 6 !== 2) characters++;
      if (words[at] === SPACE) spaces++;
    }
    // The index terms of a text are a trigram for each character, a prefix for each word, and one for the whole text.
    this.postings += characters + spaces + 2;
    this.asciiTrigrams += Math.max(characters - 3 * (length - characters), 0);
  }

  /** Returns the most bytes that `buildIndex` and the searches of one thread take. */
  bytesFor(rows: number, top: number): number {
    const perRow = LINK_BYTES + 8 * FirstRows.SLOTS_PER_ROW + 4 * 11 + SUMMARY_BYTES + MATCH_COUNT_BYTES;
    const perTerm = SLOTS_PER_TERM * SLOT_BYTES + 14;
    return Math.ceil(
      perRow * rows + perTerm * this.terms + 8 * this.postings + scratchBytes(this.terms, rows, top) + 512,
    );
  }
}

/** Returns the bytes that a search needs for its candidates. `scratchBytes` adds two bytes for each term. */
export const candidateBytes = (rows: number, top: number): number => 8 * (Math.min(top, rows) + 2);
export const scratchBytes = (terms: number, rows: number, top: number): number => candidateBytes(rows, top) + 2 * terms;

/** Returns the numbers of the items, sorted by their buckets. Items of one bucket keep their order. */
function inBuckets(arena: Arena, buckets: Int32Array, ends: Int32Array): Int32Array {
  const sorted = allocateInts(arena, buckets.length);
  for (let item = 0; item < buckets.length; item++) ends[buckets[item]]++;
  for (let bucket = 0, start = 0; bucket < ends.length; bucket++) {
    const count = ends[bucket];
    ends[bucket] = start;
    start += count;
  }
  for (let item = 0; item < buckets.length; item++) sorted[ends[buckets[item]]++] = item;
  return sorted;
}

/** Numbers the distinct texts of the right table, so that those with the same --on key get consecutive numbers. */
function numberTexts(rows: StoredRows) {
  const { arena } = rows;
  const { firstRows: unsorted, nextRows } = linkCopies(rows);
  const keys = new FirstRows(rows, 'key');
  // Each key is identified by the number of its first row.
  const [groups, groupEnds] = [0, 1].map(() => allocateInts(arena, unsorted.length));
  const [ends, textsOfRows] = [0, 1].map(() => allocateInts(arena, rows.count));
  for (let place = 0; place < unsorted.length; place++) groups[place] = keys.add(unsorted[place]);
  const firstRows = inBuckets(arena, groups, ends);
  for (let text = 0; text < firstRows.length; text++) {
    groupEnds[text] = ends[groups[firstRows[text]]];
    firstRows[text] = unsorted[firstRows[text]];
    textsOfRows[firstRows[text]] = text;
  }
  return { keySlots: keys.slots, textsOfRows, nextRows, firstRows, groupEnds };
}

/**
 * Multiplies each term's weight by its rarity, and returns the terms, heaviest first. On entry, `weights` has how many
 * times each term counts. `frequencies` is overwritten.
 */
function weighTerms(arena: Arena, weights: Uint16Array, frequencies: Int32Array, texts: number): Int32Array {
  const rarest = Math.log(texts + SMOOTHING_TEXTS);
  for (let term = 0; term < weights.length; term++) {
    const rarity = 1 - Math.log(frequencies[term]) / rarest;
    weights[term] *= Math.ceil(RAREST_WEIGHT * rarity * rarity);
    frequencies[term] = HEAVIEST - weights[term];
  }
  return inBuckets(arena, frequencies, new Int32Array(HEAVIEST + 1));
}

/** Builds the inverted index of the right rows. `size` has the bounds that an `IndexSize` found for those rows. */
export function buildIndex(heap: Heap, list: RowList, size: Pick<IndexSize, 'terms' | 'postings'>): TextIndex {
  const [arena, { wasm }] = [new Arena(heap), Kernel.of(heap, 0)];
  const rows = new StoredRows(arena, list);
  const { keySlots, textsOfRows, nextRows, firstRows, groupEnds } = numberTexts(rows);
  const textCount = firstRows.length;
  const slotCount = Math.ceil(SLOTS_PER_TERM * size.terms) + 1;
  const weights = arena.allocate(2 * size.terms);
  const lists: TextIndex['lists'] = [
    arena.allocate(SLOT_BYTES * slotCount),
    slotCount,
    weights,
    arena.allocate(4 * (size.terms + 1)),
    arena.allocate(4 * size.postings),
    arena.allocate(4 * (textCount + 1)),
    arena.allocate(4 * size.postings),
    arena.allocate(SUMMARY_BYTES * textCount),
  ];
  wasm.useTextIndex(...lists);

  const frequencies = allocateInts(arena, size.terms);
  const sameWords = groupEnds[0] < textCount ? new FirstRows(rows, 'words') : undefined;
  let [termCount, different] = [0, 0];
  for (let text = 0; text < textCount; text++) {
    const row = firstRows[text];
    const isNew = !sameWords || sameWords.add(row) === row;
    const start = rows.wordsStart(row);
    termCount = wasm.addTerms(text, start, rows.wordsEnd(row) - start, isNew ? frequencies.byteOffset : 0);
    if (isNew) different++;
  }
  const shares = new Uint16Array(heap.buffer, weights, termCount);
  const order = weighTerms(arena, shares, frequencies.subarray(0, termCount), different);
  const rests = arena.allocate(8 * textCount);
  wasm.writePostings(textCount, termCount, rests);
  wasm.rankPostings(order.byteOffset, termCount, rests, groupEnds.byteOffset, arena.allocate(4 * textCount));

  arena.addRows(list.rows);
  return {
    ...list,
    textCount,
    termCount,
    lists,
    keySlots: keySlots.byteOffset,
    textsOfRows: textsOfRows.byteOffset,
    nextRows: nextRows.byteOffset,
    firstRows: firstRows.byteOffset,
    groupEnds: groupEnds.byteOffset,
    uses: allocateMatchCounts(arena).high.byteOffset,
  };
}
