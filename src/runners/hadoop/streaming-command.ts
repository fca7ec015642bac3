// Builds the arguments for Hadoop Streaming, with no side effects, so that --explain shows the same ones that the
// runner submits.
import { BULK_TRANSFER } from '../../storage/hadoop/client.js';
import { PARTITION_DIGITS } from '../../tasks/shuffle-records.js';

export const LAUNCHER_FILE = 'mrjoin-launch';
export const SPEC_FILE = 'mrjoin-job';

export interface StreamingJob {
  name: string;
  adapter: string;
  /**
   * The files and the archives that every task gets in its working folder. Hadoop unpacks the archives, and `path#name`
   * gives either another name there.
   */
  files: string[];
  archives: string[];
  /** The local file that lists each mapper's ranges. */
  splits: string;
  output: string;
  /** The folder where a task that fails leaves its error. */
  faults: string;
  /** The number of reducers, which is zero for a map-only job. */
  reducers: number;
  /** The share of a container's memory that its JVM may take as heap. The rest is left for Node. */
  heapShare: number;
  /** Whether tasks may reach their files over TLS, whose ciphers are slow until the JVM has optimized them. */
  mayUseTls: boolean;
  properties: Record<string, string>;
}

export function streamingArguments(job: StreamingJob): string[] {
  const { reducers, archives } = job;
  const properties = {
    'mapreduce.job.name': job.name,
    'mapreduce.job.heap.memory-mb.ratio': job.heapShare.toFixed(2),
    // mrjoin's Java adapter puts these JVM options, for the app master and for the tasks, before those that the
    // cluster's own configuration gives.
    'mrjoin.am.java.opts': SMALL_RESERVATIONS,
    'mrjoin.task.java.opts': job.mayUseTls ? SMALL_RESERVATIONS : `${SMALL_RESERVATIONS} ${LATE_OPTIMIZER}`,
    'mapreduce.map.env.GLIBC_TUNABLES': ONE_ARENA,
    'mapreduce.reduce.env.GLIBC_TUNABLES': ONE_ARENA,
    ...BULK_TRANSFER,
    ...job.properties,
    // The job's correctness depends on the following Hadoop properties, so they come after the user's and override
    // them.
    'mapreduce.job.reduces': String(reducers),
    'mapreduce.fileoutputcommitter.marksuccessfuljobs': 'true',
    // mrjoin's Java adapter writes the files of a task attempt into the work folder that this Hadoop committer
    // provides.
    'mapred.output.committer.class': 'org.apache.hadoop.mapred.FileOutputCommitter',
    'mrjoin.faults': job.faults,
    ...CHANNELS,
    ...(reducers > 0 && SHUFFLE),
  };
  // `tmpjars` is the property behind -libjars. The option would replace a value that the user has set, so that value is
  // added to its list.
  const jars = [job.adapter, ...(job.properties.tmpjars ? [job.properties.tmpjars] : [])];
  const task = (program: string): string => `/bin/sh ${LAUNCHER_FILE} ${program} --job @${SPEC_FILE}`;
  return [
    ...Object.entries(properties).flatMap(([name, value]) => ['-D', `${name}=${value}`]),
    ...['-libjars', jars.join(','), '-files', job.files.join(',')],
    ...(archives.length > 0 ? ['-archives', archives.join(',')] : []),
    ...['-inputformat', 'mrjoin.RangeInputFormat', '-input', `file://${job.splits}`],
    // Tasks write their files through mrjoin's Java adapter. -lazyOutput keeps Hadoop from creating empty part files of
    // its own.
    ...['-output', job.output, '-lazyOutput', '-mapper', task('mrjoin-map')],
    ...(reducers > 0 ? ['-reducer', task('mrjoin-reduce'), '-partitioner', PARTITIONER] : []),
    // This does for Node what ONE_ARENA does for the JVM, and also works with an older glibc or Hadoop.
    ...['-cmdenv', 'MALLOC_ARENA_MAX=1'],
  ];
}

/** A JVM reserves over a gigabyte for classes and code, which YARN may count against its container. */
const SMALL_RESERVATIONS = '-XX:CompressedClassSpaceSize=48m -XX:ReservedCodeCacheSize=64m';

/**
 * Each of glibc's arenas maps 64 MB, which counts against YARN's limit on virtual memory. A NodeManager forces its own
 * MALLOC_ARENA_MAX on a task's JVM, but this setting wins over that variable.
 */
const ONE_ARENA = 'glibc.malloc.arena_max=1';

/**
 * JVM options that raise the thresholds of the optimizing compiler to 50 times the usual. A task's JVM mostly moves
 * bytes, and would otherwise spend a third of its time optimizing code that it has finished with. Code that is really
 * hot, such as the sort, still passes them.
 */
const LATE_OPTIMIZER = [
  '-XX:Tier4InvocationThreshold=250000',
  '-XX:Tier4MinInvocationThreshold=30000',
  '-XX:Tier4CompileThreshold=750000',
  '-XX:Tier4BackEdgeThreshold=2000000',
].join(' ');

const CHANNELS = {
  'stream.io.identifier.resolver.class': 'mrjoin.ChannelReader$Resolver',
  'stream.map.input': 'ranges',
  'stream.map.output': 'channels',
  'stream.reduce.output': 'channels',
};

const PARTITIONER = 'org.apache.hadoop.mapred.lib.BinaryPartitioner';

/**
 * The properties of the shuffle. Each record is a key with no value, and Hadoop partitions on its first bytes, which
 * hold the partition's number.
 */
const SHUFFLE = {
  'stream.reduce.input': 'keyonlytext',
  'mapreduce.partition.binarypartitioner.left.offset': '0',
  'mapreduce.partition.binarypartitioner.right.offset': String(PARTITION_DIGITS - 1),
};
