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
  /** A file or, on Hadoop, a folder. */
  file: StoredFile;
  /** It lies on this machine, where Hadoop's tasks cannot read it. */
  isLocal?: boolean;
  open(): Promise<ByteReader>;
  /** Its files, to be read as a table's. */
  parts(): Promise<Origin[]>;
  remove(): Promise<void>;
}

/** What a stage works with. */
export interface StageContext {
  /** Its step's, as it was prepared. */
  readonly job: Job;
  readonly tables: PreparedTable[];
  /** By channel: the result, then each table's unmatched rows, then those of later steps. */
  readonly sinks: Sink[];
  readonly settings: Settings;
  readonly scope: Scope;
  /** What earlier stages left. */
  readonly relations: ReadonlyMap<RelationName, Relation>;
  readonly buildSides: readonly BuildSide[];
  readonly orderedBuild?: OrderedBuild;
  readonly fuzzyBuild?: FuzzyBuild;
  /** What the progress bar puts before a phase, such as the number of a round. */
  readonly phasePrefix: string;
}

export interface StageResult {
  tally?: Tally;
  /** Unless the stage wrote the result. */
  relation?: Relation;
  buildSide?: BuildSide;
  orderedBuild?: OrderedBuild;
  fuzzyBuild?: FuzzyBuild;
  /** The keys of one cycle, from a name back to itself. */
  cycle?: ByteText[];
}

export interface Runner {
  run(stage: Stage, context: StageContext): Promise<StageResult>;
  /** The commands that the stage spawns, as a shell would take them. */
  commands(stage: Stage, tables: PreparedTable[]): Promise<string[]>;
  /** Frees the memory of the stages that have run, or of a plan that was abandoned half way. */
  release(isAbandoned: boolean): Promise<void>;
}

/** How to read one table of a stage's job. */
export type StageRead = TableRead & { table: number };

/** Reads the table as its step was given it: the user's files, or the result of the step before. */
export const readOf = (job: Job, table: number, phase: string, context: StageContext): StageRead => ({
  table,
  input: context.tables[table],
  format: job.tables[table].format,
  sizes: job,
  scope: context.scope,
  phase,
});

/** Reads the relation that stands for the table in this stage, if there is one. */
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
