// Watches and disturbs jobs on the cluster's two workers.
import { randomBytes } from 'node:crypto';
import { expect, vi } from 'vitest';
import { run } from '../support/shell.mjs';
import { exec, QUICK } from './cluster.mjs';

export const WORKERS = ['worker-1', 'worker-2'];

const containerOf = (daemon, worker) => `mrjoin-${daemon}${worker.slice('worker'.length).replace(/^-1$/, '')}`;

async function docker(args, input) {
  const { status, stdout, stderr } = await run('docker', args, { input });
  expect(status, stderr).toBe(0);
  return stdout;
}

export const onWorker = (worker, script, input) =>
  docker(['exec', '-i', '-u', 'analyst', containerOf('nodemanager', worker), 'sh', '-c', script], input);

/** Ends both of a worker's daemons and all its tasks at once, as a power cut would. */
export const loseWorker = (worker) =>
  docker(['kill', containerOf('nodemanager', worker), containerOf('datanode', worker)]);

export async function restoreWorker(worker) {
  for (const daemon of ['datanode', 'nodemanager']) {
    await docker(['start', containerOf(daemon, worker)]);
    await docker(['exec', containerOf(daemon, worker), 'sh', '-c', `until check-daemon ${daemon}; do sleep 1; done`]);
  }
}

/** Calls `check` until it no longer throws. The limit is only there to end a test that has gone wrong. */
export const eventually = (check) => vi.waitFor(check, { timeout: 600_000, interval: 500 });

const ask = async (url) => JSON.parse((await exec(['curl', '--silent', '--fail', '--noproxy', '*', url])).stdout);
const askYarn = (path) => ask(`http://resourcemanager:8088/ws/v1/cluster/${path}`);
const askHistory = (path) => ask(`http://historyserver:19888/ws/v1/history/mapreduce/jobs/${path}`);
const hostOf = (address) => address.split(':')[0];

/** Waits until no container of an earlier job takes up room on a worker. */
export const untilIdle = () =>
  eventually(async () => expect((await askYarn('metrics')).clusterMetrics.containersAllocated).toBe(0));

/** Returns the id of the job that has this name, and the container and the worker of its app master. */
export async function jobNamed(name) {
  const [{ id, amContainerLogs, amHostHttpAddress }] = (await askYarn(`apps?name=${name}`)).apps.app;
  return {
    id: id.replace('application', 'job'),
    appMaster: { container: /container_\w+/.exec(amContainerLogs)[0], worker: hostOf(amHostHttpAddress) },
  };
}

/** Returns a finished job's number of app masters, and its attempts by short names such as `m_000001_0`. */
export async function historyOf(name) {
  const { id } = await jobNamed(name);
  const { tasks } = await eventually(() => askHistory(`${id}/tasks`));
  const ofTasks = await Promise.all(tasks.task.map((task) => askHistory(`${id}/tasks/${task.id}/attempts`)));
  const attempts = ofTasks
    .flatMap(({ taskAttempts }) => taskAttempts.taskAttempt)
    .map(({ id, state, diagnostics, nodeHttpAddress = '' }) => [
      shortName(id),
      { state, diagnostics, worker: hostOf(nodeHttpAddress) },
    ]);
  const { jobAttempts } = await askHistory(`${id}/jobattempts`);
  return { attempts: Object.fromEntries(attempts), appMasters: jobAttempts.jobAttempt.length };
}

const shortName = (attemptId) => attemptId.replace(/^attempt_\d+_\d+_/, '');

/**
 * Stands in for Node on the workers. An attempt whose id fits the shell pattern hands over its first megabyte of
 * output, leaves a file to say so, and hands over no more until the gate is opened.
 */
const gatedNode = (name, pattern) => `#!/bin/sh
case $* in *--job*) ;; *) exec node "$@" ;; esac
case $mapreduce_task_attempt_id in ${pattern}) ;; *) exec node "$@" ;; esac
node "$@" | {
  stdbuf -o0 head -c 1000000
  touch "/tmp/${name}.$mapreduce_task_attempt_id"
  until [ -e /tmp/${name}-open ]; do sleep 0.3; done
  cat
}
`;

/** Starts mrjoin, and stops the attempts that fit `pattern` in mid-run. So no test depends on how fast a task is. */
export function startGated(site, pattern, args) {
  const name = `gated-${randomBytes(4).toString('hex')}`;
  const done = site.sh(
    `mkdir ${name} && printf %s "$1" > ${name}/node && chmod +x ${name}/node && tar -czf "${name} node.tgz" ${name} &&
    shift && mrjoin "$@" --node-archive "${name} node.tgz" -D mapreduce.job.name=${name}`,
    ...[gatedNode(name, pattern), ...args, ...QUICK],
  );
  const waitingOn = async (worker) => {
    const ids = (await onWorker(worker, 'ls /tmp')).match(new RegExp(`(?<=${name}\\.)\\w+`, 'g')) ?? [];
    return ids.map((id) => ({ id, name: shortName(id), worker }));
  };
  const waiting = (count) =>
    eventually(async () => {
      const attempts = (await Promise.all(WORKERS.map(waitingOn))).flat();
      expect(attempts.length).toBeGreaterThanOrEqual(count);
      return attempts;
    });
  const endedEarly = async () => expect.unreachable(`mrjoin ended before its tasks waited: ${(await done).stderr}`);
  return {
    name,
    done,
    /** Returns the attempts that wait at the gate, once there are so many. */
    untilWaiting: (count) => Promise.race([waiting(count), endedEarly()]),
    open: (workers = WORKERS) => Promise.all(workers.map((worker) => onWorker(worker, `touch /tmp/${name}-open`))),
  };
}
