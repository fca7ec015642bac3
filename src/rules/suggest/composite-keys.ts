// Finds the keys of several columns that are worth measuring. Their parts are pairs of columns that overlap by
// themselves, and that together tell one table's rows apart much better than they do without any one of them.
import { spreadsAlike } from './chance.js';
import { type ColumnSample, NULL_CODE } from './column-sample.js';
import { relationOf } from './names.js';
import type { Candidate } from './score.js';

const MOST_PARTS = 40;
const MOST_NAMED_PARTS = 9;
const LONGEST_KEY = 5;
const MOST_JUDGED_KEYS = 30;
const JUDGED_ROWS = 40_000;
const MOST_KEYS = 3;

/** Returns the most promising keys of two columns, made from the candidate keys of one column. */
export const pairsOfParts = (singles: Candidate[]): Candidate[][] =>
  bestKeys(combinations(mostPromising(singles, promiseOf, MOST_PARTS), 2), 0.5);

/** Returns keys of three or more parts. Many such combinations overlap by accident, so each part's names must agree. */
export function longerKeys(singles: Candidate[]): Candidate[][] {
  const parts = mostPromising(singles.filter(isNamedAlike), promiseOf, MOST_NAMED_PARTS);
  const lengths = Array.from({ length: LONGEST_KEY - 2 }, (_, more) => 3 + more);
  return bestKeys(
    lengths.flatMap((length) => combinations(parts, length)),
    0.9,
  );
}

function mostPromising<Item>(items: Item[], promiseIn: (item: Item) => number, most: number): Item[] {
  const judged = items.map((item) => ({ item, promise: promiseIn(item) })).filter(({ promise }) => promise > 0);
  return judged
    .sort((a, b) => b.promise - a.promise)
    .slice(0, most)
    .map(({ item }) => item);
}

const combinations = <Item>(items: Item[], length: number): Item[][] =>
  length === 0
    ? [[]]
    : items.flatMap((item, at) => combinations(items.slice(at + 1), length - 1).map((rest) => [item, ...rest]));

function bestKeys(keys: Candidate[][], leastUniqueness: number): Candidate[][] {
  const sharesColumn = (key: Candidate[]): boolean =>
    [0, 1].some((side) => new Set(key.map((part) => placeOf(part, side))).size < key.length);
  const quickPromise = (key: Candidate[]): number =>
    sharesColumn(key) ? 0 : key.reduce((all, part) => all * promiseOf(part), inEitherTable(key, tightnessOf));
  const promise = (key: Candidate[]): number =>
    quickPromise(key) * inEitherTable(key, (columns) => gainOf(columns, leastUniqueness)) ** 4;
  const best = mostPromising(mostPromising(keys, quickPromise, MOST_JUDGED_KEYS), promise, MOST_KEYS);
  return best.map((key) => key.sort((a, b) => placeOf(a, 0) - placeOf(b, 0)));
}

const placeOf = ({ parts }: Candidate, side: number): number => parts[0][side].sampled.index;

const inEitherTable = (key: Candidate[], judge: (columns: ColumnSample[]) => number): number =>
  Math.max(...[0, 1].map((side) => judge(key.map(({ keys }) => keys[side]))));

/**
 * Scores from 0 to 1 how well the number of possible combinations of the columns' values fits the number of rows. A
 * unique key needs at least as many combinations as rows. With far more, it may be unique by accident, while a true key
 * such as a shop and a day tends to use most of its combinations.
 */
function tightnessOf(columns: ColumnSample[]): number {
  const used = columns.reduce((rows, { values }) => rows / values.length, columns[0].filled);
  return used > 2 || columns.some(({ uniqueness }) => uniqueness > 0.97) ? 0 : Math.min(used, 1 / used) ** 0.1;
}

const relationsOf = ({ parts: [[left, right]] }: Candidate) => [
  relationOf(left.words, right.words),
  relationOf(right.words, left.words),
];

const isNamedAlike = (part: Candidate): boolean => relationsOf(part).some((own) => own === 'same' || own === 'common');

function promiseOf(part: Candidate): number {
  const [[left, right]] = part.parts;
  const { hits, values } = part.overlap;
  if (hits < 2 || left.kind === 'fraction' || right.kind === 'fraction') return 0;
  const spread = left.kind === 'integer' ? spreadsAlike(left, right) : 1;
  return Math.max(...values) * (hits / (hits + 1)) * (relationsOf(part).includes('same') ? 1 : 0.6 * spread);
}

/**
 * Returns the uniqueness, from 0 to 1, of a key made of these columns. It returns 0 if that is not above `least`, or if
 * the key would be nearly as unique without one of the columns.
 */
function gainOf(columns: ColumnSample[], least: number): number {
  const uniqueness = uniquenessOf(columns);
  const isNeeded = (column: ColumnSample): boolean =>
    uniqueness > 1.03 * uniquenessOf(columns.filter((other) => other !== column));
  return uniqueness > least && columns.every(isNeeded) ? uniqueness : 0;
}

function uniquenessOf(columns: ColumnSample[]): number {
  if (columns.length === 1) return columns[0].uniqueness;
  // Each row's combination of values is encoded as one number, so that distinct combinations can be counted by sorting.
  // A row with a null in any of the columns gets NaN.
  const numbers = new Float64Array(Math.min(columns[0].codes.length, JUDGED_ROWS));
  for (const { codes, values } of columns)
    for (let row = 0; row < numbers.length; row++)
      numbers[row] = codes[row] === NULL_CODE ? Number.NaN : numbers[row] * values.length + codes[row];
  const sorted = numbers.filter((number) => number >= 0).sort();
  return sorted.reduce((count, number, at) => count + Number(number !== sorted[at - 1]), 0) / sorted.length;
}
