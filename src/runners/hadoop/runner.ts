// Runs a stage as one or more Hadoop jobs. The driver itself does the work that needs the results of all tasks, such as
// writing the build side's unmatched rows.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { sum } from '../../base/sum.js';
import { INNER } from '../../formats/format.js';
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
import { isFuzzy } from '../../operators/job.js';
import { OrderedBuildSide } from '../../operators/ordered/build-side.js';
import { DRIVER_CHANNEL, isOrdered } from '../../operators/ordered/ordering.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import type { Settings } from '../../options/settings.js';
import { clusters } from '../../plan/cluster.js';
import { tableRows } from '../../plan/read-table.js';
import type { ExchangeStage, ProbeStage, Stage, UploadStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import type { Target } from '../../storage/file-system.js';
import { HadoopClient } from '../../storage/hadoop/client.js';
import { DRIVER_PART, HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { mapContainerBytes } from '../../storage/hadoop/installation.js';
import { limitOf } from '../../storage/hadoop/limits.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { appendingTo } from '../../storage/sink.js';
import { sweepTexts } from '../../tasks/fuzzy-tasks.js';
import { sweepRight } from '../../tasks/ordered-tasks.js';
import { channelFile } from '../../tasks/side-files.js';
import {
  copyTo,
  fuzzyBuildOf,
  orderedBuildOf,
  type Runner,
  readFor,
  type StageContext,
  type StageResult,
  writeChunks,
} from '../runner.js';
import { exchangePlanOf, isJobStage, type JobStage, orderOf, samplingOrderOf } from './job-orders.js';
import type { JobOutput } from './job-output.js';
import { Jobs } from './jobs.js';
import { filesOfStage, ownFilesOfStage } from './map-inputs.js';
import { buildFilter, findHotKeys } from './shuffle-hints.js';
import type { MapInput } from './splits.js';
import { type Ran, relationAt, runWriting } from './stage-jobs.js';
import { clusterOf } from './survey-jobs.js';

/**
 * Passes the -D properties to Hadoop's client. Call it before any path is looked at, because a property may say where a
 * file system is.
 */
export function configureHadoop({ properties }: Settings, scope: Scope): void {
  HadoopClient.of(scope).properties = properties;
}

/**
 * Makes the runner for Hadoop. `targets` has the run's output for each channel. `runs` is false under --explain, and
 * the planner may start survey jobs only if it is true.
 */
export function hadoopRunner(
  name: string,
  settings: Settings,
  scope: Scope,
  targets: (Target | undefined)[],
  runs: boolean,
): Runner & { containerBytes: number } {
  const { properties } = settings;
  const outputs = targets.map((target) => (target instanceof HdfsOutput ? target : undefined));
  const jobs = new Jobs(name.slice(0, 200), settings, scope, outputs);
  if (runs) clusters.set(scope, clusterOf(jobs, Math.ceil(limitOf('mrjoin.driver.files', properties) / 2)));
  return {
    containerBytes: mapContainerBytes(properties),

    async commands(stage, tables) {
      if (!isJobStage(stage)) return [];
      const inputs = ownFilesOfStage(stage, tables, jobs.files);
      const orders = [samplingOrderOf(stage, inputs), orderOf(stage, inputs)].filter((order) => order !== undefined);
      const commands: string[] = [];
      for (const order of orders) commands.push(await jobs.describe(order));
      return commands;
    },

    async run(stage, context) {
      jobs.prepare();
      if (stage.kind === 'upload') return upload(stage, jobs, context);
      if (!isJobStage(stage)) throw new Error(`the Hadoop runner has no ${stage.kind} stage`);
      const { tally, output } = await runStage(stage, await filesOfStage(stage, jobs, context), jobs, context);
      await output.removeSideFiles();
      // A result on Hadoop stays where the tasks wrote it.
      if (stage.output === 'result') outputs[RESULT]?.adopt(output.folder);
      return { tally, relation: relationAt(output.folder, jobs.files) };
    },

    release: async () => {},
  };
}

function runStage(stage: JobStage, inputs: MapInput[], jobs: Jobs, context: StageContext): Promise<Ran> {
  if (stage.kind === 'probe') return probe(stage, inputs, jobs, context);
  if (stage.kind === 'exchange') return exchange(stage, inputs, jobs, context);
  // A sorted result is written by one mapper, because several would each write a part file and the order would be lost.
  const filesEach = context.settings.sorted ? inputs.length : undefined;
  return runWriting({ ...orderOf(stage, inputs), filesEach }, jobs, context);
}

/**
 * Runs a broadcast join as a map-only job. No task knows which build rows the others matched, so each reports its match
 * counts, and the driver then writes the unmatched build rows.
 */
async function probe(stage: ProbeStage, inputs: MapInput[], jobs: Jobs, context: StageContext): Promise<Ran> {
  const { job } = stage;
  const builds = (
    isFuzzy(job) ? [fuzzyBuildOf(context)] : isOrdered(job) ? [orderedBuildOf(context)] : context.buildSides
  ).map(packArena);
  const ran = await runWriting(orderOf(stage, inputs, { builds }), jobs, context);
  const counts = (ran.results as string[]).reduce(addPackedCounts, []);
  await addRows(sweep(job, counts, ran.tally, context), stage, ran.output, jobs, context);
  return ran;
}

/**
 * Counts the build side's matched and unmatched rows from the match counts of all tasks, and yields the unmatched rows
 * that the job has to write.
 */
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
    // The match counts are copied into the WebAssembly memory that holds the hash tables, as the WebAssembly kernel can
    // read nothing outside it.
    const inHeap = allocateMatchCounts(new Arena(side.heap));
    addMatchCounts(inHeap, counts[step]);
    return { side, counts: inHeap, kernel: Kernel.of(side.heap, 0) };
  });
  return new FusedJoins(job, held, tally).sweepAll();
}

