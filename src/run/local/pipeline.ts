// Runs commands with each one's output piped to the next, and finds the one to blame if any fails.
import { type ChildProcess, spawn } from 'node:child_process';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { type Fault, JoinError } from '../../join/errors.js';
import { FAULT_PREFIX } from '../../streaming/task-spec.js';
import { type ByteReader, readStream } from '../../table/byte-reader.js';
import type { Command } from '../command.js';
import type { Scope } from '../scope.js';

/** Every byte compares as itself, which is also the fastest order. */
export const sortCommand = (scope: Scope, folder: string, share: number): Command => ({
  program: 'sort',
  args: ['-S', `${Math.max(1024, Math.floor((scope.settings.memory * share) / 1024))}K`, '-T', folder],
  env: { LC_ALL: 'C', OMP_NUM_THREADS: String(scope.settings.threads) },
});

export async function runPipeline(
  commands: Command[],
  env: Record<string, string>,
  scope: Scope,
  consume: (output: ByteReader) => Promise<void>,
) {
  const children: ChildProcess[] = [];
  const stopped = new Set<ChildProcess>();
  const stopAll = (): void => {
    for (const child of children) if (child.kill('SIGTERM')) stopped.add(child);
  };
  const exits = commands.map((command) => {
    const input = children.at(-1)?.stdout;
    const child = spawn(command.program, command.args, {
      env: { ...process.env, ...env, ...command.env },
      stdio: [input ?? 'ignore', 'pipe', 'pipe'],
    });
    input?.destroy();
    children.push(child);
    return failureOf(child, command, stopped).then((failure) => {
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
  // What fails first in the pipe is the cause, and what fails after it an effect.
  const failure = (await Promise.all(exits)).find(Boolean);
  if (failure) throw failure;
}

function failureOf(child: ChildProcess, command: Command, stopped: Set<ChildProcess>): Promise<JoinError | undefined> {
  const name = basename(command.program === process.execPath ? command.args[0] : command.program);
  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-20_000);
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
      const fault = new RegExp(`^${FAULT_PREFIX}(.*)\\n`, 'm').exec(stderr)?.[1];
      if (fault) return resolve(JoinError.from(JSON.parse(fault) as Fault));
      if (status === 0 || signal === 'SIGPIPE' || (signal === 'SIGTERM' && stopped.has(child)))
        return resolve(undefined);
      const how = signal ? `was killed by ${signal}` : `failed with status ${status}`;
      const said = stderr.trim() && `: ${stderr.trim().split('\n')[0]}`;
      resolve(
        new JoinError(
          'JOB_FAILED',
          `${name} ${how}${said}`,
          'Check the free space under --temp-dir, and that --memory is there to be had.',
        ),
      );
    });
  });
}
