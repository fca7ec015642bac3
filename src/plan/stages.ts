// A plan is a list of stages. Each is plain data that one runner runs or describes, and nothing edits it.

import type { Method } from '../operators/exchange/exchange.js';
import type { Job, JoinJob, SelfJoinJob, TreeJob } from '../operators/job.js';
import type { Round } from '../rules/rounds.js';
import { roundOf } from '../rules/rounds.js';

export type Strategy = 'broadcast' | 'partition' | 'repartition';

/** What a stage writes: the job's result, or a temporary relation in the internal row format, by its name. */
export type RelationName =
  'result' | 'routes' | 'trial routes' | 'rows' | 'untyped' | 'groups' | `table ${number}` | `step ${number}`;

/**
 * For each table that a stage reads, the name of the earlier stage's temporary output, or null for the user's files.
 */
export type Inputs = (RelationName | null)[];

export interface Resources {
  runner: 'local' | 'hadoop';
  /** The bytes of memory that the stage may use for the rows that it holds. */
  memory: number;
  /** The most threads that the stage may use on this machine. It is zero if the job is too small to be worth one. */
  threads: number;
}

export interface StageBase<Kind extends Job = Job> extends Resources {
  job: Kind;
  inputs: Inputs;
}

/** Loads every table but the probe side, for the next probe stage: into hash tables, or sorted by value. */
export interface BuildStage extends StageBase<JoinJob> {
  kind: 'build';
  probe: number;
  /** The memory that the build side is expected to take. It is infinite if that can't be estimated. */
  need: number;
  /**
   * Whether the stage only checks a table for repeated keys under --validate. It then keeps no hash table for a later
   * stage, and adds no counts to the report.
   */
  onlyValidates?: boolean;
}

/**
 * Streams the probe side's rows, and looks each one up in the tables that the build stage loaded. On Hadoop it is a
 * map-only job.
 */
export interface ProbeStage extends StageBase<JoinJob> {
  kind: 'probe';
  probe: number;
  output: RelationName;
}

/** What a stage needs to put rows into partitions. */
export interface Exchanging<Kind extends Job = Job> extends StageBase<Kind> {
  method: Method;
  /** The one table that the stage reads, if it does not read them all. */
  onlyTable?: number;
  /** The stage uses so little memory that no garbage collection is forced after it. */
  isLight?: boolean;
  /**
   * The number of partitions. It is absent if it depends on the size of an earlier stage's result, which only the
   * runner knows.
   */
  partitions?: number;
  /** The most memory that one partition may take. A larger partition is split again. */
  partitionMemory: number;
  /** How many bytes of partitions may stay in memory. It is zero unless the job is small and has no threads. */
  inMemoryBytes: number;
  reducers: number;
  output: RelationName;
}

/** Puts the rows into partitions, and joins each. On Hadoop it is a job with mappers and reducers. */
export interface ExchangeStage extends Exchanging {
  kind: 'exchange';
  /** Whether the stage is run repeatedly, once for each round of a self-join after the first. */
  repeats?: boolean;
  /**
   * Whether this grouping stage leaves the partial aggregates in its partitions unmerged. The next stage, which builds
   * the join's hash table, then merges them as it loads them.
   */
  leavesStates?: boolean;
  /** On Hadoop, a Bloom filter keeps probe rows out of the shuffle if the other table lacks their key. */
  filters?: boolean;
  /** On Hadoop, the probe side is sampled for hot keys. */
  findsHotKeys?: boolean;
}

/** Partitions a self-join's edges by name, replaces the names with numbers, and walks the graph of those numbers. */
export interface WalkStage extends Exchanging<SelfJoinJob> {
  kind: 'walk';
  /** The names' texts are kept in a file, and only the graph's numbers in memory. */
  onDisk: boolean;
}

/** Holds the names of a tree in memory, and reads its table again to write the rows. */
export interface TreeStage extends StageBase<TreeJob> {
  kind: 'tree';
  /** The memory that the tree's names are expected to take. */
  need: number;
  output: RelationName;
}

/** Scans a table that Hadoop's tasks cannot read where it is, and puts its rows on the cluster. */
export interface UploadStage extends StageBase {
  kind: 'upload';
  table: number;
  output: RelationName;
}

/** Writes an earlier stage's temporary rows in the result's format. */
export interface WriteStage extends StageBase {
  kind: 'write';
  output: RelationName;
}

export type StageOfStep = BuildStage | ProbeStage | ExchangeStage | WalkStage | TreeStage | UploadStage | WriteStage;

/** A stage, and the number of the chain step whose tables it reads, counted from 0. */
export type Stage = StageOfStep & { step: number };

export interface Plan {
  strategy: Strategy;
  stages: Stage[];
}

/**
 * Returns the round of a self-join that the stage runs, if it runs one. On Hadoop, the single job for grandparents
 * counts as a round too.
 */
export function roundOfStage(stage: StageOfStep): Pick<Round, 'number'> | undefined {
  if (stage.kind !== 'exchange' || stage.job.kind !== 'self-join') return undefined;
  if (stage.method.operator === 'routes' || stage.method.operator === 'components') return stage.method.round;
  return stage.method.operator === 'edges' && stage.runner === 'hadoop' ? roundOf(stage.job.ancestry, 1) : undefined;
}
