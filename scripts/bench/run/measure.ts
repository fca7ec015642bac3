import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Unfinished } from '../results';
import type { Command } from '../workloads/workload';
import { ProcessTree } from './process-tree';

const SAMPLE_INTERVAL_MS = 100;
const OWN_TIME_LINE = /^work-seconds=(\d+\.\d+)$/m;
const OWN_CPU_LINE = /^work-cpu-seconds=(\d+\.\d+)$/m;
const PEAK_LINE = /(?:Command .*\n)?peak-kib=(\d+) user=(\S+) system=(\S+)\n$/;

export interface Measured {
  status: 'finished';
  seconds: number;
  /** User and system time of the whole command, unless it prints `work-cpu-seconds=…` on stderr. */
  cpuSeconds?: number;
  peakMib?: number;
}

export type Measurement = Measured | Unfinished;

export interface Surroundings {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/**
 * Runs a command once. GNU time knows the exact peak of the largest process, and sampling finds the peak of
 * all of them together. The higher of the two counts.
 */
export async function measure(command: Command, surroundings: Surroundings): Promise<Measurement> {
  const { signal } = surroundings;
  signal.throwIfAborted();
  const child = startUnderTime(command, surroundings);
  // Starting the clock here leaves out the cost of forking this process, which would blur the shortest runs.
  const start = performance.now();
  const { pid } = child;
  if (pid === undefined) throw (await once(child, 'error'))[0];

  let stderr = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    stderr += text;
  });
  const tree = new ProcessTree(pid);
  let sampledKib = 0;
  const sampler = setInterval(() => {
    sampledKib = Math.max(sampledKib, tree.residentKib());
  }, SAMPLE_INTERVAL_MS);
  const stop = () => killGroup(pid);
  signal.addEventListener('abort', stop);

  const [exitCode] = await once(child, 'close');
  const wallSeconds = (performance.now() - start) / 1000;
  clearInterval(sampler);
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();

  if (exitCode !== 0) {
    return { status: 'failed', reason: `exit status ${exitCode}\n${stderr.replace(PEAK_LINE, '')}`.trim() };
  }
  const seconds = command.timesItself ? Number(OWN_TIME_LINE.exec(stderr)?.[1]) : wallSeconds;
  if (Number.isNaN(seconds)) return { status: 'failed', reason: 'it did not print its time' };
  const [, peakKib, user, system] = PEAK_LINE.exec(stderr) ?? [];
  const peakMib = Math.max(sampledKib, Number(peakKib)) / 1024;
  const cpuSeconds = Number(OWN_CPU_LINE.exec(stderr)?.[1] ?? Number(user) + Number(system));
  return { status: 'finished', seconds, cpuSeconds, peakMib };
}

function startUnderTime({ argv, stdin, stdout }: Command, { cwd, env }: Surroundings) {
  const files = [
    stdin === undefined ? 'ignore' : openSync(resolve(cwd, stdin), 'r'),
    stdout === undefined ? 'ignore' : openSync(resolve(cwd, stdout), 'wx'),
  ] as const;
  // In a process group of its own, a whole pipeline can be stopped at once.
  const child = spawn('time', ['-f', 'peak-kib=%M user=%U system=%S', ...argv], {
    cwd,
    env,
    stdio: [...files, 'pipe'],
    detached: true,
  });
  for (const file of files) if (file !== 'ignore') closeSync(file);
  return child;
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
