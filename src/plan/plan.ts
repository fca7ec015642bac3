// Chooses how to run a job, from the sizes of its tables. A plan is plain data, and no choice changes the rows.
import { BYTES_PER_EDGE, BYTES_PER_NAME } from '../operators/graph/graph.js';
import { heldRowOverhead } from '../operators/hash/build-table.js';
import { LARGEST_ARENA } from '../operators/hash/key-index.js';
import { HIT_BYTES } from '../operators/hash/match-counts.js';
import type { Settings } from '../options/settings.js';
import { formatSize } from '../options/values.js';
import type { JoinJob, SelfJoinJob } from '../rules/job.js';
import { keepsLoneRows } from '../rules/join-types.js';
import { expectedSize, sum } from './inputs.js';
import type { Prepared, PreparedTable } from './prepared.js';

export type Strategy = 'broadcast' | 'partition' | 'repartition';

export interface Plan {
  /** The first is the plan. Each of the others takes over if the one before it outgrows memory. */
  strategies: Strategy[];
  reason: string;
  /** The largest table, which is never held in memory. */
  streamed: number;
  /** The result has to keep the left table's order. */
  ordered: boolean;
  /** Memory for what is held. */
  room: number;
  /** Zero if the job is too small to be worth a thread. */
  threads: number;
  partitions: number;
  reducers: number;
  /** On Hadoop: drop rows of the largest table whose keys the other lacks, before the shuffle. */
  filters: boolean;
  /** On Hadoop: look for hot keys in the largest table. */
  samples: boolean;
}

const GIB = 2 ** 30;
const MOST_PARTITIONS = 1024;
/** Beyond this, the list of where each partition's pieces lie is itself too large. */
const LARGEST_PARTITIONED = 64 * GIB;
/** Beyond this, the edges of a self-join outgrow the processor's cache. */
const LARGEST_HELD_EDGES = 16 << 20;
/** A filter is built by the driver, which has to read the smaller table through to do so. */
const LARGEST_FILTER_SOURCE = GIB;

export const expectedRows = (table: PreparedTable): number => expectedSize(table) / table.rowBytes;

/** `containerBytes` is a map task's memory limit, on Hadoop. */
export function planJob({ job, tables }: Prepared, settings: Settings, containerBytes = Infinity): Plan {
  const { runner, tuning, memory } = settings;
  const sizes = tables.map(expectedSize);
  const total = sum(sizes);
  const stored = tables.slice(1).flatMap(({ sources }) => sources.map((source) => source.storedSize ?? Infinity));
  const ordered = job.kind === 'join' && runner === 'local' && !settings.sorted && sum(stored) < tuning.orderedBytes;
  const streamed = ordered ? 0 : sizes.indexOf(Math.max(...sizes));
  const threads = total < tuning.inlineBytes ? 0 : settings.threads;
  // The task's JVM lives in the same container.
  const room = Math.min(memory, containerBytes / 3, LARGEST_ARENA);
  const held = tables.filter((_, table) => job.kind === 'self-join' || table !== streamed);
  // Strategies differ in their order of rows, so the choice is made as if for one thread.
  const perRow = job.kind === 'join' ? heldRowOverhead(held.length) + HIT_BYTES : BYTES_PER_EDGE + BYTES_PER_NAME + 20;
  const need = sum(held.map((table) => expectedSize(table) + expectedRows(table) * (perRow + table.keyBytes)));
  const choice = { need, room, ordered, total, names: held.map(({ name }) => name).join(' and ') };
  const isLarge =
    job.kind === 'join' && tables.length === 2 && total >= tuning.inlineBytes && !job.tables[streamed].unique;
  const reducers =
    settings.reducers ?? (settings.sorted || !Number.isFinite(total) ? 1 : Math.min(Math.ceil(total / GIB) || 1, 999));
  // A self-join holds each edge twice, and its rows are short.
  const partitionBytes = tuning.blockBytes * (job.kind === 'join' ? 4 : 1 / 8);

  return {
    ...(job.kind === 'join'
      ? chooseForJoin(job, streamed, choice, settings)
      : chooseForSelfJoin(job, choice, settings)),
    streamed,
    ordered,
    room,
    threads,
    partitions: Math.min(Math.ceil(total / partitionBytes) || 1, MOST_PARTITIONS),
    reducers,
    filters: isLarge && canFilter(job, streamed, sizes),
    samples: isLarge && reducers > 1,
  };
}

