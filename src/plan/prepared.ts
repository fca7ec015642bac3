// A job once its tables have been looked at, and the steps that both kinds of job take to get there.

import type { ByteText } from '../base/text.js';
import { isCsvName } from '../formats/delimited/delimiter.js';
import { isCsv } from '../formats/delimited/dialect.js';
import type { SniffedTable } from '../formats/delimited/sniff.js';
import type { Spec } from '../options/spec.js';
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

export function nullMarker(spec: Spec, delimiter: string): ByteText {
  return spec.nullMarker ?? (isCsv(delimiter) ? '' : DEFAULT_NULL);
}

export const tableOf = ({ dialect, key, names }: SniffedTable, spec: Spec): Table => ({
  dialect,
  key,
  width: names?.length,
  nullMarker: nullMarker(spec, dialect.delimiter),
  keepsQuotes: !isCsv(dialect.delimiter),
});

export const keyRules = ({ rules }: Spec, settled: SniffedTable[]): KeyRules => ({
  ...rules,
  escaped: settled.some(({ dialect }) => isCsv(dialect.delimiter)),
});

/** A file's name decides its format; failing that, it has the format of the table that it comes from. */
export function delimiterFor(path: unknown, like: SniffedTable, format?: string): string {
  const name = typeof path === 'string' ? path : '';
  const chosen = format?.toLowerCase() ?? (isCsvName(name) ? 'csv' : /\.tsv(\.gz)?$/i.test(name) ? 'tsv' : undefined);
  if (chosen) return chosen === 'csv' ? ',' : '\t';
  return isCsv(like.dialect.delimiter) ? like.dialect.delimiter : '\t';
}

export function withSizes(input: TableInput, { sample, key }: SniffedTable): PreparedTable {
  const mean = (lengths: number[]): number => (lengths.length === 0 ? 50 : sum(lengths) / lengths.length);
  return {
    ...input,
    rowBytes: mean(sample.map(({ text }) => text.length + 1)),
    keyBytes: mean(sample.map(({ cells }) => sum(key.map((column) => (cells[column]?.length ?? 0) + 1)))),
  };
}
