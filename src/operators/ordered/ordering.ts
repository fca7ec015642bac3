import { keepsUnmatchedRows } from '../../rules/join-types.js';
import type { Job, JoinJob, Ordering } from '../job.js';

/** The job of an as-of or a range join. The right table is always its build side. */
export type OrderedJob = JoinJob & { ordering: Ordering };

export const isOrdered = (job: Job): job is OrderedJob => job.kind === 'join' && job.ordering !== undefined;

/**
 * Returns the job in the form that a broadcast runs. An equal join under --one-to-one becomes an as-of join that
 * compares no cells, so that all its pairs are equally close. Any other job is returned unchanged.
 */
export function asBroadcast<Kind extends Job>(job: Kind): Kind {
  if (job.kind !== 'join' || !job.oneToOne || job.ordering || job.fuzzy) return job;
  const condition = { kind: 'as-of', direction: 'backward', strict: false } as const;
  return { ...job, ordering: { condition, scale: {}, nullMarkers: [[], []] } };
}

/** Returns whether a job compares values as well as keys. An equal join does not, even after `asBroadcast`. */
export const hasValues = ({ ordering }: JoinJob): boolean => (ordering?.nullMarkers[LEFT].length ?? 0) > 0;

export const LEFT = 0;
export const RIGHT = 1;

/** Returns whether a table's unmatched rows are written, either to the result or to a file of their own. */
export const wantsUnmatchedRows = ({ type, tables }: OrderedJob, table: number): boolean =>
  keepsUnmatchedRows(type, table) || Boolean(tables[table].saveUnmatched);

/** Returns the most bytes that a row of the build side takes beyond its key and its fields. */
export const buildRowOverhead = (job: OrderedJob): number =>
  listBytesPerRow(job) + (job.ordering.condition.kind === 'as-of' ? 28 : 44);

/** Returns the most bytes of the index that one row of the build side can take. */
export const listBytesPerRow = (job: OrderedJob): number => (job.ordering.condition.kind === 'as-of' ? 72 : 96);

/**
 * The bytes of memory that an as-of join under --one-to-one needs for each left row, and for each row of the key being
 * paired.
 */
export const LEFT_VALUE_BYTES = 52;
export const PAIRING_BYTES = 28;

/** Returns the memory that --one-to-one needs in addition to the build side, given the number of rows in each table. */
export function pairingBytes(job: Job, [left, right]: number[]): number {
  if (job.kind !== 'join' || !job.oneToOne || !hasValues(job)) return 0;
  return left * LEFT_VALUE_BYTES + (job.tables[LEFT].key.length > 0 ? 0 : (left + right) * PAIRING_BYTES);
}

/**
 * The output channel on which tasks send the driver the rows whose outcome no single partition can decide. Its number
 * follows those of the outputs' channels.
 */
export const DRIVER_CHANNEL = 3;
