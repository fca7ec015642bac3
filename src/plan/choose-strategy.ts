// Chooses how to run a job, from the sizes of its tables. Every strategy gives the same rows.
//
// A broadcast is the fastest, as it needs no temporary files, so it is tried whenever the smaller tables may fit in
// memory and no option rules it out. Their size is only an estimate, so the choice is a list: if one strategy runs out
// of memory, the next takes over. Each choice comes with the reason that --explain prints.
import { sum } from '../base/sum.js';
import { forEachTable } from '../base/text.js';
import { seeks } from '../formats/registry.js';
import { BYTES_PER_EDGE, BYTES_PER_LINK } from '../kernel/graph.js';
import { LARGEST_ARENA } from '../kernel/heap.js';
import { BUILD_ROW_OVERHEAD } from '../operators/hash/build-table.js';
import { MATCH_COUNT_BYTES } from '../operators/hash/match-counts.js';
import { groupsPairs, isDiff, isFuzzy, type JoinJob, type SelfJoinJob } from '../operators/job.js';
import { asBroadcast, buildRowOverhead, isOrdered, pairingBytes } from '../operators/ordered/ordering.js';
import type { Settings } from '../options/settings.js';
import { formatSize } from '../options/values.js';
import { NEW } from '../rules/diff/comparison.js';
import { HELD_SHARE, whyNotHeld } from './diff/holding.js';
import { expectedSize } from './inputs.js';
import { expectedRows, type Prepared, type PreparedTable } from './prepared.js';
import type { Strategy } from './stages.js';

/** The run's settings, with the facts about the cluster and the rest of the job that affect the choice of strategy. */
export interface PlanSettings extends Settings {
  /** A map task's memory limit. */
  containerBytes?: number;
  /** Whether the result's path is on Hadoop, so that tasks can write the result there themselves. */
  resultOnHadoop?: boolean;
  /** Whether a later step of the chain has --one-to-one, whose pairs depend on the order of this step's rows. */
  orderMatters?: boolean;
  /** The result is grouped, so the order of the joined rows does not matter. */
  isGrouped?: boolean;
}

interface Sizes {
  /**
   * The number of the table that is streamed and never held in memory. It is the largest, unless an option requires
   * another.
   */
  probe: number;
  /** The result has to keep the left table's order. */
  keepsLeftOrder: boolean;
  /** The size in bytes of all the tables as text. */
  total: number;
  /**
   * The bytes of memory that are available for a broadcast join's build side. `need` is its expected size in memory.
   */
  memory: number;
  need: number;
  /**
   * The memory that the build side would need after filtering, going by the share of its first rows that the conditions
   * keep.
   */
  likelyNeed: number;
  buildNames: string;
}

interface Chosen {
  /** The strategies to try, in order. Each takes over if the one before it runs out of memory. */
  strategies: Strategy[];
  reason: string;
}

export type Choice = Sizes & Chosen;

/** The extra memory that is set aside for Parquet's decoded pages and for the row group that is being written. */
const PARQUET_BUFFER_BYTES = 100 << 20;

// The estimate of a build side ignores the number of threads. Strategies give rows in different orders, so threads must
// not affect which one is chosen.
export const buildSizeOf = (table: PreparedTable, overhead = BUILD_ROW_OVERHEAD + MATCH_COUNT_BYTES): number =>
  expectedRows(table) * (table.scannedBytes + overhead);

export const likelyBuildSizeOf = (table: PreparedTable, overhead?: number): number =>
  buildSizeOf(table, overhead) * (table.selectivity ?? 1);

export function chooseStrategy({ job, tables }: Prepared, settings: PlanSettings): Choice {
  const broadcast = asBroadcast(job);
  const { runner, tuning, sorted, containerBytes = Infinity } = settings;
  const textSizes = tables.map(expectedSize);
  const keptSizes = tables.map(({ selectivity = 1 }, table) => textSizes[table] * selectivity);
  const stored = tables.slice(1).flatMap(({ sources }) => sources.map((source) => source.storedSize ?? Infinity));
  const isOrderPromised = job.kind === 'join' && runner === 'local' && !sorted && sum(stored) < tuning.orderedBytes;
  const keepsLeftOrder = (isOrderPromised && !settings.isGrouped && !isDiff(job)) || Boolean(settings.orderMatters);
  // --right-keep and --agg work only on the build side, so under them the left table has to be the probe side.
  const probe =
    keepsLeftOrder || isOrdered(broadcast) || isFuzzy(job) || job.tables.some(({ keep, grouping }) => keep ?? grouping)
      ? 0
      : isDiff(job)
        ? NEW
        : keptSizes.indexOf(Math.max(...keptSizes));
  const held = tables.filter((_, table) => job.kind === 'self-join' || table !== probe);
  const overhead =
    job.kind === 'self-join'
      ? job.ancestry.goal === 'components'
        ? BYTES_PER_LINK - tables[0].scannedBytes / 2
        : BYTES_PER_EDGE + 1.5 * tables[0].scannedBytes
      : isOrdered(broadcast)
        ? buildRowOverhead(broadcast)
        : undefined;
  const hasPages = runner === 'local' && [...job.tables.map(({ format }) => format), ...job.outputs].some(seeks);
  const forPages = hasPages ? Math.min(settings.memory / 2, PARQUET_BUFFER_BYTES) : 0;
  const forPairs = pairingBytes(job, tables.map(expectedRows));
  const sizes = {
    probe,
    keepsLeftOrder,
    total: sum(textSizes),
    // On Hadoop the build side gets only a third of the container, as the task's JVM runs in it too.
    memory: Math.min(settings.memory - forPages, containerBytes / 3, LARGEST_ARENA),
    need: sum(held.map((table) => buildSizeOf(table, overhead))) + forPairs,
    likelyNeed: sum(held.map((table) => likelyBuildSizeOf(table, overhead))) + forPairs,
    buildNames: forEachTable(
      held.map(({ name }) => name),
      ' and ',
    ),
  };
  return {
    ...sizes,
    ...(job.kind === 'join' ? chooseForJoin(job, sizes, settings) : chooseForSelfJoin(job, sizes, settings)),
  };
}

