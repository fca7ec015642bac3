// The arguments for Hadoop Streaming, as a pure function: the runner submits them and --explain shows them.
import { BULK_TRANSFER } from '../../storage/hadoop/client.js';
import { PARTITION_DIGITS } from '../../tasks/shuffle-records.js';

export const LAUNCHER_FILE = 'mrjoin-launch';
export const SPEC_FILE = 'mrjoin-job';

export interface StreamingJob {
  name: string;
  adapter: string;
  /** What every task gets in its working folder, as it is or unpacked. `path#name` gives it another name there. */
  files: string[];
  archives: string[];
  /** The local file that lists each mapper's ranges. */
  splits: string;
  output: string;
  /** The folder where a task that fails leaves its error. */
  faults: string;
  /** Zero for a map-only job. */
  reducers: number;
  /** How much of a container its JVM may take as heap. The rest is Node's. */
  heapShare: number;
  /** Tasks reach a store by TLS, whose ciphers are slow until the JVM has optimized them. */
  mayUseTls: boolean;
  properties: Record<string, string>;
}

export function streamingArguments(job: StreamingJob): string[] {
  const { reducers, archives } = job;
  const properties = {
    'mapreduce.job.name': job.name,
    'mapreduce.job.heap.memory-mb.ratio': job.heapShare.toFixed(2),
    // The adapter puts these two before the site's own options.
    'mrjoin.am.java.opts': SMALL_RESERVATIONS,
    'mrjoin.task.java.opts': job.mayUseTls ? SMALL_RESERVATIONS : `${SMALL_RESERVATIONS} ${LATE_OPTIMIZER}`,
    'mapreduce.map.env.GLIBC_TUNABLES': ONE_ARENA,
    'mapreduce.reduce.env.GLIBC_TUNABLES': ONE_ARENA,
    ...BULK_TRANSFER,
    ...job.properties,
    // The result depends on those below, so they come after the user's.
    'mapreduce.job.reduces': String(reducers),
    'mapreduce.fileoutputcommitter.marksuccessfuljobs': 'true',
    // The adapter writes an attempt's files into the work folder that this committer gives it.
    'mapred.output.committer.class': 'org.apache.hadoop.mapred.FileOutputCommitter',
    'mrjoin.faults': job.faults,
    ...CHANNELS,
    ...(reducers > 0 && SHUFFLE),
  };
  // Hadoop's name for what -libjars gives, which would replace it.
  const jars = [job.adapter, ...(job.properties.tmpjars ? [job.properties.tmpjars] : [])];
  const task = (program: string): string => `/bin/sh ${LAUNCHER_FILE} ${program} --job @${SPEC_FILE}`;
  return [
    ...Object.entries(properties).flatMap(([name, value]) => ['-D', `${name}=${value}`]),
    ...['-libjars', jars.join(','), '-files', job.files.join(',')],
    ...(archives.length > 0 ? ['-archives', archives.join(',')] : []),
    ...['-inputformat', 'mrjoin.RangeInputFormat', '-input', `file://${job.splits}`],
    // Tasks write their files through the adapter, so Hadoop's own writer is never to make one.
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
 * A task's JVM mostly moves bytes, and would spend a third of its time optimizing code that it has finished with. What
 * is really hot, such as the sort, still passes these thresholds, which are 50 times the usual.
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

/** A record is a key with no value, and its first bytes name its partition. */
const SHUFFLE = {
  'stream.reduce.input': 'keyonlytext',
  'mapreduce.partition.binarypartitioner.left.offset': '0',
  'mapreduce.partition.binarypartitioner.right.offset': String(PARTITION_DIGITS - 1),
};
