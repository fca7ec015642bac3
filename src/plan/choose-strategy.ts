// Chooses how to run a job, from the sizes of its tables. No choice changes the rows.
import { sum } from '../base/sum.js';
import { seeks } from '../formats/registry.js';
import { BYTES_PER_EDGE } from '../kernel/graph.js';
import { LARGEST_ARENA } from '../kernel/heap.js';
import { BUILD_ROW_OVERHEAD } from '../operators/hash/build-table.js';
import { MATCH_COUNT_BYTES } from '../operators/hash/match-counts.js';
import type { JoinJob, SelfJoinJob } from '../operators/job.js';
import { heldRowOverhead, isOrdered } from '../operators/ordered/ordering.js';
import type { Settings } from '../options/settings.js';
import { formatSize } from '../options/values.js';
import { expectedSize } from './inputs.js';
import { expectedRows, type Prepared, type PreparedTable } from './prepared.js';
import type { Strategy } from './stages.js';

/** The settings, and what the planner has to know of the cluster. */
export interface PlanSettings extends Settings {
  /** A map task's memory limit. */
  containerBytes?: number;
  /** Tasks can write the result where it is to go. */
  resultOnHadoop?: boolean;
}

interface Sizes {
  /** The table that is never held in memory: the largest, unless it has to be the left one. */
  probe: number;
  /** The result has to keep the left table's order. */
  keepsLeftOrder: boolean;
  /** The text of all tables. */
  total: number;
  /** Memory for what is held, and how much that would take. */
  memory: number;
  need: number;
  heldNames: string;
}

interface Chosen {
  /** Each takes over if the one before it outgrows memory. */
  strategies: Strategy[];
  reason: string;
}

export type Choice = Sizes & Chosen;

/** Beyond this, the list of where each partition's pieces lie is itself too large. */
const LARGEST_PARTITIONED = 64 * 2 ** 30;
/** Beyond this, files are as fast as new memory for edges that are read back only once. */
const LARGEST_HELD_EDGES = 16 << 20;
/** What Parquet's decoded pages and the row group being written take, beyond the buffers of text. */
const PARQUET_BUFFER_BYTES = 100 << 20;

// Strategies differ in their order of rows, so the choice is made as if for one thread.
export const needToHold = (table: PreparedTable, overhead = BUILD_ROW_OVERHEAD + MATCH_COUNT_BYTES): number =>
  expectedRows(table) * (table.scannedBytes + overhead);

export function chooseStrategy({ job, tables }: Prepared, settings: PlanSettings): Choice {
  const { runner, tuning, sorted, containerBytes = Infinity } = settings;
  const textSizes = tables.map(expectedSize);
  const stored = tables.slice(1).flatMap(({ sources }) => sources.map((source) => source.storedSize ?? Infinity));
  const keepsLeftOrder = job.kind === 'join' && runner === 'local' && !sorted && sum(stored) < tuning.orderedBytes;
  // Only a hash table can keep one of each key's rows.
  const probe =
    keepsLeftOrder || isOrdered(job) || job.tables.some(({ keep }) => keep)
      ? 0
      : textSizes.indexOf(Math.max(...textSizes));
  const held = tables.filter((_, table) => job.kind === 'self-join' || table !== probe);
  const overhead =
    job.kind === 'self-join'
      ? BYTES_PER_EDGE + 1.5 * tables[0].scannedBytes
      : isOrdered(job)
        ? heldRowOverhead(job)
        : undefined;
  const hasPages = runner === 'local' && [...job.tables.map(({ format }) => format), ...job.outputs].some(seeks);
  const forPages = hasPages ? Math.min(settings.memory / 2, PARQUET_BUFFER_BYTES) : 0;
  const sizes = {
    probe,
    keepsLeftOrder,
    total: sum(textSizes),
    // The task's JVM lives in the same container.
    memory: Math.min(settings.memory - forPages, containerBytes / 3, LARGEST_ARENA),
    need: sum(held.map((table) => needToHold(table, overhead))),
    heldNames: held.map(({ name }) => name).join(' and '),
  };
  return {
    ...sizes,
    ...(job.kind === 'join' ? chooseForJoin(job, sizes, settings) : chooseForSelfJoin(job, sizes, settings)),
  };
}

