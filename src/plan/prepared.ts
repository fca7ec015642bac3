// A job once its tables have been looked at, and the steps that both kinds of job take to get there.

import { usageError } from '../base/errors.js';
import { type ByteText, toByteText } from '../base/text.js';
import { isCsvName, parseDelimiter } from '../formats/delimited/delimiter.js';
import { isCsv } from '../formats/delimited/dialect.js';
import { type Settled, settleTable, type TableWishes } from '../formats/delimited/sniff.js';
import type { CommonOptions } from '../options/options.js';
import { isHdfs, type Settings, suggest, wholeNumber } from '../options/settings.js';
import { parseNullMarker } from '../options/values.js';
import type { ColumnRef } from '../rules/columns.js';
import type { Job, Table } from '../rules/job.js';
import { DEFAULT_NULL, type KeyRules } from '../rules/keys.js';
import { sum, type TableInput } from './inputs.js';

export interface PreparedTable extends TableInput {
  /** From its first rows: the usual length of a row and of a key. */
  rowBytes: number;
  keyBytes: number;
}

export interface Prepared<Kind extends Job = Job> {
  job: Kind;
  tables: PreparedTable[];
  /** The header of the result, then of each table's unmatched rows. */
  headers: (ByteText[] | undefined)[];
  notes: string[];
}

export const parseSkip = (lines: number, option: string): number => wholeNumber(lines, option, 0, 100_000);

export function tableWishes(
  options: CommonOptions,
  key: ColumnRef[],
  header: boolean,
  settings: Settings,
): TableWishes {
  if (options.comment !== undefined && !/^[^\r\n]+$/.test(options.comment)) {
    throw usageError(
      '--comment is empty or holds a line break',
      "Give the text that comment lines start with, such as '#'.",
    );
  }
  return {
    key,
    header,
    delimiter: options.delimiter === undefined ? undefined : parseDelimiter(options.delimiter),
    skip: parseSkip(options.skip ?? 0, '--skip'),
    comment: options.comment === undefined ? undefined : toByteText(options.comment),
    literalQuotes: options.literalQuotes ?? false,
    edges: false,
    maxRowBytes: settings.maxRowBytes,
    suggest,
  };
}

/** Files in HDFS each cost a JVM to look at, so only the first is; their headers are checked as they are read. */
export const settle = (input: TableInput, wishes: TableWishes): Promise<Settled> =>
  settleTable(input.name, input.sources, wishes, !isHdfs(input.name));

export function nullMarker(options: CommonOptions, delimiter: string): ByteText {
  return parseNullMarker(options.null ?? (isCsv(delimiter) ? '' : DEFAULT_NULL));
}

export const tableOf = ({ dialect, key, names }: Settled, options: CommonOptions): Table => ({
  dialect,
  key,
  width: names?.length,
  nullMarker: nullMarker(options, dialect.delimiter),
  keepsQuotes: !isCsv(dialect.delimiter),
});

export const keyRules = ({ trim, ignoreCase, numeric }: CommonOptions, settled: Settled[]): KeyRules => ({
  trim,
  ignoreCase,
  numeric,
  escaped: settled.some(({ dialect }) => isCsv(dialect.delimiter)),
});

/** A file's name decides its format; failing that, it has the format of the table that it comes from. */
export function delimiterFor(path: unknown, like: Settled, format?: string): string {
  const name = typeof path === 'string' ? path : '';
  const chosen = format?.toLowerCase() ?? (isCsvName(name) ? 'csv' : /\.tsv(\.gz)?$/i.test(name) ? 'tsv' : undefined);
  if (chosen) return chosen === 'csv' ? ',' : '\t';
  return isCsv(like.dialect.delimiter) ? like.dialect.delimiter : '\t';
}

export function withSizes(input: TableInput, { sample, key }: Settled): PreparedTable {
  const mean = (lengths: number[]): number => (lengths.length === 0 ? 50 : sum(lengths) / lengths.length);
  return {
    ...input,
    rowBytes: mean(sample.map(({ text }) => text.length + 1)),
    keyBytes: mean(sample.map(({ cells }) => sum(key.map((column) => (cells[column]?.length ?? 0) + 1)))),
  };
}

export const wantsExamples = ({ quiet, report }: CommonOptions): boolean => !quiet || report !== undefined;
