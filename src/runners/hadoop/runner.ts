// Runs a stage as Hadoop jobs, and does in the driver what no one task can.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { appendKeyedLines } from '../../formats/inner/format.js';
import { Kernel } from '../../kernel/kernel.js';
import { operatorOf } from '../../operators/exchange/operators.js';
import { rankingScanner } from '../../operators/exchange/route-rows.js';
import { usesOf } from '../../operators/fuzzy/searcher.js';
import { Arena } from '../../operators/hash/arena.js';
import { FusedJoins } from '../../operators/hash/fused-joins.js';
import { addMatchCounts, allocateMatchCounts, type MatchCounts } from '../../operators/hash/match-counts.js';
import { addPackedCounts, packArena } from '../../operators/hash/serialise.js';
import type { JoinJob } from '../../operators/job.js';
import { isFuzzy, stepsOf } from '../../operators/job.js';
import { OrderedBuildSide } from '../../operators/ordered/build-side.js';
import { DRIVER_CHANNEL, isOrdered } from '../../operators/ordered/ordering.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import type { Settings } from '../../options/settings.js';
import { tableRows } from '../../plan/read-table.js';
import type { ExchangeStage, ProbeStage, Stage, UploadStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { HadoopClient } from '../../storage/hadoop/client.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { mapContainerBytes, requireHadoop } from '../../storage/hadoop/installation.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { appendingTo } from '../../storage/sink.js';
import { fileOrigin } from '../../storage/source.js';
import { sweepTexts } from '../../tasks/fuzzy-tasks.js';
import { sweepRight } from '../../tasks/ordered-tasks.js';
import {
  copyTo,
  fuzzyBuildOf,
  orderedBuildOf,
  type Relation,
  type Runner,
  readFor,
  type StageContext,
  type StageResult,
  writeChunks,
} from '../runner.js';
import type { Learned } from './job-orders.js';
import {
  exchangePlanOf,
  filesOfStage,
  filesOfTable,
  inputsOf,
  isJobStage,
  type JobStage,
  orderOf,
  samplingOrderOf,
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
      if (!isJobStage(stage)) return [];
      // No relation is there yet, so only the user's own files count towards the splits.
      const inputs = inputsOf(stage).flatMap(([table, relation]) =>
        relation ? [] : filesOfTable(stage, table, tables, jobs.files),
      );
      const orders = [samplingOrderOf(stage, inputs), orderOf(stage, inputs)].filter((order) => order !== undefined);
      const commands: string[] = [];
      for (const order of orders) commands.push(await jobs.describe(order));
      return commands;
    },

    async run(stage, context) {
      requireHadoop();
      jobs.prepare();
      if (stage.kind === 'upload') return upload(stage, jobs, context);
      if (stage.kind === 'probe') return probe(stage, jobs, context);
      if (stage.kind === 'exchange') return exchange(stage, jobs, context);
      if (stage.kind === 'write') return runJob(stage, {}, jobs, context);
      throw new Error(`the Hadoop runner has no ${stage.kind} stage`);
    },

    release: async () => {},
  };
}

/** A result on Hadoop stays where the tasks wrote it. Unmatched rows come back through the driver. */
async function runJob(
  stage: JobStage,
  learned: Learned,
  jobs: Jobs,
  context: StageContext,
  readSideFiles?: (output: JobOutput) => Promise<void>,
) {
  const { job } = stage;
  const { files } = jobs;
  const tally = new Tally(job);
  const order = orderOf(stage, await filesOfStage(stage, jobs, context), learned);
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
  const { job } = stage;
  const builds = (
    isFuzzy(job) ? [fuzzyBuildOf(context)] : isOrdered(job) ? [orderedBuildOf(context)] : context.buildSides
  ).map(packArena);
  let counts: MatchCounts[] = [];
  const { tally, relation } = await runJob(stage, { builds }, jobs, context, async (output) => {
    for await (const packed of output.results<string>()) counts = addPackedCounts(counts, packed);
  });
  await addRows(sweep(job, counts, tally, context), stage, relation, jobs, context);
  return { tally, relation };
}

/** Counts the build side's rows by the match counts of all tasks, and gives those that are written by themselves. */
function sweep(job: JoinJob, counts: MatchCounts[], tally: Tally, context: StageContext): Iterable<Chunk> {
  if (isFuzzy(job)) {
    const build = fuzzyBuildOf(context);
    for (const own of counts) addMatchCounts(usesOf(build), own);
    return sweepTexts({ job, build, thread: 0 }, tally).take({}) ?? [];
  }
  if (isOrdered(job)) {
    const build = orderedBuildOf(context);
    new OrderedBuildSide(job, build).markCounted(counts);
    return sweepRight({ job, build }, tally).take({}) ?? [];
  }
  const held = context.buildSides.map((side, step) => {
    // The kernel sees only its own heap.
    const inHeap = allocateMatchCounts(new Arena(side.heap));
    addMatchCounts(inHeap, counts[step]);
    return { side, counts: inHeap, kernel: Kernel.of(side.heap, 0) };
  });
  return new FusedJoins(job, held, tally).sweepAll();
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

async function exchange(stage: ExchangeStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const { job } = context;
  const probed = stage.method.operator === 'hash' ? stage.method.probe : 0;
  const [filter, hotKeys, splitPoints] = await Promise.all([
    stage.filters ? buildFilter(job, 1 - probed, context) : undefined,
    stage.findsHotKeys ? findHotKeys(job, probed, stage.reducers, context) : undefined,
    findSplitPoints(stage, jobs, context),
  ]);
  const learned = { filter: filter && [bufferOf(filter.words)], hotKeys, splitPoints };
  const { settle } = operatorOf(stage);
  if (!settle) return runJob(stage, learned, jobs, context);

  const file = new ScratchFile(context.scope.tempFolder());
  try {
    const { tally, relation } = await runJob(stage, learned, jobs, context, (output) =>
      copyTo(appendingTo(file), output.read(DRIVER_CHANNEL)),
    );
    await addRows(settle(exchangePlanOf(stage, []), file, tally), stage, relation, jobs, context);
    return { tally, relation };
  } finally {
    file.close();
  }
}

/** A file is often sorted by time, so its first rows would not do as a sample. A job reads them all. */
async function findSplitPoints(
  stage: ExchangeStage,
  jobs: Jobs,
  context: StageContext,
): Promise<unknown[] | undefined> {
  const { sampling } = operatorOf(stage);
  const order = sampling && samplingOrderOf(stage, await filesOfStage(stage, jobs, context));
  if (!order) return undefined;
  const output = await jobs.run(order, `${context.phasePrefix}sampling`, new Tally(stage.job));
  const chooser = sampling.chooser(exchangePlanOf(stage, order.inputs));
  for await (const sample of output.results()) chooser.add(sample);
  return chooser.splitPoints();
}

/** Rows are checked on the way, so a bad one is reported with its own file and line before any job starts. */
async function upload(stage: Stage & UploadStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const { job, table, step, output } = stage;
  const tally = new Tally(job);
  const path = `${await jobs.workFolder()}/step-${step + 1}-${output.replace(' ', '-')}`;
  const read = await readFor(stage, table, 'uploading', context);
  await jobs.files.create(path, async (sink) => {
    const lines = new ByteBuffer();
    for await (const rows of tableRows(read, rankingScanner(job, table, tally, Kernel.alone()))) {
      appendKeyedLines(rows, lines);
      if (lines.length >= job.tuning.chunkBytes) await sink.write(lines.take());
    }
    await sink.write(lines.take());
  });
  return { tally, relation: relationAt(path, jobs.files) };
}
