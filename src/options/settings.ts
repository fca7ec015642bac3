// Checks the options that say where and how a job runs, such as --runner and --memory, and fills in their defaults.
import { availableParallelism, tmpdir, totalmem } from 'node:os';
import { addressLimit } from '../base/address-limit.js';
import { usageError } from '../base/errors.js';
import { DEFAULT_MAX_ROW_BYTES, type Tuning, tuningFrom } from '../base/tuning.js';
import { formatNamed } from '../formats/registry.js';
import { isHadoopPath } from '../storage/schemes.js';
import type { JoinOptions, Request } from './options.js';
import { checkOutputName } from './output-names.js';
import { type PlainOptions, plainOptions } from './plain-options.js';
import { allTables } from './steps.js';
import { RUNNERS, STRATEGIES } from './table.js';
import { oneOf, parseSize, wholeNumber } from './values.js';

export interface Settings extends PlainOptions<'settings'> {
  runner: (typeof RUNNERS)[number];
  strategy: (typeof STRATEGIES)[number];
  memory: number;
  threads: number;
  tempDir: string;
  maxRowBytes: number;
  tuning: Tuning;
  sorted: boolean;
  reducers?: number;
  properties: Record<string, string>;
}

/** Each thread needs memory for its own buffers, and one disk can seldom keep more than 8 threads busy. */
const MOST_DEFAULT_THREADS = 8;
const MB = 1 << 20;
/** The highest value of --max-row-size. A row has to fit in one JavaScript string even after it has been escaped. */
const LARGEST_ROW_LIMIT = 96 << 20;

/** Returns the default of --memory: 1g, or half of the machine's or the container's memory if that is less. */
function defaultMemory(): number {
  // Node gives 0, undefined or a huge number where no container sets a limit.
  // Node and WebAssembly reserve far more addresses than they use, so only a quarter of `ulimit -v` counts.
  const available = Math.min(totalmem(), process.constrainedMemory() || Infinity, addressLimit() / 4);
  return Math.min(1024, Math.floor(available / 2 / MB)) * MB;
}

export function checkSettings(request: Request): Settings {
  const { options } = request;
  const joins = [options as JoinOptions, ...((options as JoinOptions).with ?? [])];
  const outputs = [
    ['-o', options.output] as const,
    ...joins.flatMap((own) => [
      ['--unmatched-left', own.unmatchedLeft] as const,
      ['--unmatched-right', own.unmatchedRight] as const,
    ]),
  ];
  const usesHadoop = [...allTables(request), ...outputs.map(([, path]) => path)].some(isHadoopPath);
  const runner = oneOf(options.runner ?? (usesHadoop ? 'hadoop' : 'local'), RUNNERS, '--runner');
  const strategy = oneOf(options.strategy ?? 'auto', STRATEGIES, '--strategy');
  const { 'mapreduce.job.reduces': reduces, ...properties } = options.properties ?? {};
  const reducersText = options.reducers ?? reduces;
  const reducers = reducersText === undefined ? undefined : wholeNumber(reducersText, '--reducers', 1, 10_000);
  const maxRowBytes = parseSize(options.maxRowSize ?? DEFAULT_MAX_ROW_BYTES, '--max-row-size');
  const sorted = options.sorted ?? false;
  for (const [option, path] of [...outputs, ['--report', options.report] as const]) {
    if (typeof path === 'string') checkOutputName(path, option, !isHadoopPath(path));
    const said = option === '-o' ? options.outputFormat?.toLowerCase() : undefined;
    if (!isHadoopPath(path) || (said ?? formatNamed(String(path))) !== 'xlsx') continue;
    throw usageError(
      `${option} ${path} would be a folder of parts, and a workbook is one file`,
      'Give the workbook a path on this machine.',
    );
  }

  const hadoopOnly =
    reducers ?? options.node ?? options.nodeArchive ?? Object.keys(properties).find((name) => name !== 'joinType');
  if (runner === 'local' && hadoopOnly !== undefined) {
    throw usageError(
      '-D, --reducers, --node and --node-archive are for Hadoop',
      'Add --runner hadoop, or leave them out.',
    );
  }
  if (runner === 'hadoop' && strategy === 'partition') {
    throw usageError(
      '--strategy partition is for one machine',
      'On Hadoop, use repartition: the shuffle does the same work.',
    );
  }
  if (sorted && (reducers ?? 1) > 1) {
    throw usageError('--sorted needs all keys in one reducer', 'Leave out --reducers or --sorted.');
  }
  if (isHadoopPath(options.report)) throw usageError('--report writes a local file', 'Give it a path on this machine.');
  if (maxRowBytes > LARGEST_ROW_LIMIT) throw usageError('--max-row-size is too large', 'It can be 96m at most.');

  return {
    ...plainOptions('settings', options),
    runner,
    strategy,
    memory: parseSize(options.memory ?? defaultMemory(), '--memory'),
    threads: wholeNumber(options.threads ?? Math.min(availableParallelism(), MOST_DEFAULT_THREADS), '--threads', 1, 64),
    tempDir: options.tempDir ?? tmpdir(),
    maxRowBytes,
    tuning: tuningFrom(process.env.MRJOIN_TUNING),
    sorted,
    reducers,
    properties,
  };
}