/** Writes rows that the driver has made after a job, to the stage's result or as one more part of the job's output. */
function addRows(
  chunks: Iterable<Chunk>,
  stage: JobStage,
  { folder }: JobOutput,
  jobs: Jobs,
  { sinks }: StageContext,
): Promise<void> {
  if (stage.output === 'result') return writeChunks(chunks, sinks);
  return jobs.files.create(`${folder}/${DRIVER_PART}`, (sink) => writeChunks(chunks, sinks.with(RESULT, sink)));
}

async function exchange(stage: ExchangeStage, inputs: MapInput[], jobs: Jobs, context: StageContext): Promise<Ran> {
  const { job } = context;
  const probed = ('probe' in stage.method && stage.method.probe) || 0;
  const [filter, hotKeys, splitPoints] = await Promise.all([
    stage.filters ? buildFilter(job, 1 - probed, context) : undefined,
    stage.findsHotKeys ? findHotKeys(job, probed, stage.reducers, context) : undefined,
    findSplitPoints(stage, inputs, jobs, context),
  ]);
  const learned = { filter: filter && [bufferOf(filter.words)], hotKeys, splitPoints };
  const ran = await runWriting(orderOf(stage, inputs, learned), jobs, context);
  if (operatorOf(stage).settle) await settleLooseEnds(stage, ran, jobs, context);
  return ran;
}

/**
 * Writes the loose ends, which are the rows whose outcome no single reducer could decide. The driver does that if they
 * are few, and otherwise one task does.
 */
async function settleLooseEnds(stage: ExchangeStage, { tally, output }: Ran, jobs: Jobs, context: StageContext) {
  const plan = exchangePlanOf(stage, []);
  const found = output.named(channelFile(DRIVER_CHANNEL));
  if (sum(found.map(({ size }) => size)) > limitOf('mrjoin.driver.bytes', context.settings.properties)) {
    const inputs = found.map((file) => ({ label: { name: file.name, table: 0 }, file, format: INNER }));
    const order = { spec: { task: 'settle', ...plan } as const, inputs, filesEach: inputs.length, reducers: 0 };
    const settled = await runWriting(order, jobs, context);
    tally.merge(settled.tally.toJSON());
    return jobs.files.moveParts(settled.output.folder, output.folder);
  }
  const file = new ScratchFile(context.scope.tempFolder());
  try {
    await copyTo(appendingTo(file), output.read(DRIVER_CHANNEL));
    await addRows(operatorOf(stage).settle?.(plan, file, tally) ?? [], stage, output, jobs, context);
  } finally {
    file.close();
  }
}

/**
 * Runs a job that samples the whole of each table, and returns the split points. A file is often sorted by time, so a
 * sample of its first rows would mislead.
 */
async function findSplitPoints(stage: ExchangeStage, inputs: MapInput[], jobs: Jobs, context: StageContext) {
  const { sampling } = operatorOf(stage);
  const order = samplingOrderOf(stage, inputs);
  if (!sampling || !order) return undefined;
  const { results, isMerged } = await jobs.run(order, `${context.phasePrefix}sampling`);
  if (isMerged) return results[0] as unknown[];
  const chooser = sampling.chooser(exchangePlanOf(stage, inputs));
  for (const sample of results) chooser.add(sample);
  return chooser.splitPoints();
}

/**
 * Puts a table of this machine on the cluster. Its rows are checked on the way, so a bad one is reported with its own
 * file and line before any job starts.
 */
async function upload(stage: Stage & UploadStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const { job, table, step, output } = stage;
  const tally = new Tally(job);
  const path = await jobs.newPath(`step-${step + 1}-${output.replace(' ', '-')}`);
  const read = await readFor(stage, table, 'uploading', context);
  await jobs.files.create(path, async (sink) => {
    const lines = new ByteBuffer();
    for await (const rows of tableRows(read, rankingScanner(job, table, tally, Kernel.withOwnHeap()))) {
      appendKeyedLines(rows, lines);
      if (lines.length >= job.tuning.chunkBytes) await sink.write(lines.take());
    }
    await sink.write(lines.take());
  });
  return { tally, relation: relationAt(path, jobs.files) };
}
