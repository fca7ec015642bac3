// Runs commands with each one's output piped to the next, and finds the one to blame if any fails.

import { basename } from 'node:path';
import { asJoinError, type Fault, JoinError, noMemoryError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import type { Child, Command, Exit } from '../../base/spawn.js';
import type { Settings } from '../../options/settings.js';
import { type ByteReader, readStream } from '../../storage/byte-reader.js';
import { type Passed, parseProgress } from '../../tasks/progress.js';
import { FAULT_PREFIX } from '../../tasks/task-spec.js';

/** Every byte compares as itself, which is also the fastest order. */
export const sortCommand = (settings: Settings, folder: string, share: number): Command => ({
  program: 'sort',
  args: ['-S', `${Math.max(1024, Math.floor((settings.memory * share) / 1024))}K`, '-T', folder],
  env: { LC_ALL: 'C', OMP_NUM_THREADS: String(settings.threads) },
});

export function sortFile(path: string, settings: Settings, folder: string, share: number): Command {
  const sort = sortCommand(settings, folder, share);
  return { ...sort, args: [...sort.args, path] };
}

/** What --explain calls the run's temporary folder. */
export const placeholderFolder = ({ tempDir }: Settings): string => `${tempDir}/mrjoin-XXXXXX`;

/** Node joins its children with sockets, so a writer may get an error in place of SIGPIPE. */
const LOST_ITS_READER = /Broken pipe|Connection reset|ECONNRESET/;

/** How Node and sort say it as they die. */
const OUT_OF_MEMORY = /\bOOM\b|out of memory|bad_alloc|memory exhausted|Cannot allocate memory/i;

export async function runPipeline(
  commands: Command[],
  env: Record<string, string>,
  scope: Scope,
  consume: (output: ByteReader) => Promise<void>,
  onProgress: (command: number, passed: Passed) => void = () => {},
) {
  const { spawn } = await import('../../base/spawn.js');
  const children: Child[] = [];
  const exits: Promise<JoinError | undefined>[] = [];
  const stopped = new Set<Child>();
  const stopAll = (): void => {
    for (const child of children) if (child.kill()) stopped.add(child);
  };
  scope.defer(() => {
    stopAll();
    children.at(-1)?.stdout?.destroy();
    return Promise.all(exits);
  });

  for (const [number, command] of commands.entries()) {
    const stderr: Stderr = {};
    const child = spawn(
      { ...command, env: { ...env, ...command.env } },
      {
        stdin: children.at(-1)?.stdout,
        onStderrLine(line) {
          const passed = parseProgress(line);
          if (passed) onProgress(number, passed);
          else if (line.startsWith(FAULT_PREFIX) && line.endsWith('}'))
            stderr.fault ??= line.slice(FAULT_PREFIX.length);
          else if (OUT_OF_MEMORY.test(line)) stderr.outOfMemory = true;
          else stderr.complaint ||= line.trim();
        },
      },
    );
    children.push(child);
    exits.push(
      child.exit.then((exit) => {
        const failure = failureOf(command, exit, stderr, stopped.has(child));
        if (failure) stopAll();
        return failure;
      }),
    );
    if (!child.stdout) throw await exits[number];
    if (number === commands.length - 1) await consume(readStream(`the output of ${nameOf(command)}`, child.stdout));
  }
  // What fails first in the pipe is the cause, unless all that it did was lose its reader.
  const failures = (await Promise.all(exits)).filter((failure) => failure !== undefined);
  if (failures.length > 0) throw failures.find(({ reason }) => !LOST_ITS_READER.test(reason)) ?? failures[0];
}

interface Stderr {
  /** A task's own error, as JSON. */
  fault?: string;
  outOfMemory?: boolean;
  /** The first line of any other kind. */
  complaint?: string;
}

const nameOf = ({ program, args }: Command): string => basename(program === process.execPath ? args[0] : program);

function failureOf(
  command: Command,
  { status, signal, startError }: Exit,
  { fault, outOfMemory, complaint }: Stderr,
  stopped: boolean,
): JoinError | undefined {
  const name = nameOf(command);
  if (startError?.code === 'ENOENT' || startError?.code === 'EACCES') {
    const reason = `${name} could not be started: ${startError.message}`;
    return new JoinError('JOB_FAILED', reason, 'Check that it is installed and on PATH.', {}, startError);
  }
  if (startError) return asJoinError(startError, `starting ${name}`);
  if (fault) return JoinError.from(JSON.parse(fault) as Fault);
  if (status === 0 || signal === 'SIGPIPE' || (signal === 'SIGTERM' && stopped)) return undefined;
  if (outOfMemory) return noMemoryError(name);
  const how = signal ? `was killed by ${signal}` : `failed with status ${status}`;
  return new JoinError(
    'JOB_FAILED',
    `${name} ${how}${complaint ? `: ${complaint}` : ''}`,
    'Check the free space under --temp-dir, that --memory is there to be had, and the limits in `ulimit -a`.',
  );
}
