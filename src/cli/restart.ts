// Each WebAssembly memory reserves 10 GB of addresses, and a job may need several in each thread. Under any `ulimit -v`
// the command therefore runs itself again with the flag that makes the reservations small. Node 20 cannot replace its
// own process, so the first one stays behind to pass on signals and the exit status. It reads and writes nothing.
import { existsSync, readdirSync } from 'node:fs';
import { addressLimit, hasSmallReservations, SMALL_RESERVATIONS } from '../base/address-limit.js';

/**
 * The signals that users and programs send to stop a process. If mrjoin has restarted itself in a child process, it
 * passes them on to that child.
 */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGALRM', 'SIGUSR2'] as const;

/**
 * When mrjoin restarts itself in a child process, this environment variable gives the child its parent's process id.
 */
const PARENT = 'MRJOIN_RESTARTED_BY';
const PARENT_CHECK_MS = 250;

/**
 * Calls `main` in this process, unless `ulimit -v` limits its address space. In that case the command is restarted in a
 * child process, with the Node flag that makes WebAssembly reserve less.
 */
export async function withEnoughAddresses(main: () => Promise<void>): Promise<void> {
  if (hasSmallReservations()) stopWithParent();
  else if (addressLimit() < Infinity && (await restart())) return;
  await main();
}

/** Runs the command in a second process. Returns false if that cannot be started, and the job then runs in this one. */
async function restart(): Promise<boolean> {
  const { spawn } = await import('node:child_process');
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  // Worker threads can see the flag in the environment, but not on the command line.
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} ${SMALL_RESERVATIONS}`;
  const child = spawn(process.execPath, [...process.execArgv, ...process.argv.slice(1)], {
    stdio: openDescriptors(),
    // Without MALLOC_ARENA_MAX, glibc reserves 64 MB of addresses for each thread.
    env: { MALLOC_ARENA_MAX: '2', ...process.env, NODE_OPTIONS, [PARENT]: String(process.pid) },
  });
  const ending = await new Promise<number | NodeJS.Signals | null>((resolve) => {
    child.on('error', () => resolve(null)).on('exit', (status, signal) => resolve(signal ?? status));
  });
  for (const signal of FORWARDED) process.off(signal, forward);
  if (typeof ending === 'number') process.exitCode = ending;
  else if (ending !== null) process.kill(process.pid, ending);
  return ending !== null;
}

/** Lists each open descriptor at its own number, so that a path such as /dev/fd/63 names the same file in the child. */
function openDescriptors(): (number | 'ignore')[] {
  const length = 1 + Math.max(...readdirSync('/proc/self/fd').map(Number));
  return Array.from({ length }, (_, number) => (existsSync(`/proc/self/fd/${number}`) ? number : 'ignore'));
}

/**
 * Makes a restarted mrjoin (the child process) stop when its parent ends. This is needed because the parent cannot pass
 * on a SIGKILL.
 */
function stopWithParent(): void {
  const parent = process.env[PARENT];
  if (parent === undefined) return;
  delete process.env[PARENT];
  const watch = setInterval(() => {
    if (process.ppid === Number(parent)) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, PARENT_CHECK_MS).unref();
}
