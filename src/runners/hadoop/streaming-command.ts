// The arguments of `hadoop jar`, as a pure function: the runner spawns them and --explain shows them.
import { isCsv } from '../../formats/delimited/dialect.js';
import { longestHead } from '../../formats/delimited/head.js';
import { KEY_PARTITIONER } from '../../tasks/job-checks.js';
import type { TaskSpec } from '../../tasks/task-spec.js';

export interface StreamingJob {
  jar: string;
  name: string;
  spec: TaskSpec;
  /** The option that holds the spec: a word, or `@` and the name of a shipped file. */
  jobArgument: string;
  /** Local files that every task gets in its working folder. */
  files: string[];
  /** A shipped script that starts node, where the one on PATH will not do. */
  launcher?: string;
  nodeArchive?: string;
  output: string;
  /** Zero for a map-only job. */
  reducers: number;
  /** The driver reads the output back, so it may not be compressed. */
  readBack: boolean;
  properties: Record<string, string>;
}

export const NODE_FOLDER = 'mrjoin-node';

export function streamingArguments(job: StreamingJob): string[] {
  const { spec, reducers, launcher, nodeArchive } = job;
  const properties = {
    'mapreduce.job.name': job.name,
    ...job.properties,
    // The result depends on those below, so they come after the user's.
    'mapreduce.job.reduces': String(reducers),
    ...(reducers === 0 ? { 'stream.map.output': 'keyonlytext' } : SECONDARY_SORT),
    'stream.reduce.output': 'keyonlytext',
    ...(job.readBack ? { 'mapreduce.output.fileoutputformat.compress': 'false' } : {}),
    ...splitSettings(spec, job.properties),
  };
  const task = (program: string): string =>
    [...(launcher ? [launcher] : []), program, '--job', job.jobArgument].join(' ');
  return [
    'jar',
    job.jar,
    ...Object.entries(properties).flatMap(([name, value]) => ['-D', `${name}=${value}`]),
    '-files',
    job.files.join(','),
    ...(nodeArchive ? ['-archives', `${nodeArchive}#${NODE_FOLDER}`] : []),
    ...[...new Set(spec.files.flat().map(({ path }) => path))].flatMap((path) => ['-input', path]),
    ...['-output', job.output, '-mapper', task('mrjoin-map')],
    ...(reducers === 0 ? [] : ['-reducer', task('mrjoin-reduce'), '-partitioner', KEY_PARTITIONER]),
    // Each of glibc's arenas maps 64 MB, which counts against YARN's limit on virtual memory.
    ...['-cmdenv', 'MALLOC_ARENA_MAX=1'],
  ];
}

/** The whole line is sorted on, so that a key's rows come in the order that the reducer would put them in. */
const SECONDARY_SORT = {
  'stream.map.output': 'keyonlytext',
  'stream.reduce.input': 'keyonlytext',
  'mapreduce.partition.keypartitioner.options': '-k1,1',
};

const LEAST_SPLIT = 'mapreduce.input.fileinputformat.split.minsize';
/** A task takes longer to start than to map a block of 128 MB. */
const USUAL_SPLIT_BYTES = 256 << 20;

function splitSettings({ job }: TaskSpec, properties: Record<string, string>): Record<string, string> {
  const dialects = job.tables.flatMap(({ format }) => (format.name === 'delimited' ? [format.dialect] : []));
  // A split could start inside a quoted cell, and Hadoop's usual line ends would drop a carriage return from one.
  if (dialects.some(({ delimiter }) => isCsv(delimiter))) {
    return { [LEAST_SPLIT]: '9223372036854775807', 'textinputformat.record.delimiter': '\n' };
  }
  // Only a file's first split drops titles and headers, so it has to hold them all.
  const preambles = dialects.map(
    ({ preambleBytes, skip, header, edgeHeader }) =>
      preambleBytes ?? (skip > 0 || header || edgeHeader ? longestHead(job.maxRowBytes) : 0),
  );
  const wanted = Number(properties[LEAST_SPLIT] ?? ('mapreduce.job.maps' in properties ? 1 : USUAL_SPLIT_BYTES));
  return { [LEAST_SPLIT]: String(Math.max(...preambles, wanted || 1)) };
}
