// Submits one Hadoop job, follows it to its end, and finds the cause if it fails.
import { posix } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Fault, JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { HadoopClient } from '../../storage/hadoop/client.js';
import { HadoopFiles } from '../../storage/hadoop/files.js';
import { isHidden } from '../../storage/names.js';
import { noNodeError } from './ship-node.js';
import { type StreamingJob, streamingArguments } from './streaming-command.js';

/**
 * The shortest and the longest pause between two polls of a job's status. Within those limits, the pause is a hundredth
 * of the time that the job has run.
 */
const POLL_MS = { least: 50, most: 3000 };
const FAULTS_READ = 20;

/**
 * Submits a job, and waits until it has ended. If the run ends first, for whatever reason, Hadoop's client kills the
 * job.
 */
export async function submit(jar: string, job: StreamingJob, phase: string, scope: Scope): Promise<void> {
  const client = HadoopClient.of(scope);
  const key = posix.basename(job.output);
  scope.progress({ phase: `${phase}: submitting`, done: 0, unit: 'percent' });
  await client.request('submit', [key, jar, ...streamingArguments(job)]).catch(rethrowAs('start'));
  const started = performance.now();
  let lastAttempt: string | undefined;
  for (;;) {
    const status = await client.request('status', [key]).catch(rethrowAs('follow'));
    const [id, state, mapped, reduced, whyEnded, ...failedAttempts] = status.map(String);
    if (state === 'SUCCEEDED') return;
    const done = Math.round(job.reducers === 0 ? 100 * Number(mapped) : 50 * (Number(mapped) + Number(reduced)));
    scope.progress({ phase: `${phase}: ${id}`, done, total: 100, unit: 'percent' });

    const ended = state === 'FAILED' || state === 'KILLED';
    lastAttempt = failedAttempts.at(-1) ?? lastAttempt;
    const faults = ended || failedAttempts.length > 0 ? await faultsIn(job.faults, HadoopFiles.of(scope)) : [];
    const lasting = faults.find(({ isLasting }) => isLasting);
    if (lasting) {
      await client.request('kill', [key]).catch(() => {});
      throw lasting.error;
    }
    if (ended) throw (state === 'FAILED' && faults[0]?.error) || endedError(id, state, whyEnded, lastAttempt);
    const pause = Math.min(Math.max((performance.now() - started) / 100, POLL_MS.least), POLL_MS.most);
    await sleep(pause, undefined, { signal: scope.signal });
  }
}

const rethrowAs =
  (step: string) =>
  (error: JoinError): never => {
    if (error.code === 'JOB_FAILED') throw error;
    const reason = `Hadoop could not ${step} the job: ${error.reason}`;
    throw new JoinError('JOB_FAILED', reason, 'Check the cluster and the -D settings.');
  };

/**
 * Reads the errors that failed tasks have left in a folder. An error is lasting if a retry would fail in the same way,
 * and the job is then killed without waiting for its retries.
 */
async function faultsIn(folder: string, files: HadoopFiles): Promise<{ error: JoinError; isLasting: boolean }[]> {
  const whole = (await files.children(folder)).filter(({ name }) => !isHidden(posix.basename(name)));
  const faults = await Promise.all(whole.slice(0, FAULTS_READ).map((file) => text(files.chunks(file))));
  return faults.map((fault) => {
    // A fault that is not JSON means that Node could not start. That is worth a retry, as the task's next attempt may
    // run on another machine.
    if (!fault.startsWith('{')) return { error: noNodeError(fault), isLasting: false };
    const error = JoinError.from(JSON.parse(fault) as Fault);
    return { error, isLasting: !['IO', 'JOB_FAILED', 'BAD_SHUFFLE'].includes(error.code) };
  });
}

const OVER_LIMIT = /is running .*beyond (?:the ')?(physical|virtual)'? memory limit/i;

/**
 * Makes the error for a job that failed without any task leaving an error of its own. `attempt` is Hadoop's diagnostic
 * message for the last task that failed.
 */
export function endedError(id: string, state: string, whyEnded: string, attempt = ''): JoinError {
  const memory = OVER_LIMIT.exec(attempt)?.[1].toLowerCase();
  if (memory) {
    return new JoinError(
      'JOB_FAILED',
      `YARN killed a task for using too much ${memory} memory`,
      'Raise -D mapreduce.map.memory.mb and -D mapreduce.reduce.memory.mb, or lower --memory.',
    );
  }
  const firstLines = [whyEnded, attempt].map((account) => account.trim().split('\n')[0]);
  const reasons = firstLines.filter((line) => !['', 'NA', 'null'].includes(line));
  return new JoinError(
    'JOB_FAILED',
    [`${id} ended as ${state}`, ...reasons].join('\n  '),
    `Read the tasks' logs with: yarn logs -applicationId ${id.replace('job_', 'application_')}`,
  );
}
