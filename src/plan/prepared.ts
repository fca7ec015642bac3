// Describes a job whose tables have been sniffed, with the scan of each table and an estimate of its size.

import { NULL_CELL } from '../base/escapes.js';
import { sum } from '../base/sum.js';
import type { ByteText } from '../base/text.js';
import { columnsOf, type Field, type FormatSpec, type Scan } from '../formats/format.js';
import { CELLS } from '../formats/spelling.js';
import type { Job } from '../operators/job.js';
import type { Spec } from '../options/spec.js';
import { rangesOf } from '../rules/layout.js';
import type { Role } from '../rules/ordered/ranges.js';
import { expectedSize, type TableInput } from './inputs.js';
import { nullMarkerOf, spelledText } from './outputs.js';
import type { SniffedTable } from './sniffed.js';

export interface PreparedTable extends TableInput {
  /**
   * `rowBytes` is the mean length of the table's first rows, and `scannedBytes` is the mean length of the key and the
   * fields that are read from a row.
   */
  rowBytes: number;
  scannedBytes: number;
  /**
   * The share of the table's first rows that its filter keeps. It is estimated only if the unfiltered tables do not fit
   * in memory.
   */
  selectivity?: number;
}

/**
 * A scan of only the columns that an as-of or a range join compares in one of the user's tables. An error uses it to
 * find the line of a bad value.
 */
export interface ValueSource {
  input: TableInput;
  scan: Scan;
  role: Role;
}

/**
 * Links a cell that an expression reads to its file, so that an error about a bad cell can find its line. It has the
 * user's table, a scan of just that column, and the number of the cell's field in the row that the expression reads.
 */
export interface CellSource {
  input: TableInput;
  scan: Scan;
  field: number;
}

export interface Prepared<Kind extends Job = Job> {
  job: Kind;
  tables: PreparedTable[];
  /** The header of the result, followed by the header for each table's unmatched rows. */
  headers: (ByteText[] | undefined)[];
  /** The text that is written for a null in the result. */
  nullMarker: ByteText;
  /** The join condition as the report shows it. */
  condition: string;
  /** The conditions that are applied as each table is read, and to the finished rows, as the user wrote them. */
  filters?: { tables: ByteText[][]; result: ByteText[] };
  notes: string[];
  /** The tables to whose scan a part of --where has been moved. */
  filteredEarly?: number[];
  valueSources?: ValueSource[];
  /**
   * The table and the column of each cell that an expression reads after the join. Joined rows have no line numbers, so
   * an error about a bad cell searches that column to find the line.
   */
  cellSources?: CellSource[];
}

/** Returns the text that stands for a null among a table's scanned cells. */
export const tableMarker = ({ typed, dialect }: SniffedTable, spec: Spec): ByteText =>
  typed ? NULL_CELL : nullMarkerOf(spec, dialect);

export function scanOf(sniffed: SniffedTable, spec: Spec, fields: Field[]): Scan {
  const { dialect, key, names, typed, folder } = sniffed;
  const withNull = (field: Field): Field =>
    field.spelling.style === 'cells'
      ? field
      : { ...field, nullCell: spelledText(nullMarkerOf(spec, field.spelling), field.spelling) };
  const format: FormatSpec = typed
    ? { ...typed.spec, wanted: wantedColumns(sniffed, fields) }
    : { name: 'delimited', dialect };
  return {
    format: folder ? { ...format, folder } : format,
    key,
    width: names?.length ?? typed?.spec.columns.length,
    nullMarker: tableMarker(sniffed, spec),
    fields: typed || folder ? fields.map(withNull) : fields,
  };
}

/** Returns a scan that gives each of these columns as a field of plain text. */
export function scanOfCells({ sniffed, spec }: { sniffed: SniffedTable; spec: Spec }, columns: number[]): Scan {
  const fields = columns.map((column) => ({ ranges: rangesOf([column]), spelling: CELLS, filler: NULL_CELL }));
  return scanOf(sniffed, spec, fields);
}

function wantedColumns({ key, names, types = [] }: SniffedTable, fields: Field[]): number[] {
  const columns = [...key, ...fields.flatMap((field) => columnsOf(field, (names ?? types).length))];
  return [...new Set(columns)].sort((a, b) => a - b);
}

/** The row length that is assumed for a table with no rows to measure. */
const USUAL_ROW_BYTES = 50;
const MEASURED_ROWS = 100;

export function withSizes(input: TableInput, sniffed: SniffedTable, { key, fields }: Scan): PreparedTable {
  const { sample, typed } = sniffed;
  if (typed) {
    const { rowCount, textBytes, spec } = typed;
    const bytesOf = (columns: number[]) => sum(columns.map((column) => (textBytes[column] ?? 0) + rowCount));
    const textSize = bytesOf([...spec.columns.keys()]);
    const scanned = bytesOf([...key, ...fields.flatMap((field) => columnsOf(field, spec.columns.length))]);
    const perRow = (bytes: number): number => (rowCount > 0 && bytes > 0 ? bytes / rowCount : USUAL_ROW_BYTES);
    return { ...input, textSize, rowBytes: perRow(textSize), scannedBytes: perRow(scanned) };
  }
  const mean = (lengths: number[]): number => (lengths.length === 0 ? USUAL_ROW_BYTES : sum(lengths) / lengths.length);
  const ranges = [...key.map((column) => [column, column + 1]), ...fields.flatMap((field) => field.ranges)];
  const bytesIn = (cells: ByteText[]): number =>
    sum(ranges.map(([from, to]) => cells.slice(from, to).join().length + 1));
  return {
    ...input,
    rowBytes: mean(sample.map(({ text }) => text.length + 1)),
    scannedBytes: mean(sample.slice(0, MEASURED_ROWS).map(({ cells }) => bytesIn(cells))),
  };
}

export const expectedRows = (table: PreparedTable): number => expectedSize(table) / table.rowBytes;
