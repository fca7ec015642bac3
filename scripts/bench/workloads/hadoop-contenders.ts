// One join as each contender on the cluster is asked to do it, with the same splits, reducers and memory.
import { type Table, tenPosts, tenUsers } from '../data/tables';
import { type JoinJob, joinedRows, joinJob, selectJoined } from './join-job';
import { type Command, type Contender, type Peer, pipeline } from './workload';

export const MRJOIN = 'mrjoin';
export const REPARTITION = 'mrjoin, repartition';
export const MAP_SIDE = 'Java, map-side';
export const REDUCE_SIDE = 'Java, reduce-side';
export const SELF_JOIN = 'Java, self-join';
export const JAVA: Peer = { id: 'java', name: 'Java', programs: ['hadoop'], versionArguments: [] };
export const SPARK: Peer = { id: 'spark', name: 'Spark SQL', programs: ['spark-submit'], versionArguments: [] };

export interface Cluster {
  /** A folder on HDFS, and one in the client's container. Spark is put in the latter, as `pyspark`. */
  folder: string;
  reducers: number;
  splitBytes: number;
}

const SOURCES = 'scripts/bench/baseline';
const TASK_MB = 1024;
const APP_MASTER_MB = 1536;
/** Spark's one executor stands for this many task containers, which spares it a JVM for each. */
const SPARK_SLOTS = 2;
const SPARK_OVERHEAD_MB = 384;

/** A first job leaves Node, or Spark's jars, on the cluster's machines for those that follow. */
const WARM_UP = joinJob(tenUsers, tenPosts);

/** What a workload asks for beyond the join: further options of mrjoin's, and the whole query for Spark and for the check. */
export interface BeyondJoin {
  options: string[];
  sparkQuery: string;
  checkedQuery: string;
}

export function contendersOn(cluster: Cluster, job: JoinJob, beyond?: BeyondJoin) {
  const { folder } = cluster;
  const { left, right, buildSide } = job;
  const common = {
    inputs: [left, right, WARM_UP.left, WARM_UP.right],
    // Each tool has its own way with a header, so rows of text are compared without it.
    output: {
      file: outputIn(folder),
      rows: { ...joinedRows(job), ...(beyond && { query: beyond.checkedQuery }), hasHeader: left.format === 'parquet' },
    },
  };
  const ours = (name: string, argv: Command['argv']): Contender => ({
    ...common,
    name,
    prepare: [warmUp(folder, mrjoin(cluster, WARM_UP))],
    argv,
  });
  const java = (name: string, main: string, ...args: string[]): Contender => ({
    ...common,
    name,
    peer: JAVA,
    prepare: [compile(`${folder}/java`, '$(hadoop classpath)', '{MapSide,ReduceSide,Self}Join.java')],
    argv: ['hadoop', 'jar', `${folder}/java.jar`, main, ...properties(cluster), ...args],
  });
  const spark = (hint: string): Contender => ({
    ...common,
    name: SPARK.name,
    peer: SPARK,
    prepare: [...sparkSetUp(folder), warmUp(folder, sparkSubmit(cluster, WARM_UP, ''))],
    argv: sparkSubmit(cluster, job, hint, beyond?.sparkQuery),
  });
  const paths = [pathOf(folder, left), pathOf(folder, right), outputIn(folder)];
  const reducers = ['-D', `mapreduce.job.reduces=${cluster.reducers}`];
  return {
    mrjoin: ours(MRJOIN, [...mrjoin(cluster, job), ...(beyond?.options ?? [])]),
    repartition: ours(REPARTITION, [...mrjoin(cluster, job), '--strategy', 'repartition']),
    selfJoin: ours(MRJOIN, ['mrjoin', 'self-join', paths[0], ...jobOptions(cluster)]),
    mapSide: java(MAP_SIDE, 'MapSideJoin', ...paths, left.format, buildSide),
    reduceSide: java(REDUCE_SIDE, 'ReduceSideJoin', ...reducers, ...paths),
    javaSelfJoin: java(SELF_JOIN, 'SelfJoin', ...reducers, paths[0], outputIn(folder)),
    spark: spark(''),
    // By itself, Spark broadcasts no table of over 10 MB.
    sparkBroadcast: spark(`/*+ BROADCAST(${buildSide[0]}) */ `),
  };
}

