import type { Contender, Workload } from './workloads/workload';

export interface Finished {
  status: 'finished';
  /** The median of the runs. */
  seconds: number;
  /** The highest of the runs, in units of 2^20 bytes. Absent where the work is done on a cluster. */
  peakMib?: number;
  runs: number;
  rows?: number;
  outputBytes?: number;
}

export interface Unfinished {
  status: 'not run' | 'failed' | 'wrong rows';
  reason: string;
}

export type Outcome = Finished | Unfinished;

export interface Result<Kind extends Outcome = Outcome> {
  contender: Contender;
  outcome: Kind;
}

export interface WorkloadResults {
  workload: Workload;
  results: Result[];
}

export function isFinished(result: Result): result is Result<Finished> {
  return result.outcome.status === 'finished';
}

export function fastestPeer(results: Result[]): Result<Finished> | undefined {
  const peers = results.filter(isFinished).filter(({ contender }) => contender.peer !== undefined);
  return peers.sort((a, b) => a.outcome.seconds - b.outcome.seconds)[0];
}

/** A peer may fail, and so may an older build that lacks a format. Wrong rows from anyone, or a failure of anyone else, void the comparison. */
export function voidsBenchmark({ contender, outcome }: Result): boolean {
  return (
    outcome.status === 'wrong rows' || (!contender.peer && !contender.baselineBin && outcome.status !== 'finished')
  );
}
