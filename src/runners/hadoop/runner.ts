import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { appendKeyedLines } from '../../formats/inner/format.js';
import { Arena } from '../../operators/hash/arena.js';
import { BuildSweep } from '../../operators/hash/build-sweep.js';
import { addMatchCounts, allocateMatchCounts } from '../../operators/hash/match-counts.js';
import { packBuildSide, unpackMatchCounts } from '../../operators/hash/serialise.js';
import { RESULT } from '../../operators/outputs.js';
import { kernelFor, scannerOf } from '../../operators/table-scanner.js';
import type { Settings } from '../../options/settings.js';
import type { Prepared, PreparedTable } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import type { ProbeStage, RelationName, ShuffleStage, Stage, UploadStage, WriteStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { readStream } from '../../storage/byte-reader.js';
import type { StoredFile } from '../../storage/file-system.js';
import { Hdfs } from '../../storage/hadoop/hdfs.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import {
  findHadoop,
  findStreamingJar,
  mapContainerBytes,
  requireHadoop,
  requireStreamingJar,
} from '../../storage/hadoop/installation.js';
import type { Notes } from '../../tasks/side-files.js';
import type { Spread } from '../../tasks/task-spec.js';
import { showCommand } from '../command.js';
import {
  buildSideOf,
  copyTo,
  type Runner,
  readOf,
  relationOf,
  type StageContext,
  type StageResult,
  writeChunks,
} from '../runner.js';
import { shippingParent } from './job-files.js';
import { type JobOrder, Jobs } from './jobs.js';
import { buildFilter, findHotKeys } from './shuffle-hints.js';
import { streamingArguments } from './streaming-command.js';

const BUILD_FILE = 'mrjoin-build';
const FILTER_FILE = 'mrjoin-filter';

type JobStage = ProbeStage | ShuffleStage | WriteStage;

export function hadoopRunner(
  prepared: Prepared,
  settings: Settings,
  scope: Scope,
  result?: HdfsOutput,
): Runner & { containerBytes: number } {
  const name = `mrjoin ${prepared.job.kind} ${prepared.tables.map((table) => table.name).join(' ')}`.slice(0, 200);
  let jobs: Jobs | undefined;
  return {
    containerBytes: mapContainerBytes(settings.properties),

    async commands(stage, tables) {
      if (!isJob(stage)) return [];
      const described = new Jobs(findStreamingJar() ?? 'hadoop-streaming.jar', name, settings, scope, result);
      // The names of the two temporary folders are drawn when the job runs.
      const work = `${result?.parent ?? '/tmp/'}_mrjoin-XXXXXX`;
      const fileOf = (relation: RelationName) => ({ name: relation, path: `${work}/${relation.replace(' ', '-')}` });
      const order = orderOf(stage, tables, fileOf, { build: [], filter: [] });
      const { job } = described.describe(order, work, `${shippingParent(scope)}/mrjoin-XXXXXX`);
      return [showCommand({ program: findHadoop() ?? 'hadoop', args: streamingArguments(job) })];
    },

    async run(stage, context) {
      requireHadoop();
      jobs ??= new Jobs(requireStreamingJar(), name, settings, scope, result);
      if (stage.kind === 'upload') return upload(stage, jobs, context);
      if (stage.kind === 'probe') return probe(stage, jobs, context);
      if (stage.kind === 'shuffle') return shuffle(stage, prepared, jobs, context);
      if (stage.kind === 'write') return runJob(stage, {}, jobs, context).then(() => ({}));
      throw new Error(`the Hadoop runner has no ${stage.kind} stage`);
    },

    release: async () => {},
  };
}

const isJob = (stage: Stage): stage is Stage & JobStage => ['probe', 'shuffle', 'write'].includes(stage.kind);

interface Extras {
  build?: Uint8Array[];
  filter?: Uint8Array[];
  spread?: Spread;
}

