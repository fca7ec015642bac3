// Gathers the fine histogram of an as-of join's distances into the few ranges that the report shows as bars.
import type { Bucket } from '../values/distances.js';
import type { ValueKind } from '../values/scale.js';

/** The number of matches whose distance was from `least` to `greatest`. Times and durations are in seconds. */
export interface DistanceRange {
  least: number;
  greatest: number;
  matches: number;
}

const MOST_RANGES = 10;

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];

/** The upper limits, in seconds, that a bar of the report's histogram can have if the distances are times. */
const TIME_LIMITS = [
  ...[1e-6, 1e-3, 0.01, 0.1, 1, 5, 15, 30],
  ...[1, 5, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 3, 7, 14, 31, 92, 366, Infinity].map((days) => days * DAY),
];

/** Returns the upper limit of the histogram bar for a numeric distance, which is 1, 2 or 5 times a power of ten. */
function numberLimit(distance: number): number {
  const exponent = Math.floor(Math.log10(distance));
  return [1, 2, 5, 10].map((digits) => Number(`${digits}e${exponent}`)).find((limit) => limit >= distance) ?? Infinity;
}

/**
 * Merges the histogram's buckets into at most ten ranges. Exact matches have a range of their own. If there are too
 * many ranges, those of the smallest distances are merged.
 */
export function distanceRanges(buckets: Bucket[], kind?: ValueKind): DistanceRange[] {
  const isTime = kind === 'time' || kind === 'duration';
  const limits = buckets.map(([, least]) => {
    if (least === 0) return 0;
    return isTime ? (TIME_LIMITS.find((limit) => limit >= least) ?? Infinity) : numberLimit(least);
  });
  const lowest = [...new Set(limits)].at(1 - MOST_RANGES) ?? 0;
  const ranges = new Map<number, DistanceRange>();
  for (const [at, [matches, least, greatest]] of buckets.entries()) {
    const limit = limits[at] && Math.max(limits[at], lowest);
    const before = ranges.get(limit);
    ranges.set(limit, { least: before?.least ?? least, greatest, matches: matches + (before?.matches ?? 0) });
  }
  return [...ranges.values()];
}
