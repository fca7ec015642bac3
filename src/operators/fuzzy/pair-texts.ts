// Makes the pairs of a fuzzy join under --one-to-one, in the order that `rules/one-to-one.ts` defines.
//
// All threads first find the best right row of each different left text. One thread then takes the texts from a
// priority queue, best pair first. If a text's right row has been taken since, the text searches again among the rows
// that are still free, and goes back into the queue. Its new pair can only be worse, so no pair is made before its
// turn.
import { type Candidates, isMadeBefore } from '../../rules/one-to-one.js';
import { Arena } from '../hash/arena.js';
import type { Fuzzy } from './fuzzy-job.js';
import { type Candidate, NO_CANDIDATE, rowOf, Searcher, scoreOf } from './searcher.js';
import { allocateInts, intsIn, LINK_BYTES, linkCopies, NO_ROW, type RowList, StoredRows } from './stored-rows.js';
import type { FuzzyBuild, TextIndex } from './text-index.js';

/**
 * The left table of a fuzzy join under --one-to-one: its rows' keys and normalised texts, and the addresses of the
 * lists that are needed to choose their partners.
 */
export interface LeftTexts extends RowList {
  textCount: number;
  /**
   * The addresses of two lists with an entry for each left text: its first row that has no partner yet, and its best
   * candidate.
   */
  heads: number;
  best: number;
  /**
   * The addresses of two lists with an entry for each left row: the next row with the same text, and the row's partner.
   */
  nextRows: number;
  partners: number;
}

/** Returns the most bytes that pairing takes beside the entries of the left rows. */
export const pairingBytes = (rows: number, index: TextIndex): number =>
  (LINK_BYTES + 24) * rows + 4 * index.textCount + 256;

export const candidatesIn = ({ heap }: FuzzyBuild, address: number, count: number): Float64Array =>
  new Float64Array(heap.buffer, address, count);

export function listLeftTexts({ heap }: FuzzyBuild, list: RowList): LeftTexts {
  const arena = new Arena(heap);
  const { firstRows, nextRows } = linkCopies(new StoredRows(arena, list));
  return {
    ...list,
    textCount: firstRows.length,
    heads: firstRows.byteOffset,
    best: arena.allocate(8 * firstRows.length),
    nextRows: nextRows.byteOffset,
    partners: arena.allocate(8 * list.rows),
  };
}

/** Returns a function that finds the right row that matches a left text best, and stores it in the list `left.best`. */
export function bestFinder(searcher: Searcher, build: FuzzyBuild, left: LeftTexts, { minScore }: Fuzzy) {
  const rows = new StoredRows(searcher.rows.arena, left);
  const [heads, best] = [
    intsIn(rows.arena, left.heads, left.textCount),
    candidatesIn(build, left.best, left.textCount),
  ];
  return (text: number): Candidate => {
    const row = heads[text];
    const hasKey = searcher.setQuery(rows.view, rows.wordsStart(row), rows.wordsEnd(row), rows.fieldsStart(row));
    best[text] = (hasKey ? searcher.search(1, minScore, 0)[0] : undefined) ?? NO_CANDIDATE;
    return best[text];
  };
}

/** Chooses each left row's partner, best pair first. Every left text must already have its best candidate. */
export function pairTexts(build: FuzzyBuild, left: LeftTexts, fuzzy: Fuzzy): void {
  const { heap, index } = build;
  const arena = new Arena(heap);
  const [heads, nextRows] = [intsIn(arena, left.heads, left.textCount), intsIn(arena, left.nextRows, left.rows)];
  const best = candidatesIn(build, left.best, left.textCount);
  const partners = candidatesIn(build, left.partners, left.rows).fill(NO_CANDIDATE);

  // Right rows with the same text are paired in the order of their file, so it is enough to track each text's first
  // unpaired row.
  const freeRows = allocateInts(arena, index.textCount);
  freeRows.set(intsIn(arena, index.firstRows, index.textCount));
  const nextRightRows = intsIn(arena, index.nextRows, index.rows);
  const searcher = new Searcher(build, 0, fuzzy.top, freeRows.byteOffset);
  const { textsOfRows } = searcher;
  const findBest = bestFinder(searcher, build, left, fuzzy);

  const queue = new Queue(allocateInts(arena, left.textCount), {
    compareDistances: (a, b) => scoreOf(best[b]) - scoreOf(best[a]),
    leftRow: (text) => heads[text],
    rightRow: (text) => rowOf(best[text]),
  });
  queue.fill((text) => best[text] !== NO_CANDIDATE);
  while (queue.length > 0) {
    const text = queue.first;
    const row = rowOf(best[text]);
    if (freeRows[textsOfRows[row]] !== row) {
      queue.settleFirst(findBest(text) !== NO_CANDIDATE);
      continue;
    }
    partners[heads[text]] = best[text];
    heads[text] = nextRows[heads[text]];
    const next = nextRightRows[row];
    freeRows[textsOfRows[row]] = next;
    if (next !== NO_ROW) textsOfRows[next] = textsOfRows[row];
    queue.settleFirst(heads[text] !== NO_ROW);
  }
}

/** A binary heap of left texts, whose first item is the one with the next pair. */
class Queue {
  length = 0;

  constructor(
    private readonly items: Int32Array,
    private readonly pairs: Candidates,
  ) {}

  get first(): number {
    return this.items[0];
  }

  fill(hasPair: (text: number) => boolean): void {
    for (let text = 0; text < this.items.length; text++) if (hasPair(text)) this.items[this.length++] = text;
    for (let place = (this.length >> 1) - 1; place >= 0; place--) this.sink(place);
  }

  /**
   * Restores the heap's order after its first text has got a worse pair, or removes that text if it has no pair left.
   */
  settleFirst(stays: boolean): void {
    if (!stays) this.items[0] = this.items[--this.length];
    this.sink(0);
  }

  private sink(from: number): void {
    const { items, pairs, length } = this;
    const text = items[from];
    let place = from;
    for (let child = 2 * place + 1; child < length; child = 2 * place + 1) {
      if (child + 1 < length && isMadeBefore(pairs, items[child + 1], items[child])) child++;
      if (!isMadeBefore(pairs, items[child], text)) break;
      items[place] = items[child];
      place = child;
    }
    items[place] = text;
  }
}
