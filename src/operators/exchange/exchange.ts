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

/**
 * The most frequent keys of the probe side. The rows of each are divided into shares that go to different partitions,
 * and the other table's rows for that key are copied to every share.
 */
export interface HotKeys {
  keys: ByteText[];
  shares: number;
}

/**
 * The operator that an exchange (a stage that partitions rows) runs on each partition, together with the settings that
 * only this operator needs.
 */
export type Method = OwnMethod & {
  /**
   * The right table of this equal join comes as partial aggregates, which each partition merges before it joins them.
   */
  groupsRight?: boolean;
};

type OwnMethod =
  /** An equi-join by hashing. The table `probe` is streamed past a hash table of the others. */
  | { operator: 'hash'; probe: number; hotKeys?: HotKeys }
  /**
   * An equi-join by sorting and merging, whose result is in the order of its keys. Any Bloom filter is applied to the
   * table `probe`.
   */
  | { operator: 'merge'; probe?: number }
  /** A diff, whose rows are partitioned by the hash of their key, or by its range if they are to be sorted. */
  | { operator: 'diff'; isOldHeld?: boolean }
  | { operator: 'sorted diff' }
  /** An as-of or a range join. The split points divide the `balanced` tables evenly. */
  | { operator: 'ordered'; balanced: number[]; expectedRows: number[] }
  /**
   * The joins of --one-to-one, which use each row at most once. `in-turn` matches on equal keys alone, and `closest` is
   * an as-of join.
   */
  | { operator: 'in-turn' | 'closest' }
  /**
   * A self-join's edges, each of which is sent to the partition of its child and to that of its parent. The edges are
   * numbered if there is a `rowCounter`.
   */
  | { operator: 'edges'; rowCounter?: Int32Array }
  /** One round of a self-join, which joins paths end to end to reach further ancestors. */
  | { operator: 'routes'; round: Round }
  /** One round of --components, which contracts the graph. */
  | { operator: 'components'; round: ComponentRound }
  /** One round of --tree, which works out the positions of names in their trees. */
  | ({ operator: 'tree' } & TreeRound)
  /**
   * A partitioning stage that merges partial aggregates into groups: those of an --agg's right table, or those of a
   * result.
   */
  | { operator: 'group table' | 'group result' }
  /** A partitioning stage that sorts the lines of a result, by the key at the start of each line or by its cells. */
  | { operator: 'sort'; by: 'key' | 'cells' };

/**
 * All that the tasks of one exchange (a stage that partitions rows and then processes each partition) need to know, as
 * plain data.
 */
export interface ExchangePlan<Own extends Method = Method, OwnJob extends Job = Job, Point = unknown> {
  job: OwnJob;
  method: Own;
  /** How many partitions the planner wants. An operator that partitions by ranges goes by its split points instead. */
  partitions: number;
  /** The most bytes that joining one partition may take in memory. A larger partition is split again, on disk. */
  memory: number;
  /** The split points between the partitions' ranges. They are set once the tables have been sampled. */
  splitPoints?: Point[];
}

/** Entries of one table, sorted by partition. */
export interface Run {
  bytes: Uint8Array;
  /** The offset in `bytes` at which each partition starts, followed by the end of the last partition. */
  offsets: Int32Array;
  rowCounts: Int32Array;
}

/**
 * Where a task sends the rows that it has sorted by partition. Their bytes may be used again as soon as `write`
 * returns.
 */
export interface Exchange {
  write(table: number, run: Run): void;
}

/** A buffer of whole entries that lie one after another, and their number. */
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

/** What a task that joins partitions works with: its tally, and the folder in which it may spill to disk. */
export interface Workspace {
  tally: Tally;
  folder?: string;
  /**
   * An operator calls this now and then during long work that writes no row, as Hadoop kills a task that stays silent.
   */
  heartbeat?(status: string): void;
}

/** How an operator that partitions rows by ranges finds its split points. */
export interface Sampling<Plan, Sample, Point> {
  tables(plan: Plan): number[];
  /** Makes the task that samples a table's blocks. What it counts in `tally` is thrown away. */
  sampler(plan: Plan, tally: Tally): Task<TableBlock, Sample>;
  /** Makes the object that turns samples into split points. It is given the samples in the order of the files. */
  chooser(plan: Plan): { add(sample: Sample): void; splitPoints(): Point[] };
}

export interface Operator<Plan = ExchangePlan, Sample = unknown, Point = unknown> {
  sampling?: Sampling<Plan, Sample, Point>;
  router(plan: Plan, routing: Routing): Task<TableBlock>;
  joiner(plan: Plan, workspace: Workspace): Task<Partition>;
  /**
   * Returns the table that the joiner reads last and only once, if there is one. That table's size need not be known,
   * so a reducer can stream it from the shuffle without storing it.
   */
  streamedTable?(plan: Plan): number | undefined;
  /**
   * Writes the loose ends, which are the rows whose outcome no single partition could decide. It runs once, after the
   * last partition, on all that the joiners wrote to DRIVER_CHANNEL.
   */
  settle?(plan: Plan, file: ScratchFile, tally: Tally): Iterable<Chunk>;
}
