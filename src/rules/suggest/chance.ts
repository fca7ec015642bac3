// Judges whether two columns share values only by accident. Quantities and months lie inside any range of ids that
// starts at 1, and any two tables number their rows alike. So whole numbers and short codes need further evidence that
// one column refers to the other: its values avoid the gaps in the other's, the two are distributed alike, their names
// agree, or the rows that they pair agree in other columns.
import type { ByteText } from '../../base/text.js';
import { type ColumnSample, NULL_CODE, spread } from './column-sample.js';
import type { KeyColumn } from './key-column.js';
import type { Relation } from './names.js';

const TESTED_VALUES = 2000;
const FEW_ROWS = 10;

/**
 * Returns made-up values close to this one, to test whether the other column has them just as often. A number keeps its
 * trailing zeros, so 300 may give 400, and a text gets another last character. A number with decimals gives two values,
 * one with another last digit and one with another whole part, since prices often end alike.
 */
function neighboursOf(value: ByteText, index: number): ByteText[] {
  const step = [1, -1, 2, -2, 3, -3][index % 6];
  const decimals = /^-?\d+\.(\d{1,20})$/.exec(value)?.[1].length;
  if (decimals)
    return [step / 10 ** decimals, step].map((own) => String(Number((Number(value) + own).toFixed(decimals))));
  const [, digits, zeros] = /^(-?\d*?[1-9]|0)(0*)$/.exec(value) ?? [];
  if (digits) return [String(Math.abs(Number(digits + zeros) + step * 10 ** zeros.length) || 1)];
  const last = (Number.parseInt(value.slice(-1), 36) + step + 26 - 10) % 26;
  return [value.slice(0, -1) + (last + 10).toString(36)];
}

/**
 * Scores from 0 to 1 how well the values of `from` avoid the gaps among those of `to`. If they are found in `to` by
 * accident, their neighbours are found just as often. A true foreign key is often found where its neighbour is not, and
 * hardly ever the other way round.
 */
export function avoidsGaps(from: ColumnSample, to: ColumnSample): number {
  let [alone, neighbourAlone] = [0, 0];
  for (const [index, value] of spread(from.values, Math.min(TESTED_VALUES / to.coverage, 20_000)).entries()) {
    const isFound = to.codeOf.has(value);
    const isNeighbourFound = neighboursOf(value, index).some((own) => to.codeOf.has(own));
    if (isFound && !isNeighbourFound) alone++;
    if (!isFound && isNeighbourFound) neighbourAlone++;
  }
  const differing = alone + neighbourAlone;
  // The score is how much more often a value is found without its neighbour than the reverse. Chance alone would make
  // these two counts differ by about the square root of their sum, so that is subtracted.
  return Math.max(0, alone - neighbourAlone - Math.sqrt(differing)) / (differing + 1);
}

/** Returns 1 less the Kolmogorov-Smirnov distance between two columns' distinct numbers: 1 if they spread alike. */
export function spreadsAlike({ quantiles: first }: KeyColumn, { quantiles: second }: KeyColumn): number {
  if (first.length === 0 || second.length === 0) return 0;
  let distance = 0;
  for (let [a, b] = [0, 0]; a < first.length && b < second.length; ) {
    const least = Math.min(first[a], second[b]);
    while (first[a] === least) a++;
    while (second[b] === least) b++;
    distance = Math.max(distance, Math.abs(a / first.length - b / second.length));
  }
  return 1 - distance;
}

/**
 * Tells whether a column counts up from about 1. Such a column numbers its own table's rows, and so seldom refers to
 * another table.
 */
export function isCounter({ kind, loosest, quantiles }: KeyColumn): boolean {
  if (kind !== 'integer' || !loosest.isUnique) return false;
  const rows = loosest.filled / loosest.draw.share;
  const start = loosest.values.slice(0, 20).map(Number);
  return start.every((number, row) => row === 0 || number > start[row - 1]) && (quantiles.at(-1) ?? 0) <= 1.5 * rows;
}

/**
 * How strongly two integer columns' names suggest that one refers to the other, for each way that names can be related.
 * `alone` is the weight of the names by themselves, and `spread` applies if the values are also distributed alike.
 */
const NAME_WEIGHTS: Record<Relation, { alone: number; spread: number }> = {
  same: { alone: 0.9, spread: 0.9 },
  common: { alone: 0.3, spread: 0.9 },
  reference: { alone: 0.25, spread: 0.9 },
  unknown: { alone: 0.05, spread: 0.9 },
  different: { alone: 0.02, spread: 0.5 },
  measure: { alone: 0, spread: 0.1 },
};

export function trustInIntegers(from: KeyColumn, to: KeyColumn, relation: Relation, gaps: number): number {
  const weights = NAME_WEIGHTS[relation];
  const alike = spreadsAlike(from, to) ** 2;
  // A column that counts 1, 2, 3 overlaps with other ids by accident, so its evidence is discounted unless both columns
  // reach about as high. There is no discount if the names mean the same, or are equal and the other table is tiny.
  const isDoubted = relation !== 'same' && isCounter(from) && (relation !== 'common' || to.loosest.filled > FEW_ROWS);
  const discount = isDoubted ? (relation === 'common' ? 0.55 : 0.3) : 1;
  const signs = [gaps, weights.alone * discount ** 2, weights.spread * discount * (isDoubted ? alike ** 2 : alike)];
  return 1 - signs.reduce((doubt, sign) => doubt * (1 - sign), 1);
}

/**
 * Pairs the rows by a unique key, and returns the share of the pairs in which the columns `left` and `right` are equal
 * too.
 */
export function agreement(keys: ColumnSample[], [left, right]: ColumnSample[]): number | undefined {
  const rightRows = new Int32Array(keys[1].values.length);
  for (const [row, code] of keys[1].codes.entries()) if (code !== NULL_CODE) rightRows[code] = row;
  let [pairs, equal] = [0, 0];
  for (let row = 0; row < left.codes.length && pairs < TESTED_VALUES; row++) {
    const partner = keys[1].codeOf.get(keys[0].values[keys[0].codes[row]]);
    if (partner === undefined || left.codes[row] === NULL_CODE) continue;
    pairs++;
    if (left.values[left.codes[row]] === right.values[right.codes[rightRows[partner]]]) equal++;
  }
  return pairs > 0 ? equal / pairs : undefined;
}
