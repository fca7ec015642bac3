// Finds a Parquet table's columns and sizes in its files' footers.
import type { ByteText } from '../../base/text.js';
import type { Source } from '../../storage/source.js';
import { type Measured, mergedColumns } from '../typed/merged-columns.js';
import type { SniffOptions, TypedTable } from '../typed/table.js';
import { type Column, type ColumnType, FRACTION_DIGITS } from '../typed/types.js';
import { readAnnotations } from './annotations.js';
import * as codes from './codes.js';
import { loggedShapes } from './conform.js';
import { type Footer, readFooter, readTail } from './footer.js';
import { innerFields, type Leaf, type StoredColumn } from './schema.js';

/** The footers of this many files are read ahead, as each read may have to wait for a network. */
const FILES_AHEAD = 8;

/** The few facts that are kept about each file, since a table may have many thousands of files. */
interface Summary {
  file: string;
  rows: number;
  columns: Measured[];
}

export async function sniff(
  sources: Source[],
  { unionByName = false, logged, scope }: SniffOptions,
): Promise<TypedTable> {
  const filled = sources.filter(({ origin }) => origin.size !== 0);
  const files: Summary[] = [];
  const tails: Promise<Buffer>[] = [];
  for (const [index, { name, origin }] of filled.entries()) {
    scope.signal.throwIfAborted();
    for (const ahead of filled.slice(index + tails.length, index + FILES_AHEAD)) {
      tails.push(readTail(ahead.origin));
      // A failed read is thrown only when its file's turn comes, so that the earlier of two faulty files is named.
      tails.at(-1)?.catch(() => {});
    }
    const footer = await readFooter(origin, tails.shift());
    const { columns } = footer;
    const own = logged ? loggedShapes(columns, logged, name).filter((shape) => shape !== undefined) : columns;
    files.push(summaryOf(name, own, footer, !logged));
  }
  const rowCount = files.reduce((total, { rows }) => total + rows, 0);
  return { rowCount, ...(logged ? declaredColumns(logged.columns, files) : mergedColumns(files, unionByName)) };
}

function declaredColumns(columns: Column[], files: Summary[]): Omit<TypedTable, 'rowCount'> {
  const fieldsOf = ({ name, type }: Column): Column[] =>
    (type.kind === 'struct' ? type.fields : [])
      .map((field) => ({ name: `${name}.${field.name}`, type: field.type }))
      .flatMap((field) => [field, ...fieldsOf(field)]);
  const nested = columns.flatMap(fieldsOf);
  const sizes = new Map<ByteText, number>();
  const count = (name: ByteText, bytes: number) => sizes.set(name, (sizes.get(name) ?? 0) + bytes);
  for (const { name, bytes, inner } of files.flatMap((file) => file.columns)) {
    count(name, bytes);
    for (const field of inner) count(name + field.name, field.bytes);
  }
  return { columns, nested, textBytes: [...columns, ...nested].map(({ name }) => sizes.get(name) ?? 0) };
}

/** The usual length of a value as text, for each kind of Parquet column. It is used to estimate a table's size. */
const USUAL_TEXT_BYTES: Record<number, number> = {
  [codes.BOOLEAN]: 5,
  [codes.FLOAT]: 12,
  [codes.DATE]: 10,
  [codes.TIME]: 12,
  [codes.TIMESTAMP]: 23,
  [codes.INT96]: 23,
  [codes.UUID]: 36,
  [codes.DURATION]: 10,
  [codes.PERIOD]: 10,
};
const USUAL_NUMBER_BYTES = 8;

/** The totals of one leaf column over all the row groups of a file. */
interface Totals {
  values: number;
  valueBytes: number;
  /** The greatest absolute value of the stored numbers, or undefined if some row group has no bounds. */
  magnitude?: bigint;
}

const NO_TOTALS: Totals = { values: 0, valueBytes: 0, magnitude: 0n };

function totalsOf(footer: Footer): Totals[] {
  const totals: Totals[] = [];
  for (const { chunks } of footer.groups()) {
    for (const [leaf, { values, valueBytes, bounds }] of chunks.entries()) {
      totals[leaf] ??= { ...NO_TOTALS };
      const own = totals[leaf];
      own.values += values;
      own.valueBytes += valueBytes;
      if (values > 0 && own.magnitude !== undefined) own.magnitude = bounds?.reduce(furthest, own.magnitude);
    }
  }
  return totals;
}

const furthest = (magnitude: bigint, bound: bigint): bigint =>
  bound > magnitude ? bound : -bound > magnitude ? -bound : magnitude;

/**
 * Marks a type `extreme` unless the footer's bounds prove that its integers fit a double, and its times 64-bit
 * nanoseconds.
 */
function withExtremes({ parts, leaves }: StoredColumn, type: ColumnType, totals: Totals[]): ColumnType {
  const part = (place: number, own: ColumnType): ColumnType => withExtremes(parts[place], own, totals);
  if (type.kind === 'list') return { ...type, element: part(0, type.element) };
  if (type.kind === 'map') return { ...type, key: part(0, type.key), value: part(1, type.value) };
  if (type.kind === 'struct')
    return { ...type, fields: type.fields.map((field, place) => ({ ...field, type: part(place, field.type) })) };
  const limit = limitOf(type);
  if (limit === undefined) return type;
  const { magnitude } = totals[leaves[0].index] ?? NO_TOTALS;
  return magnitude !== undefined && magnitude <= limit ? type : { ...type, extreme: true };
}

function limitOf(type: ColumnType): bigint | undefined {
  const mostNanoseconds = 2n ** 63n - 1n;
  if (type.kind === 'integer') return type.bits === 64 ? 2n ** 53n : undefined;
  if (type.kind === 'date') return mostNanoseconds / 86_400_000_000_000n;
  if (!('unit' in type) || type.kind === 'time' || type.unit === 'ns') return undefined;
  return mostNanoseconds / 10n ** BigInt(9 - FRACTION_DIGITS[type.unit]);
}

function summaryOf(file: string, columns: StoredColumn[], footer: Footer, marksExtremes: boolean): Summary {
  const { rows } = footer;
  const totals = totalsOf(footer);
  const generatedBytes = ({ generated }: StoredColumn): number =>
    generated ? rows * ('text' in generated ? generated.text.length : USUAL_NUMBER_BYTES) : 0;
  const bytesOf = ({ index, kind, width, scale, path }: Leaf, isNested: boolean): number => {
    const name = isNested ? (path.at(-1) ?? '').length + 4 : 0;
    const each = kind === codes.BYTES ? width : (USUAL_TEXT_BYTES[kind] ?? USUAL_NUMBER_BYTES + scale);
    const { values, valueBytes } = totals[index] ?? NO_TOTALS;
    return values * name + (each === 0 ? valueBytes : values * each);
  };
  const measured = (shape: StoredColumn): Measured => ({
    name: shape.name,
    type: marksExtremes && !shape.generated ? withExtremes(shape, shape.type, totals) : shape.type,
    bytes: shape.leaves.reduce((total, leaf) => total + bytesOf(leaf, shape.parts.length > 0), generatedBytes(shape)),
    inner: [],
  });
  const notes = readAnnotations(footer.properties);
  const annotated = (column: Measured): Measured => {
    const annotations = notes.get(column.name);
    return annotations ? { ...column, type: { ...column.type, annotations } } : column;
  };
  return {
    file,
    rows,
    columns: columns.map((shape) => ({
      ...annotated(measured(shape)),
      inner: innerFields({ ...shape, name: '' }).map(measured),
    })),
  };
}
