// Finds Hadoop on this machine: its command, its streaming jar and its memory setting.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { JoinError } from '../../base/errors.js';

export function findHadoop(): string | undefined {
  const { PATH = '', HADOOP_HOME } = process.env;
  const folders = [...PATH.split(delimiter).filter(Boolean), ...(HADOOP_HOME ? [join(HADOOP_HOME, 'bin')] : [])];
  return folders.map((folder) => join(folder, 'hadoop')).find(existsSync);
}

export function requireHadoop(): string {
  const hadoop = findHadoop();
  if (hadoop) return hadoop;
  throw new JoinError(
    'JOB_FAILED',
    'there is no hadoop command on PATH or under HADOOP_HOME',
    "Set one of them, or run mrjoin on one of the cluster's client machines.",
  );
}

function homes(): string[] {
  const { HADOOP_HOME, HADOOP_MAPRED_HOME } = process.env;
  const hadoop = findHadoop();
  const beside = hadoop && dirname(dirname(realpathSync(hadoop)));
  return [HADOOP_HOME, HADOOP_MAPRED_HOME, beside, '/usr/lib/hadoop-mapreduce', '/usr/lib/hadoop'].filter(
    (home): home is string => Boolean(home),
  );
}

export function findStreamingJar(): string | undefined {
  const patterns = ['{,libexec/}share/hadoop/tools/lib/hadoop-streaming*.jar', 'hadoop-streaming*.jar'];
  const inHome = (cwd: string) =>
    globSync(patterns, { cwd, absolute: true, ignore: ['**/*sources*', '**/*tests*'] }).sort();
  return process.env.HADOOP_STREAMING_JAR || homes().flatMap(inHome)[0];
}

export function requireStreamingJar(): string {
  const jar = findStreamingJar();
  if (jar && existsSync(jar)) return jar;
  throw new JoinError('JOB_FAILED', 'the Hadoop Streaming jar was not found', 'Set HADOOP_STREAMING_JAR to its path.', {
    file: jar,
  });
}

const MAP_MEMORY = 'mapreduce.map.memory.mb';
const STOCK_CONTAINER_MB = 1024;

export function mapContainerBytes(properties: Record<string, string>): number {
  const folders = [process.env.HADOOP_CONF_DIR, ...homes().map((home) => join(home, 'etc/hadoop')), '/etc/hadoop/conf'];
  const site = folders
    .map((folder) => folder && join(folder, 'mapred-site.xml'))
    .find((path) => path && existsSync(path));
  const xml = site ? readFileSync(site, 'utf8').replace(/<!--.*?-->/gs, '') : '';
  const configured = new RegExp(`<name>\\s*${MAP_MEMORY}\\s*</name>\\s*<value>\\s*(\\d+)`).exec(xml)?.[1];
  const megabytes = Number(properties[MAP_MEMORY] ?? configured);
  return (megabytes > 0 ? megabytes : STOCK_CONTAINER_MB) * 2 ** 20;
}
