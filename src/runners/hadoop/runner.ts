import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { INNER } from '../../formats/format.js';
import { appendKeyedLines } from '../../formats/inner/format.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import { FusedJoins } from '../../operators/hash/fused-joins.js';
import { addMatchCounts, allocateMatchCounts, type MatchCounts } from '../../operators/hash/match-counts.js';
import { buildFileOf, packBuildSide } from '../../operators/hash/serialise.js';
import { stepsOf } from '../../operators/job.js';
import { RESULT } from '../../operators/outputs.js';
import { kernelFor, scannerOf } from '../../operators/table-scanner.js';
import type { Settings } from '../../options/settings.js';
import type { PreparedTable } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import type { ProbeStage, RelationName, ShuffleStage, Stage, UploadStage, WriteStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { HadoopClient } from '../../storage/hadoop/client.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { mapContainerBytes, requireHadoop } from '../../storage/hadoop/installation.js';
import { followsHeaderPart } from '../../storage/names.js';
import type { Sink } from '../../storage/sink.js';
import { fileOrigin } from '../../storage/source.js';
import { withMatchCounts } from '../../tasks/reduce/sum-work.js';
import { MATCH_COUNTS } from '../../tasks/side-files.js';
import type { Spread } from '../../tasks/task-spec.js';
import { keepCommand, keepRows } from '../keep-rows.js';
import {
  copyTo,
  type Relation,
  type Runner,
  readOf,
  relationOf,
  type StageContext,
  type StageResult,
  writeChunks,
} from '../runner.js';
import { type JobOrder, Jobs } from './jobs.js';
import { buildFilter, findHotKeys } from './shuffle-hints.js';
import type { MapInput } from './splits.js';

const BUILD_FILE = 'mrjoin-build';
const FILTER_FILE = 'mrjoin-filter';

type JobStage = ProbeStage | ShuffleStage | WriteStage;

/** Call it before any path is looked at: `-D` may say where a file system is. */
export function configureHadoop({ properties }: Settings, scope: Scope): void {
  HadoopClient.of(scope).properties = properties;
}

export function hadoopRunner(
  name: string,
  settings: Settings,
  scope: Scope,
  result?: HdfsOutput,
): Runner & { containerBytes: number } {
  const jobs = new Jobs(name.slice(0, 200), settings, scope, result);
  return {
    containerBytes: mapContainerBytes(settings.properties),

    async commands(stage, tables) {
      if (stage.kind === 'keep') return [keepCommand(settings)];
      if (!isJob(stage)) return [];
      // No relation is there yet, so only the user's own files count towards the splits.
      const inputs = inputsOf(stage).flatMap(([table, relation]) =>
        relation ? [] : filesOfTable(stage, table, tables, jobs.files),
      );
      return [await jobs.describe({ ...orderOf(stage, {}), inputs })];
    },

    async run(stage, context) {
      requireHadoop();
      jobs.prepare();
      if (stage.kind === 'upload') return toRelation(stage, jobs, (sink) => upload(stage, context, sink));
      if (stage.kind === 'keep') return toRelation(stage, jobs, (sink) => keepRows(stage, context, sink));
      if (stage.kind === 'probe') return probe(stage, jobs, context);
      if (stage.kind === 'shuffle') return shuffle(stage, jobs, context);
      if (stage.kind === 'write') return runJob(stage, {}, jobs, context).then(() => ({}));
      throw new Error(`the Hadoop runner has no ${stage.kind} stage`);
    },

    release: async () => {},
  };
}

const isJob = (stage: Stage): stage is Stage & JobStage => ['probe', 'shuffle', 'write'].includes(stage.kind);

interface Extras {
  /** By fused step. */
  builds?: Uint8Array[][];
  filter?: Uint8Array[];
  spread?: Spread;
}

function orderOf(stage: JobStage, { builds = [], filter = [], spread }: Extras): Omit<JobOrder, 'inputs'> {
  const { job } = stage;
  if (stage.kind === 'write') return { spec: { job, finishes: true }, reducers: 0 };
  if (stage.kind === 'probe') {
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

/** The tables that a stage's mappers read, each with the relation that stands for it. */
function inputsOf(stage: JobStage): [table: number, relation: RelationName | null][] {
  if (stage.kind === 'write') return [[0, stage.input]];
  return [...stage.inputs.entries()].filter(([table]) => stage.kind !== 'probe' || table === stage.probe);
}

function filesOfTable({ job }: JobStage, table: number, tables: PreparedTable[], files: HadoopFiles): MapInput[] {
  const names = new Set(tables[table].sources.map(({ name }) => name));
  const { format } = job.tables[table];
  return tables[table].sources.map(({ name }) => {
    return { name, file: files.asListed(name), table, format, headerless: followsHeaderPart(name, names) };
  });
}

async function filesOfRelation({ file: { path } }: Relation, table: number, files: HadoopFiles): Promise<MapInput[]> {
  return (await files.list(path)).map((file) => ({ name: file.name, file, table, format: INNER, headerless: false }));
}

/** A result on Hadoop stays where the tasks wrote it. Unmatched rows come back through the driver. */
async function runJob(
  stage: JobStage,
  extras: Extras,
  jobs: Jobs,
  context: StageContext,
  onMatchCounts: (packed: string) => void = () => {},
) {
  const { job } = stage;
  const { files } = jobs;
  const tally = new Tally(job);
  const inputs = inputsOf(stage).map(([table, relation]) =>
    relation
      ? filesOfRelation(relationOf(relation, context), table, files)
      : filesOfTable(stage, table, context.tables, files),
  );
  const order = { ...orderOf(stage, extras), inputs: (await Promise.all(inputs)).flat() };
  const output = await jobs.run(order, `${context.phasePrefix}joining`, tally);
  for await (const packed of output.sideFiles(MATCH_COUNTS)) onMatchCounts(packed.toString('latin1'));
  const tables = job.kind === 'join' ? stepsOf(job).flatMap((step) => step.tables) : [];
  for (const [table, { saveUnmatched }] of tables.entries()) {
    if (saveUnmatched) await copyTo(context.sinks[table + 1], output.read(table + 1));
  }
  await output.removeSideFiles();
  if (stage.output === 'result') jobs.result?.adopt(output.folder);
  return { tally, relation: relationAt(output.folder, files) };
}

function relationAt(path: string, files: HadoopFiles): Relation {
  return {
    file: { name: path, path },
    open: async () => files.openAll(path, await files.list(path)),
    parts: async () => (await files.list(path)).map((file) => fileOrigin(file, files)),
    remove: () => files.remove(path),
  };
}

/** No task knows which build rows the others matched, so each reports its counts and the driver finishes the join. */
async function probe(stage: ProbeStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const { buildSides } = context;
  const builds = buildSides.map(packBuildSide);
  let counts: MatchCounts[] = [];
  const { tally, relation } = await runJob(stage, { builds }, jobs, context, (packed) => {
    counts = withMatchCounts(counts, packed);
  });
  const held = buildSides.map((side, step) => {
    // The kernel sees only its own heap.
    const inHeap = allocateMatchCounts(new Arena(side.heap));
    addMatchCounts(inHeap, counts[step]);
    return { side, counts: inHeap, kernel: Kernel.of(side.heap, 0) };
  });
  const sweep = (sinks: Sink[]) => writeChunks(new FusedJoins(stage.job, held, tally).sweepAll(), sinks);
  if (stage.output === 'result') await sweep(context.sinks);
  else await jobs.files.create(`${relation.file.path}/part-z`, (sink) => sweep(context.sinks.with(RESULT, sink)));
  return { tally, relation };
}

async function shuffle(stage: ShuffleStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const { job } = context;
  const [filter, spread] = await Promise.all([
    stage.filtered === undefined ? undefined : buildFilter(job, 1 - stage.filtered, context),
    stage.sampled === undefined ? undefined : findHotKeys(job, stage.sampled, stage.reducers, context),
  ]);
  return runJob(stage, { filter: filter && [bufferOf(filter.words)], spread }, jobs, context);
}

async function toRelation(
  { step, output }: { step: number; output: RelationName },
  jobs: Jobs,
  write: (sink: Sink) => Promise<StageResult>,
): Promise<StageResult> {
  const path = `${await jobs.workFolder()}/step-${step + 1}-${output.replace(' ', '-')}`;
  let result: StageResult = {};
  await jobs.files.create(path, async (sink) => {
    result = await write(sink);
  });
  return { ...result, relation: relationAt(path, jobs.files) };
}

/** Rows are checked on the way, so a bad one is reported with its own file and line before any job starts. */
async function upload({ job, table }: UploadStage, context: StageContext, sink: Sink): Promise<StageResult> {
  const tally = new Tally(job);
  const lines = new ByteBuffer();
  const scanner = scannerOf(job, table, tally, kernelFor(true, tally));
  for await (const rows of tableRows(readOf(job, table, 'uploading', context), scanner)) {
    appendKeyedLines(rows, lines);
    if (lines.length >= job.tuning.chunkBytes) await sink.write(lines.take());
  }
  await sink.write(lines.take());
  return { tally };
}
