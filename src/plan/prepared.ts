// A job once its tables have been sniffed, and the steps that both kinds of job take to get there.
import type { ByteText } from '../base/text.js';
import { isCsvName, isTblName } from '../formats/delimited/delimiter.js';
import { type Dialect, dialectOf, isCsv, quotingOf } from '../formats/delimited/dialect.js';
import type { SniffedTable } from '../formats/delimited/sniff.js';
import type { Field, FormatSpec, Scan } from '../formats/format.js';
import type { Job } from '../operators/job.js';
import type { Spec } from '../options/spec.js';
import { DEFAULT_NULL } from '../rules/keys.js';
import { expectedSize, sum, type TableInput } from './inputs.js';

export interface PreparedTable extends TableInput {
  /** From its first rows: the usual length of a row, and of the key and the fields that are taken from it. */
  rowBytes: number;
  scannedBytes: number;
}

export interface Prepared<Kind extends Job = Job> {
  job: Kind;
  tables: PreparedTable[];
  /** The header of the result, then of each table's unmatched rows. */
  headers: (ByteText[] | undefined)[];
  /** What a missing cell of the result is written as. */
  nullMarker: ByteText;
  /** What the tables are joined on, as the report says it. */
  condition: string;
  notes: string[];
}

export const nullMarkerOf = (spec: Spec, { delimiter }: Dialect): ByteText =>
  spec.nullMarker ?? (isCsv(delimiter) ? '' : DEFAULT_NULL);

export const delimited = (dialect: Dialect): FormatSpec => ({ name: 'delimited', dialect });

export const scanOf = ({ dialect, key, names }: SniffedTable, spec: Spec, fields: Field[]): Scan => ({
  format: delimited(dialect),
  key,
  width: names?.length,
  nullMarker: nullMarkerOf(spec, dialect),
  fields,
});

/** The option or a file's name decides its format; failing that, it has that of the table that it comes from. */
export function outputDialect({ dialect }: SniffedTable, path = '', format?: 'csv' | 'tsv'): Dialect {
  if (format === 'csv' || (!format && isCsvName(path))) return dialectOf(',');
  if (format === 'tsv' || /\.(tsv|tab)(\.gz)?$/i.test(path)) return dialectOf('\t');
  const delimiter = isTblName(path) || /\.psv(\.gz)?$/i.test(path) ? '|' : dialect.delimiter;
  if (!isCsv(delimiter)) return dialectOf('\t');
  return { ...dialectOf(delimiter), quoting: delimiter === dialect.delimiter ? quotingOf(dialect) : 'csv' };
}

/** For a table that has no rows to go by. */
const USUAL_ROW_BYTES = 50;

export function withSizes(input: TableInput, { sample }: SniffedTable, { key, fields }: Scan): PreparedTable {
  const mean = (lengths: number[]): number => (lengths.length === 0 ? USUAL_ROW_BYTES : sum(lengths) / lengths.length);
  const ranges = [...key.map((column) => [column, column + 1]), ...fields.flatMap((field) => field.ranges)];
  const bytesIn = (cells: ByteText[]): number =>
    sum(ranges.map(([from, to]) => cells.slice(from, to).join().length + 1));
  return {
    ...input,
    rowBytes: mean(sample.map(({ text }) => text.length + 1)),
    scannedBytes: mean(sample.map(({ cells }) => bytesIn(cells))),
  };
}

export const expectedRows = (table: PreparedTable): number => expectedSize(table) / table.rowBytes;
