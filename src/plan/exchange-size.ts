// Decides how many partitions a stage divides its rows into, and how much memory one partition may take. Partitions are
// planned to fit in the processor's cache, where a join is fastest, but their number is limited because each has a
// fixed cost.

import type { Tuning } from '../base/tuning.js';
import type { ExchangePlan } from '../operators/exchange/exchange.js';
import type { Exchanging, Stage } from './stages.js';

/**
 * The planned size of a partition, as a multiple of `Tuning.blockBytes`. It is small enough to be joined in the
 * processor's cache.
 */
const BLOCKS_PER_PARTITION = 4;

const MOST_LOCAL_PARTITIONS = 1024;
/**
 * The most pieces that all partitions together may have on disk, as the driver keeps a few bytes for each piece. A huge
 * input gets fewer partitions, which are split again later.
 */
const MOST_PIECES = 2 ** 23;
/**
 * One partition may take a stage's memory divided by this number. The divisor is a constant and not the number of
 * threads, because a partition's memory limit affects the order of the result's rows.
 */
const MEMORY_SHARES = 8;

/**
 * The most partitions on Hadoop. A mapper buffers rows for all partitions at once, so more of them would make its
 * shuffle records too small.
 */
const MOST_HADOOP_PARTITIONS = 2048;
const PARTITIONS_PER_REDUCER_IF_UNKNOWN = 64;

/**
 * The bytes of memory that a stage is assumed to need for each byte of input that an earlier stage wrote. The factor is
 * high enough for a self-join, which sends each row to two partitions.
 */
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

/**
 * Returns the planned size of a partition, given the number of tables and the most memory that a partition may take.
 */
export const partitionBytes = (tables: number, memory: number, { blockBytes }: Tuning): number =>
  Math.max(BLOCKS_PER_PARTITION * blockBytes, Math.min(BLOCKS_PER_TABLE * tables * blockBytes, memory / 2));

/**
 * Returns the number of partitions that a stage divides its rows into. `total` is the size of the tables, `need` is the
 * memory it would take to join them all at once, and `planned` is the size of one partition.
 */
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

/**
 * Returns the settings that the tasks of a partitioning stage get. `inputBytes` is used only if an earlier stage wrote
 * the input, so that the planner could not know its size.
 */
export function planExchange(stage: Exchanging, inputBytes: number): ExchangePlan {
  const { job, method, runner, reducers } = stage;
  const planned = partitionBytes(job.tables.length, stage.partitionMemory, job.tuning);
  const partitions =
    stage.partitions ?? countPartitions(inputBytes, NEED_PER_BYTE * inputBytes, runner, reducers, planned);
  return { job, method, partitions, memory: stage.partitionMemory };
}
