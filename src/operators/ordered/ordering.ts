import { keepsUnmatchedRows } from '../../rules/join-types.js';
import type { Job, JoinJob, Ordering } from '../job.js';

/** In an as-of or a range join, the right table is always the build side. */
export type OrderedJob = JoinJob & { ordering: Ordering };

export const isOrdered = (job: Job): job is OrderedJob => job.kind === 'join' && job.ordering !== undefined;

/**
 * Under --one-to-one, an equal join whose right table is held runs as an as-of join that compares no cells, so that all
 * its pairs are equally close. Any other job is returned as it is.
 */
export function asBroadcast<Kind extends Job>(job: Kind): Kind {
  if (job.kind !== 'join' || !job.oneToOne || job.ordering || job.fuzzy) return job;
  const condition = { kind: 'as-of', direction: 'backward', strict: false } as const;
  return { ...job, ordering: { condition, scale: {}, nullMarkers: [[], []] } };
}

/** Whether the rows have values to compare. Only those of an equal join under --one-to-one have none. */
export const hasValues = ({ ordering }: JoinJob): boolean => (ordering?.nullMarkers[LEFT].length ?? 0) > 0;

export const LEFT = 0;
export const RIGHT = 1;

/** Whether a row of this table that has no partner is written anywhere. */
export const wantsUnmatchedRows = ({ type, tables }: OrderedJob, table: number): boolean =>
  keepsUnmatchedRows(type, table) || Boolean(tables[table].saveUnmatched);

/** The most bytes that a row of the build side takes beyond its key and its fields. */
export const buildRowOverhead = (job: OrderedJob): number =>
  listBytesPerRow(job) + (job.ordering.condition.kind === 'as-of' ? 28 : 44);

/** The most bytes of the index that one row of the build side can take. */
export const listBytesPerRow = (job: OrderedJob): number => (job.ordering.condition.kind === 'as-of' ? 72 : 96);

/** The bytes that an as-of join under --one-to-one holds for each left row, and for each row of the key being paired. */
export const LEFT_VALUE_BYTES = 52;
export const PAIRING_BYTES = 28;

/** Returns the bytes that --one-to-one holds in addition to the right table, given the number of rows in each table. */
export function pairingBytes(job: Job, [left, right]: number[]): number {
  if (job.kind !== 'join' || !job.oneToOne || !hasValues(job)) return 0;
  return left * LEFT_VALUE_BYTES + (job.tables[LEFT].key.length > 0 ? 0 : (left + right) * PAIRING_BYTES);
}

/** Tasks send rows that only the driver can settle to this channel, which follows those of the outputs. */
export const DRIVER_CHANNEL = 3;
