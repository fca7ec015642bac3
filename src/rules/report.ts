// The report of a run, as the library returns it and as --report writes it in JSON. Properties are only ever added to
// it.
import { type ByteText, fromByteText } from '../base/text.js';
import type { ComponentsReport } from './components.js';
import type { GraphCounts, SideCounts } from './counts.js';
import { diffReport, spellingNotes } from './diff/build-report.js';
import type { Comparison } from './diff/comparison.js';
import type { DiffReport } from './diff/diff-report.js';
import { type DistanceRange, distanceRanges } from './distance-ranges.js';
import { type FuzzyReport, fuzzyReport } from './fuzzy/fuzzy-tally.js';
import type { JoinType } from './join-types.js';
import { type KeyKind, type KeyRules, readableKey } from './keys.js';
import { findNearMisses, type NearMiss } from './near-misses.js';
import type { OneToOneReport } from './one-to-one.js';
import { type OrderedReport, orderedReport } from './ordered/ordered-tally.js';
import { checkCounts, escapeNotes, findingNotes } from './report-checks.js';
import type { Ancestry } from './rounds.js';
import { productOf, type Tallied, type Tally } from './tally.js';
import { treeNotes } from './tree.js';
import { unreadKeyNotes } from './unread-keys.js';

export interface UnmatchedKeys {
  /** Up to five keys, those with the most unmatched rows first. */
  top: { key: string; rows: number }[];
  /**
   * Whether the counts in `top` are exact. If there were too many keys to count each, they are estimates, and only very
   * common keys are listed.
   */
  exact: boolean;
  /** The number of different keys among the unmatched rows, if `exact` is true. */
  keys?: number;
}

export interface SampleRows {
  /** The names of the table's columns. A table with no header has the columns' numbers as names. */
  columns: string[];
  rows: (string | null)[][];
}

/** The outcome of --min-match. */
export interface MinMatch {
  /** The share of left rows that --min-match requires to have a partner, such as `99%`. */
  share: string;
  /** The left rows that have a key. `left.matched` of them found a partner. */
  rowsWithKey: number;
  met: boolean;
}

export interface SideReport extends SideCounts {
  name: string;
  /**
   * In a join of three or more tables, the number of left rows that have a partner in this table. The first table has
   * no such count.
   */
  leftRowsMatched?: number;
  /** The number of rows that --right-keep left out. They count as neither matched nor unmatched. */
  dropped?: number;
  /** Under --right-keep min: or max:, the keys that had several equally good rows. */
  tied?: number;
  /** The rows that a condition kept out of the join, if any. They are in no other count, not even in `rows`. */
  filtered?: number;
  /** One key that found no partner. */
  unmatchedExample?: string;
  unmatchedKeys?: UnmatchedKeys;
  /** Some unmatched rows. They are collected only if the report goes to a page or a sheet. */
  sampleRows?: SampleRows;
}

export interface Cycles {
  /** How many names are their own ancestor. */
  members: number;
  /** One cycle, from a name back to itself. */
  example: string[];
}

export interface Report {
  /** The join condition, such as `flights.dest = airports.faa`. */
  condition: string;
  /** The type of the join. A self-join and a diff have none, and a chain has one in each of its steps. */
  type?: JoinType | 'cross';
  /** How each part of the equal key was compared. */
  keysComparedAs: KeyKind[];
  left: SideReport;
  right: SideReport;
  /** The counts of every table, in order. The first two are the same as `left` and `right`. */
  tables: SideReport[];
  output: {
    rows: number;
    /** The joined rows that --where left out of the result, if any. */
    filtered?: number;
    /** True if each row of the result sums up a group of the joined rows. */
    grouped?: boolean;
  };
  /** Under --update, the number of changed cells in each column that both tables have. */
  updated?: { column: string; cells: number }[];
  minMatch?: MinMatch;
  /** If nothing matched, the options for a key that the tables' first rows suggest, such as `--on customer=id`. */
  suggestedKey?: string;
  nearMisses: NearMiss[];
  /**
   * Whether there were too many keys to compare them all, in which case there may be more near misses than are listed.
   */
  nearMissesSampled: boolean;
  /** The keys that multiply left rows the most, each with its number of rows in every table and in the result. */
  multipliers: { key: string; rows: number[]; output: number }[];
  /** Notes on how the files were read and on anything odd in them, such as repeated header lines. */
  notes: string[];
  /** The counts that only an as-of or a range join has. */
  ordered?: OrderedReport;
  /** How alike a fuzzy join's matches were, and those that are worth checking. */
  fuzzy?: FuzzyReport;
  /** The counts that only a join under --one-to-one has. */
  oneToOne?: OneToOneReport;
  /** A histogram of the distances between an as-of join's rows and their partners, nearest first. */
  distances?: DistanceRange[];
  /** What a diff found. Its `left` is the old table, and its `right` the new one. */
  diff?: DiffReport;
  /** The number and the sizes of the connected components, under --components. */
  components?: ComponentsReport;
  /** The numbers of names, edges and roots in a self-join. It is absent under --components. */
  graph?: GraphCounts;
  /** Some of a self-join's parents that have no row. */
  missingParents?: string[];
  cycles?: Cycles;
  /** How many shuffles a self-join took. */
  rounds?: number;
  /**
   * The report of each step of a chain. The chain's own `left` is its first table, and its `right` and `output` are
   * those of its last step.
   */
  steps?: Report[];
}

const KEYS_SHOWN = 5;

interface Run {
  tally: Tally;
  /** The names of the tables. */
  names: string[];
  condition: string;
  notes: string[];
  cycle?: ByteText[];
  rounds?: number;
}

