// Runs commands with each one's output piped to the next, and finds the one to blame if any fails.

import { type ChildProcess, spawn } from 'node:child_process';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { type Fault, JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import type { Settings } from '../../options/settings.js';
import { type ByteReader, readStream } from '../../storage/byte-reader.js';
import { type Passed, parseProgress } from '../../tasks/progress.js';
import { FAULT_PREFIX } from '../../tasks/task-spec.js';
import type { Command } from '../command.js';

/** Every byte compares as itself, which is also the fastest order. */
export const sortCommand = (settings: Settings, folder: string, share: number): Command => ({
  program: 'sort',
  args: ['-S', `${Math.max(1024, Math.floor((settings.memory * share) / 1024))}K`, '-T', folder],
  env: { LC_ALL: 'C', OMP_NUM_THREADS: String(settings.threads) },
});

/** Node joins its children with sockets, so a writer may get an error in place of SIGPIPE. */
const LOST_ITS_READER = /Broken pipe|Connection reset|ECONNRESET/;

export async function runPipeline(
  commands: Command[],
  env: Record<string, string>,
  scope: Scope,
  consume: (output: ByteReader) => Promise<void>,
  onProgress: (command: number, passed: Passed) => void = () => {},
) {
  const children: ChildProcess[] = [];
  const stopped = new Set<ChildProcess>();
  const stopAll = (): void => {
    for (const child of children) if (child.kill('SIGTERM')) stopped.add(child);
  };
  const exits = commands.map((command, number) => {
    const input = children.at(-1)?.stdout;
    const child = spawn(command.program, command.args, {
      env: { ...process.env, ...env, ...command.env },
      stdio: [input ?? 'ignore', 'pipe', 'pipe'],
    });
    input?.destroy();
    children.push(child);
    return failureOf(child, command, stopped, (passed) => onProgress(number, passed)).then((failure) => {
      if (failure) stopAll();
      return failure;
    });
  });
  scope.defer(() => {
    stopAll();
    children.at(-1)?.stdout?.destroy();
    return Promise.all(exits);
  });
  await consume(readStream('the output of the reducer', children.at(-1)?.stdout as Readable));
  // What fails first in the pipe is the cause, unless all that it did was lose its reader.
  const failures = (await Promise.all(exits)).filter((failure) => failure !== undefined);
  if (failures.length > 0) throw failures.find(({ reason }) => !LOST_ITS_READER.test(reason)) ?? failures[0];
}

function failureOf(
  child: ChildProcess,
  command: Command,
  stopped: Set<ChildProcess>,
  onProgress: (passed: Passed) => void,
): Promise<JoinError | undefined> {
  const name = basename(command.program === process.execPath ? command.args[0] : command.program);
  let fault: string | undefined;
  let complaint = '';
  createInterface({ input: child.stderr as Readable }).on('line', (line) => {
    const passed = parseProgress(line);
    if (passed) onProgress(passed);
    else if (line.startsWith(FAULT_PREFIX) && line.endsWith('}')) fault ??= line.slice(FAULT_PREFIX.length);
    else complaint ||= line.trim();
  });
  return new Promise((resolve) => {
    child.on('error', (error) =>
      resolve(
        new JoinError(
          'JOB_FAILED',
          `${name} could not be started: ${error.message}`,
          'Check that it is installed and on PATH.',
        ),
      ),
    );
    child.on('close', (status, signal) => {
      if (fault) return resolve(JoinError.from(JSON.parse(fault) as Fault));
      if (status === 0 || signal === 'SIGPIPE' || (signal === 'SIGTERM' && stopped.has(child)))
        return resolve(undefined);
      const how = signal ? `was killed by ${signal}` : `failed with status ${status}`;
      resolve(
        new JoinError(
          'JOB_FAILED',
          `${name} ${how}${complaint && `: ${complaint}`}`,
          'Check the free space under --temp-dir, and that --memory is there to be had.',
        ),
      );
    });
  });
}
