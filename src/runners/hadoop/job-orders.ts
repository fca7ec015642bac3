// What a stage asks of Hadoop: its tasks' spec, the files that are shipped to them, and those that its mappers read.
import { INNER } from '../../formats/format.js';
import { buildFileOf } from '../../operators/hash/serialise.js';
import { stepsOf } from '../../operators/job.js';
import type { Point } from '../../operators/ordered/cuts.js';
import { LEFT } from '../../operators/ordered/ordering.js';
import type { PreparedTable } from '../../plan/prepared.js';
import type {
  CutStage,
  MatchStage,
  ProbeStage,
  RelationName,
  ShuffleStage,
  Stage,
  WriteStage,
} from '../../plan/stages.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import { followsHeaderPart } from '../../storage/names.js';
import type { Spread } from '../../tasks/task-spec.js';
import { type Relation, relationOf, type StageContext } from '../runner.js';
import type { JobOrder, Jobs } from './jobs.js';
import type { MapInput } from './splits.js';

const BUILD_FILE = 'mrjoin-build';
const FILTER_FILE = 'mrjoin-filter';

export type JobStage = ProbeStage | MatchStage | CutStage | ShuffleStage | WriteStage;

export const isJobStage = (stage: Stage): stage is Stage & JobStage =>
  ['probe', 'match', 'cut', 'shuffle', 'write'].includes(stage.kind);

export interface Extras {
  /** By fused step. */
  builds?: Uint8Array[][];
  filter?: Uint8Array[];
  spread?: Spread;
  cuts?: Point[];
}

export function orderOf(stage: JobStage, { builds = [], filter = [], spread, cuts }: Extras): Omit<JobOrder, 'inputs'> {
  const { job } = stage;
  if (stage.kind === 'write') return { spec: { job, finishes: true }, reducers: 0 };
  if (stage.kind === 'cut') {
    const blocks = { partitions: stage.partitions, probe: LEFT, memory: stage.partitionMemory };
    return { spec: { job, blocks, cuts }, reducers: stage.reducers };
  }
  if (stage.kind === 'probe' || stage.kind === 'match') {
    const files = stepsOf(stage.job).map((_, step) => [buildFileOf(BUILD_FILE, step), builds[step] ?? []]);
    return { spec: { job, buildFile: BUILD_FILE }, reducers: 0, shipped: Object.fromEntries(files) };
  }
  const { round, blocks, filtered, reducers } = stage;
  const spec = {
    job,
    round,
    blocks,
    spread,
    filter: filtered === undefined ? undefined : { table: filtered, file: FILTER_FILE },
  };
  return { spec, reducers, shipped: spec.filter && { [FILTER_FILE]: filter } };
}

export const surveyOf = ({ job, partitions, expectedRows }: CutStage): Omit<JobOrder, 'inputs'> => ({
  spec: { job, survey: { partitions, expectedRows } },
  reducers: 0,
});

/** The tables that a stage's mappers read, each with the relation that stands for it. */
export function inputsOf(stage: JobStage): [table: number, relation: RelationName | null][] {
  if (stage.kind === 'write') return [[0, stage.input]];
  if (stage.kind === 'match') return [[LEFT, stage.inputs[LEFT]]];
  return [...stage.inputs.entries()].filter(([table]) => stage.kind !== 'probe' || table === stage.probe);
}

export function filesOfTable(
  { job }: JobStage,
  table: number,
  tables: PreparedTable[],
  files: HadoopFiles,
): MapInput[] {
  const names = new Set(tables[table].sources.map(({ name }) => name));
  const { format } = job.tables[table];
  return tables[table].sources.map(({ name }) => {
    return { name, file: files.asListed(name), table, format, headerless: followsHeaderPart(name, names) };
  });
}

async function filesOfRelation({ file: { path } }: Relation, table: number, files: HadoopFiles): Promise<MapInput[]> {
  return (await files.list(path)).map((file) => ({ name: file.name, file, table, format: INNER, headerless: false }));
}

export async function filesOfStage(stage: JobStage, { files }: Jobs, context: StageContext): Promise<MapInput[]> {
  const inputs = inputsOf(stage).map(([table, relation]) =>
    relation
      ? filesOfRelation(relationOf(relation, context), table, files)
      : filesOfTable(stage, table, context.tables, files),
  );
  return (await Promise.all(inputs)).flat();
}
