// Finds the keys of two columns that are worth measuring. Their parts are pairs of columns that overlap by themselves, and
// that together tell one table's rows apart much better than either does alone.
import { spreadsAlike } from './chance.js';
import { type ColumnSample, NULL_CODE } from './column-sample.js';
import { relationOf } from './names.js';
import type { Candidate } from './score.js';

const MOST_PARTS = 40;
const MOST_JUDGED_PAIRS = 30;
const JUDGED_ROWS = 40_000;
const MOST_KEYS = 3;

interface Promising {
  parts: Candidate[];
  promise: number;
}

const mostPromising = (items: Promising[], most: number): Promising[] =>
  items
    .filter(({ promise }) => promise > 0)
    .sort((a, b) => b.promise - a.promise)
    .slice(0, most);

/** Takes candidates of one column each, and returns pairs of them, the most promising first. */
export function pairsOfParts(singles: Candidate[]): Candidate[][] {
  const parts = mostPromising(
    singles.map((part) => ({ parts: [part], promise: promiseOf(part) })),
    MOST_PARTS,
  );
  const pairs = parts.flatMap((first, index) =>
    parts.slice(index + 1).map((second) => {
      const both = [...first.parts, ...second.parts].sort((a, b) => placeOf(a, 0) - placeOf(b, 0));
      const sharesColumn = [0, 1].some((side) => placeOf(both[0], side) === placeOf(both[1], side));
      return {
        parts: both,
        promise: sharesColumn ? 0 : first.promise * second.promise * inEitherTable(both, tightnessOf),
      };
    }),
  );
  const judged = mostPromising(pairs, MOST_JUDGED_PAIRS).map(({ parts: both, promise }) => ({
    parts: both,
    promise: promise * inEitherTable(both, gainOf) ** 4,
  }));
  return mostPromising(judged, MOST_KEYS).map((pair) => pair.parts);
}

const placeOf = ({ parts }: Candidate, side: number): number => parts[0][side].sampled.index;

const inEitherTable = ([first, second]: Candidate[], judge: (a: ColumnSample, b: ColumnSample) => number): number =>
  Math.max(...[0, 1].map((side) => judge(first.keys[side], second.keys[side])));

/**
 * Two columns need as many combinations of values as their table has rows. With far more, they may be unique by accident,
 * while a true key such as a shop and a day tends to use most of its combinations.
 */
function tightnessOf(first: ColumnSample, second: ColumnSample): number {
  const used = first.filled / (first.values.length * second.values.length);
  return used > 2 || Math.max(first.uniqueness, second.uniqueness) > 0.97 ? 0 : Math.min(used, 1 / used) ** 0.1;
}

function promiseOf({ parts: [[left, right]], overlap }: Candidate): number {
  if (overlap.hits < 2 || left.kind === 'fraction' || right.kind === 'fraction') return 0;
  const isNamedAlike = [relationOf(left.words, right.words), relationOf(right.words, left.words)].includes('same');
  const spread = left.kind === 'integer' ? spreadsAlike(left, right) : 1;
  return Math.max(...overlap.values) * (overlap.hits / (overlap.hits + 1)) * (isNamedAlike ? 1 : 0.6 * spread);
}

/** Returns how unique two columns of a table are together, or 0 if that is little, or no more than one of them is. */
function gainOf(first: ColumnSample, second: ColumnSample): number {
  const rows = Math.min(first.codes.length, JUDGED_ROWS);
  const codes = new Float64Array(rows);
  let filled = 0;
  for (let row = 0; row < rows; row++) {
    const [a, b] = [first.codes[row], second.codes[row]];
    if (a !== NULL_CODE && b !== NULL_CODE) codes[filled++] = a * second.values.length + b;
  }
  const sorted = codes.subarray(0, filled).sort();
  const uniqueness = sorted.reduce((count, code, at) => count + Number(code !== sorted[at - 1]), 0) / filled;
  return uniqueness > 0.5 && uniqueness > 1.03 * Math.max(first.uniqueness, second.uniqueness) ? uniqueness : 0;
}
