// Notes for the report how good each left row's matches were, and which of them a person should check.
import { findByte, textAt } from '../../base/bytes.js';
import { FIELD_SEPARATOR, unescapeCell } from '../../base/escapes.js';
import type { Rows } from '../../base/rows.js';
import { fromByteText } from '../../base/text.js';
import { PERFECT } from '../../kernel/fuzzy.js';
import { CLOSE_GAP, countScore, type FuzzyPair } from '../../rules/fuzzy/fuzzy-tally.js';
import type { Tally } from '../../rules/tally.js';
import { type Candidate, rowOf, scoreOf } from './searcher.js';
import type { StoredRows } from './stored-rows.js';

const LONGEST_EXAMPLE = 200;

/** Returns the first field of a row, which is the text as its table has it. */
function exampleAt(view: DataView, start: number, end: number): string {
  const text = fromByteText(unescapeCell(textAt(view, start, findByte(FIELD_SEPARATOR, view, start, end))));
  return text.length > LONGEST_EXAMPLE ? `${[...text].slice(0, LONGEST_EXAMPLE).join('')}…` : text;
}

export class MatchNotes {
  constructor(
    private readonly tally: Tally,
    private readonly right: StoredRows,
    private readonly minScore: number,
  ) {}

  /**
   * The score that a pair below --min-score needs to get into the report's list of near misses. It rises as that list
   * fills.
   */
  get leastScoreShown(): number {
    return Math.max(-this.tally.fuzzy.bestNotTaken.highestRank, 1);
  }

  /**
   * Records a left row's scores and examples for the report. `found` has its best candidates, and `taken` those that
   * became its partners.
   */
  note(rows: Rows, row: number, found: Candidate[], taken: Candidate[]): void {
    const { weakest, bestNotTaken, closest } = this.tally.fuzzy;
    const counts = this.tally.counts.fuzzy;
    if (taken.length === 0) {
      const score = found.length > 0 ? scoreOf(found[0]) : 0;
      if (score < this.minScore && score >= this.leastScoreShown)
        bestNotTaken.offer(-score, this.pairOf(rows, row, found[0]));
      return;
    }
    for (const partner of taken) {
      const score = scoreOf(partner);
      countScore(counts, score);
      if (score < PERFECT && score <= weakest.highestRank) weakest.offer(score, this.pairOf(rows, row, partner));
    }
    // Under --one-to-one, the runner-up may be a better match that went to another left row.
    const second = found[found[0] === taken[0] ? 1 : 0];
    const gap = second === undefined ? Infinity : scoreOf(taken[0]) - scoreOf(second);
    if (gap > CLOSE_GAP) return;
    counts.closeSeconds++;
    if (gap > closest.highestRank) return;
    const { right, score } = this.pairOf(rows, row, second);
    closest.offer(gap, { ...this.pairOf(rows, row, taken[0]), second: right, secondScore: score });
  }

  private pairOf({ view, starts, ends }: Rows, row: number, candidate: Candidate): FuzzyPair {
    const { right } = this;
    const partner = rowOf(candidate);
    return {
      left: exampleAt(view, starts[row], ends[row]),
      right: exampleAt(right.view, right.fieldsStart(partner), right.fieldsEnd(partner)),
      score: scoreOf(candidate) / PERFECT,
    };
  }
}