/**
 * Tells whether a build side may fit in memory. The estimate is rough, so one that seems a little too large is still
 * tried.
 */
export const mayFit = (need: number, memory: number): boolean => need <= 1.1 * memory;

/**
 * Returns the join strategies to try. If the build side may fit in memory, a broadcast comes first and the strategies
 * in `rest` are its fallbacks. Otherwise only those in `rest` are returned.
 */
function holdOr(rest: Strategy[], sizes: Sizes, settings: Settings, why = ''): Chosen {
  const { likelyNeed: need, memory, buildNames } = sizes;
  const strategies: Strategy[] = ['broadcast', ...rest];
  if (settings.strategy === 'broadcast') return { strategies, reason: ASKED };
  if (!Number.isFinite(need)) return { strategies, reason: `the size of ${buildNames} is not known yet` };
  const takes = `holding ${buildNames} takes about ${formatSize(need)}${need < sizes.need ? ' once filtered' : ''}`;
  if (mayFit(need, memory))
    return { strategies, reason: `${takes}, and there is room for ${formatSize(memory)}${why}` };
  return { strategies: rest, reason: `${takes}, but there is room for only ${formatSize(memory)}${why}` };
}

const only = (strategy: Strategy, reason: string): Chosen => ({ strategies: [strategy], reason });
const ASKED = '--strategy asks for it';

function chooseForJoin(job: JoinJob, sizes: Sizes, settings: PlanSettings): Chosen {
  const { strategy, runner, sorted } = settings;
  if (job.fuzzy) return only('broadcast', '--fuzzy searches an index of the whole right table');
  // On one machine, `partition` and `repartition` are two names for the same strategy.
  const exchange = runner === 'hadoop' || strategy === 'repartition' ? 'repartition' : 'partition';
  if (strategy === exchange) return only(exchange, ASKED);
  if (sorted && !job.ordering) return only(exchange, '--sorted needs a sort');
  if (groupsPairs(job) && !job.ordering)
    return only(exchange, '--agg has to tell the left rows apart, by numbers that partitions give them');
  if (job.diff) {
    const why = whyNotHeld(job, sizes.total, settings);
    return why ? only(exchange, why) : holdOr([exchange], { ...sizes, memory: HELD_SHARE * sizes.memory }, settings);
  }
  if (job.oneToOne && (runner === 'hadoop' || job.tables.some(({ unique }) => unique)))
    return only(exchange, '--one-to-one needs all rows of a key in one place');
  if (job.oneToOne && !job.ordering && !sizes.keepsLeftOrder && strategy === 'auto')
    return only(exchange, 'under --one-to-one, only one thread can stream rows past a held table');
  if (runner === 'local') {
    return holdOr(
      [exchange],
      sizes,
      settings,
      sizes.keepsLeftOrder && !job.ordering ? "; the left table's order is kept" : '',
    );
  }
  if (job.tables[sizes.probe].unique)
    return only(exchange, "--validate needs each of the largest table's keys in one place");
  return holdOr([exchange], sizes, settings, ' in a task');
}

function chooseForSelfJoin({ ancestry }: SelfJoinJob, sizes: Sizes, settings: Settings): Chosen {
  const { strategy, runner } = settings;
  if (runner === 'hadoop') return only('repartition', 'on Hadoop a self-join is a chain of shuffles');
  if (strategy === 'repartition') return only(strategy, ASKED);
  if (ancestry.goal === 'tree')
    return strategy === 'partition' ? only(strategy, ASKED) : holdOr(['repartition'], sizes, settings);
  if (ancestry.goal === 'components')
    return strategy === 'partition' ? only('repartition', ASKED) : holdOr(['repartition'], sizes, settings);
  if (ancestry.goal === 'grandparents')
    return strategy === 'auto'
      ? only('partition', 'grandparents meet in the partition of the name between them')
      : only(strategy, ASKED);
  const strategies: Strategy[] = ['partition', 'repartition'];
  return strategy === 'partition' ? { strategies, reason: ASKED } : holdOr(strategies, sizes, settings);
}