const pathOf = (folder: string, { file }: Table): string => `hdfs://${folder}/${file}`;
const outputIn = (folder: string): string => `hdfs://${folder}/out`;

const warmUp = (folder: string, argv: Command['argv']): Command => ({
  argv: ['sh', '-c', 'hadoop fs -rm -r -f -skipTrash "$0" && "$@"', outputIn(folder), ...argv],
});

function properties({ splitBytes }: Cluster): string[] {
  return [
    `mapreduce.input.fileinputformat.split.minsize=${splitBytes}`,
    `mapreduce.input.fileinputformat.split.maxsize=${splitBytes}`,
    `mapreduce.map.memory.mb=${TASK_MB}`,
    `mapreduce.reduce.memory.mb=${TASK_MB}`,
    // On one machine, a second attempt only competes with the first. Spark makes none by default.
    'mapreduce.map.speculative=false',
    'mapreduce.reduce.speculative=false',
  ].flatMap((property) => ['-D', property]);
}

function mrjoin(cluster: Cluster, { left, right, leftKey, rightKey }: JoinJob): Command['argv'] {
  const { folder } = cluster;
  const keys = left.hasHeader ? ['--left-on', leftKey.join(), '--right-on', rightKey.join()] : [];
  const tables = [pathOf(folder, left), pathOf(folder, right)];
  const format = left.format === 'parquet' ? ['--output-format', 'parquet'] : [];
  return ['mrjoin', 'join', ...tables, ...keys, ...format, ...jobOptions(cluster)];
}

function jobOptions(cluster: Cluster): string[] {
  return ['-o', outputIn(cluster.folder), '--reducers', `${cluster.reducers}`, ...properties(cluster)];
}

function compile(classes: string, classPath: string, sources: string): Command {
  const javac = `javac -proc:none -cp "${classPath}" -d ${classes} ${SOURCES}/${sources}`;
  return { argv: pipeline(`${javac} && jar cf ${classes}.jar -C ${classes} .`) };
}

function sparkSetUp(folder: string): Command[] {
  const [jars, archive] = [`${folder}/pyspark/jars`, `${folder}/spark-jars.zip`];
  return [
    compile(`${folder}/spark`, `${jars}/*`, 'SparkJoin.java'),
    { argv: pipeline(`jar c0Mf ${archive} -C ${jars} . && hadoop fs -moveFromLocal ${archive} ${archive}`) },
  ];
}

function sparkSubmit(
  { folder, reducers, splitBytes }: Cluster,
  job: JoinJob,
  hint: string,
  query = selectJoined(job, 'l JOIN r'),
): Command['argv'] {
  const settings = {
    'spark.yarn.archive': `hdfs://${folder}/spark-jars.zip`,
    'spark.sql.files.maxPartitionBytes': splitBytes,
    'spark.sql.shuffle.partitions': reducers,
    'spark.executor.instances': 1,
    'spark.executor.cores': SPARK_SLOTS,
    'spark.executor.memory': `${SPARK_SLOTS * TASK_MB - SPARK_OVERHEAD_MB}m`,
    'spark.yarn.am.memory': '512m',
    'spark.yarn.am.memoryOverhead': `${APP_MASTER_MB - 512}m`,
    'spark.driver.memory': '2g',
    // As the cluster's settings do for MapReduce, these keep start-up short.
    'spark.yarn.am.extraJavaOptions': '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
    'spark.driver.extraJavaOptions': '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
    'spark.executor.extraJavaOptions': '-XX:+UseParallelGC',
    'spark.yarn.report.interval': '200ms',
    'spark.ui.enabled': false,
    'spark.log.level': 'WARN',
  };
  return [
    'env',
    `SPARK_HOME=${folder}/pyspark`,
    `${folder}/pyspark/bin/spark-submit`,
    ...['--master', 'yarn', '--class', 'SparkJoin'],
    ...Object.entries(settings).flatMap(([name, value]) => ['--conf', `${name}=${value}`]),
    `${folder}/spark.jar`,
    ...[job.left, job.right].flatMap((table) => [pathOf(folder, table), table.columns.join()]),
    outputIn(folder),
    job.left.format,
    query.replace('SELECT ', `SELECT ${hint}`),
  ];
}
