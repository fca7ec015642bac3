// Scores a candidate key from 0 to 1. In the usual join, one table has a foreign key to the other: most of its values
// are found there, each in one row. So each direction is scored as a product of how many of the values are found, how
// unique the target is, how many distinct values support that, and how unlikely the overlap is to be an accident. The
// better direction counts.
import { avoidsGaps, trustInIntegers } from './chance.js';
import type { ColumnSample } from './column-sample.js';
import type { KeyColumn } from './key-column.js';
import { type Relation, relationOf } from './names.js';
import type { Overlap, Pair } from './overlap.js';

export interface Candidate {
  /** The left and the right column of each part of the key. */
  parts: Pair<KeyColumn>[];
  /** Each table's whole key, as it is compared. */
  keys: Pair<ColumnSample>;
  overlap: Overlap;
  /**
   * Whether the rows that this key pairs describe the same things or different things, if their other columns show
   * that.
   */
  verdict?: 'same rows' | 'other rows';
}

/**
 * The factor by which the relation of two columns' names scales a key's score. Of two keys that fit equally well, the
 * one with the better names comes first.
 */
const NAME_FACTORS: Record<Relation, number> = {
  same: 1,
  common: 0.95,
  reference: 0.92,
  unknown: 0.92,
  different: 0.88,
  measure: 0.8,
};

/** Scores a candidate key from 0 to 1. With `isQuick`, the slow test of `avoidsGaps` is replaced by a fixed value. */
export function scoreOf(candidate: Candidate, isQuick = false): number {
  if (candidate.overlap.hits === 0) return 0;
  // The key is scored with each table as the one that refers to the other. A tie goes to the usual direction, in which
  // the left table's values are looked up in the right table.
  return Math.max(scoreFrom(0, candidate, isQuick), 0.999 * scoreFrom(1, candidate, isQuick));
}

function scoreFrom(side: number, { parts, keys, overlap, verdict }: Candidate, isQuick: boolean): number {
  const [from, to] = [keys[side], keys[1 - side]];
  const found = Math.sqrt(overlap.rows[side] * overlap.values[side]);
  const trusts = parts.map((pair) => {
    const [own, other] = [pair[side], pair[1 - side]];
    const relation = relationOf(own.words, other.words);
    const trust = verdict === 'same rows' ? 1 : trustIn(own, other, relation, { found, to, isQuick, parts });
    const isWhole = !own.sampled.part && !other.sampled.part;
    // Later columns score slightly lower. So if two columns refer to the same key, as a flight's origin and destination
    // do, the earlier one is suggested first.
    const place = 0.995 ** Math.min(own.sampled.index, 10);
    return trust * NAME_FACTORS[relation] * keyLikeness(other) * place * (isWhole ? 1 : 0.85);
  });
  const trust = trusts.reduce((product, own) => product * own) ** (1 / parts.length) * 0.92 ** (parts.length - 1);
  // Several columns are always at least as unique as one of them, so they count as a key only if they are nearly unique
  // together.
  const completeness = parts.length > 1 ? to.uniqueness ** 4 : 1;
  // The more values two columns share, the stronger the evidence. Just one shared value in a column of several rows
  // counts for very little, as it is probably a constant, such as a year that both tables have.
  const evidence = overlap.hits / (overlap.hits + (overlap.hits === 1 && from.filled > 1 ? 4 : 1));
  // A table's own key is seldom null, while a reference to it may well be.
  const filled = (from.filled / from.codes.length) ** 0.15 * (to.filled / to.codes.length) ** 0.5;
  return (
    Math.sqrt(found) *
    selectivity(to, overlap.uniqueness[1 - side]) *
    completeness *
    evidence *
    filled *
    trust *
    (verdict === 'other rows' ? 0.2 : 1)
  );
}

/**
 * Scores how close the looked-up column is to being unique. A key that repeats on both sides still scores if it has
 * many values, as a customer does in orders and in tickets.
 */
function selectivity(target: ColumnSample, uniquenessOfFound: number): number {
  const { values, filled, isUnique } = target;
  if (isUnique) return 1;
  const uniqueness = Math.min(target.uniqueness, uniquenessOfFound);
  const variety = (Math.log(values.length) / Math.log(filled)) ** 2 * (values.length / (values.length + 20));
  return Math.max(uniqueness ** 2, 0.5 * uniqueness + 0.4 * variety) * 0.97;
}

interface Context {
  found: number;
  to: ColumnSample;
  isQuick: boolean;
  parts: unknown[];
}

/** Says how unlikely it is that values of this kind overlap by accident. */
function trustIn(own: KeyColumn, other: KeyColumn, relation: Relation, { found, to, isQuick, parts }: Context): number {
  const kinds = [own.kind, other.kind];
  // Any two tables about one period share its dates. So a date scores well as one part of a key, but alone only if it
  // is unique, as in a calendar table.
  if (kinds.includes('time')) return parts.length > 1 ? 0.9 : 0.4 * to.uniqueness;
  const gaps = (): number => (isQuick ? 0.15 : avoidsGaps(own.loosest, other.loosest));
  // Columns of decimal amounts may be a real key, as between payments and bookings. But they get a low score even if
  // they share more values than chance explains.
  if (kinds.includes('fraction')) return 0.12 + (own.kind === other.kind ? 0.22 * gaps() : 0);
  if (kinds.includes('integer')) return trustInIntegers(own, other, relation, gaps()) * found ** 0.5;
  if (!kinds.includes('code')) return 1;
  return (relation === 'same' ? 1 : 0.6 + 0.4 * gaps()) * found ** 0.5;
}

/**
 * Scores how much a column looks like a key. An id is a likelier key than a name that is just as unique, and a table's
 * key tends to come first.
 */
function keyLikeness({ words, hasSpaces, sampled }: KeyColumn): number {
  // A column other than the first scores lower as a key, and more so in a table with no header, where names can't help.
  const further = sampled.name === undefined ? 0.88 : 0.96;
  return (words.keyWord ? 1 : 0.96) * (sampled.index === 0 ? 1 : further) * (hasSpaces ? 0.95 : 1);
}
