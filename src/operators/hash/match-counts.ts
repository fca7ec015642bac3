// Match counts say how many probe rows each key of the build side has met. They are indexed by the ID of the key's records.
// Each thread or task has its own, so counting needs no lock.
import type { Arena } from './arena.js';

/**
 * The match counts of one thread. Each count's low byte is stored apart from the rest, so that the list which every row
 * writes to is small enough to stay in the cache.
 */
export interface MatchCounts {
  low: Uint8Array;
  high: Uint32Array;
}

export const MATCH_COUNT_BYTES = 5;

export const matchCountsIn = (buffer: ArrayBufferLike, offset: number, rows: number): MatchCounts => ({
  high: new Uint32Array(buffer, offset, rows),
  low: new Uint8Array(buffer, offset + 4 * rows, rows),
});

/** Allocates a match count for each build row. The counts start at zero, unless the arena has been used before. */
export const allocateMatchCounts = (arena: Arena): MatchCounts =>
  matchCountsIn(arena.heap.buffer, arena.allocate(MATCH_COUNT_BYTES * arena.rows), arena.rows);

export const bytesOfCounts = ({ high }: MatchCounts): Buffer =>
  Buffer.from(high.buffer, high.byteOffset, MATCH_COUNT_BYTES * high.length);

export function matchesOf(counts: MatchCounts[], id: number): number {
  let sum = 0;
  for (let i = 0; i < counts.length; i++) sum += 256 * counts[i].high[id] + counts[i].low[id];
  return sum;
}

export function addMatchCounts({ low, high }: MatchCounts, other: MatchCounts): void {
  for (let id = 0; id < low.length; id++) {
    const sum = low[id] + other.low[id];
    const carried = other.high[id] + (sum >> 8);
    low[id] = sum;
    if (carried > 0) high[id] += carried;
  }
}
