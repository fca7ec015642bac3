// Reads the log of `hadoop jar`. These take lines, so saved logs can test them.
import { JoinError } from '../../base/errors.js';
import { COUNTER_GROUP } from '../../tasks/task.js';

export const jobIdIn = (line: string): string | undefined => /Running job: (job_\w+)/.exec(line)?.[1];

export const isFailedAttempt = (line: string): boolean => /Task Id : attempt_\w+, Status : FAILED/.test(line);

export function progressIn(line: string): { map: number; reduce: number } | undefined {
  const [, map, reduce] = /\bmap (\d+)% reduce (\d+)%/.exec(line) ?? [];
  return map === undefined ? undefined : { map: Number(map), reduce: Number(reduce) };
}

/** Undefined if the log has no counters at all. */
export function countersIn(log: string[]): Map<string, number> | undefined {
  if (!log.some((line) => /\bCounters: \d+/.test(line))) return undefined;
  const counters = new Map<string, number>();
  const group = log.lastIndexOf(`\t${COUNTER_GROUP}`);
  for (const line of group < 0 ? [] : log.slice(group + 1)) {
    const [, name, value] = /^\t\t(.+)=(\d+)$/.exec(line) ?? [];
    if (name === undefined) break;
    counters.set(name, Number(value));
  }
  return counters;
}

const NO_NODE = /subprocess failed with code 12[67]\b/;
const OVER_LIMIT = /Container \[.*is running .*beyond the '(\w+)' memory limit/;

/** The cause of a failure that no retry will mend, where the task could not tell it itself. */
export function lastingCause(log: string[]): JoinError | undefined {
  if (!log.some((line) => NO_NODE.test(line))) return undefined;
  return new JoinError(
    'JOB_FAILED',
    'a machine of the cluster could not start `node`: it is not installed there, or not on the PATH of tasks',
    "Give --node with its path on the cluster's machines, or --node-archive with a .tar.gz of Node to ship.",
  );
}

export function causeInLog(log: string[], complaint: string, jobId?: string): JoinError {
  const memory = log.map((line) => OVER_LIMIT.exec(line)?.[1]).find(Boolean);
  if (memory) {
    return new JoinError(
      'JOB_FAILED',
      `YARN killed a task for using too much ${memory.toLowerCase()} memory`,
      'Raise -D mapreduce.map.memory.mb and -D mapreduce.reduce.memory.mb, or lower --memory.',
    );
  }
  if (jobId === undefined)
    return new JoinError(
      'JOB_FAILED',
      `Hadoop did not start the job: ${complaint}`,
      'Check the cluster and the -D settings.',
    );
  const state = log.map((line) => /failed with state (.*)/.exec(line)?.[1]).find(Boolean) ?? complaint;
  const lastError = log.findLast((line) => line.startsWith('Error: '));
  return new JoinError(
    'JOB_FAILED',
    `${jobId} ended as ${state}${lastError ? `\n  ${lastError}` : ''}`,
    `Read the tasks' logs with: yarn logs -applicationId ${jobId.replace('job_', 'application_')}`,
  );
}
