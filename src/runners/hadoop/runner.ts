import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { INNER } from '../../formats/format.js';
import { appendKeyedLines } from '../../formats/inner/format.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import { FusedJoins } from '../../operators/hash/fused-joins.js';
import { addMatchCounts, allocateMatchCounts, type MatchCounts } from '../../operators/hash/match-counts.js';
import { buildFileOf, packArena } from '../../operators/hash/serialise.js';
import { stepsOf } from '../../operators/job.js';
import type { Point } from '../../operators/ordered/cuts.js';
import { HeldSide } from '../../operators/ordered/held-side.js';
import { settleLooseEnds } from '../../operators/ordered/loose-ends.js';
import { OrderedJoin } from '../../operators/ordered/ordered-join.js';
import { DRIVER_CHANNEL, LEFT } from '../../operators/ordered/ordering.js';
import { chooseCuts, Sample, type SampleData } from '../../operators/ordered/sample.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import { kernelFor, scannerOf } from '../../operators/table-scanner.js';
import type { Settings } from '../../options/settings.js';
import type { PreparedTable } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import type {
  CutStage,
  MatchStage,
  ProbeStage,
  RelationName,
  ShuffleStage,
  Stage,
  UploadStage,
  WriteStage,
} from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { HadoopClient } from '../../storage/hadoop/client.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { mapContainerBytes, requireHadoop } from '../../storage/hadoop/installation.js';
import { followsHeaderPart } from '../../storage/names.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import type { Sink } from '../../storage/sink.js';
import { fileOrigin } from '../../storage/source.js';
import { withMatchCounts } from '../../tasks/reduce/sum-work.js';
import { channelFile, MATCH_COUNTS } from '../../tasks/side-files.js';
import type { Spread } from '../../tasks/task-spec.js';
import { keepCommand, keepRows } from '../keep-rows.js';
import {
  copyTo,
  heldSideOf,
  type Relation,
  type Runner,
  readOf,
  relationOf,
  type StageContext,
  type StageResult,
  writeChunks,
} from '../runner.js';
import type { JobOutput } from './job-output.js';
import { type JobOrder, Jobs } from './jobs.js';
import { buildFilter, findHotKeys } from './shuffle-hints.js';
import type { MapInput } from './splits.js';

const BUILD_FILE = 'mrjoin-build';
const FILTER_FILE = 'mrjoin-filter';

type JobStage = ProbeStage | MatchStage | CutStage | ShuffleStage | WriteStage;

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
      const surveys =
        stage.kind === 'cut' && stage.partitions > 1 ? [await jobs.describe({ ...surveyOf(stage), inputs })] : [];
      return [...surveys, await jobs.describe({ ...orderOf(stage, {}), inputs })];
    },

    async run(stage, context) {
      requireHadoop();
      jobs.prepare();
      if (stage.kind === 'upload') return toRelation(stage, jobs, (sink) => upload(stage, context, sink));
      if (stage.kind === 'keep') return toRelation(stage, jobs, (sink) => keepRows(stage, context, sink));
      if (stage.kind === 'probe') return probe(stage, jobs, context);
      if (stage.kind === 'match') return match(stage, jobs, context);
      if (stage.kind === 'cut') return cut(stage, jobs, context);
      if (stage.kind === 'shuffle') return shuffle(stage, jobs, context);
      if (stage.kind === 'write') return runJob(stage, {}, jobs, context).then(() => ({}));
      throw new Error(`the Hadoop runner has no ${stage.kind} stage`);
    },

    release: async () => {},
  };
}

const isJob = (stage: Stage): stage is Stage & JobStage =>
  ['probe', 'match', 'cut', 'shuffle', 'write'].includes(stage.kind);

interface Extras {
  /** By fused step. */
  builds?: Uint8Array[][];
  filter?: Uint8Array[];
  spread?: Spread;
  cuts?: Point[];
}

