// A job as plain data: all that a thread, a mapper or a reducer needs to know. The planner makes it, and nothing edits
// it.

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

/**
 * The rule of --right-keep, which picks one of each key's rows or, in a range join, one of each left row's partners.
 */
export interface Keep {
  which: 'first' | 'last' | 'min' | 'max';
  /**
   * The cells that `--right-keep min:` and `max:` compare. Each is a separate field of the row, starting at `field`,
   * and they come before the fields of the result.
   */
  by?: { field: number; nullMarker: ByteText; scales: Scale[] };
}

export interface JobTable extends Scan {
  /**
   * The conditions and the expressions that are evaluated as the table is scanned. The table's other properties
   * describe the rows after that.
   */
  computing?: Computing;
  /** The null marker of each part of the key, if the key is computed. */
  keyMarkers?: ByteText[];
  keep?: Keep;
  /** How the table is grouped by its key before it is joined, under --agg. */
  grouping?: TableGrouping;
  /**
   * This is set if the table's keys have to be unique, so that a repeated key fails the job. It holds the table's name
   * for the error message.
   */
  unique?: string;
  /** Whether the table holds the corrections of --update. */
  updates?: boolean;
  /**
   * Whether the table's unmatched rows are saved or sampled. The last field of each row then holds the whole row,
   * quoted and escaped for the file of unmatched rows.
   */
  saveUnmatched?: boolean;
  /**
   * Set if the report shows a sample of the table's unmatched rows. With `too` they are also saved to a file, and with
   * `only` they are not.
   */
  samplesUnmatched?: 'too' | 'only';
}

interface CommonJob extends Reading {
  tables: JobTable[];
  /** How the cells of the result are quoted and escaped. */
  spelling: Spelling;
  /** The format of each channel: first the result, then each table's unmatched rows. */
  outputs: FormatSpec[];
  /**
   * The step that applies --update to each joined row. `names` has the column's name for each count of changed cells in
   * the report.
   */
  update?: Finish & { names: (ByteText | null)[] };
  /** The step that filters the joined rows and computes their columns, after `update` has been applied. */
  finish?: Finish;
  /**
   * The groupings of the joined rows, one for each stage. --agg groups them by their left row before `finish`, and
   * --group-by by its keys after it.
   */
  groupings?: ResultGrouping[];
  /** Whether to collect example keys for the report. */
  diagnose: boolean;
}

/** An as-of or a range condition. Its cells are the first fields of each table's rows. */
export interface Ordering {
  condition: Condition;
  scale: Scale;
  /** The null markers of each table, one for each cell that the condition reads. */
  nullMarkers: ByteText[][];
  /**
   * The right table's name for the error message, if the ranges of one key may not overlap. An overlap then fails the
   * job.
   */
  refusesOverlaps?: string;
  /**
   * This is set if a right row that is the partner of two left rows fails the job. It holds the right table's name for
   * the error message.
   */
  refusesReuse?: string;
  /**
   * Set if each result row starts with a sort key, which puts the rows into the inputs' order or orders them by key and
   * value.
   */
  sortsBy?: 'input' | 'key';
}

export interface JoinJob extends CommonJob {
  kind: 'join';
  type: JoinType;
  layout: Layout;
  ordering?: Ordering;
  fuzzy?: Fuzzy;
  /**
   * What to compare, if the job is a diff. Such a job writes how the rows of each key differ, and ignores its layout.
   */
  diff?: Comparison;
  /** Whether each row may be in at most one pair. `rules/one-to-one.ts` says which pairs are made. */
  oneToOne?: boolean;
  /**
   * Whether each result row starts with the numbers of its input rows, so that a sort can restore the left table's
   * order.
   */
  numbered?: boolean;
  /**
   * The later steps of a chain that run in the same pass, with their right tables held in memory beside this job's. The
   * last of them writes the result.
   */
  fused?: JoinJob[];
}

export type DiffJob = JoinJob & { diff: Comparison };

export const isDiff = (job: Job): job is DiffJob => job.kind === 'join' && job.diff !== undefined;

/** Says whether a job is a cross join, which runs as a hash join on a key of no columns. */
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

/** The job of a self-join. Its one table has the key (child, parent), and one field of just those two cells. */
export interface SelfJoinJob extends CommonJob {
  kind: 'self-join';
  ancestry: Ancestry;
  /**
   * The settings of --tree, which scans its table twice. The job's table describes the first scan, and `rows` the
   * second.
   */
  tree?: Tree & { rows: JobTable };
}

export type TreeJob = SelfJoinJob & Required<Pick<SelfJoinJob, 'tree'>>;

export const isTree = (job: Job): job is TreeJob => job.kind === 'self-join' && job.tree !== undefined;

export type Job = JoinJob | SelfJoinJob;

export const groupsPairs = ({ groupings }: Job): boolean => groupings?.[0]?.by === 'left row';

export const groupsByKeys = ({ groupings }: Job): KeyGrouping | undefined =>
  groupings?.find((own) => own.by === 'keys');
