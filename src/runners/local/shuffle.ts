// The real mapper and reducer around the system's sort: bounded by disk, not by memory.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shlex';
import { JoinError } from '../../base/errors.js';
import { sum } from '../../base/sum.js';
import { INNER } from '../../formats/format.js';
import type { Settings } from '../../options/settings.js';
import { asFiles } from '../../plan/inputs.js';
import type { PreparedTable } from '../../plan/prepared.js';
import type { ShuffleStage } from '../../plan/stages.js';
import { Tally, type TallyData } from '../../rules/tally.js';
import { codecOf } from '../../storage/codecs.js';
import { type LocalFile, openFile } from '../../storage/local/read.js';
import type { Source } from '../../storage/source.js';
import { type Passed, WANTS_PROGRESS } from '../../tasks/progress.js';
import { channelFile, NOTES, SIDE_FOLDER } from '../../tasks/side-files.js';
import { encodeSpec, type TaskSpec } from '../../tasks/task-spec.js';
import { bundlePath, type Command, showCommand } from '../command.js';
import { copyTo, relationOf, type StageContext, type StageResult } from '../runner.js';
import { placeholderFolder, runPipeline, sortCommand } from './pipeline.js';

/** Linux takes an argument of up to 128 KB. */
const LONGEST_WORD = 100_000;

/** `wordOf` makes a task's argument of its spec. */
function pipelineOf(
  { job, round }: ShuffleStage,
  files: LocalFile[][],
  settings: Settings,
  folder: string,
  wordOf: (spec: TaskSpec) => string = encodeSpec,
): Command[] {
  const task = (name: 'mrjoin-map' | 'mrjoin-reduce', spec: TaskSpec): Command => ({
    program: process.execPath,
    args: [bundlePath(name), '--job', wordOf(spec)],
  });
  if (job.kind !== 'join' || !job.numbered) {
    const spec = { job, round, files };
    return [task('mrjoin-map', spec), sortCommand(settings, folder, 0.8), task('mrjoin-reduce', spec)];
  }
  // Rows that are sorted back into order must stay one line each until then.
  const spec = { job: { ...job, outputs: [INNER, ...job.outputs.slice(1)] }, files };
  const sort = sortCommand(settings, folder, 0.4);
  const finish = task('mrjoin-map', { job, files: [], finishes: true });
  return [task('mrjoin-map', spec), sort, task('mrjoin-reduce', spec), sort, finish];
}

/** What only a run would make has a name that no file has, so that the command fails rather than give other rows. */
export function shuffleCommand(stage: ShuffleStage, tables: PreparedTable[], settings: Settings): string {
  const made = placeholderFolder(settings);
  const toBeMade = (name: string): LocalFile => ({ name: join(made, name), path: join(made, name) });
  const files = stage.inputs.map((relation, table) =>
    relation
      ? [toBeMade(relation)]
      : tables[table].sources.map(
          (source, number) => fileAsItIs(source) ?? toBeMade(`table-${table + 1}-${number + 1}`),
        ),
  );
  const env: Command['env'] = stage.job.tables.some((table) => table.saveUnmatched) ? { [SIDE_FOLDER]: made } : {};
  const commands = pipelineOf(stage, files, settings, settings.tempDir);
  const pipe = commands
    .map((command) => showCommand({ ...command, env: { ...env, ...command.env } }))
    .join(' \\\n  | ');
  if (stage.output !== 'result') return `${pipe} > ${quote(join(made, stage.output))}`;
  // A mapper's failure reaches the reducer, but not what comes after that.
  return stage.job.kind === 'join' && stage.job.numbered ? `(set -o pipefail; ${pipe})` : pipe;
}

/** A pipe has been used up, and to a shell that is given the command, standard input is the command itself. */
function fileAsItIs({ name, origin, repeatable, decoded }: Source): LocalFile | undefined {
  const path = origin.file?.path;
  return repeatable && !decoded && path && !/^\/(dev|proc)\/(fd|std|self)/.test(path) ? { name, path } : undefined;
}

export async function shuffle(stage: ShuffleStage, context: StageContext): Promise<StageResult> {
  const { job } = stage;
  const { sinks, settings, scope } = context;
  const files: LocalFile[][] = [];
  for (const [table, relation] of stage.inputs.entries()) {
    const { format } = job.tables[table];
    files.push(
      relation ? [relationOf(relation, context).file] : await asFiles(context.tables[table], format, job, scope),
    );
  }
  const folder = scope.tempPath();
  mkdirSync(folder, { mode: 0o700 });
  const wordOf = (spec: TaskSpec): string => {
    const word = encodeSpec(spec);
    if (word.length <= LONGEST_WORD) return word;
    const path = scope.tempPath();
    writeFileSync(path, word, { mode: 0o600 });
    return `@${path}`;
  };
  const env = { [SIDE_FOLDER]: folder, [WANTS_PROGRESS]: '1', TMPDIR: folder };
  const commands = pipelineOf(stage, files, settings, folder, wordOf);
  await runPipeline(commands, env, scope, (output) => copyTo(sinks[0], output), watch(files, context));

  const tally = new Tally(job);
  for (const role of ['map', 'reduce']) {
    const notes = join(folder, `${NOTES}-${role}`);
    if (!existsSync(notes)) {
      const reason = `mrjoin-${role} stopped before the end of its input`;
      throw new JoinError('JOB_FAILED', reason, 'Check that `sort` on PATH works.');
    }
    tally.merge(JSON.parse(readFileSync(notes, 'utf8')) as TallyData);
  }
  for (let channel = 1; channel < sinks.length; channel++) {
    const path = join(folder, `${channelFile(channel)}-reduce`);
    if (existsSync(path)) await copyTo(sinks[channel], await openFile({ name: path, path }));
  }
  return { tally };
}

/** The mapper's work is its files, and the reducer's is what the mapper wrote. */
function watch(files: LocalFile[][], { scope, phasePrefix }: StageContext): (command: number, passed: Passed) => void {
  const show = (phase: string, done: number, total: number): void =>
    scope.progress({ phase: phasePrefix + phase, done, total: total || undefined, unit: 'bytes' });
  const inputBytes = sum(files.flat().map(({ path, size }) => (codecOf(path) ? Number.NaN : (size ?? Number.NaN))));
  let mapped = 0;
  show('mapping and sorting', 0, inputBytes);
  return (command, { read, written }) => {
    if (command > 0) return show('joining', read, mapped);
    mapped = written;
    show('mapping and sorting', read, inputBytes);
  };
}
