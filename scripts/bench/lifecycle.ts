import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { log } from './log';
import { voidsBenchmark, type WorkloadResults } from './results';
import { isOnPath } from './run/programs';

/** Runs a benchmark, stops it cleanly on a signal, and turns an error into a message and exit status 1. */
export function runBenchmark(benchmark: (signal: AbortSignal) => Promise<void>): void {
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort(new Error('Interrupted.')));
  benchmark(interruption.signal).catch((error: unknown) => {
    log(error instanceof Error ? error.message : String(error));
    process.exitCode = 1;
  });
}

export function requireMeasuringTools(): void {
  if (process.platform !== 'linux' || !isOnPath('time')) {
    throw new Error('The benchmark needs Linux and GNU time (the package "time" on Debian).');
  }
}

export async function inScratchFolder<Value>(parent: string, work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = mkdtempSync(join(parent, 'run-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function requireSoundResults(all: WorkloadResults[]): void {
  const faults = all.flatMap(({ workload, results }) =>
    results.filter(voidsBenchmark).map(({ contender, outcome }) => {
      return `${workload.id}: ${contender.name}: ${outcome.status}${'reason' in outcome ? `: ${outcome.reason}` : ''}`;
    }),
  );
  if (faults.length > 0) throw new Error(['The benchmark failed.', ...faults].join('\n'));
}
