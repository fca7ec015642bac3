// Estimates how far the values of two columns overlap. A value that the other table has may be missing from its sample,
// so each share that is seen in the samples is divided by the share of the other column's values that its sample
// covers.
import { type ColumnSample, spread } from './column-sample.js';

export type Pair<Item> = [left: Item, right: Item];

export const bothSides = <Item>(make: (side: 0 | 1) => Item): Pair<Item> => [make(0), make(1)];

export interface Overlap {
  /** How many distinct values were found in both samples. */
  hits: number;
  /** For each table, the share of its rows with a key that have a partner. */
  rows: Pair<number>;
  /** For each table, the share of its distinct values that the other has. */
  values: Pair<number>;
  /**
   * For each table, how unique the values that both samples share are in it: their number, divided by the number of its
   * sampled rows that have one of them. It is 1 if none of them repeats.
   */
  uniqueness: Pair<number>;
}

/**
 * Estimates the overlap of two sampled columns, by looking up at most `mostLookups` values of the column that has
 * fewer.
 */
export function overlapOf(columns: Pair<ColumnSample>, mostLookups = Infinity): Overlap {
  const side = columns[0].values.length <= columns[1].values.length ? 0 : 1;
  const [few, many] = [columns[side], columns[1 - side]];
  const probes = spread(few.values, mostLookups);
  const rows = [0, 0];
  let hits = 0;
  for (const value of probes) {
    const code = many.codeOf.get(value);
    if (code === undefined) continue;
    hits++;
    rows[side] += few.counts[few.codeOf.get(value) as number];
    rows[1 - side] += many.counts[code];
  }
  if (hits === 0) return { hits, rows: [0, 0], values: [0, 0], uniqueness: [0, 0] };
  const scale = few.values.length / probes.length;
  const estimate = (own: number, seen: number): number => Math.min(1, (seen * scale) / columns[1 - own].coverage);
  return {
    hits,
    rows: bothSides((own) => estimate(own, rows[own] / columns[own].filled)),
    values: bothSides((own) => estimate(own, hits / columns[own].values.length)),
    uniqueness: bothSides((own) => hits / rows[own]),
  };
}
