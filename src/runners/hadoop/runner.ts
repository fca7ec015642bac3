// Runs a stage as Hadoop jobs, and does in the driver what no one task can.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { appendKeyedLines } from '../../formats/inner/format.js';
import type { Heap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import { FusedJoins } from '../../operators/hash/fused-joins.js';
import { addMatchCounts, allocateMatchCounts, type MatchCounts } from '../../operators/hash/match-counts.js';
import { packArena } from '../../operators/hash/serialise.js';
import { stepsOf } from '../../operators/job.js';
import type { Point } from '../../operators/ordered/cuts.js';
import { HeldSide } from '../../operators/ordered/held-side.js';
import { settleLooseEnds } from '../../operators/ordered/loose-ends.js';
import { OrderedJoin } from '../../operators/ordered/ordered-join.js';
import { DRIVER_CHANNEL } from '../../operators/ordered/ordering.js';
import { chooseCuts, Sample, type SampleData } from '../../operators/ordered/sample.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import { kernelFor, scannerOf } from '../../operators/table-scanner.js';
import type { Settings } from '../../options/settings.js';
import { tableRows } from '../../plan/read-table.js';
import type { CutStage, MatchStage, ProbeStage, RelationName, ShuffleStage, UploadStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { HadoopClient } from '../../storage/hadoop/client.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { mapContainerBytes, requireHadoop } from '../../storage/hadoop/installation.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import type { Sink } from '../../storage/sink.js';
import { fileOrigin } from '../../storage/source.js';
import { withMatchCounts } from '../../tasks/reduce/sum-work.js';
import { channelFile, MATCH_COUNTS } from '../../tasks/side-files.js';
import { keepCommand, keepRows } from '../keep-rows.js';
import {
  copyTo,
  heldSideOf,
  type Relation,
  type Runner,
  readOf,
  type StageContext,
  type StageResult,
  writeChunks,
} from '../runner.js';
import {
  type Extras,
  filesOfStage,
  filesOfTable,
  inputsOf,
  isJobStage,
  type JobStage,
  orderOf,
  surveyOf,
} from './job-orders.js';
import type { JobOutput } from './job-output.js';
import { Jobs } from './jobs.js';
import { buildFilter, findHotKeys } from './shuffle-hints.js';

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
      if (!isJobStage(stage)) return [];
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
