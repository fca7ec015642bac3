// The one way to start another program. Not execa: when no descriptor is left, it crashes the process.
import { type ChildProcess, spawn as spawnProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

/** A program to spawn. It is built apart from running it, so that --explain can show just what would run. */
export interface Command {
  program: string;
  args: string[];
  /** Added to this process's own. */
  env?: Record<string, string>;
}

export interface SpawnOptions {
  /** Another child's `stdout` is handed over, so that its bytes do not pass through this process. */
  stdin?: 'ignore' | 'pipe' | Readable;
  stdout?: 'ignore' | 'pipe';
  cwd?: string;
  onStderrLine?: (line: string) => void;
  /** Puts it in a process group of its own, which Ctrl-C does not reach. */
  detached?: boolean;
}

export interface Exit {
  status?: number;
  signal?: string;
  /** Why it never ran. */
  startError?: NodeJS.ErrnoException;
}

export interface Child {
  /** Only if it was asked for. A write that fails tells its callback. */
  stdin?: Writable;
  /** What it wrote waits here for `for await`. Absent if it is ignored, or the program could not be started. */
  stdout?: Readable;
  /** Settles once it has ended and its output has been read or destroyed. It never rejects. */
  exit: Promise<Exit>;
  /** Sends SIGTERM, and says whether it was still running. */
  kill(): boolean;
}

export function spawn({ program, args, env }: Command, options: SpawnOptions = {}): Child {
  const { stdin = 'ignore', stdout = 'pipe', onStderrLine = () => {}, cwd, detached } = options;
  let child: ChildProcess;
  try {
    child = spawnProcess(program, args, {
      env: { ...process.env, ...env },
      stdio: [stdin, stdout, 'pipe'],
      cwd,
      detached,
    });
  } catch (error) {
    // Node throws some failures to start, such as ENOMEM and E2BIG, and emits the others.
    return notStarted(Promise.resolve(error));
  } finally {
    if (typeof stdin !== 'string') stdin.destroy();
  }
  const failed = new Promise((resolve) => child.on('error', resolve));
  if (child.pid === undefined) return notStarted(failed);

  createInterface({ input: child.stderr as Readable }).on('line', onStderrLine);
  child.stdin?.on('error', () => {});
  // When a child ends, Node throws away output that nobody is listening for yet.
  child.stdout?.on('readable', () => {});
  return {
    stdin: child.stdin ?? undefined,
    stdout: child.stdout ?? undefined,
    exit: new Promise((resolve) => {
      child.on('close', (status, signal) => resolve({ status: status ?? undefined, signal: signal ?? undefined }));
    }),
    kill: () => child.kill('SIGTERM'),
  };
}

const notStarted = (error: Promise<unknown>): Child => ({
  exit: error.then((startError) => ({ startError: startError as NodeJS.ErrnoException })),
  kill: () => false,
});
