// The counts that only an as-of or a range join keeps, and their part of the report.

import { type Bucket, type DistanceSummary, Distances } from '../../values/distances.js';
import type { ValueKind } from '../../values/scale.js';
import type { Condition } from './condition.js';
import type { Coordinates } from './coordinates.js';

export interface OrderedCounts {
  /** For each table, the rows with a key whose value is null, or whose range is empty. */
  nullValues: number[];
  /**
   * In an as-of join, the number of left rows for which no right row of the same key lies in the direction searched.
   */
  noCandidate: number;
  /** The left rows counted in `noCandidate` for which no right row has both the same key and a value to compare. */
  missingKey: number;
  /** The number of left rows of an as-of join whose nearest right row was farther away than --within allows. */
  beyondWithin: number;
  /** Under --one-to-one, the unmatched left rows whose possible partners all went to other left rows. */
  partnersTaken: number;
  pairs: number;
  /** The right rows that are the partner of more than one left row. */
  reused: number;
  /** How many threads or tasks found two right ranges of one key that overlap. */
  overlaps: number;
}

export const noOrderedCounts = (): OrderedCounts => ({
  nullValues: [0, 0],
  noCandidate: 0,
  missingKey: 0,
  beyondWithin: 0,
  partnersTaken: 0,
  pairs: 0,
  reused: 0,
  overlaps: 0,
});

export interface OrderedReport {
  match: Condition['kind'];
  /**
   * Whether the compared values are numbers, times or another kind. It is absent if the tables had no value to tell it
   * by.
   */
  values?: ValueKind;
  /** The number of rows that have a key, but a null value or an empty range. They are counted as unmatched too. */
  nullValues: { left: number; right: number };
  /** For each table of a range join, the number of rows whose range is empty. `nullValues` counts these rows too. */
  emptyRanges: { left: number; right: number };
  /** The right rows that are the partner of more than one left row. */
  reusedRightRows: number;
  /** Whether each table counts positions from 0 or from 1, if its file's ending is that of a genomics format. */
  coordinates?: { left?: Coordinates; right?: Coordinates };
  asOf?: {
    direction: 'backward' | 'forward' | 'nearest';
    /** The number of left rows for which no right row of the same key lies in the direction searched. */
    noCandidate: number;
    /** The left rows counted in `noCandidate` for which no right row has both the same key and a value to compare. */
    missingKey: number;
    /** The number of left rows whose nearest right row lay farther away than --within allows. */
    beyondWithin: number;
    within?: string;
    /** How far the partners were, in seconds for times and durations. Text has no distances. */
    distance?: DistanceSummary;
  };
  ranges?: {
    /** Whether some right ranges of one key overlap. */
    overlap: boolean;
    /** The number of extra result rows that come from left rows with more than one partner. */
    extraRows: number;
    /** Whether --right-keep picked one of each left row's partners. */
    keepsOne: boolean;
  };
}

export function orderedReport(
  { condition, scale, nullMarkers }: { condition: Condition; scale: { kind?: ValueKind }; nullMarkers: string[][] },
  { nullValues, noCandidate, missingKey, beyondWithin, pairs, reused, overlaps }: OrderedCounts,
  buckets: Bucket[],
  matchedLeft: number,
): OrderedReport {
  // `nullValues` counts the rows that have a null value or an empty range. Where a range is given by two columns, a
  // null end only makes it unbounded, so all the rows counted for such a table have empty ranges.
  const empty = nullValues.map((rows, table) => (nullMarkers[table].length > 1 ? rows : 0));
  const [left, right] = condition.coordinates ?? [];
  const common = {
    match: condition.kind,
    values: scale.kind,
    nullValues: { left: nullValues[0], right: nullValues[1] },
    emptyRanges: { left: empty[0], right: empty[1] },
    reusedRightRows: reused,
    ...((left ?? right) && { coordinates: { left, right } }),
  };
  if (condition.kind !== 'as-of') {
    const extraRows = Math.max(0, pairs - matchedLeft);
    return { ...common, ranges: { overlap: overlaps > 0, extraRows, keepsOne: condition.keepsOne } };
  }
  const distances = new Distances();
  distances.merge(buckets);
  const { direction, within } = condition;
  return {
    ...common,
    asOf: { direction, noCandidate, missingKey, beyondWithin, within: within?.text, distance: distances.summary() },
  };
}
