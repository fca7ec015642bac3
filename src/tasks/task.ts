// The Hadoop task that this process may be part of. Streaming passes the job's properties in the environment.
import { writeSync } from 'node:fs';
import { sideName } from '../rules/join-types.js';
import type { Counts, SideCounts } from '../rules/tally.js';

/** The first of these job properties that is set. */
export function property(...names: string[]): string | undefined {
  return names.map((name) => process.env[name.replace(/[^A-Za-z0-9]/g, '_')]).find((value) => value !== undefined);
}

export const inputFile = (): string | undefined => property('mapreduce.map.input.file', 'map.input.file');

export const inputStart = (): number => Number(property('mapreduce.map.input.start', 'map.input.start') ?? 0);

export const inTask = (): boolean =>
  (property('mapreduce.task.id', 'mapreduce.task.attempt.id', 'mapreduce.task.partition', 'mapred.task.id') ??
    inputFile()) !== undefined;

/** Whether this reducer gets every line that the mappers wrote. */
export const isOnlyReducer = (): boolean =>
  !inTask() || property('mapreduce.job.reduces', 'mapred.reduce.tasks') === '1';

/** What errors call standard input. Only a file's first split knows its line numbers. */
export function inputName(): string {
  const file = inputFile();
  if (file === undefined) return 'standard input';
  return inputStart() === 0 ? file : `${file} (lines counted from byte ${inputStart()})`;
}

export const COUNTER_GROUP = 'mrjoin';

const SIDE_COUNTERS: Record<keyof SideCounts, string> = {
  rows: 'rows',
  matched: 'matched',
  unmatched: 'unmatched',
  nullKeys: 'null keys',
};
const JOB_COUNTERS = { written: 'output rows', extended: 'routes extended', cycleMembers: 'cycle members' } as const;

/** Passes each count, with its counter's name, to `update`, and keeps what that returns. */
export function forEachCounter(counts: Counts, update: (name: string, value: number) => number): void {
  for (const [index, side] of counts.sides.entries()) {
    for (const field of Object.keys(SIDE_COUNTERS) as (keyof SideCounts)[]) {
      side[field] = update(`${sideName(index)} ${SIDE_COUNTERS[field]}`, side[field]);
    }
  }
  for (const field of Object.keys(counts.graph) as (keyof Counts['graph'])[]) {
    counts.graph[field] = update(field, counts.graph[field]);
  }
  counts.leftRowsMet = counts.leftRowsMet.map((rows, index) => update(`left rows in ${sideName(index)}`, rows));
  for (const field of Object.keys(JOB_COUNTERS) as (keyof typeof JOB_COUNTERS)[]) {
    counts[field] = update(JOB_COUNTERS[field], counts[field]);
  }
}

export function reportCounters(counts: Counts): void {
  if (!inTask()) return;
  forEachCounter(counts, (name, value) => {
    if (value > 0) writeSync(2, `reporter:counter:${COUNTER_GROUP},${name},${value}\n`);
    return value;
  });
}

const HEARTBEAT_MS = 30_000;
let lastHeartbeat = Date.now();

/** Hadoop kills a task that stays silent, as one does while it sorts a huge key. */
export function heartbeat(status: string): void {
  if (Date.now() - lastHeartbeat < HEARTBEAT_MS) return;
  lastHeartbeat = Date.now();
  if (inTask()) writeSync(2, `reporter:status:${status}\n`);
}
