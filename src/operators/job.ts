// A job as plain data: all that a thread, a mapper or a reducer needs to know. The planner makes it, and nothing edits it.
import type { FormatSpec, Reading, Scan } from '../formats/format.js';
import type { Spelling } from '../formats/spelling.js';
import type { JoinType } from '../rules/join-types.js';
import type { Layout } from '../rules/layout.js';
import type { Ancestry } from '../rules/rounds.js';

export interface Table extends Scan {
  /** The name to blame if a key repeats, where that fails the job. */
  unique?: string;
  /** Its last field is then the whole row, as the file of unmatched rows wants it. */
  saveUnmatched?: boolean;
}

interface CommonJob extends Reading {
  tables: Table[];
  /** Of the result's cells. */
  spelling: Spelling;
  /** By channel: the result, then each table's unmatched rows. */
  outputs: FormatSpec[];
  /** Collect example keys for the report. */
  diagnose: boolean;
}

export interface JoinJob extends CommonJob {
  kind: 'join';
  type: JoinType;
  layout: Layout;
  /** Rows carry their numbers, and result rows have them as a key to be sorted by. */
  numbered?: boolean;
}

/** Its one table has the key (child, parent), and one field of just those two cells. */
export interface SelfJoinJob extends CommonJob {
  kind: 'self-join';
  ancestry: Ancestry;
}

export type Job = JoinJob | SelfJoinJob;
