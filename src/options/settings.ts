// Checks the options that both kinds of job have.
import { availableParallelism, tmpdir } from 'node:os';
import { distance } from 'fastest-levenshtein';
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import type { Suggest } from '../rules/columns.js';
import { DEFAULT_MAX_ROW_BYTES, type Tuning, tuningFrom } from '../rules/job.js';
import { type JoinOptions, OUTPUT_FORMATS, type Request, RUNNERS, STRATEGIES } from './options.js';
import { parseSize } from './values.js';

export interface Settings {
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
  node?: string;
  nodeArchive?: string;
}

/** Each thread has buffers of its own, and one disk seldom feeds more than this. */
const MOST_DEFAULT_THREADS = 8;
/** A row has to fit in a string, with its escapes. */
const LARGEST_ROW_LIMIT = 96 << 20;

export const isHdfs = (path: unknown): path is `hdfs:${string}` => typeof path === 'string' && /^hdfs:\//i.test(path);

export const suggest: Suggest = (word, choices) => {
  const typed = word.toLowerCase();
  const letters = (text: string): string => [...text].sort().join('');
  // Two letters the wrong way round are one slip, but two edits.
  const slips = choices
    .map((choice) => choice.toLowerCase())
    .map((choice) => distance(typed, choice) - Number(letters(choice) === letters(typed)));
  const fewest = slips.reduce((least, count) => Math.min(least, count), Infinity);
  return fewest <= Math.max(1, word.length / 2.5) ? choices[slips.indexOf(fewest)] : undefined;
};

export function oneOf<Choice extends string>(value: string, choices: readonly Choice[], option: string): Choice {
  const choice = choices.find((candidate) => candidate === String(value).toLowerCase());
  if (choice !== undefined) return choice;
  const likely = /^[a-z]+$/i.test(value) ? suggest(value, [...choices]) : undefined;
  throw usageError(
    `${option} ${quoted(String(value))} is unknown`,
    `${likely ? `Did you mean ${likely}? ` : ''}Give one of ${choices.join(', ')}.`,
  );
}

export function wholeNumber(value: number | string, option: string, least: number, most: number): number {
  if (/^\d+$/.test(String(value)) && Number(value) >= least && Number(value) <= most) return Number(value);
  throw usageError(
    `${option} ${quoted(String(value))} is out of range`,
    `Give a whole number from ${least} to ${most}.`,
  );
}

export function checkSettings({ inputs, options }: Request): Settings {
  const { unmatchedLeft, unmatchedRight } = options as JoinOptions;
  const usesHdfs = [...inputs, options.output, unmatchedLeft, unmatchedRight].some(isHdfs);
  const runner = oneOf(options.runner ?? (usesHdfs ? 'hadoop' : 'local'), RUNNERS, '--runner');
  const strategy = oneOf(options.strategy ?? 'auto', STRATEGIES, '--strategy');
  const { 'mapreduce.job.reduces': reduces, ...properties } = options.properties ?? {};
  const reducersText = options.reducers ?? reduces;
  const reducers = reducersText === undefined ? undefined : wholeNumber(reducersText, '--reducers', 1, 10_000);
  const maxRowBytes = parseSize(options.maxRowSize ?? DEFAULT_MAX_ROW_BYTES, '--max-row-size');
  const sorted = options.sorted ?? false;
  if (options.outputFormat !== undefined) oneOf(options.outputFormat, OUTPUT_FORMATS, '--output-format');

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
  if (isHdfs(options.report)) throw usageError('--report writes a local file', 'Give it a path on this machine.');
  if (maxRowBytes > LARGEST_ROW_LIMIT) throw usageError('--max-row-size is too large', 'It can be 96m at most.');

  return {
    runner,
    strategy,
    memory: parseSize(options.memory ?? '1g', '--memory'),
    threads: wholeNumber(options.threads ?? Math.min(availableParallelism(), MOST_DEFAULT_THREADS), '--threads', 1, 64),
    tempDir: options.tempDir ?? tmpdir(),
    maxRowBytes,
    tuning: tuningFrom(process.env.MRJOIN_TUNING),
    sorted,
    reducers,
    properties,
    node: options.node,
    nodeArchive: options.nodeArchive,
  };
}
