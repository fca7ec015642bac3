import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, run } from '../support/shell.mjs';

export const exec = (args, input) => run(join(ROOT, 'scripts/cluster'), ['exec', ...args], { input });

/** Small jobs spend their time starting up, which these shorten. */
export const QUICK = [
  'mapreduce.map.java.opts=-XX:TieredStopAtLevel=1',
  'mapreduce.reduce.java.opts=-XX:TieredStopAtLevel=1',
  'mapreduce.task.io.sort.mb=8',
].flatMap((setting) => ['-D', setting]);

/** The driver's jobs run as on workers that have no Node. */
export const FOR_DRIVER = [
  ...QUICK,
  ...['map', 'reduce'].flatMap((task) => ['-D', `mapreduce.${task}.env=PATH=/usr/bin:/bin`]),
];

const UPLOAD = `
const { mkdirSync, writeFileSync, readFileSync } = require('node:fs');
for (const [path, content] of Object.entries(JSON.parse(readFileSync(0, 'utf8')))) {
  mkdirSync(require('node:path').dirname(path), { recursive: true });
  writeFileSync(path, Buffer.from(content, 'base64'));
}`;

/** A folder that holds these files, with the same path in the client container and in HDFS. */
export async function place(files) {
  const folder = `/tmp/test-${randomBytes(4).toString('hex')}`;
  const encoded = Object.entries(files).map(([path, content]) => [
    `${folder}/${path}`,
    Buffer.from(content).toString('base64'),
  ]);
  const placed = await exec(
    ['sh', '-c', 'node -e "$1" && hadoop fs -put -d -t 8 "$2" /tmp', 'sh', UPLOAD, folder],
    JSON.stringify(Object.fromEntries(encoded)),
  );
  expect(placed.status, placed.stderr).toBe(0);

  const sh = (script, ...args) => exec(['bash', '-c', `cd ${folder} && set -o pipefail && ${script}`, 'bash', ...args]);
  const hdfs = (path) => `hdfs://${folder}/${path}`;
  return {
    folder,
    sh,
    hdfs,
    onHadoop: (...args) => sh('mrjoin "$@"', ...args, '--runner', 'hadoop', ...FOR_DRIVER),
    locally: (...args) => sh('mrjoin "$@"', ...args),
    cat: async (path) => (await sh('hadoop fs -cat "$1/part-*"', hdfs(path))).stdout,
    list: async (path = '') =>
      (await sh('hadoop fs -ls -C "$1"', hdfs(path))).stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => line.replace(/.*\//, '')),
  };
}

const lines = ({ bytes }) => bytes.toString('latin1').split('\n').sort();

/** The report, less the tables' names, which differ between a path in HDFS and one outside it. */
const reportOf = ({ stderr }) => stderr.replace(/hdfs:\/\/\/tmp\/test-\w+\//g, '');

export function expectSame(hadoop, local) {
  expect(local.status, local.stderr).toBe(0);
  expect(hadoop.status, hadoop.stderr).toBe(0);
  const [got, wanted] = [lines(hadoop), lines(local)];
  expect(got.length).toBe(wanted.length);
  expect(got.find((line, index) => line !== wanted[index])).toBeUndefined();
  expect(reportOf(hadoop)).toBe(reportOf(local));
}

/** Runs `hadoop jar` by hand, and reads one of the job's counters from its summary. */
export async function byHand(site, { inputs, mapper, reducer, settings = [] }) {
  const output = `${site.folder}/out-${randomBytes(4).toString('hex')}`;
  const job = await exec([
    'sh',
    '-c',
    'hadoop jar "$HADOOP_STREAMING_JAR" "$@"',
    'sh',
    ...QUICK,
    ...settings.flatMap((setting) => ['-D', setting]),
    ...['-files', 'dist/mrjoin-map,dist/mrjoin-reduce'],
    ...inputs.flatMap((input) => ['-input', `${site.folder}/${input}`]),
    ...['-output', output, '-mapper', mapper, '-reducer', reducer],
  ]);
  const rows = job.status === 0 ? (await exec(['hadoop', 'fs', '-cat', `${output}/part-*`])).stdout : undefined;
  return { ...job, rows, id: /Running job: (\S+)/.exec(job.stderr)?.[1] };
}

/** Logs appear a few seconds after the job has ended. */
export async function taskLogs(jobId) {
  const script =
    'for try in $(seq 30); do yarn logs -applicationId "$1" -log_files stderr | grep "^mrjoin-" && exit; sleep 1; done';
  return (await exec(['sh', '-c', script, 'sh', jobId.replace('job_', 'application_')])).stdout;
}

/** Shell code that waits for the running job of this name, and sets $job to its id. */
export const awaitJob = (name) => `
  for try in $(seq 300); do
    job=$(yarn application -list -appStates RUNNING 2> /dev/null | awk '/${name}/ { sub("application", "job", $1); print $1 }')
    [ -n "$job" ] && break
    sleep 0.5
  done`;

/** The ids of the jobs of this name that ended well. The driver is done a moment before its last job is. */
export async function jobsNamed(name) {
  const script = `for try in $(seq 30); do
      jobs=$(yarn application -list -appStates ALL | grep -F "$1")
      echo "$jobs" | grep -q UNDEFINED || break
    done
    echo "$jobs" | awk '/SUCCEEDED/ { sub("application", "job", $1); print $1 }'`;
  return (await exec(['sh', '-c', script, 'sh', name])).stdout.split('\n').filter(Boolean).sort();
}

/**
 * A finished job's own counters, as the history server has them, by their names for people. `maps` and `reduces` count
 * its tasks, which are fewer than the attempts that were launched if Hadoop speculated.
 */
export async function countersOf(id) {
  const { stdout } = await exec(['mapred', 'job', '-status', id]);
  const found = stdout.matchAll(/^(?:\t\t|Number of )(.+)(?:=|: )(\d+)$/gm);
  return Object.fromEntries([...found].map(([, name, value]) => [name, Number(value)]));
}

export const counters = async (jobName) => countersOf((await jobsNamed(jobName))[0]);
