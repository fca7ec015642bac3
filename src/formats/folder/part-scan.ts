// Turns the scan of a whole table into the scan of one of its files, and a list of the cells to splice into its rows.
import { BETWEEN_FIELDS } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { rangesOf } from '../../rules/layout.js';
import { columnsOf, type Field, type Folder, type FormatSpec, type Scan } from '../format.js';
import { ABSENT } from './match-columns.js';
import { storedColumn } from './partitions.js';

/** A cell that is the same in all of a file's rows: a partition's value, or a null if it has no `partition`. */
export interface Constant {
  partition?: number;
}

/** In a list of splices, this symbol stands for the next key part or field that the file's own scanner gives. */
export const SCANNED = Symbol('scanned');

export interface Splices {
  key: (Constant | typeof SCANNED)[];
  /** The pieces of a row in order, with its separators as text. */
  row: ((Constant & { field: Field }) | typeof SCANNED | ByteText)[];
}

/**
 * Returns the scan of one file, and the cells to splice into its rows unless the file holds all that is wanted.
 * `columns` has the position in the file of each of the table's columns.
 */
export function partScan(table: Scan, folder: Folder, columns?: number[]): { scan: Scan; splices?: Splices } {
  const { stored, partitions } = folder;
  if (!columns && partitions.length === 0)
    return { scan: { ...table, format: { ...table.format, folder: undefined } } };
  const width = stored + partitions.length;
  const placeOf = (column: number): number | Constant => {
    if (column >= stored) return storedColumn(column, folder) ?? { partition: column - stored };
    return columns?.[column] === ABSENT ? {} : (columns?.[column] ?? column);
  };

  const runs: { field: Field; places: number[] }[] = [];
  const row: Splices['row'] = [];
  let hasConstants = false;
  for (const [index, field] of table.fields.entries()) {
    if (index > 0) row.push(BETWEEN_FIELDS);
    let run: number[] | undefined;
    for (const [at, place] of columnsOf(field, width).map(placeOf).entries()) {
      if (at > 0 && !(run && isStored(place))) row.push(field.spelling.delimiter);
      if (!isStored(place)) {
        row.push({ ...place, field });
        hasConstants = true;
        run = undefined;
      } else if (run) run.push(place);
      else {
        run = [place];
        runs.push({ field, places: run });
        row.push(SCANNED);
      }
    }
  }

  const keyPlaces = table.key.map(placeOf);
  const storedKey = keyPlaces.filter(isStored);
  const inFields = runs.flatMap(({ places }) => places);
  // The scanner needs a key column even if the table's key is all constants. A column that is read anyway costs least.
  const key = storedKey.length > 0 || keyPlaces.length === 0 ? storedKey : [inFields[0] ?? 0];
  const ownWidth = columns?.filter((place) => place !== ABSENT).length ?? stored;
  const scan: Scan = {
    ...table,
    format: partFormat(table.format, [...key, ...inFields], columns),
    key,
    width: ownWidth,
    fields: runs.map(({ field, places }) => ({ ...field, ranges: rangesOf(places) })),
  };
  if (!hasConstants && storedKey.length === keyPlaces.length && runs.length === table.fields.length) return { scan };
  return { scan, splices: { key: keyPlaces.map((place) => (isStored(place) ? SCANNED : place)), row } };
}

const isStored = (place: number | Constant): place is number => typeof place === 'number';

function partFormat({ folder: _, ...format }: FormatSpec, wanted: number[], columns?: number[]): FormatSpec {
  if (format.name === 'inner') return format;
  if (format.name !== 'delimited') return { ...format, wanted: [...new Set(wanted)].sort((a, b) => a - b) };
  const { header } = format.dialect;
  if (!columns || !header) return format;
  const names: ByteText[] = [];
  for (const [column, place] of columns.entries()) if (place !== ABSENT) names[place] = header.names[column];
  return { ...format, dialect: { ...format.dialect, header: { ...header, names }, usualWidth: names.length } };
}
