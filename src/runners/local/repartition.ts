// The real mapper and reducer around the system's sort: bounded by disk, not by memory.

import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { RESULT } from '../../operators/outputs.js';
import { ORDINAL_DIGITS } from '../../operators/row-writer.js';
import type { Settings } from '../../options/settings.js';
import { asFiles, sum } from '../../plan/inputs.js';
import type { Plan } from '../../plan/plan.js';
import type { Prepared } from '../../plan/prepared.js';
import type { Job } from '../../rules/job.js';
import { roundOf } from '../../rules/rounds.js';
import { Tally, type TallyData } from '../../rules/tally.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import { codecOf } from '../../storage/codecs.js';
import { type LocalFile, openFile } from '../../storage/local/read.js';
import { toTempFile } from '../../storage/sink.js';
import { type Passed, WANTS_PROGRESS } from '../../tasks/progress.js';
import { channelFile, NOTES, SIDE_FOLDER } from '../../tasks/side-files.js';
import { encodeSpec, type TaskSpec } from '../../tasks/task-spec.js';
import { chainRounds, jobOfRound, type Routes } from '../chain-rounds.js';
import { bundlePath, type Command, showCommand } from '../command.js';
import { copyTo, formatTo, type Outcome, type Sinks, unformatted } from '../outcome.js';
import { runPipeline, sortCommand } from './pipeline.js';

/** Linux takes an argument of up to 128 KB. */
const LONGEST_WORD = 100_000;

function pipelineFor(spec: TaskSpec, settings: Settings, folder: string, word = encodeSpec(spec)): Command[] {
  const { job } = spec;
  const task = (name: 'mrjoin-map' | 'mrjoin-reduce'): Command => ({
    program: process.execPath,
    args: [bundlePath(name), '--job', word],
  });
  if (job.kind !== 'join' || !job.numbered)
    return [task('mrjoin-map'), sortCommand(settings, folder, 0.8), task('mrjoin-reduce')];
  const sort = sortCommand(settings, folder, 0.4);
  const cut = {
    program: 'cut',
    args: ['-b', `${ORDINAL_DIGITS * job.layout.widths.length + 1}-`],
    env: { LC_ALL: 'C' },
  };
  return [task('mrjoin-map'), sort, task('mrjoin-reduce'), sort, cut];
}

/** Rows that are sorted back into order must stay one line each until then. */
const jobFor = (job: Job, plan: Plan): Job =>
  job.kind === 'join' && plan.ordered ? { ...unformatted(job), numbered: true } : job;

export function repartitionCommand({ job, tables }: Prepared, plan: Plan, settings: Settings): string {
  const files = tables.map(({ sources }) =>
    sources.map(({ name, origin }) => origin.file ?? { name, path: '/dev/stdin' }),
  );
  const own = job.kind === 'join' ? jobFor(job, plan) : jobOfRound(job, roundOf(job.ancestry, 1));
  const pipeline = pipelineFor({ job: own, files }, settings, settings.tempDir).map(showCommand).join(' \\\n  | ');
  const isResult = job.kind !== 'join' || own === job || (job.formats[RESULT] === '\t' && !job.rules.escaped);
  return isResult
    ? pipeline
    : `${pipeline}\n# These rows are tab-separated, with escapes. mrjoin puts them in the output's format.`;
}

export async function repartition(
  { job, tables }: Prepared,
  plan: Plan,
  sinks: Sinks,
  settings: Settings,
  scope: Scope,
): Promise<Outcome> {
  const files: LocalFile[][] = [];
  for (const [table, input] of tables.entries())
    files.push(await asFiles(input, job.tables[table].dialect, job, scope));
  if (job.kind === 'join') {
    const own = jobFor(job, plan);
    const consume = (output: ByteReader) => (own === job ? copyTo(sinks[0], output) : formatTo(sinks[0], output, job));
    return { tally: await shuffle({ job: own, files }, '', consume, sinks, settings, scope) };
  }

  return chainRounds<Routes & { file: LocalFile }>(
    job,
    {
      async run({ job: own, round, previous, phase: name }) {
        const phase = `${name}: `;
        const spec = { job: own, round, files: previous ? [[previous.file]] : files };
        if (round.last)
          return {
            tally: (await shuffle(spec, phase, (output) => copyTo(sinks[0], output), sinks, settings, scope)).toJSON(),
          };
        const path = scope.tempPath();
        const tally = await toTempFile(path, (sink) =>
          shuffle(spec, phase, (output) => copyTo(sink, output), sinks, settings, scope),
        );
        const file = { name: path, path, size: statSync(path).size };
        return { tally: tally.toJSON(), routes: { file, open: () => openFile(file), remove: () => rm(path) } };
      },
    },
    sinks[0],
  );
}

async function shuffle(
  spec: TaskSpec,
  phasePrefix: string,
  consume: (output: ByteReader) => Promise<void>,
  sinks: Sinks,
  settings: Settings,
  scope: Scope,
): Promise<Tally> {
  const folder = scope.tempPath();
  mkdirSync(folder, { mode: 0o700 });
  let word = encodeSpec(spec);
  if (word.length > LONGEST_WORD) {
    writeFileSync(join(folder, 'job'), word, { mode: 0o600 });
    word = `@${join(folder, 'job')}`;
  }
  const env = { [SIDE_FOLDER]: folder, [WANTS_PROGRESS]: '1', TMPDIR: folder };
  await runPipeline(pipelineFor(spec, settings, folder, word), env, scope, consume, watch(spec, phasePrefix, scope));

  const tally = new Tally(spec.job);
  for (const role of ['map', 'reduce']) {
    const notes = join(folder, `${NOTES}-${role}`);
    if (!existsSync(notes))
      throw new JoinError(
        'JOB_FAILED',
        `mrjoin-${role} stopped before the end of its input`,
        'Check that `sort` on PATH works.',
      );
    tally.merge(JSON.parse(readFileSync(notes, 'utf8')) as TallyData);
  }
  for (let channel = 1; channel < sinks.length; channel++) {
    const path = join(folder, `${channelFile(channel)}-reduce`);
    if (existsSync(path)) await copyTo(sinks[channel], await openFile({ name: path, path }));
  }
  return tally;
}

/** The mapper's work is its files, and the reducer's is what the mapper wrote. */
function watch({ files }: TaskSpec, prefix: string, scope: Scope): (command: number, passed: Passed) => void {
  const show = (phase: string, done: number, total: number): void =>
    scope.progress({ phase: prefix + phase, done, total: total || undefined, unit: 'bytes' });
  const inputBytes = sum(files.flat().map(({ path, size }) => (codecOf(path) ? Number.NaN : (size ?? Number.NaN))));
  let mapped = 0;
  show('mapping and sorting', 0, inputBytes);
  return (command, { read, written }) => {
    if (command > 0) return show('joining', read, mapped);
    mapped = written;
    show('mapping and sorting', read, inputBytes);
  };
}
