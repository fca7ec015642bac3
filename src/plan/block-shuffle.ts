// How many partitions a shuffle of blocks has, and how much of one a reducer may hold.
import type { Tuning } from '../base/tuning.js';
import type { BlockShuffle } from '../tasks/blocks/block-format.js';
import type { Choice, PlanSettings } from './choose-strategy.js';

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

const MOST_LOCAL_PARTITIONS = 1024;
/** The driver keeps a few bytes for each block's piece of each partition. */
const MOST_PIECES = 2 ** 23;
/** How a partition is joined decides the order of its rows, so its memory is the same for any number of threads. */
const MEMORY_SHARES = 8;

/** The same for an as-of or a range join, on either runner. */
export function planCuts(choice: Choice, reducers: number, { runner, tuning }: PlanSettings) {
  const { total, need, memory } = choice;
  if (runner === 'hadoop') {
    const blocks = planBlocks(choice, reducers, tuning);
    return { partitions: blocks.partitions, partitionMemory: blocks.memory };
  }
  // A partition should fit in the cache, and its result in a thread's buffers.
  const cached = 4 * tuning.blockBytes;
  const most = Number.isFinite(total)
    ? Math.min(MOST_LOCAL_PARTITIONS, MOST_PIECES / (total / cached))
    : MOST_LOCAL_PARTITIONS;
  return {
    partitions: Math.ceil(Math.min(Math.max(total, need) / cached, most)) || 1,
    partitionMemory: Math.max(memory / MEMORY_SHARES, Math.min(2 * cached, tuning.spillBytes)),
  };
}