type Reported = {
  tables: { keep?: { by?: unknown } }[];
  rules: KeyRules;
  ancestry?: Ancestry;
  diff?: Comparison;
  fuzzy?: { minScore: number };
  update?: { names: (ByteText | null)[] };
  groupings?: { by: string }[];
  ordering?: Parameters<typeof orderedReport>[0];
} & Tallied;

export function buildReport(job: Reported, run: Run): Report {
  const { rules } = job;
  const { tally, names, condition, cycle = [], rounds } = run;
  const { counts, examples } = tally.toJSON();
  checkCounts(counts, names);
  const tables = counts.sides.map((side, index): SideReport => {
    const example = examples.samples[index].ranks[0];
    const { keep } = job.tables[index] ?? {};
    const { filtered } = counts.findings[index];
    return {
      name: names[index] ?? names[0],
      ...side,
      ...(counts.sides.length > 2 && index > 0 && { leftRowsMatched: counts.leftRowsMet[index] }),
      ...(keep && { dropped: counts.dropped[index] }),
      ...(keep?.by !== undefined && !job.ordering && { tied: counts.tied[index] }),
      ...(filtered > 0 && { filtered }),
      unmatchedExample: example && readableKey(example[0], rules),
      ...(side.unmatched > side.nullKeys && !job.diff && unmatchedKeysOf(tally, index, rules)),
    };
  });
  const anyUnmatched = examples.samples.slice(0, -1).some((sample) => sample.ranks.length > 0);
  const kinds = (rules.parts ?? []).map(({ scale }) => scale.kind);
  const cycles = { members: counts.cycleMembers, example: cycle.map((key) => readableKey(key, rules)) };
  const diff = job.diff && diffReport(job.diff, { counts, examples });
  const isCross = !job.ordering && !job.fuzzy && !diff && job.tables[0].key.length === 0;
  return {
    condition,
    ...(job.kind === 'join' && !diff && { type: isCross ? 'cross' : job.type }),
    keysComparedAs: job.kind === 'self-join' ? kinds.slice(1) : kinds,
    left: tables[0],
    right: tables[1],
    tables,
    output: {
      rows: counts.written,
      ...(counts.filtered > 0 && { filtered: counts.filtered }),
      ...(job.groupings?.some(({ by }) => by === 'keys') && { grouped: true }),
    },
    ...(job.update && { updated: updatedColumns(job.update.names, counts.updated) }),
    nearMisses: anyUnmatched ? findNearMisses(examples.samples, rules, job.ordering === undefined) : [],
    nearMissesSampled: anyUnmatched && examples.samples.some((sample) => sample.partial),
    multipliers: (isCross ? [] : tally.topMultipliers()).map(([key, rows]) => ({
      key: readableKey(key, rules),
      rows,
      output: productOf(rows),
    })),
    notes: [
      ...run.notes,
      ...findingNotes(counts, names),
      ...escapeNotes(counts),
      ...(diff ? spellingNotes(diff) : []),
      ...(job.kind === 'self-join' ? treeNotes(counts.tree, names[0]) : unreadKeyNotes(examples.samples, rules, names)),
    ],
    ...(diff && { diff }),
    ...(job.ordering && {
      ordered: orderedReport(job.ordering, counts.ordered, examples.distances, tables[0].matched),
    }),
    ...(examples.distances.length > 0 && { distances: distanceRanges(examples.distances, job.ordering?.scale.kind) }),
    ...(job.fuzzy && { fuzzy: fuzzyReport(job.fuzzy.minScore, counts.fuzzy, tally.fuzzy) }),
    ...(job.kind === 'join' && job.oneToOne && { oneToOne: { partnersTaken: counts.ordered.partnersTaken } }),
    ...(job.ancestry?.goal === 'components' && { components: tally.components.report() }),
    ...(job.kind === 'self-join' &&
      job.ancestry?.goal !== 'components' && {
        graph: counts.graph,
        missingParents: examples.samples[0].ranks
          .slice(0, KEYS_SHOWN)
          .map(([key]) => readableKey(key, rules))
          .sort(),
      }),
    ...(job.ancestry?.goal === 'closure' && { cycles }),
    rounds,
  };
}

const updatedColumns = (names: (ByteText | null)[], cells: number[]): Report['updated'] =>
  names.flatMap((name, counter) => (name === null ? [] : { column: fromByteText(name), cells: cells[counter] ?? 0 }));

function unmatchedKeysOf(tally: Tally, side: number, rules: KeyRules): Pick<SideReport, 'unmatchedKeys'> {
  const counter = tally.keyCounter(side);
  if (!counter) return {};
  const { top, keys } = counter.top(KEYS_SHOWN);
  const named = top.map(([key, rows]) => ({ key: readableKey(key, rules), rows }));
  return { unmatchedKeys: { top: named, exact: keys !== undefined, keys } };
}

/** Returns the reports of a chain's steps, or the one report of any other run. */
export const stepsIn = (report: Report): Report[] => report.steps ?? [report];

export function chainReport(steps: Report[]): Report {
  const [{ left }] = steps;
  const { right, output } = steps[steps.length - 1];
  return {
    condition: steps.map(({ condition }) => condition).join(', then '),
    keysComparedAs: steps.flatMap(({ keysComparedAs }) => keysComparedAs),
    left,
    right,
    tables: [left, ...steps.flatMap(({ tables }) => tables.slice(1))],
    output,
    nearMisses: steps.flatMap(({ nearMisses }) => nearMisses),
    nearMissesSampled: steps.some(({ nearMissesSampled }) => nearMissesSampled),
    multipliers: steps.flatMap(({ multipliers }) => multipliers),
    notes: [...new Set(steps.flatMap(({ notes }) => notes))],
    steps,
  };
}
