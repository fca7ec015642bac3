// A job as plain data: all that a thread, a mapper or a reducer needs to know. Every runner works from the same one.

import type { ByteText } from '../base/text.js';
import type { Dialect } from '../formats/delimited/dialect.js';
import type { JoinType } from './join-types.js';
import type { KeyFormat, KeyRules } from './keys.js';
import type { Layout } from './layout.js';

export interface Table extends KeyFormat {
  dialect: Dialect;
  key: number[];
  /** The header's width. A row may not have filled cells beyond it. */
  width?: number;
  /** Rows are cut down to these columns, in this order. */
  keep?: number[];
  /** Short rows are filled up with this marker. */
  filler?: ByteText;
  /** The name to blame if a key repeats, where that fails the job. */
  unique?: string;
  saveUnmatched?: boolean;
}

/** Sizes that only tests change, to reach spills, collisions and block edges with a few rows. */
export interface Tuning {
  blockBytes: number;
  chunkBytes: number;
  spillBytes: number;
  /** Inputs smaller than this are not worth starting threads for. */
  inlineBytes: number;
  /** Inputs smaller than this are not worth setting up WebAssembly for. */
  kernelBytes: number;
  /** Below this size of the other inputs, the result keeps the left input's order. */
  orderedBytes: number;
  hashMask: number;
}

const MIB = 1 << 20;

export const DEFAULT_MAX_ROW_BYTES = 64 * MIB;

export const tuningFrom = (overrides = '{}'): Tuning => ({
  blockBytes: MIB,
  chunkBytes: MIB / 2,
  spillBytes: 16 * MIB,
  inlineBytes: 8 * MIB,
  kernelBytes: 4 * MIB,
  orderedBytes: 32 * MIB,
  hashMask: -1,
  ...(JSON.parse(overrides) as Partial<Tuning>),
});

export interface Reading {
  rules: KeyRules;
  maxRowBytes: number;
  tuning: Tuning;
}

interface CommonJob extends Reading {
  tables: Table[];
  /** The delimiter of the result, then of each table's unmatched rows. Null leaves rows in the job's inner form. */
  formats: (string | null)[];
  /** Collect example keys for the report. */
  diagnose: boolean;
}

export interface JoinJob extends CommonJob {
  kind: 'join';
  type: JoinType;
  layout: Layout;
  /** Rows carry their numbers, and result rows start with them. */
  numbered?: boolean;
}

/** Grandparents by every route, ancestors so many steps up, or all ancestors. */
export type Ancestry = { goal: 'grandparents'; via: boolean } | { goal: 'depth'; steps: number } | { goal: 'closure' };

/** Its one table has the key (child, parent), and keeps just those columns. */
export interface SelfJoinJob extends CommonJob {
  kind: 'self-join';
  ancestry: Ancestry;
}

export type Job = JoinJob | SelfJoinJob;

/** A self-join's report has two sides as well: its edges, looked up by parent and by child. */
export const sideCount = (job: Job): number => Math.max(2, job.tables.length);