function orderOf(stage: JobStage, { builds = [], filter = [], spread, cuts }: Extras): Omit<JobOrder, 'inputs'> {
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

const surveyOf = ({ job, partitions, expectedRows }: CutStage): Omit<JobOrder, 'inputs'> => ({
  spec: { job, survey: { partitions, expectedRows } },
  reducers: 0,
});

/** The tables that a stage's mappers read, each with the relation that stands for it. */
function inputsOf(stage: JobStage): [table: number, relation: RelationName | null][] {
  if (stage.kind === 'write') return [[0, stage.input]];
  if (stage.kind === 'match') return [[LEFT, stage.inputs[LEFT]]];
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

async function filesOfStage(stage: JobStage, { files }: Jobs, context: StageContext): Promise<MapInput[]> {
  const inputs = inputsOf(stage).map(([table, relation]) =>
    relation
      ? filesOfRelation(relationOf(relation, context), table, files)
      : filesOfTable(stage, table, context.tables, files),
  );
  return (await Promise.all(inputs)).flat();
}

/** A result on Hadoop stays where the tasks wrote it. Unmatched rows come back through the driver. */
async function runJob(
  stage: JobStage,
  extras: Extras,
  jobs: Jobs,
  context: StageContext,
  readSideFiles?: (output: JobOutput) => Promise<void>,
) {
  const { job } = stage;
  const { files } = jobs;
  const tally = new Tally(job);
  const order = { ...orderOf(stage, extras), inputs: await filesOfStage(stage, jobs, context) };
  const output = await jobs.run(order, `${context.phasePrefix}joining`, tally);
  await readSideFiles?.(output);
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
  const { tally, relation, counts } = await runMapOnly(stage, buildSides, jobs, context);
  const held = buildSides.map((side, step) => {
    // The kernel sees only its own heap.
    const inHeap = allocateMatchCounts(new Arena(side.heap));
    addMatchCounts(inHeap, counts[step]);
    return { side, counts: inHeap, kernel: Kernel.of(side.heap, 0) };
  });
  await addRows(new FusedJoins(stage.job, held, tally).sweepAll(), stage, relation, jobs, context);
  return { tally, relation };
}

async function match(stage: MatchStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const side = new HeldSide(stage.job, heldSideOf(context));
  const { tally, relation, counts } = await runMapOnly(stage, [side.image], jobs, context);
  side.markCounted(counts);
  await addRows(new OrderedJoin(stage.job, tally).sweep(side), stage, relation, jobs, context);
  return { tally, relation };
}

async function runMapOnly(
  stage: ProbeStage | MatchStage,
  held: readonly { heap: Heap }[],
  jobs: Jobs,
  context: StageContext,
) {
  let counts: MatchCounts[] = [];
  const ran = await runJob(stage, { builds: held.map(packArena) }, jobs, context, async (output) => {
    for await (const packed of output.sideFiles(MATCH_COUNTS))
      counts = withMatchCounts(counts, packed.toString('latin1'));
  });
  return { ...ran, counts };
}

/** Adds the rows that only the driver could know of to those of a job. */
function addRows(
  chunks: Iterable<Chunk>,
  stage: JobStage,
  { file }: Relation,
  jobs: Jobs,
  { sinks }: StageContext,
): Promise<void> {
  if (stage.output === 'result') return writeChunks(chunks, sinks);
  return jobs.files.create(`${file.path}/part-z`, (sink) => writeChunks(chunks, sinks.with(RESULT, sink)));
}

/** Each reducer leaves its loose ends to the driver. */
async function cut(stage: CutStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const cuts = stage.partitions > 1 ? await findCuts(stage, jobs, context) : [];
  const looseEnds = new ScratchFile(context.scope.tempFolder());
  try {
    const { tally, relation } = await runJob(stage, { cuts }, jobs, context, (output) =>
      copyTo({ write: async (bytes) => void looseEnds.append(bytes) }, output.read(DRIVER_CHANNEL)),
    );
    await addRows(settleLooseEnds(stage.job, looseEnds, tally), stage, relation, jobs, context);
    return { tally, relation };
  } finally {
    looseEnds.close();
  }
}

/** A file is often sorted by time, so its first rows would not do as a sample. A job reads them all. */
async function findCuts(stage: CutStage, jobs: Jobs, context: StageContext): Promise<Point[]> {
  const order = { ...surveyOf(stage), inputs: await filesOfStage(stage, jobs, context) };
  const output = await jobs.run(order, `${context.phasePrefix}sampling`, new Tally(stage.job));
  const samples = stage.expectedRows.map((rows) => new Sample(stage.partitions, rows));
  for await (const parts of output.sideFiles(channelFile(DRIVER_CHANNEL))) {
    for (const [table, part] of (JSON.parse(String(parts)) as SampleData[]).entries()) samples[table].merge(part);
  }
  return chooseCuts(stage.partitions, samples);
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
