import type { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import type { FuzzyBuild } from '../operators/fuzzy/text-index.js';
import type { BuildSide } from '../operators/hash/build-table.js';
import type { Job } from '../operators/job.js';
import type { OrderedBuild } from '../operators/ordered/build-side.js';
import type { Chunk } from '../operators/outputs.js';
import type { Settings } from '../options/settings.js';
import type { PreparedTable } from '../plan/prepared.js';
import type { TableRead } from '../plan/read-table.js';
import type { RelationName, Stage, StageBase } from '../plan/stages.js';
import type { Tally } from '../rules/tally.js';
import type { ByteReader } from '../storage/byte-reader.js';
import type { StoredFile } from '../storage/file-system.js';
import type { Sink } from '../storage/sink.js';
import type { Origin } from '../storage/source.js';
import { Source } from '../storage/source.js';

/** Rows that one stage left for a later one. */
export interface Relation {
  /** The file in which the rows lie or, on Hadoop, their folder. */
  file: StoredFile;
  /** Whether the rows lie on the driver's machine, where Hadoop's tasks cannot read them. */
  isLocal?: boolean;
  open(): Promise<ByteReader>;
  /** Lists the files of a stage's temporary result, so that it can be read like a table. */
  parts(): Promise<Origin[]>;
  remove(): Promise<void>;
}

/** Everything that a runner needs to run a stage, apart from the stage itself. */
export interface StageContext {
  /**
   * The job that the planner prepared for the join that this stage belongs to. `Stage.job` may be a modified copy of
   * it.
   */
  readonly job: Job;
  readonly tables: PreparedTable[];
  /**
   * The sink of each channel: the result, then the unmatched rows of each of this step's tables, then those of later
   * steps.
   */
  readonly sinks: Sink[];
  readonly settings: Settings;
  readonly scope: Scope;
  /** The temporary results and the build sides that earlier stages have made. */
  readonly relations: ReadonlyMap<RelationName, Relation>;
  readonly buildSides: readonly BuildSide[];
  readonly orderedBuild?: OrderedBuild;
  readonly fuzzyBuild?: FuzzyBuild;
  /** The text that the progress bar puts before the name of a phase, such as the number of a round. */
  readonly phasePrefix: string;
}

export interface StageResult {
  tally?: Tally;
  /** The rows that the stage has left for a later one. This is not used if the stage wrote the result. */
  relation?: Relation;
  buildSide?: BuildSide;
  orderedBuild?: OrderedBuild;
  fuzzyBuild?: FuzzyBuild;
  /** The names along one cycle of a self-join, from a name back to itself. */
  cycle?: ByteText[];
}

export interface Runner {
  run(stage: Stage, context: StageContext): Promise<StageResult>;
  /** Returns the shell commands that are equivalent to running the stage, for --explain. */
  commands(stage: Stage, tables: PreparedTable[]): Promise<string[]>;
  /** Frees the memory of the stages that have run, or of a plan that was abandoned half way. */
  release(isAbandoned: boolean): Promise<void>;
}

/** How to read one table of a stage's job. */
export type StageRead = TableRead & { table: number };

/**
 * Describes how to read a table as its step received it: from the user's files, or from the result of the step before.
 */
export const readOf = (job: Job, table: number, phase: string, context: StageContext): StageRead => ({
  table,
  input: context.tables[table],
  format: job.tables[table].format,
  sizes: job,
  scope: context.scope,
  phase,
});

/**
 * Describes how a stage reads one of its tables: from the relation that an earlier stage wrote in its place, or else
 * from the table's own files.
 */
export async function readFor(
  { job, inputs }: StageBase,
  table: number,
  phase: string,
  context: StageContext,
): Promise<StageRead> {
  const read = readOf(job, table, phase, context);
  const relation = inputs[table];
  if (!relation) return read;
  const sources = (await relationOf(relation, context).parts()).map((part) => new Source(part));
  const isOfTable = /^(table|step) /.test(relation);
  const name = isOfTable ? read.input.name : `the ${relation === 'untyped' ? 'rows' : relation}`;
  return { ...read, input: { name, sources } };
}

export function relationOf(name: RelationName, { relations }: StageContext): Relation {
  const relation = relations.get(name);
  if (!relation) throw new Error(`no stage has written the relation "${name}"`);
  return relation;
}

export function orderedBuildOf({ orderedBuild }: StageContext): OrderedBuild {
  if (!orderedBuild) throw new Error('no stage has held the right table');
  return orderedBuild;
}

export function fuzzyBuildOf({ fuzzyBuild }: StageContext): FuzzyBuild {
  if (!fuzzyBuild) throw new Error('no stage has indexed the right table');
  return fuzzyBuild;
}

export async function writeChunks(chunks: Iterable<Chunk>, sinks: Sink[]): Promise<void> {
  for (const { channel, bytes } of chunks) await sinks[channel].write(bytes);
}

const COPY_BYTES = 1 << 18;

export async function copyTo(sink: Sink, reader: ByteReader): Promise<void> {
  const buffer = Buffer.allocUnsafeSlow(COPY_BYTES);
  try {
    for (let length = await reader.fill(buffer); length > 0; length = await reader.fill(buffer))
      await sink.write(buffer.subarray(0, length));
  } finally {
    await reader.close();
  }
}
