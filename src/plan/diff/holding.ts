// Decides what a diff holds in memory: its whole old table, so that the rows that did not change need not be
// partitioned, or else one partition at a time.
import type { JoinJob } from '../../operators/job.js';
import type { Settings } from '../../options/settings.js';
import type { BuildStage, ExchangeStage } from '../stages.js';

/** The share of the memory that a diff's old table may take. The rest is for the partitions of the rows that differ. */
export const HELD_SHARE = 0.75;

/**
 * Returns a reason not to hold the old table in memory even if it fits, or undefined. `total` is the size of both
 * tables.
 */
export function whyNotHeld({ tables }: JoinJob, total: number, settings: Settings): string | undefined {
  if (settings.runner === 'hadoop') return 'a diff needs all rows of a key in one place';
  if (settings.strategy === 'broadcast') return undefined;
  if (total < settings.tuning.inlineBytes) return 'the tables are small';
  return tables[0].format.name === tables[1].format.name
    ? undefined
    : 'the tables have different formats, so few rows would have the same bytes';
}

/**
 * When a diff holds its old table in memory, only changed rows are partitioned. The number of partitions is then
 * divided by this factor.
 */
const THINNING = 8;

/**
 * Divides the memory between the two stages of a diff that keeps its old table in memory: the stage that loads that
 * table, and the stage that partitions the rows that differ.
 */
export function holdingStages(build: BuildStage, exchange: ExchangeStage): [BuildStage, ExchangeStage] {
  const held = Math.floor(HELD_SHARE * build.memory);
  return [
    { ...build, memory: held },
    { ...exchange, memory: build.memory - held, partitions: Math.ceil((exchange.partitions ?? 1) / THINNING) },
  ];
}

/**
 * A diff gets at most this many partitions, unless they would not fit in memory. With more, each partition's pieces on
 * disk are too small to read quickly.
 */
const MANY_PARTITIONS = 256;
/** A partition is planned to fill this share of its memory, as the sizes are estimates. */
const FILLING = 0.7;

/**
 * Lowers the number of partitions on the local runner. A diff does little with each row, so it gains more by fewer
 * reads than by partitions that fit in the processor's cache.
 */
export function withLargerPartitions(stage: ExchangeStage, need: number): ExchangeStage {
  const { partitions = 1, partitionMemory, runner } = stage;
  const enough = Math.max(MANY_PARTITIONS, Math.ceil(need / (FILLING * partitionMemory)));
  return runner === 'local' ? { ...stage, partitions: Math.min(partitions, enough) } : stage;
}
