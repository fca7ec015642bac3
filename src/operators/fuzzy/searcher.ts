// Searches the index of a fuzzy join from one thread. `kernel/assembly/fuzzy/search.ts` explains the algorithm.
import { copyBytes } from '../../base/bytes.js';
import { QUERY_WORDS, ROW_BITS, ROW_MASK } from '../../kernel/fuzzy.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../hash/arena.js';
import { type MatchCounts, matchCountsIn } from '../hash/match-counts.js';
import { FirstRows, intsIn, NO_ROW, StoredRows } from './stored-rows.js';
import { candidateBytes, type FuzzyBuild } from './text-index.js';

/** A right row and its score, as one number. The better of two candidates is the higher number. */
export type Candidate = number;

export const NO_CANDIDATE: Candidate = -1;

export const scoreOf = (candidate: Candidate): number => Math.floor(candidate / 2 ** ROW_BITS);
export const rowOf = (candidate: Candidate): number => ROW_MASK - (candidate % 2 ** ROW_BITS);

export const usesOf = ({ heap, index }: FuzzyBuild): MatchCounts => matchCountsIn(heap.buffer, index.uses, index.rows);

export class Searcher {
  readonly rows: StoredRows;
  readonly kernel: Kernel;
  /** The number that the index gives each distinct right text, stored at the number of the first row with that text. */
  readonly textsOfRows: Int32Array;
  private readonly keys: FirstRows;
  private readonly groupEnds: Int32Array;
  private readonly found: Float64Array;
  /**
   * The length of the normalised text that is searched for, and the number of the first indexed text with the same --on
   * key.
   */
  private length = 0;
  private firstText = 0;

  /**
   * Creates a searcher of a fuzzy join's index. `heads` is the address of a list with the first available row of each
   * right text. --one-to-one passes its own list, which skips the rows that are taken. `top` is the value of --top.
   */
  constructor({ heap, index, scratch }: FuzzyBuild, thread: number, top: number, heads = index.firstRows) {
    const arena = new Arena(heap);
    this.rows = new StoredRows(arena, index);
    this.kernel = Kernel.of(heap, thread);
    this.textsOfRows = intsIn(arena, index.textsOfRows, index.rows);
    this.keys = new FirstRows(
      this.rows,
      'key',
      intsIn(arena, index.keySlots, FirstRows.SLOTS_PER_ROW * index.rows + 1),
    );
    this.groupEnds = intsIn(arena, index.groupEnds, index.textCount);
    this.found = new Float64Array(heap.buffer, scratch[thread], candidateBytes(index.rows, top) / 8);
    const marks = scratch[thread] + this.found.byteLength;
    this.kernel.wasm.useTextIndex(...index.lists);
    this.kernel.wasm.useSearchLists(index.firstRows, heads, index.nextRows, marks, scratch[thread]);
  }

  /**
   * Sets the query for `search`, from bytes that hold its words, a separator and its key. Returns false if no right
   * text has that key.
   */
  setQuery(view: DataView, start: number, wordsEnd: number, keyEnd: number): boolean {
    const row = this.keys.find(view, wordsEnd + 1, keyEnd);
    if (row === NO_ROW) return false;
    this.firstText = this.textsOfRows[row];
    this.length = wordsEnd - start;
    copyBytes(view, start, this.length, this.rows.view, this.kernel.address + QUERY_WORDS);
    return true;
  }

  /** The number of right texts that have the query's key. */
  get textsOfKey(): number {
    return this.groupEnds[this.firstText] - this.firstText;
  }

  /**
   * Returns up to `wanted` of the query's candidates that score at least `least`, best first. Candidates that score
   * more than `window` below the best may be left out.
   */
  search(wanted: number, least: number, window: number): Candidate[] {
    const { found, firstText } = this;
    const [end, most] = [this.groupEnds[firstText], Math.min(wanted, found.length)];
    const count = this.kernel.wasm.searchTexts(this.length, firstText, end, most, least, window);
    const candidates: Candidate[] = [];
    for (let place = 0; place < count; place++) candidates.push(found[place]);
    return count > 1 ? candidates.sort((a, b) => b - a) : candidates;
  }
}
