// What the driver tells its mappers and reducers: one spec for the whole job, in the option --job, and a label for each
// file that a mapper reads. Every task loads the spec, so whatever concerns a single file belongs in its label.

import { readFileSync } from 'node:fs';
import { usageError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import type { RowSizes } from '../base/tuning.js';
import type { FormatSpec } from '../formats/format.js';
import type { ExchangePlan } from '../operators/exchange/exchange.js';
import type { Job, JoinJob } from '../operators/job.js';
import type { ByteRange } from '../storage/file-system.js';

/** The names of the files that the driver ships to the tasks. */
export const BUILD_FILE = 'mrjoin-build';
export const FILTER_FILE = 'mrjoin-filter';

export type JobWork =
  /** Mappers sample the tables for the split points between partitions. */
  | ({ task: 'sample' } & ExchangePlan)
  /** Mappers send the rows to partitions, and reducers join those. */
  | ({ task: 'route'; hasFilter?: boolean } & ExchangePlan)
  /** One mapper writes the loose ends, which are the rows whose outcome no single reducer could decide. */
  | ({ task: 'settle' } & ExchangePlan)
  /** Mappers join their rows to a shipped build side. */
  | { task: 'probe'; job: JoinJob }
  /** Mappers convert rows from the internal row format to the result's format. */
  | { task: 'write'; job: Job };

/**
 * What a survey (a Hadoop job that inspects a table for the planner) asks, as plain data. Each kind has further
 * properties, and a file in `surveys/`.
 */
export interface Question extends RowSizes {
  kind: 'schemas' | 'headers' | 'row groups' | 'row starts' | 'width' | 'JSON keys';
}

/** Mappers answer a question about a table's files, and one reducer merges their answers. */
export interface SurveyWork {
  task: 'survey';
  question: Question;
  /** The table's format, if it is known already. */
  format?: FormatSpec;
}

export interface Reporting {
  /**
   * The number of reducers to which the mappers send their reports, if they do. The driver then reads only the
   * reducers' sums.
   */
  reportReducers?: number;
  /** The channels of unmatched rows that stay on Hadoop, and that tasks therefore write as finished part files. */
  partChannels?: number[];
}

export type TaskSpec = (JobWork | SurveyWork) & Reporting;

/** What a mapper has to know about one of the files that it reads. */
export interface FileLabel {
  name: string;
  table: number;
  /** Whether the file lacks a header, because the table's header is in another file. */
  headerless?: boolean;
  /** The encoding from which the file has to be decoded. */
  encoding?: string;
  /** The values of the file's partition columns, as the table's transaction log gives them. */
  partitionValues?: (ByteText | null)[];
  /** The row groups that are read, if a condition rules out the others. */
  keptGroups?: ByteRange[];
  /**
   * Byte offsets in the file. A survey job finds the last row that starts at or before each, so that the file can be
   * divided there.
   */
  places?: number[];
}

/** Encodes a job's spec as one word of base64url, which no shell and no job property can alter. */
export function encodeSpec(spec: TaskSpec): string {
  return Buffer.from(JSON.stringify(spec, withoutFileDetails)).toString('base64url');
}

/**
 * A replacer for `JSON.stringify` that keeps a job's spec small, by leaving out the partition values and the row groups
 * that a table's format lists for each file. `takeFileDetails` restores them for the file that a mapper reads.
 */
function withoutFileDetails(member: string, value: unknown): unknown {
  if (member !== 'format' || typeof value !== 'object' || !value || !('columns' in value)) return value;
  const { log, keptGroups, ...format } = value as FormatSpec & { log?: object; keptGroups?: object };
  return { ...format, log: log && { ...log, values: {} }, keptGroups: keptGroups && {} };
}

/**
 * Copies a file's partition values and row groups from its label into the table's format, before the mapper reads the
 * file. The job's spec was shipped without them.
 */
export function takeFileDetails(format: FormatSpec, { name, partitionValues, keptGroups }: FileLabel): void {
  if (!('columns' in format)) return;
  if (partitionValues && format.log) format.log.values[name] = partitionValues;
  if (keptGroups && format.keptGroups) format.keptGroups[name] = keptGroups;
}

/** Reads a job's spec from the value of --job, which is `@` followed by the name of a file. */
export function decodeSpec(argument: string): TaskSpec {
  try {
    const spec = JSON.parse(Buffer.from(readFileSync(argument.slice(1), 'latin1'), 'base64url').toString()) as TaskSpec;
    if (spec.task === 'survey' || (spec.task && spec.job)) return spec;
  } catch {
    // Any failure to read or parse the file that --job names is reported by the usage error below.
  }
  throw usageError('--job is not a job that mrjoin wrote', 'Leave it out. Only the tasks that mrjoin starts take it.');
}
