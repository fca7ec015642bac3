// A plan is a list of stages. Each is plain data that one runner runs or describes, and nothing edits it.
import type { Job, JoinJob, SelfJoinJob } from '../operators/job.js';
import type { OrderedJob } from '../operators/ordered/ordering.js';
import type { Round } from '../rules/rounds.js';
import type { BlockShuffle } from '../tasks/blocks/block-format.js';

export type Strategy = 'broadcast' | 'partition' | 'repartition';

/** What a stage writes: the job's result, or a temporary relation in the inner format, by its name. */
export type RelationName = 'result' | 'routes' | 'rows' | `table ${number}` | `step ${number}`;

/** For each table of a stage's job: the relation that stands for it, or null for the user's own files. */
export type Inputs = (RelationName | null)[];

interface Resources {
  /** Memory for what is held. */
  memory: number;
  /** Zero if the job is too small to be worth a thread. */
  threads: number;
  kernel: boolean;
}

/** Loads every table but the probe side into hash tables, for the next probe stage. */
export interface BuildStage extends Resources {
  kind: 'build';
  job: JoinJob;
  probe: number;
  /** It only looks for repeated keys, and keeps and counts nothing. */
  onlyValidates?: boolean;
}

export interface ProbeStage {
  kind: 'probe';
  job: JoinJob;
  probe: number;
  inputs: Inputs;
  kernel: boolean;
  output: RelationName;
}

export interface PartitionStage extends Resources {
  kind: 'partition';
  job: JoinJob;
  probe: number;
  partitions: number;
  /** The partitions are ranges of keys, and each is joined in the order of its keys. */
  sorts?: boolean;
  output: RelationName;
}

/** Puts a self-join's edges into partitions by name. Those give the grandparents, or a graph to be walked. */
export interface WalkStage extends Resources {
  kind: 'walk';
  job: SelfJoinJob;
  partitions: number;
  /** The partitions and the names' texts are kept in files, and only the graph's numbers in memory. */
  onDisk: boolean;
  output: RelationName;
}

/** The mapper, a sort and the reducer. */
export interface ShuffleStage {
  kind: 'shuffle';
  job: Job;
  inputs: Inputs;
  round?: Round;
  /** It stands for as many rounds as still extend a route. */
  repeats?: boolean;
  reducers: number;
  /** On Hadoop, where no order is needed. Without it, rows are shuffled as lines. */
  blocks?: BlockShuffle;
  /** On Hadoop, the table whose rows are kept out of the shuffle if the other lacks their key. */
  filtered?: number;
  /** On Hadoop, the table that is sampled for hot keys. */
  sampled?: number;
  output: RelationName;
}

/** Loads the right table of an as-of or a range join, and sorts each key's rows by value, for the next match stage. */
export interface HoldStage extends Resources {
  kind: 'hold';
  job: OrderedJob;
  inputs: Inputs;
}

export interface MatchStage {
  kind: 'match';
  job: OrderedJob;
  inputs: Inputs;
  kernel: boolean;
  output: RelationName;
}

/** Samples the tables of an as-of or a range join, cuts them into partitions by key and value, and joins each. */
export interface CutStage extends Resources {
  kind: 'cut';
  job: OrderedJob;
  inputs: Inputs;
  /** At most. The sample decides. */
  partitions: number;
  /** What may be held of one. A larger one is cut again. */
  partitionMemory: number;
  expectedRows: number[];
  reducers: number;
  output: RelationName;
}

/** Scans a table that Hadoop's tasks cannot read where it is. */
export interface UploadStage {
  kind: 'upload';
  job: Job;
  table: number;
  output: RelationName;
}

/** Keeps one of each key's rows of a table, before a shuffle. */
export interface KeepStage {
  kind: 'keep';
  job: JoinJob;
  table: number;
  output: RelationName;
}

/** Writes a relation in the result's format, in byte order if it `sorts`. */
export interface WriteStage {
  kind: 'write';
  job: Job;
  input: RelationName;
  sorts: boolean;
  output: RelationName;
}

export type StageOfStep = { runner: 'local' | 'hadoop' } & (
  | BuildStage
  | ProbeStage
  | PartitionStage
  | WalkStage
  | ShuffleStage
  | HoldStage
  | MatchStage
  | CutStage
  | UploadStage
  | KeepStage
  | WriteStage
);

/** `step` counts a chain's steps from 0, and says whose tables the stage reads. */
export type Stage = StageOfStep & { step: number };

export interface Plan {
  strategy: Strategy;
  stages: Stage[];
}
