import { JoinError } from '../base/errors.js';
import { type KeyRules, readableKey } from './keys.js';
import { findNearMisses, type NearMiss } from './near-misses.js';
import { productOf, type SideCounts, type Tally } from './tally.js';

export interface SideReport extends SideCounts {
  name: string;
  /** One key that found no partner. */
  unmatchedExample?: string;
}

export interface Cycles {
  /** How many names are their own ancestor. */
  members: number;
  /** One cycle, from a name back to itself. */
  example: string[];
}

export interface Report {
  left: SideReport;
  right: SideReport;
  /** Every table in order; the first two are `left` and `right`. */
  tables: SideReport[];
  output: { rows: number };
  nearMisses: NearMiss[];
  /** There were too many keys to compare them all, so there may be more near misses. */
  nearMissesSampled: boolean;
  /** The keys that repeat left rows most: their rows in each table, and in the result. */
  multipliers: { key: string; rows: number[]; output: number }[];
  /** What was decided or noticed about the files. */
  notes: string[];
  cycles?: Cycles;
  /** How many shuffles a self-join took. */
  rounds?: number;
}

export function buildReport(tally: Tally, names: string[], rules: KeyRules, notes: string[]): Report {
  const { counts, examples } = tally.toJSON();
  const tables = counts.sides.map((side, index): SideReport => {
    checkNoRowLost(side, names[index]);
    const example = examples.samples[index].ranks[0];
    return { name: names[index], ...side, unmatchedExample: example && readableKey(example[0], rules) };
  });
  const anyUnmatched = tables.some((table) => table.unmatched > table.nullKeys);
  return {
    left: tables[0],
    right: tables[1],
    tables,
    output: { rows: counts.written },
    nearMisses: anyUnmatched ? findNearMisses(examples.samples, rules) : [],
    nearMissesSampled: anyUnmatched && examples.samples.some((sample) => sample.partial),
    multipliers: tally
      .topMultipliers()
      .map(([key, rows]) => ({ key: readableKey(key, rules), rows, output: productOf(rows) })),
    notes,
  };
}

/** Rows are counted once where they are read and once where they are joined, with the shuffle in between. */
function checkNoRowLost({ rows, matched, unmatched }: SideCounts, file: string): void {
  if (rows === matched + unmatched) return;
  throw new JoinError(
    'JOB_FAILED',
    `${rows} rows were read but ${matched + unmatched} reached the join`,
    'The sort or the shuffle lost or repeated rows. Check the settings that were passed to it.',
    { file },
  );
}
