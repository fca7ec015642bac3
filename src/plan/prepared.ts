// A job once its tables have been sniffed, and the steps that both kinds of job take to get there.

import { JoinError } from '../base/errors.js';
import { NULL_CELL } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import { isTblName } from '../formats/delimited/delimiter.js';
import { type Dialect, dialectOf, isCsv, quotingOf } from '../formats/delimited/dialect.js';
import { columnsOf, type Field, type FormatSpec, INNER, type Scan } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { endingOf, type FormatName, formatNamed, isBinary, isTypedName } from '../formats/registry.js';
import { type Spelling, spellCell, unspellableFault } from '../formats/spelling.js';
import { type ColumnType, STRING } from '../formats/typed/types.js';
import type { Job } from '../operators/job.js';
import type { Writing } from '../options/common-spec.js';
import type { Spec } from '../options/spec.js';
import { DEFAULT_NULL } from '../rules/keys.js';
import type { Role } from '../rules/ordered/ranges.js';
import { expectedSize, sum, type TableInput } from './inputs.js';
import type { SniffedTable } from './sniffed.js';

export interface PreparedTable extends TableInput {
  /** From its first rows: the usual length of a row, and of the key and the fields that are taken from it. */
  rowBytes: number;
  scannedBytes: number;
}

/** Ordered columns in the user's own table: a scan of just their cells. */
export interface ValueSource {
  input: TableInput;
  scan: Scan;
  role: Role;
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
  valueSources?: ValueSource[];
}

const nullMarkerOf = (spec: Spec, { delimiter }: Pick<Dialect, 'delimiter'>): ByteText =>
  spec.nullMarker ?? (isCsv(delimiter) ? '' : DEFAULT_NULL);

/** What a null is among the table's cells, in the `cells` spelling. */
export const tableMarker = ({ typed, dialect }: SniffedTable, spec: Spec): ByteText =>
  typed ? NULL_CELL : nullMarkerOf(spec, dialect);

export const delimited = (dialect: Dialect): FormatSpec => ({ name: 'delimited', dialect });

export function scanOf(sniffed: SniffedTable, spec: Spec, fields: Field[]): Scan {
  const { dialect, key, names, typed, folder } = sniffed;
  const withNull = (field: Field): Field =>
    field.spelling.style === 'cells'
      ? field
      : { ...field, nullCell: spelledText(nullMarkerOf(spec, field.spelling), field.spelling) };
  const format = typed ? { ...typed.spec, wanted: wantedColumns(sniffed, fields) } : delimited(dialect);
  return {
    format: folder ? { ...format, folder } : format,
    key,
    width: names?.length ?? typed?.spec.columns.length,
    nullMarker: tableMarker(sniffed, spec),
    fields: typed || folder ? fields.map(withNull) : fields,
  };
}

function wantedColumns({ key, names, types = [] }: SniffedTable, fields: Field[]): number[] {
  const columns = [...key, ...fields.flatMap((field) => columnsOf(field, (names ?? types).length))];
  return [...new Set(columns)].sort((a, b) => a - b);
}

/** The option or a file's name decides its format; failing that, it has that of the table that it comes from. */
function outputDialect({ dialect }: SniffedTable, path = '', format?: FormatName): Dialect {
  const named = format ?? formatNamed(path);
  if (named === 'csv') return dialectOf(',');
  if (named === 'tsv') return dialectOf('\t');
  const delimiter = isTblName(path) || endingOf(path) === 'psv' ? '|' : dialect.delimiter;
  if (!isCsv(delimiter)) return dialectOf('\t');
  return { ...dialectOf(delimiter), quoting: delimiter === dialect.delimiter ? quotingOf(dialect) : 'csv' };
}

/** An output, before its columns are known. */
export interface OutputPlan {
  /** Its rows must all have the same columns, with names, even if no table has a header. */
  isTyped: boolean;
  spelling: Spelling;
  /** What a null is shown as, not yet spelled. */
  nullMarker: ByteText;
  /** What stands for a missing cell, already spelled: the marker, or the text of --fill. */
  filler(fill?: ByteText): ByteText;
  /** Text has no types. */
  format(names?: ByteText[], types?: (ColumnType | undefined)[]): FormatSpec;
}

/**
 * Plans an output that takes after the table `like`. `writing` is for the result alone. With `givesCells` it goes to a
 * program, in the inner format.
 */
export function outputOf(
  like: SniffedTable,
  path: string | undefined,
  spec: Spec,
  writing: Writing = {},
  givesCells = false,
): OutputPlan {
  const { delimiter, bom } = writing;
  const named = writing.format ?? formatNamed(path ?? '');
  // A binary format is written only where it is asked for, and never to a terminal by default.
  const isText = delimiter !== undefined || bom || isTblName(path ?? '') || endingOf(path ?? '') === 'psv';
  const own = like.typed?.spec.name;
  const name = named ?? (isBinary(own) || isText || givesCells ? undefined : own);
  const dialect = delimiter === undefined ? outputDialect(like, path, name) : dialectOf(delimiter);
  const nullMarker = nullMarkerOf(spec, dialect);
  const planned = (isTyped: boolean, format: OutputPlan['format']): OutputPlan => {
    const { spelling } = formatOf(format());
    const marker = (): ByteText => (spelling.style === 'cells' ? NULL_CELL : spelledText(nullMarker, spelling));
    const filler = (fill?: ByteText): ByteText => (fill === undefined ? marker() : spelledText(fill, spelling));
    return { isTyped, spelling, nullMarker, filler, format };
  };
  if (givesCells) return planned(false, () => INNER);
  if (!isTypedName(name)) return planned(false, () => ({ ...delimited(dialect), ...(bom && { bom }) }));
  return planned(true, (names = [], types = []) => ({
    name,
    columns: withDistinctNames(names).map((own, column) => ({ name: own, type: types[column] ?? STRING })),
  }));
}

/** A typed format knows a column by its name alone, so one that repeats gets a number. */
function withDistinctNames(names: ByteText[]): ByteText[] {
  const taken = new Set(names);
  const seen = new Set<ByteText>();
  return names.map((name) => {
    let free = name;
    for (let number = 2; seen.has(free) || (free !== name && taken.has(free)); number++) free = `${name}_${number}`;
    seen.add(free);
    return free;
  });
}

function spelledText(text: ByteText, spelling: Spelling): ByteText {
  const spelled = spellCell(text, spelling);
  if (spelled === undefined) throw JoinError.from({ code: 'USAGE', ...unspellableFault(spelling) });
  return spelled;
}

/** For a table that has no rows to go by. */
const USUAL_ROW_BYTES = 50;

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
    scannedBytes: mean(sample.map(({ cells }) => bytesIn(cells))),
  };
}

export const expectedRows = (table: PreparedTable): number => expectedSize(table) / table.rowBytes;
