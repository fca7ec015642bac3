// A job as plain data: all that a thread, a mapper or a reducer needs to know. The planner makes it, and nothing edits it.

import type { ByteText } from '../base/text.js';
import type { FormatSpec, Reading, Scan } from '../formats/format.js';
import type { Spelling } from '../formats/spelling.js';
import type { Comparison } from '../rules/diff/comparison.js';
import type { JoinType } from '../rules/join-types.js';
import type { Layout } from '../rules/layout.js';
import type { Condition } from '../rules/ordered/condition.js';
import type { Ancestry } from '../rules/rounds.js';
import type { Scale } from '../values/scale.js';
import type { KeyGrouping, ResultGrouping, TableGrouping } from './aggregate/grouping.js';
import type { Computing, Finish } from './computing/computing.js';
import type { Fuzzy } from './fuzzy/fuzzy-job.js';
import type { Tree } from './tree/tree.js';

/** Which one of each key's rows is kept, or in a range join, which one of each left row's partners. */
export interface Keep {
  which: 'first' | 'last' | 'min' | 'max';
  /**
   * The cells that `min` and `max` compare. Each is a separate field, starting at `field`, and they come before the
   * fields of the result.
   */
  by?: { field: number; nullMarker: ByteText; scales: Scale[] };
}

export interface Table extends Scan {
  /** What is computed as the table is scanned. The other members describe the rows as they come out of that. */
  computing?: Computing;
  /** Where the key is computed, the null marker of each of its parts. */
  keyMarkers?: ByteText[];
  keep?: Keep;
  /** Under --agg, the table is grouped by its key before it is joined. */
  grouping?: TableGrouping;
  /** The name to blame if a key repeats, where that fails the job. */
  unique?: string;
  /** The table holds the corrections of --update. */
  updates?: boolean;
  /** Its last field is then the whole row, as the file of unmatched rows wants it. */
  saveUnmatched?: boolean;
  /**
   * The report shows a sample of the table's unmatched rows. With `too` they are also saved to a file, and with `only`
   * they are not.
   */
  samplesUnmatched?: 'too' | 'only';
}

interface CommonJob extends Reading {
  tables: Table[];
  /** Of the result's cells. */
  spelling: Spelling;
  /** By channel: the result, then each table's unmatched rows. */
  outputs: FormatSpec[];
  /** Merges the cells of --update in each row that the join gives. `names` has the column of each counter that is reported. */
  update?: Finish & { names: (ByteText | null)[] };
  /** Filters the joined rows and computes their columns, after `update` has been applied. */
  finish?: Finish;
  /**
   * The groupings of the joined rows, one for each stage. --agg groups them by their left row before `finish`, and
   * --group-by by its keys after it.
   */
  groupings?: ResultGrouping[];
  /** Collect example keys for the report. */
  diagnose: boolean;
}

/** An as-of or a range condition. Its cells are the first fields of each table's rows. */
export interface Ordering {
  condition: Condition;
  scale: Scale;
  /** For each table, one for each of those cells. */
  nullMarkers: ByteText[][];
  /** The name to blame if two right ranges of a key overlap, where that fails the job. */
  refusesOverlaps?: string;
  /** The name to blame if a right row is the partner of two left rows, where that fails the job. */
  refusesReuse?: string;
  /** Result rows are led by text that sorts them: into the inputs' order, or by key and value. */
  sortsBy?: 'input' | 'key';
}

export interface JoinJob extends CommonJob {
  kind: 'join';
  type: JoinType;
  layout: Layout;
  ordering?: Ordering;
  fuzzy?: Fuzzy;
  /** The job is a diff. It then writes how the rows of a key differ, and has no use for its layout. */
  diff?: Comparison;
  /** Each row is in at most one pair. `rules/one-to-one.ts` says which pairs are made. */
  oneToOne?: boolean;
  /** Result rows are led by the numbers of their rows, so that a sort can restore the left table's order. */
  numbered?: boolean;
  /** Later steps of a chain, whose right tables are held beside its own. The last of them writes the result. */
  fused?: JoinJob[];
}

export type DiffJob = JoinJob & { diff: Comparison };

export const isDiff = (job: Job): job is DiffJob => job.kind === 'join' && job.diff !== undefined;

/** A cross join is a hash join on a key of no columns. */
export const isCross = (job: Job): boolean =>
  job.kind === 'join' && !job.ordering && job.tables.every(({ key }) => key.length === 0);

export type FuzzyJob = JoinJob & { fuzzy: Fuzzy };

export const isFuzzy = (job: Job): job is FuzzyJob => job.kind === 'join' && job.fuzzy !== undefined;

export const stepsOf = (job: JoinJob): JoinJob[] => [job, ...(job.fused ?? [])];

/** Returns the format of the job's result. Of several fused steps, the last writes it. */
export const resultFormatOf = (job: JoinJob): FormatSpec => (job.fused?.at(-1) ?? job).outputs[0];

/** Returns the same job, writing its result in another format. */
export function withResultIn<Kind extends Job>(format: FormatSpec, job: Kind): Kind {
  const last = job.kind === 'join' && job.fused?.at(-1);
  if (!last) return { ...job, outputs: job.outputs.with(0, format) };
  return { ...job, fused: job.fused?.with(-1, withResultIn(format, last)) };
}

/** Its one table has the key (child, parent), and one field of just those two cells. */
export interface SelfJoinJob extends CommonJob {
  kind: 'self-join';
  ancestry: Ancestry;
  /** Under --tree, the job's table is the first of two scans, and `rows` is the second. */
  tree?: Tree & { rows: Table };
}

export type TreeJob = SelfJoinJob & Required<Pick<SelfJoinJob, 'tree'>>;

export const isTree = (job: Job): job is TreeJob => job.kind === 'self-join' && job.tree !== undefined;

export type Job = JoinJob | SelfJoinJob;

export const groupsPairs = ({ groupings }: Job): boolean => groupings?.[0]?.by === 'left row';

export const groupsByKeys = ({ groupings }: Job): KeyGrouping | undefined =>
  groupings?.find((own) => own.by === 'keys');
