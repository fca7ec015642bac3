// All child processes are started here. The execa package is not used, because it crashes the process when no file
// descriptor is left.
import { type ChildProcess, spawn as spawnProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

/** A program to spawn. It is built apart from running it, so that --explain can show just what would run. */
export interface Command {
  program: string;
  args: string[];
  /** Environment variables that the child gets in addition to this process's own. */
  env?: Record<string, string>;
}

export interface SpawnOptions {
  /**
   * The child's input. Passing another child's `stdout` connects the two directly, so no byte passes through this
   * process.
   */
  stdin?: 'ignore' | 'pipe' | Readable;
  stdout?: 'ignore' | 'pipe';
  cwd?: string;
  onStderrLine?: (line: string) => void;
  /** Whether the child gets a process group of its own, which Ctrl-C does not reach. */
  detached?: boolean;
}

export interface Exit {
  status?: number;
  signal?: string;
  /** The reason why the program could not be started, if it never ran. */
  startError?: NodeJS.ErrnoException;
}

export interface Child {
  /** The child's input, if a pipe was asked for. A write that fails reports its error only to its callback. */
  stdin?: Writable;
  /**
   * The child's output, which waits until it is read. It is absent if it is ignored, or the program could not start.
   */
  stdout?: Readable;
  /** Resolves once the child has ended and its output has been read or destroyed. It never rejects. */
  exit: Promise<Exit>;
  /** Sends SIGTERM to the child, and says whether the child was still running. */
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
  // Add a listener at once, because when a child ends, Node discards any output that nobody is listening for.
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