/** The estimate is rough, so a little too much is worth a try. */
export const mayFit = (need: number, memory: number): boolean => need <= 1.1 * memory;

/** Holds the smaller tables if they may fit. */
function holdOr(rest: Strategy[], { need, memory, heldNames }: Sizes, settings: Settings, why = ''): Chosen {
  const strategies: Strategy[] = ['broadcast', ...rest];
  if (settings.strategy === 'broadcast') return { strategies, reason: '--strategy asks for it' };
  if (!Number.isFinite(need)) return { strategies, reason: `the size of ${heldNames} is not known yet` };
  const takes = `holding ${heldNames} takes about ${formatSize(need)}`;
  if (mayFit(need, memory))
    return { strategies, reason: `${takes}, and there is room for ${formatSize(memory)}${why}` };
  return { strategies: rest, reason: `${takes}, but there is room for only ${formatSize(memory)}${why}` };
}

const shuffle = (reason: string): Chosen => ({ strategies: ['repartition'], reason });

const fitsPartitions = ({ total }: Sizes): boolean => !Number.isFinite(total) || total <= LARGEST_PARTITIONED;

/** Beyond memory, the two other strategies both cut the tables by key and value. */
function chooseForOrdered(sizes: Sizes, settings: Settings): Chosen {
  const { strategy, runner } = settings;
  const cuts = runner === 'hadoop' || strategy === 'repartition' ? 'repartition' : 'partition';
  if (strategy === cuts) return { strategies: [cuts], reason: '--strategy asks for it' };
  return holdOr([cuts], sizes, settings, runner === 'hadoop' ? ' in a task' : '');
}

function chooseForJoin(job: JoinJob, sizes: Sizes, settings: Settings): Chosen {
  if (job.ordering) return chooseForOrdered(sizes, settings);
  if (settings.strategy === 'repartition') return shuffle('--strategy asks for it');
  if (settings.sorted) {
    const cuts = settings.runner === 'local' && fitsPartitions(sizes);
    return { strategies: cuts ? ['partition', 'repartition'] : ['repartition'], reason: '--sorted needs a sort' };
  }
  const validatesProbe = job.tables[sizes.probe].unique !== undefined;
  if (settings.runner === 'hadoop') {
    if (validatesProbe) return shuffle("--validate needs each of the largest table's keys in one place");
    return holdOr(['repartition'], sizes, settings, ' in a task');
  }
  const canPartition = !sizes.keepsLeftOrder && !validatesProbe && fitsPartitions(sizes);
  const rest: Strategy[] = canPartition ? ['partition', 'repartition'] : ['repartition'];
  if (settings.strategy !== 'partition') {
    return holdOr(rest, sizes, settings, sizes.keepsLeftOrder ? "; the left table's order is kept" : '');
  }
  if (canPartition) return { strategies: rest, reason: '--strategy asks for it' };
  return shuffle(
    sizes.keepsLeftOrder ? "partitions would not keep the left table's order" : 'partitions cannot do this job',
  );
}

function chooseForSelfJoin({ ancestry }: SelfJoinJob, sizes: Sizes, settings: Settings): Chosen {
  if (settings.runner === 'hadoop') return shuffle('on Hadoop a self-join is a chain of shuffles');
  if (settings.strategy === 'repartition') return shuffle('--strategy asks for it');
  if (!fitsPartitions(sizes)) return holdOr(['repartition'], sizes, settings);
  const strategies: Strategy[] = ['partition', 'repartition'];
  if (settings.strategy === 'partition') return { strategies, reason: '--strategy asks for it' };
  const isLarge = Number.isFinite(sizes.total) && sizes.total > LARGEST_HELD_EDGES;
  if (settings.strategy === 'auto' && ancestry.goal === 'grandparents' && isLarge) {
    return {
      strategies,
      reason: `over ${formatSize(LARGEST_HELD_EDGES)} of edges are joined as fast from disk, in less memory`,
    };
  }
  return holdOr(strategies, sizes, settings);
}
