// The counts and examples that a fuzzy join collects for its report. The examples are the first few in a fixed order,
// so they are the same however the work was divided.
import { PERFECT } from '../../kernel/fuzzy.js';

/** A left and a right text that a fuzzy join compared, and their similarity score. */
export interface FuzzyPair {
  left: string;
  right: string;
  score: number;
}

/** A match, and another right row that scored nearly as well. */
export interface CloseSecond extends FuzzyPair {
  second: string;
  secondScore: number;
}

export interface FuzzyReport {
  minScore: number;
  /** The number of matches in each range of scores, highest first. Ranges with no match are left out. */
  scores: { least: number; greatest: number; matches: number }[];
  /** Up to 20 of the pairs that were made, weakest first. None of them scores 1. */
  weakest: FuzzyPair[];
  /** Up to 20 left texts whose best partner scored less than `minScore`, best first. */
  bestNotTaken: FuzzyPair[];
  /** The number of matched left rows for which a second right row scored within 0.05 of their best partner. */
  closeSeconds: number;
  /** Up to 20 of the matches for which a second right row scored nearly as well, closest first. */
  closest: CloseSecond[];
  /** The number of left rows whose key occurs in no right row that has a text to compare. */
  missingKey: number;
  /** The right rows that are the partner of more than one left row. */
  reusedRightRows: number;
}

/** The second-best right row counts as close if its score is within this many thousandths of the best. */
export const CLOSE_GAP = 50;

const RANGE_WIDTH = 50;
const MOST_EXAMPLES = 20;

export const noFuzzyCounts = () => ({
  /** The number of pairs in each range of scores. */
  ranges: [] as number[],
  closeSeconds: 0,
  missingKey: 0,
  reused: 0,
});

export type FuzzyCounts = ReturnType<typeof noFuzzyCounts>;

export function countScore({ ranges }: FuzzyCounts, score: number): void {
  const range = Math.floor(score / RANGE_WIDTH);
  while (ranges.length <= range) ranges.push(0);
  ranges[range]++;
}

/** The number by which the report's examples are ranked (lowest first), and the example as JSON. */
type Ranked = [rank: number, json: string];

/** Keeps the different examples with the lowest ranks. Of equal ranks, it keeps those that come first as text. */
class Shortlist<Example> {
  readonly ranked: Ranked[] = [];

  /**
   * The rank above which an example can no longer enter this list of the lowest-ranked ones. The caller need not build
   * such an example.
   */
  get highestRank(): number {
    return this.ranked[MOST_EXAMPLES - 1]?.[0] ?? Infinity;
  }

  get examples(): Example[] {
    return this.ranked.map(([, json]) => JSON.parse(json) as Example);
  }

  offer(rank: number, example: Example): void {
    this.add([rank, JSON.stringify(example)]);
  }

  add([rank, json]: Ranked): void {
    const { ranked } = this;
    const place = ranked.findLastIndex((own) => own[0] < rank || (own[0] === rank && own[1] < json)) + 1;
    if (ranked[place]?.[1] === json) return;
    ranked.splice(place, 0, [rank, json]);
    ranked.splice(MOST_EXAMPLES);
  }
}

export type FuzzyExampleData = Ranked[][];

export class FuzzyExamples {
  /** The matches with the lowest scores. */
  readonly weakest = new Shortlist<FuzzyPair>();
  /**
   * The best pairs that scored too low to match. They are ranked by their negated score, so that the highest come
   * first.
   */
  readonly bestNotTaken = new Shortlist<FuzzyPair>();
  /** The matches with the smallest gap between the best and the second-best score. */
  readonly closest = new Shortlist<CloseSecond>();
  private readonly lists = [this.weakest, this.bestNotTaken, this.closest];

  merge(data: FuzzyExampleData = []): void {
    for (const [list, examples] of data.entries()) for (const example of examples) this.lists[list].add(example);
  }

  toJSON(): FuzzyExampleData {
    return this.lists.map(({ ranked }) => ranked);
  }
}

/** Builds a fuzzy join's part of the report. `minScore` is in thousandths. */
export function fuzzyReport(minScore: number, counts: FuzzyCounts, examples: FuzzyExamples): FuzzyReport {
  const scores = counts.ranges.map((matches, range) => ({
    least: Math.max(range * RANGE_WIDTH, minScore) / PERFECT,
    greatest: Math.min((range + 1) * RANGE_WIDTH - 1, PERFECT) / PERFECT,
    matches,
  }));
  return {
    minScore: minScore / PERFECT,
    scores: scores.filter(({ matches }) => matches > 0).reverse(),
    weakest: examples.weakest.examples,
    bestNotTaken: examples.bestNotTaken.examples,
    closeSeconds: counts.closeSeconds,
    closest: examples.closest.examples,
    missingKey: counts.missingKey,
    reusedRightRows: counts.reused,
  };
}

/** Spells a range of scores for people, such as `0.95 to 0.999`. */
export const scoreRange = ({ least, greatest }: FuzzyReport['scores'][number]): string =>
  least === greatest ? `${least}` : `${least} to ${greatest}`;
