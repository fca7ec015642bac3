// Finds Hadoop on this machine: its command, its Streaming jar and the cluster's settings in mapred-site.xml.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { globSync } from 'tinyglobby';
import which from 'which';
import { JoinError } from '../../base/errors.js';

/** The path of the adapter's jar, which the build puts beside the bundles. */
export const ADAPTER_JAR = `${__dirname}/mrjoin-hadoop.jar`;

/** Where Bigtop, EMR and Dataproc, Cloudera, and Hortonworks keep the streaming jar. */
const VENDORS_HOMES = [
  '/usr/lib/hadoop-mapreduce',
  '/usr/lib/hadoop',
  '/opt/cloudera/parcels/CDH/lib/hadoop-mapreduce',
  '/usr/hdp/current/hadoop-mapreduce-client',
];

export function findHadoop(): string | undefined {
  const { PATH, HADOOP_HOME } = process.env;
  const path = [PATH, HADOOP_HOME && join(HADOOP_HOME, 'bin')].filter(Boolean).join(delimiter);
  const found = which.sync('hadoop', { path, nothrow: true });
  return found ? resolve(found) : undefined;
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
  // Cloudera's parcel has `hadoop` in bin/ and the jar in this folder beside it, wherever the parcel is installed.
  const inParcel = beside && join(beside, 'lib/hadoop-mapreduce');
  return [HADOOP_HOME, HADOOP_MAPRED_HOME, beside, inParcel, ...VENDORS_HOMES].filter((home): home is string =>
    Boolean(home),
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
  if (jar && existsSync(jar)) return resolve(jar);
  throw new JoinError('JOB_FAILED', 'the Hadoop Streaming jar was not found', 'Set HADOOP_STREAMING_JAR to its path.', {
    file: jar,
  });
}

function siteProperties(): Record<string, string> {
  const folders = [process.env.HADOOP_CONF_DIR, ...homes().map((home) => join(home, 'etc/hadoop')), '/etc/hadoop/conf'];
  const site = folders
    .map((folder) => folder && join(folder, 'mapred-site.xml'))
    .find((path) => path && existsSync(path));
  if (!site) return {};
  const parser = new XMLParser({ parseTagValue: false, isArray: (tag) => tag === 'property' });
  const listed: { name: string; value: string }[] = parser.parse(readFileSync(site)).configuration?.property ?? [];
  return Object.fromEntries(listed.map(({ name, value }) => [name, value]));
}

const STOCK_MEGABYTES = {
  'mapreduce.map.memory.mb': 1024,
  'mapreduce.task.io.sort.mb': 100,
};

/**
 * Returns a memory setting in bytes: from the job's own properties, or else from mapred-site.xml, or else Hadoop's
 * default.
 */
export function configuredBytes(name: keyof typeof STOCK_MEGABYTES, properties: Record<string, string>): number {
  const megabytes = Number(properties[name] ?? siteProperties()[name]);
  return (megabytes > 0 ? megabytes : STOCK_MEGABYTES[name]) * 2 ** 20;
}

/** Hadoop's default for the share of a container that its JVM may take as heap. */
export const STOCK_HEAP_RATIO = 0.8;
const MEGABYTES_PER_UNIT: Record<string, number> = { '': 2 ** -20, k: 2 ** -10, m: 1, g: 2 ** 10 };

/**
 * Returns properties that fix the size of each container that the cluster sizes by its heap. Where no property gives a
 * size, Hadoop divides the task's -Xmx by the heap ratio. mrjoin's jobs set a lower ratio, which would double such
 * containers, so this works out the sizes that the cluster's own ratio gives.
 */
export function containersSizedByHeap(properties: Record<string, string>): Record<string, string> {
  const all = { ...siteProperties(), ...properties };
  const ratio = Number(all['mapreduce.job.heap.memory-mb.ratio'] ?? STOCK_HEAP_RATIO);
  const sizes = ['map', 'reduce'].flatMap((task) => {
    const options = [
      all[`mapreduce.admin.${task}.child.java.opts`],
      all[`mapreduce.${task}.java.opts`] ?? all['mapred.child.java.opts'],
    ];
    const [, digits, unit] = [...options.join(' ').matchAll(/(?:^|\s)-Xmx(\d+)([gmk]?)(?!\S)/gi)].at(-1) ?? [];
    const name = `mapreduce.${task}.memory.mb`;
    if (digits === undefined || Number(all[name]) > 0) return [];
    return [[name, String(Math.ceil((Number(digits) * MEGABYTES_PER_UNIT[unit.toLowerCase()]) / ratio))]];
  });
  return Object.fromEntries(sizes);
}

/**
 * Says whether jobs run inside the client's JVM rather than on YARN, which is Hadoop's default if nothing is
 * configured.
 */
export const jobsRunInClient = (properties: Record<string, string>): boolean =>
  (properties['mapreduce.framework.name'] ?? siteProperties()['mapreduce.framework.name'] ?? 'local') === 'local';

export const mapContainerBytes = (properties: Record<string, string>): number =>
  configuredBytes('mapreduce.map.memory.mb', properties);

/** Returns the most mappers that the cluster's configuration allows in one job. */
export function mostMaps(properties: Record<string, string>): number {
  const most = Number(properties['mapreduce.job.max.map'] ?? siteProperties()['mapreduce.job.max.map']);
  return most > 0 ? most : Infinity;
}
