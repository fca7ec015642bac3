// The numbers that a run counts for its report. They are plain data, and those of several threads or tasks are added
// property by property.
import type { ComponentCounts } from './components.js';
import type { DiffCounts } from './diff/changes.js';
import type { FuzzyCounts } from './fuzzy/fuzzy-tally.js';
import { NULL_WORDS } from './keys.js';
import type { OrderedCounts } from './ordered/ordered-tally.js';
import type { TreeCounts } from './tree.js';

export interface SideCounts {
  rows: number;
  matched: number;
  /** The number of rows with no partner, including the rows with a null key. */
  unmatched: number;
  nullKeys: number;
}

/** Counts of what a table's scanners noticed while reading, such as its encodings and repeated headers. */
export interface Findings {
  kernelRows: number;
  /**
   * Evidence of a table's encoding. `utf8Blocks` is above zero once the scanner has seen UTF-8 beyond ASCII. The next
   * two counts are above zero once it has seen invalid UTF-8 anywhere, and invalid UTF-8 in a key.
   */
  utf8Blocks: number;
  otherBlocks: number;
  foreignKeys: number;
  repeatedHeaders: number;
  /** The rows that a condition kept out of the join. They are in no other count. */
  filtered: number;
  /** For each of NULL_WORDS, the number of a self-join's rows that have it as their child, and as their parent. */
  nullWordChildren: number[];
  nullWordParents: number[];
}

export const noFindings = (): Findings => ({
  kernelRows: 0,
  utf8Blocks: 0,
  otherBlocks: 0,
  foreignKeys: 0,
  repeatedHeaders: 0,
  filtered: 0,
  nullWordChildren: NULL_WORDS.map(() => 0),
  nullWordParents: NULL_WORDS.map(() => 0),
});

/**
 * Counts that show whether a TSV output can be read back. `breaks` is above zero once a tab or a line break was written
 * as \t, \n or \r, and `lookAlikes` once a cell already contained such text.
 */
export interface WrittenEscapes {
  breaks: number;
  lookAlikes: number;
  /** This count is above zero once a cell had a backslash of its own, which --escape backslash would misread. */
  backslashes: number;
  /**
   * If a result's types are inferred after the last row, the kinds of cell that were seen. See
   * formats/typed/cell-traits.ts.
   */
  traits: Record<string, number>;
}

export const noEscapes = (): WrittenEscapes => ({ breaks: 0, lookAlikes: 0, backslashes: 0, traits: {} });

export interface GraphCounts {
  names: number;
  /** The number of distinct edges. */
  edges: number;
  /** The number of names that have a row, but no parent. */
  roots: number;
  parentsWithNoRow: number;
}

export interface Counts {
  sides: SideCounts[];
  findings: Findings[];
  /** In a join of three or more tables, the number of left rows that have a partner in each table. */
  leftRowsMet: number[];
  /** For each table, the rows that --right-keep left out. */
  dropped: number[];
  /** For each table, the keys for which --right-keep min: or max: found several equally good rows. */
  tied: number[];
  /** The number of result rows that the WebAssembly kernel put together. */
  kernelWritten: number;
  written: number;
  /** The rows that the join gave and --where then left out. They are not among those that were written. */
  filtered: number;
  /** Under --update, the number of changed cells in each column that both tables have. */
  updated: number[];
  /** The counts of TSV escapes for the result, followed by those for each table's file of unmatched rows. */
  escapes: WrittenEscapes[];
  ordered: OrderedCounts;
  fuzzy: FuzzyCounts;
  graph: GraphCounts;
  tree: TreeCounts;
  components: ComponentCounts;
  diff: DiffCounts;
  /** The number of paths to an ancestor that a round of a self-join made by joining two shorter ones. */
  extended: number;
  /** The number of names that are their own ancestor. */
  cycleMembers: number;
  /** The totals of --multiply that have too many digits. */
  longTotals: number;
}