interface Choice {
  need: number;
  room: number;
  ordered: boolean;
  total: number;
  names: string;
}

type Chosen = Pick<Plan, 'strategies' | 'reason'>;

/** Holds the smaller tables if they may fit. The estimate errs high, so a near miss is worth a try. */
function holdOr(rest: Strategy[], { need, room, names }: Choice, settings: Settings, why = ''): Chosen {
  if (settings.strategy === 'broadcast')
    return { strategies: ['broadcast', ...rest], reason: '--strategy asks for it' };
  if (!Number.isFinite(need))
    return { strategies: ['broadcast', ...rest], reason: `the size of ${names} is not known yet` };
  const sizes = `holding ${names} takes about ${formatSize(need)}`;
  if (need <= 1.25 * room) {
    return { strategies: ['broadcast', ...rest], reason: `${sizes}, and there is room for ${formatSize(room)}${why}` };
  }
  return { strategies: rest, reason: `${sizes}, but there is room for only ${formatSize(room)}${why}` };
}

const shuffle = (reason: string): Chosen => ({ strategies: ['repartition'], reason });

const fitsPartitions = ({ total }: Choice): boolean => !Number.isFinite(total) || total <= LARGEST_PARTITIONED;

function chooseForJoin(job: JoinJob, streamed: number, choice: Choice, settings: Settings): Chosen {
  if (settings.strategy === 'repartition') return shuffle('--strategy asks for it');
  if (settings.sorted) return shuffle('--sorted needs a sort');
  const validatesStreamed = job.tables[streamed].unique !== undefined;
  if (settings.runner === 'hadoop') {
    if (validatesStreamed) return shuffle("--validate needs each of the largest table's keys in one place");
    return holdOr(['repartition'], choice, settings, ' in a task');
  }
  const canPartition = !choice.ordered && !validatesStreamed && fitsPartitions(choice);
  const rest: Strategy[] = canPartition ? ['partition', 'repartition'] : ['repartition'];
  if (settings.strategy !== 'partition')
    return holdOr(rest, choice, settings, choice.ordered ? "; the left table's order is kept" : '');
  if (canPartition) return { strategies: rest, reason: '--strategy asks for it' };
  return shuffle(choice.ordered ? "partitions would not keep the left table's order" : 'partitions cannot do this job');
}

function chooseForSelfJoin({ ancestry }: SelfJoinJob, choice: Choice, settings: Settings): Chosen {
  if (settings.runner === 'hadoop') return shuffle('on Hadoop a self-join is a chain of shuffles');
  if (settings.strategy === 'repartition') return shuffle('--strategy asks for it');
  if (ancestry.goal !== 'grandparents' || !fitsPartitions(choice)) return holdOr(['repartition'], choice, settings);
  const strategies: Strategy[] = ['partition', 'repartition'];
  if (settings.strategy === 'partition') return { strategies, reason: '--strategy asks for it' };
  if (settings.strategy === 'auto' && Number.isFinite(choice.total) && choice.total > LARGEST_HELD_EDGES) {
    return { strategies, reason: `over ${formatSize(LARGEST_HELD_EDGES)} of edges are joined faster in partitions` };
  }
  return holdOr(strategies, choice, settings);
}

function canFilter(job: JoinJob, largest: number, sizes: number[]): boolean {
  const wantsLoneRows = keepsLoneRows(job.type, largest) || job.tables[largest].saveUnmatched;
  return !wantsLoneRows && sizes[1 - largest] <= Math.min(sizes[largest] / 4, LARGEST_FILTER_SOURCE);
}
