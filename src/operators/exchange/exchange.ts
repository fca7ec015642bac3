// The exchange brings together rows that have to meet, where the tables do not fit in memory or must be sorted.
//
// It has two phases. First, tasks scan the tables and route each row to a partition. Then each partition is joined by
// itself. On one machine the partitions lie in temporary files (`spill.ts`), and on Hadoop they cross the shuffle. Each
// kind of join is an operator that says how its rows are routed and how one partition is joined. An operator does not
// know which runner it is on, and a runner does not know what is in the entries that it moves.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import type { ByteText } from '../../base/text.js';
import type { ComponentRound } from '../../rules/components.js';
import type { Round } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import type { ScratchFile } from '../../storage/scratch-file.js';
import type { BloomFilter } from '../hash/bloom-filter.js';
import type { Job } from '../job.js';
import type { Chunk } from '../outputs.js';
import type { TableBlock, Task } from '../task.js';
import type { TreeRound } from '../tree/tree.js';

/** Hot keys of the probe side, whose rows are divided into shares. The other table's rows for them go to every share. */
export interface HotKeys {
  keys: ByteText[];
  shares: number;
}

/** Names an operator, and has the settings that only it needs. */
export type Method = OwnMethod & {
  /** The right table of this equal join comes as partial states, which each partition merges before it joins them. */
  groupsRight?: boolean;
};

type OwnMethod =
  /** An equal join. The table `probe` is streamed past a hash table of the others. */
  | { operator: 'hash'; probe: number; hotKeys?: HotKeys }
  /** An equal join whose rows come in the order of their keys. A Bloom filter applies to the table `probe`. */
  | { operator: 'merge'; probe?: number }
  /** A diff, whose rows are routed by the hash of their key, or by its range if they are to be sorted. */
  | { operator: 'diff'; isOldHeld?: boolean }
  | { operator: 'sorted diff' }
  /** An as-of or a range join. The split points divide the `balanced` tables evenly. */
  | { operator: 'ordered'; balanced: number[]; expectedRows: number[] }
  /** Joins that use each row at most once: on equal keys alone, and as of a value. */
  | { operator: 'in-turn' | 'closest' }
  /** A self-join's edges, each in the partitions of both its names. They are numbered if there is a `rowCounter`. */
  | { operator: 'edges'; rowCounter?: Int32Array }
  /** One round of a self-join, which puts routes together. */
  | { operator: 'routes'; round: Round }
  /** One round of --components, which contracts the graph. */
  | { operator: 'components'; round: ComponentRound }
  /** One round of --tree. */
  | ({ operator: 'tree' } & TreeRound)
  /** No join: partial states are merged into the groups of an --agg's right table, or into those of a result. */
  | { operator: 'group table' | 'group result' }
  /** No join: the lines of a result are sorted, by the key that leads each one or by their cells. */
  | { operator: 'sort'; by: 'key' | 'cells' };

/** All that the tasks of one exchange need to know, as plain data. */
export interface ExchangePlan<Own extends Method = Method, OwnJob extends Job = Job, Point = unknown> {
  job: OwnJob;
  method: Own;
  /** How many partitions the planner wants. An operator that routes by ranges goes by its split points instead. */
  partitions: number;
  /** How much of one partition may be held. A larger one is split again, on disk. */
  memory: number;
  /** Where the ranges meet, once the tables have been sampled. */
  splitPoints?: Point[];
}

/** Entries of one table, sorted by partition. */
export interface Run {
  bytes: Uint8Array;
  /** Where each partition starts, and where the last one ends. */
  offsets: Int32Array;
  rowCounts: Int32Array;
}

/** Where a task sends the rows that it has routed. The run's bytes may be used again as soon as `write` returns. */
export interface Exchange {
  write(table: number, run: Run): void;
}

/** Whole entries, one after another. */
export interface EntryBlock {
  bytes: Uint8Array;
  rows: number;
}

/** One table's entries in one partition, in the order of the table's files. */
export interface Spool {
  readonly bytes: number;
  readonly rows: number;
  /** Reads the entries into the buffer, in blocks of about `blockBytes`. Each block is valid until the next. */
  blocks(into: ByteBuffer, blockBytes: number): Iterable<EntryBlock>;
}

export interface Partition {
  number: number;
  tables: Spool[];
}

export interface Routing {
  tally: Tally;
  exchange: Exchange;
  /** How many bytes a task may gather before it writes a run. */
  runBytes: number;
  /** On Hadoop, a filter of the build side's keys. Rows of the probe side that fail it are not sent. */
  filter?: BloomFilter;
}

/** Where a task that joins partitions may spill. */
export interface Workspace {
  tally: Tally;
  folder?: string;
  /** It is called now and then during long work that writes no row, as Hadoop kills a task that stays silent. */
  heartbeat?(status: string): void;
}

/** How an operator that routes by ranges finds its split points. */
export interface Sampling<Plan, Sample, Point> {
  tables(plan: Plan): number[];
  /** The task's tally is thrown away. */
  sampler(plan: Plan, tally: Tally): Task<TableBlock, Sample>;
  /** The chooser is given the samples in the order of the files. */
  chooser(plan: Plan): { add(sample: Sample): void; splitPoints(): Point[] };
}

export interface Operator<Plan = ExchangePlan, Sample = unknown, Point = unknown> {
  sampling?: Sampling<Plan, Sample, Point>;
  router(plan: Plan, routing: Routing): Task<TableBlock>;
  joiner(plan: Plan, workspace: Workspace): Task<Partition>;
  /** The table that the joiner reads last and only once. Its size need not be known, so a reducer need not spool it. */
  streamedTable?(plan: Plan): number | undefined;
  /** Runs in the driver after the last partition, on all that the joiners wrote to DRIVER_CHANNEL. */
  settle?(plan: Plan, file: ScratchFile, tally: Tally): Iterable<Chunk>;
}
