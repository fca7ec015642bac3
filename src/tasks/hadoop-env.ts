// Tells a mapper or a reducer about the Hadoop task that it may be running in, and reports counters and progress to
// Hadoop. Streaming passes the job's properties in the environment, and reads the reports from standard error.
import { writeSync } from 'node:fs';
import type { Counts, SideCounts } from '../rules/counts.js';
import { sideName } from '../rules/join-types.js';

export const property = (name: string): string | undefined => process.env[name.replace(/[^A-Za-z0-9]/g, '_')];

export const inputFile = (): string | undefined => property('mapreduce.map.input.file');

export const inputStart = (): number => Number(property('mapreduce.map.input.start') ?? 0);

const SET_IN_TASKS = ['task.id', 'task.attempt.id', 'task.partition', 'map.input.file'];

export const inTask = (): boolean => SET_IN_TASKS.some((name) => property(`mapreduce.${name}`) !== undefined);

/** Says whether this reducer is the only one, and so gets every line that the mappers wrote. */
export const isOnlyReducer = (): boolean => !inTask() || property('mapreduce.job.reduces') === '1';

/**
 * Returns the name by which errors refer to a split. Only a file's first split knows its true line numbers, so the name
 * of any other says at which byte it starts.
 */
export const splitName = (file: string, start: number): string =>
  start === 0 ? file : `${file} (lines counted from byte ${start})`;

/** Returns the name by which errors refer to standard input. In a Hadoop mapper, that is the name of its split. */
export function inputName(): string {
  const file = inputFile();
  return file === undefined ? 'standard input' : splitName(file, inputStart());
}

const COUNTER_GROUP = 'mrjoin';

/**
 * Only this many tables get Hadoop counters. Hadoop fails a job that has more than 120 counters, and uses about 55
 * itself.
 */
const MOST_COUNTED_TABLES = 10;

const SIDE_COUNTERS: Record<keyof SideCounts, string> = {
  rows: 'rows',
  matched: 'matched',
  unmatched: 'unmatched',
  nullKeys: 'null keys',
};
const JOB_COUNTERS = { written: 'output rows', extended: 'routes extended', cycleMembers: 'cycle members' } as const;

/**
 * Reports a task's counts as Hadoop counters. Those are only for people to read, as the driver uses the tasks' own
 * reports.
 */
export function reportCounters(counts: Counts): void {
  if (!inTask()) return;
  const report = (name: string, value: number): void => {
    if (value > 0) writeSync(2, `reporter:counter:${COUNTER_GROUP},${name},${value}\n`);
  };
  for (const [index, side] of counts.sides.slice(0, MOST_COUNTED_TABLES).entries()) {
    for (const field of Object.keys(SIDE_COUNTERS) as (keyof SideCounts)[]) {
      report(`${sideName(index)} ${SIDE_COUNTERS[field]}`, side[field]);
    }
  }
  for (const field of Object.keys(JOB_COUNTERS) as (keyof typeof JOB_COUNTERS)[]) {
    report(JOB_COUNTERS[field], counts[field]);
  }
}

const HEARTBEAT_MS = 30_000;
let lastHeartbeat = Date.now();

/**
 * Tells Hadoop now and then that the task is alive. Hadoop kills one that stays silent, as during the sort of a huge
 * key.
 */
export function heartbeat(status: string): void {
  if (Date.now() - lastHeartbeat < HEARTBEAT_MS) return;
  lastHeartbeat = Date.now();
  if (inTask()) writeSync(2, `reporter:status:${status}\n`);
}
