import { type Finished, fastestPeer, isFinished, type Result } from './results';

/** What a process may use beyond its memory limit, for its runtime and buffers. */
export const MEMORY_ALLOWANCE_MIB = 150;

export interface Target {
  unit: 'times as fast' | 'times the time' | 'times the memory' | 'times the size' | 'MB';
  must: number;
  aim?: number;
  /** The value is absent when a contender that it needs did not finish. */
  read(results: Result[]): { label: string; value: number | undefined };
}

export type Bounds = Pick<Target, 'must' | 'aim'>;

export function meets(target: Target, value: number, bound: number): boolean {
  return target.unit === 'times as fast' ? value >= bound : value <= bound;
}

export function fasterThan(ours: string, rival: string, bounds: Bounds): Target {
  return {
    unit: 'times as fast',
    ...bounds,
    read: (results) => ({ label: `${ours} against ${rival}`, value: ratio(results, 'seconds', rival, ours) }),
  };
}

export function fasterThanEveryPeer(ours: string, bounds: Bounds): Target {
  return {
    unit: 'times as fast',
    ...bounds,
    read: (results) =>
      fasterThan(ours, fastestPeer(results)?.contender.name ?? 'the fastest peer', bounds).read(results),
  };
}

export function timeAgainst(ours: string, rival: string, bounds: Bounds): Target {
  return {
    unit: 'times the time',
    ...bounds,
    read: (results) => ({ label: `${ours} against ${rival}`, value: ratio(results, 'seconds', ours, rival) }),
  };
}

export function noMoreMemoryThan(ours: string, rival: string): Target {
  return {
    unit: 'times the memory',
    must: 1,
    read: (results) => ({ label: `${ours} against ${rival}`, value: ratio(results, 'peakMib', ours, rival) }),
  };
}

export function sizeAgainst(ours: string, rival: string, bounds: Bounds): Target {
  return {
    unit: 'times the size',
    ...bounds,
    read: (results) => ({ label: `${ours} against ${rival}`, value: ratio(results, 'outputBytes', ours, rival) }),
  };
}

/** The highest peak among the named contenders. */
export function memoryWithin(names: string[], mib: number): Target {
  return {
    unit: 'MB',
    must: mib,
    read(results) {
      const highest = Math.max(...names.map((name) => outcomeOf(results, name)?.peakMib ?? Number.NaN));
      return { label: 'peak memory', value: Number.isNaN(highest) ? undefined : highest };
    },
  };
}

function ratio(
  results: Result[],
  figure: 'seconds' | 'peakMib' | 'outputBytes',
  above: string,
  below: string,
): number | undefined {
  const [numerator, denominator] = [above, below].map((name) => outcomeOf(results, name)?.[figure]);
  return numerator === undefined || denominator === undefined ? undefined : numerator / denominator;
}

function outcomeOf(results: Result[], name: string): Finished | undefined {
  return results.filter(isFinished).find(({ contender }) => contender.name === name)?.outcome;
}
