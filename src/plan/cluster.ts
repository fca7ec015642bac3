// Lets the planner hand its questions about a large table on Hadoop to the cluster. See `tasks/surveys/survey.ts`.
import type { Scope } from '../base/scope.js';
import { sum } from '../base/sum.js';
import type { FormatSpec } from '../formats/format.js';
import type { TypedTable } from '../formats/typed/table.js';
import { limitOf } from '../storage/hadoop/limits.js';
import type { Source } from '../storage/source.js';
import type { Question } from '../tasks/task-spec.js';
import type { TableInput } from './inputs.js';

export interface Cluster {
  /**
   * Runs a Hadoop job for the planner in which mappers read the rows of these files. A large file is divided among
   * several mappers.
   */
  survey<Answer, Asked extends Question = Question>(
    question: Asked,
    sources: Source[],
    format: FormatSpec,
  ): Promise<Answer>;
  /**
   * Runs a Hadoop job for the planner in which each file goes whole to one mapper, which can read any part of it. Empty
   * files are left out.
   */
  surveyFiles<Answer, Asked extends Question = Question>(
    question: Asked,
    sources: Source[],
    format?: FormatSpec,
  ): Promise<Answer>;
}

/**
 * Maps each run to the Hadoop cluster on which its planner may start jobs that inspect tables. A run under --explain
 * has no entry, and neither has `mrjoin suggest`.
 */
export const clusters = new WeakMap<Scope, Cluster>();

type TableFiles = Pick<TableInput, 'sources' | 'run'>;

/**
 * Tells whether a Hadoop job could inspect the table for the planner. The local runner reads every file itself, even
 * one that lies on Hadoop.
 */
const isOnHadoop = ({ sources, run }: TableFiles): boolean =>
  run?.sizes.runner !== 'local' && sources.every(({ remote }) => remote);

/** Returns the run's cluster, if it has one whose tasks can read all the files of the table. */
export const clusterFor = (table: TableFiles): Cluster | undefined =>
  table.run && isOnHadoop(table) ? clusters.get(table.run.scope) : undefined;

/** Tells whether the table is on Hadoop, and has more files than the driver should open. */
export const hasManyFiles = (table: TableFiles): boolean =>
  table.sources.length > mostOpened(table) && isOnHadoop(table);

/** Tells whether the table is on Hadoop, and has more bytes than the driver should read through. */
export const isTooLargeToRead = (table: TableFiles): boolean =>
  isOnHadoop(table) &&
  sum(table.sources.map(({ expectedSize }) => expectedSize)) >
    limitOf('mrjoin.driver.bytes', table.run?.sizes.properties);

const mostOpened = ({ run }: TableFiles): number => limitOf('mrjoin.driver.files', run?.sizes.properties);

/**
 * Returns an evenly spread sample of the table's files, starting with the first. It has at most `most` files, and no
 * more than the driver may open.
 */
export function sampledFiles(table: TableFiles, most = Infinity): Source[] {
  const filled = table.sources.filter(({ storedSize }) => storedSize !== 0);
  const stride = Math.ceil(filled.length / Math.min(most, mostOpened(table)));
  return filled.filter((_, index) => index % stride === 0);
}

/** Estimates a typed table's row count and column sizes by multiplying those of a sample by `factor`. */
export function scaledUp(sample: TypedTable, factor: number): TypedTable {
  const scaled = (count: number): number => Math.ceil(count * factor);
  return { ...sample, rowCount: scaled(sample.rowCount), textBytes: sample.textBytes.map(scaled) };
}
