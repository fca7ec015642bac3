// How many partitions an exchange has, and how much of one may be held.

import type { Tuning } from '../base/tuning.js';
import type { ExchangePlan } from '../operators/exchange/exchange.js';
import type { Exchanging, Stage } from './stages.js';

/** A partition is planned to take this many of `Tuning.blockBytes`, so that it is joined within the processor's cache. */
const BLOCKS_PER_PARTITION = 4;

const MOST_LOCAL_PARTITIONS = 1024;
/** The driver keeps a few bytes for each run's piece of each partition. Huge inputs get fewer partitions, which are split again. */
const MOST_PIECES = 2 ** 23;
/** How a partition is joined decides the order of its rows, so its memory is the same for any number of threads. */
const MEMORY_SHARES = 8;

/** A mapper gathers rows for all partitions at once, so more would make its records small. */
const MOST_HADOOP_PARTITIONS = 2048;
const PARTITIONS_PER_REDUCER_IF_UNKNOWN = 64;

/** What rows of an earlier stage are taken to need, for each of their bytes. A route is sent to both of its ends. */
const NEED_PER_BYTE = 4;

export function partitionMemory(memory: number, runner: Stage['runner'], { blockBytes, spillBytes }: Tuning): number {
  const planned = BLOCKS_PER_PARTITION * blockBytes;
  // The reducer's JVM needs its share of the container for the shuffle, and splitting a partition costs little.
  if (runner === 'hadoop') return Math.ceil(Math.min(Math.max(memory, planned), 4 * spillBytes));
  return Math.ceil(Math.max(memory / MEMORY_SHARES, Math.min(3 * planned, spillBytes)));
}

/**
 * Each table adds a fixed cost to every partition. So a partition is planned to hold at least this fraction of a block
 * for each table.
 */
const BLOCKS_PER_TABLE = 1 / 16;

/** Returns the size that a partition of so many tables should have, if it may take up to `memory`. */
export const partitionBytes = (tables: number, memory: number, { blockBytes }: Tuning): number =>
  Math.max(BLOCKS_PER_PARTITION * blockBytes, Math.min(BLOCKS_PER_TABLE * tables * blockBytes, memory / 2));

/** `total` is the size of the tables, and `need` what it would take to join them all at once. */
export function countPartitions(
  total: number,
  need: number,
  runner: Stage['runner'],
  reducers: number,
  planned: number,
): number {
  if (runner === 'hadoop') {
    const wanted = Number.isFinite(need) ? need / planned : PARTITIONS_PER_REDUCER_IF_UNKNOWN * reducers;
    return reducers * Math.max(1, Math.ceil(Math.min(wanted, MOST_HADOOP_PARTITIONS) / reducers));
  }
  if (!Number.isFinite(total)) return MOST_LOCAL_PARTITIONS;
  return (
    Math.ceil(Math.min(Math.max(total, need) / planned, MOST_LOCAL_PARTITIONS, MOST_PIECES / (total / planned))) || 1
  );
}

/** What the tasks are told. The size of the input counts only where an earlier stage wrote it, as the planner can't know that. */
export function planExchange(stage: Exchanging, inputBytes: number): ExchangePlan {
  const { job, method, runner, reducers } = stage;
  const planned = partitionBytes(job.tables.length, stage.partitionMemory, job.tuning);
  const partitions =
    stage.partitions ?? countPartitions(inputBytes, NEED_PER_BYTE * inputBytes, runner, reducers, planned);
  return { job, method, partitions, memory: stage.partitionMemory };
}
