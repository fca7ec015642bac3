// How many partitions a shuffle of blocks has, and how much of one a reducer may hold.
import type { Tuning } from '../base/tuning.js';
import type { BlockShuffle } from '../tasks/blocks/block-format.js';
import type { Choice } from './choose-strategy.js';

/** A mapper gathers rows for all of them at once, so more would make its blocks small. */
const MOST_PARTITIONS = 2048;
/** For each reducer, where the tables' sizes are not known. */
const USUAL_PARTITIONS = 64;

export function planBlocks({ probe, need, memory }: Choice, reducers: number, tuning: Tuning): BlockShuffle {
  // A partition's hash table should fit in the cache.
  const cached = 4 * tuning.blockBytes;
  const wanted = Number.isFinite(need) ? need / cached : USUAL_PARTITIONS * reducers;
  return {
    probe,
    partitions: reducers * Math.max(1, Math.ceil(Math.min(wanted, MOST_PARTITIONS) / reducers)),
    // The reducer's JVM needs its share of the container for the shuffle, and splitting a partition costs little.
    memory: Math.min(Math.max(memory, cached), 4 * tuning.spillBytes),
  };
}