function orderOf(
  stage: JobStage,
  tables: PreparedTable[],
  fileOf: (relation: RelationName) => StoredFile,
  { build = [], filter = [], spread }: Extras,
): JobOrder {
  const { job } = stage;
  const direct = stage.output === 'result';
  if (stage.kind === 'write')
    return { spec: { job, files: [[fileOf(stage.input)]], finishes: true }, reducers: 0, direct };
  const files = stage.inputs.map((relation, table) => {
    if (stage.kind === 'probe' && table !== stage.probe) return [];
    return relation ? [fileOf(relation)] : tables[table].sources.map(({ name }) => ({ name, path: name }));
  });
  if (stage.kind === 'probe') {
    return { spec: { job, files, buildFile: BUILD_FILE }, reducers: 0, shipped: { [BUILD_FILE]: build }, direct };
  }
  const { round, filtered, reducers } = stage;
  const spec = {
    job,
    files,
    round,
    spread,
    filter: filtered === undefined ? undefined : { table: filtered, file: FILTER_FILE },
  };
  return { spec, reducers, shipped: spec.filter && { [FILTER_FILE]: filter }, direct };
}

/** A result in HDFS stays where the tasks wrote it. Unmatched rows come back through the driver. */
async function runJob(
  stage: JobStage,
  extras: Extras,
  jobs: Jobs,
  context: StageContext,
  onNotes?: (notes: Notes) => void,
) {
  const { job } = stage;
  const tally = new Tally(job);
  const order = orderOf(stage, context.tables, (relation) => relationOf(relation, context).file, extras);
  const folder = await jobs.run(order, `${context.phasePrefix}joining`, tally, onNotes);
  for (const [table, { saveUnmatched }] of job.tables.entries()) {
    if (saveUnmatched) await copyTo(context.sinks[table + 1], jobs.read(folder, table + 1));
  }
  if (order.direct) jobs.result?.adopt(folder);
  const relation = {
    file: { name: folder, path: folder },
    open: async () => jobs.read(folder, RESULT),
    remove: async () => void (await Hdfs.of(context.scope).run(['-rm', '-r', '-skipTrash', folder])),
  };
  return { tally, relation };
}

/** No task knows which build rows the others matched, so each reports its counts and the driver finishes the join. */
async function probe(stage: ProbeStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const side = buildSideOf(context);
  const build = packBuildSide(side);
  const counts = allocateMatchCounts(new Arena(side.heap));
  const { tally, relation } = await runJob(stage, { build }, jobs, context, (notes) =>
    addMatchCounts(counts, unpackMatchCounts(notes.matchCounts ?? '')),
  );
  const sweep = (sinks: StageContext['sinks']) =>
    writeChunks(new BuildSweep(stage.job, side, tally).sweepAll([counts]), sinks);
  if (stage.output === 'result') await sweep(context.sinks);
  else
    await Hdfs.of(context.scope).put(`${relation.file.path}/part-z`, (sink) => sweep(context.sinks.with(RESULT, sink)));
  return { tally, relation };
}

async function shuffle(
  stage: ShuffleStage,
  { job }: Prepared,
  jobs: Jobs,
  context: StageContext,
): Promise<StageResult> {
  const [filter, spread] = await Promise.all([
    stage.filtered === undefined ? undefined : buildFilter(job, 1 - stage.filtered, context),
    stage.sampled === undefined ? undefined : findHotKeys(job, stage.sampled, stage.reducers, context),
  ]);
  return runJob(stage, { filter: filter && [bufferOf(filter.words)], spread }, jobs, context);
}

/** Rows are checked on the way, so a bad one is reported with its own file and line before any job starts. */
async function upload({ job, table, output }: UploadStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const hdfs = Hdfs.of(context.scope);
  const path = `${await jobs.workFolder()}/${output.replace(' ', '-')}`;
  const tally = new Tally(job);
  const lines = new ByteBuffer();
  await hdfs.put(path, async (sink) => {
    const scanner = scannerOf(job, table, tally, kernelFor(true, tally));
    for await (const rows of tableRows(readOf(job, table, 'uploading', context), scanner)) {
      appendKeyedLines(rows, lines);
      if (lines.length >= job.tuning.chunkBytes) await sink.write(lines.take());
    }
    await sink.write(lines.take());
  });
  const relation = {
    file: { name: context.tables[table].name, path },
    open: async () => readStream(path, hdfs.cat(path)),
    remove: async () => void (await hdfs.run(['-rm', '-skipTrash', path])),
  };
  return { tally, relation };
}
