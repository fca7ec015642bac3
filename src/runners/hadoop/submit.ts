import { text } from 'node:stream/consumers';
import { type Fault, JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { HadoopProcess } from '../../storage/hadoop/hadoop-process.js';
import { Hdfs } from '../../storage/hadoop/hdfs.js';
import { causeInLog, countersIn, isFailedAttempt, jobIdIn, lastingCause, progressIn } from './job-log.js';
import { type StreamingJob, streamingArguments } from './streaming-command.js';

/** A task that fails for one of these would fail again, so the job is killed without waiting for its retries. */
const isLasting = ({ code }: JoinError): boolean => !['IO', 'JOB_FAILED', 'BAD_SHUFFLE'].includes(code);

/** Runs a job to its end and returns its counters. However the run ends, the job does not outlive it. */
export async function submit(
  job: StreamingJob,
  faultFolder: string,
  phase: string,
  scope: Scope,
): Promise<Map<string, number>> {
  let jobId: string | undefined;
  let onRunning = (): void => {};
  let giveUp = (_: JoinError): void => {};
  const running = new Promise<void>((resolve) => {
    onRunning = resolve;
  });
  const hopeless = new Promise<never>((_, reject) => {
    giveUp = reject;
  });

  const ownError = async (): Promise<JoinError | undefined> => {
    const lines = await text(Hdfs.of(scope).cat(`${faultFolder}/fault-*[0-9]`, { mayBeMissing: true }));
    const errors = lines
      .split('\n')
      .filter(Boolean)
      .map((line) => JoinError.from(JSON.parse(line) as Fault));
    return errors.find(isLasting) ?? errors[0];
  };
  const onFailedAttempt = async (): Promise<void> => {
    const error = await ownError();
    const lasting = error && isLasting(error) ? error : lastingCause(client.log);
    if (lasting) giveUp(lasting);
  };

  scope.signal.throwIfAborted();
  scope.progress({ phase: `${phase}: submitting`, done: 0, unit: 'percent' });
  let looking = false;
  const client = new HadoopProcess(streamingArguments(job), (line) => {
    jobId ??= jobIdIn(line);
    if (jobId) onRunning();
    const progress = progressIn(line);
    const done = progress && (job.reducers === 0 ? progress.map : (progress.map + progress.reduce) / 2);
    if (done !== undefined) scope.progress({ phase: `${phase}: ${jobId}`, done, total: 100, unit: 'percent' });
    // One look at a time, however many tasks fail at once.
    if (looking || !isFailedAttempt(line)) return;
    looking = true;
    onFailedAttempt()
      .catch(() => {})
      .finally(() => {
        looking = false;
      });
  });
  client.child.stdin.end();
  client.child.stdout.resume();
  scope.defer(async () => {
    // A job that is on its way in can be killed only once it has a name.
    await Promise.race([running, client.succeeded]);
    const ended = client.log.some((line) => /completed successfully|failed with state/.test(line));
    if (jobId && !ended) await new HadoopProcess(['org.apache.hadoop.mapred.JobClient', '-kill', jobId]).succeeded;
    await client.stop();
  });

  if (!(await Promise.race([client.succeeded, hopeless]))) {
    throw (
      (jobId && (await ownError())) || (lastingCause(client.log) ?? causeInLog(client.log, client.complaint, jobId))
    );
  }
  const counters = countersIn(client.log);
  if (counters) return counters;
  throw new JoinError(
    'JOB_FAILED',
    `${jobId} ended, but Hadoop printed no counters to check it by`,
    "Check the job history server, and that the client's log is at level INFO.",
  );
}
