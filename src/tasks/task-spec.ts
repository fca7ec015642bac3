// What the driver tells its mappers and reducers, in the option --job.
import { readFileSync } from 'node:fs';
import { usageError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import type { Job } from '../operators/job.js';
import type { Point } from '../operators/ordered/cuts.js';
import type { Round } from '../rules/rounds.js';
import type { LocalFile } from '../storage/local/read.js';
import type { BlockShuffle } from './blocks/block-format.js';
import { ignoreHadoop } from './task.js';

/** Hot keys of one table, whose rows are dealt into shares. The other table's rows go to every share. */
export interface Spread {
  table: number;
  keys: ByteText[];
  shares: number;
}

/** What the mappers need to know to sample the tables of an as-of or a range join. */
export interface Survey {
  partitions: number;
  expectedRows: number[];
}

export interface TaskSpec {
  job: Job;
  /** Each table's files. A task on Hadoop has none, as it is handed its input. */
  files: LocalFile[][];
  round?: Round;
  /** The input is the job's result in the inner format, and the mapper only writes it in the result's own. */
  finishes?: boolean;
  /** A shipped file of the build side. The mapper then joins, and there is no reducer. */
  buildFile?: string;
  /** A shipped Bloom filter, for the rows of this table. */
  filter?: { table: number; file: string };
  spread?: Spread;
  blocks?: BlockShuffle;
  /** The mapper only samples its rows, and there is no reducer. */
  survey?: Survey;
  /** Where the partitions of an as-of or a range join meet. */
  cuts?: Point[];
  /** In a map-only join, whether the driver gets each mapper's match counts, or a reducer's sum. */
  matchCounts?: 'each' | 'summed';
  /** Without it the task is local, whatever its environment says. */
  onHadoop?: boolean;
}

/** One word of letters and digits, which no shell and no job property can alter. */
export const encodeSpec = (spec: TaskSpec): string => Buffer.from(JSON.stringify(spec)).toString('base64url');

/** Reads that word, or the file named after `@` that holds it. */
export function decodeSpec(argument: string): TaskSpec {
  const word = argument.startsWith('@') ? readFileSync(argument.slice(1), 'latin1') : argument;
  try {
    const spec = JSON.parse(Buffer.from(word, 'base64url').toString()) as TaskSpec;
    if (!spec.onHadoop) ignoreHadoop();
    if (spec.job && spec.files) return spec;
  } catch {
    // Whatever is wrong with it, the remedy is the same.
  }
  throw usageError('--job is not a job that mrjoin wrote', 'Copy it whole from the output of mrjoin --explain.');
}

/** The tag on the line of stderr that holds a task's error as JSON. */
export const FAULT_PREFIX = 'mrjoin-fault ';
