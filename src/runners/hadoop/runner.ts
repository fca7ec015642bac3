import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { INNER } from '../../formats/format.js';
import { appendKeyedLines } from '../../formats/inner/format.js';
import { BuildSweep } from '../../operators/hash/build-sweep.js';
import type { MatchCounts } from '../../operators/hash/match-counts.js';
import { packBuildSide } from '../../operators/hash/serialise.js';
import { RESULT } from '../../operators/outputs.js';
import { kernelFor, scannerOf } from '../../operators/table-scanner.js';
import type { Settings } from '../../options/settings.js';
import type { Prepared, PreparedTable } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import type { ProbeStage, RelationName, ShuffleStage, Stage, UploadStage, WriteStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { HadoopClient } from '../../storage/hadoop/client.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { mapContainerBytes, requireHadoop } from '../../storage/hadoop/installation.js';
import { followsHeaderPart } from '../../storage/names.js';
import { withMatchCounts } from '../../tasks/reduce/sum-work.js';
import { MATCH_COUNTS } from '../../tasks/side-files.js';
import type { Spread } from '../../tasks/task-spec.js';
import {
  buildSideOf,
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
  prepared: Prepared,
  settings: Settings,
  scope: Scope,
  result?: HdfsOutput,
): Runner & { containerBytes: number } {
  const name = `mrjoin ${prepared.job.kind} ${prepared.tables.map((table) => table.name).join(' ')}`.slice(0, 200);
  const jobs = new Jobs(name, settings, scope, result);
  return {
    containerBytes: mapContainerBytes(settings.properties),

    async commands(stage, tables) {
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

function orderOf(stage: JobStage, { build = [], filter = [], spread }: Extras): Omit<JobOrder, 'inputs'> {
  const { job } = stage;
  if (stage.kind === 'write') return { spec: { job, finishes: true }, reducers: 0 };
  if (stage.kind === 'probe')
    return { spec: { job, buildFile: BUILD_FILE }, reducers: 0, shipped: { [BUILD_FILE]: build } };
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
  for (const [table, { saveUnmatched }] of job.tables.entries()) {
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
    remove: () => files.remove(path),
  };
}

/** No task knows which build rows the others matched, so each reports its counts and the driver finishes the join. */
async function probe(stage: ProbeStage, jobs: Jobs, context: StageContext): Promise<StageResult> {
  const side = buildSideOf(context);
  let counts: MatchCounts | undefined;
  const { tally, relation } = await runJob(stage, { build: packBuildSide(side) }, jobs, context, (packed) => {
    counts = withMatchCounts(counts, packed);
  });
  const sweep = (sinks: StageContext['sinks']) =>
    writeChunks(new BuildSweep(stage.job, side, tally).sweepAll([counts as MatchCounts]), sinks);
  if (stage.output === 'result') await sweep(context.sinks);
  else await jobs.files.create(`${relation.file.path}/part-z`, (sink) => sweep(context.sinks.with(RESULT, sink)));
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
  const path = `${await jobs.workFolder()}/${output.replace(' ', '-')}`;
  const tally = new Tally(job);
  const lines = new ByteBuffer();
  await jobs.files.create(path, async (sink) => {
    const scanner = scannerOf(job, table, tally, kernelFor(true, tally));
    for await (const rows of tableRows(readOf(job, table, 'uploading', context), scanner)) {
      appendKeyedLines(rows, lines);
      if (lines.length >= job.tuning.chunkBytes) await sink.write(lines.take());
    }
    await sink.write(lines.take());
  });
  return { tally, relation: relationAt(path, jobs.files) };
}
