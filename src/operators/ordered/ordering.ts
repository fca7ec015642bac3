import { keepsLoneRows } from '../../rules/join-types.js';
import type { Job, JoinJob, Ordering } from '../job.js';

/** Its left table always streams past its right one. */
export type OrderedJob = JoinJob & { ordering: Ordering };

export const isOrdered = (job: Job): job is OrderedJob => job.kind === 'join' && job.ordering !== undefined;

export const LEFT = 0;
export const RIGHT = 1;

/** Whether a row of this table that has no partner is written anywhere. */
export const wantsLoneRows = ({ type, tables }: OrderedJob, table: number): boolean =>
  keepsLoneRows(type, table) || Boolean(tables[table].saveUnmatched);

/** An entry's header, ordinal and values, and the most that a held row takes in the lists. */
export const heldRowOverhead = (job: OrderedJob): number =>
  listBytesPerRow(job) + (job.ordering.condition.kind === 'as-of' ? 28 : 44);

/** That is as the only row of its key, or while its key's rows are sorted. */
export const listBytesPerRow = (job: OrderedJob): number => (job.ordering.condition.kind === 'as-of' ? 72 : 96);

/** The channel after those of the outputs, for what a stage has to tell its driver. */
export const DRIVER_CHANNEL = 3;
