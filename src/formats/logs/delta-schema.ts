// Turns the schema in a Delta Lake log into columns, and its partition values into the text of their types.
import { JoinError } from '../../base/errors.js';
import { type ByteText, fromByteText, quoted, shown, toByteText } from '../../base/text.js';
import { typeName } from '../typed/type-names.js';
import {
  type Column,
  type ColumnType,
  DOUBLE,
  INT64,
  isValueOf,
  MOST_DECIMAL_DIGITS,
  NO_VALUES,
  STRING,
} from '../typed/types.js';
import type { MetaData } from './delta-actions.js';
import { damaged } from './log.js';

type DeltaType =
  | string
  | { type: 'struct'; fields: DeltaField[] }
  | { type: 'array'; elementType: DeltaType }
  | { type: 'map'; keyType: DeltaType; valueType: DeltaType }
  | { type: 'udt'; sqlType: DeltaType };

interface DeltaField {
  name: string;
  type: DeltaType;
  metadata?: { 'delta.columnMapping.physicalName'?: string; 'delta.columnMapping.id'?: number };
}

const PRIMITIVES = new Map<string, ColumnType>([
  ['string', STRING],
  ['binary', { kind: 'binary' }],
  ['boolean', { kind: 'boolean' }],
  ['byte', { kind: 'integer', bits: 8, signed: true }],
  ['short', { kind: 'integer', bits: 16, signed: true }],
  ['integer', { kind: 'integer', bits: 32, signed: true }],
  ['long', { ...INT64, extreme: true }],
  ['float', { kind: 'float', bits: 32 }],
  ['double', DOUBLE],
  ['date', { kind: 'date', extreme: true }],
  ['timestamp', { kind: 'timestamp', unit: 'us', utc: true, extreme: true }],
  ['timestamp_ntz', { kind: 'timestamp', unit: 'us', utc: false, extreme: true }],
  ['void', NO_VALUES],
]);

const DEEPEST = 100;

export const unsupported = (
  what: string,
  file: string,
  remedy = 'Export the table as plain Parquet, and join that.',
): JoinError =>
  new JoinError('BAD_FILE', `this Delta Lake table uses ${what}, which mrjoin can't read`, remedy, { file });

export class DeltaSchema {
  readonly columns: Column[];
  /** The positions of the partition columns among the table's columns. */
  readonly partitions: number[];
  readonly notes = new Set<string>();
  private readonly mapping: string;

  constructor(
    { schemaString, partitionColumns, configuration }: MetaData,
    mapsColumns: boolean,
    private readonly table: string,
  ) {
    this.mapping = (mapsColumns && configuration?.['delta.columnMapping.mode']?.toLowerCase()) || 'none';
    if (!['none', 'name', 'id'].includes(this.mapping))
      throw unsupported(`column mapping by ${quoted(this.mapping)}`, table);
    const { fields } = JSON.parse(schemaString) as { fields: DeltaField[] };
    this.columns = fields.map((field) => this.columnOf(field, 0));
    this.partitions = (partitionColumns ?? []).map((name) => {
      const place = fields.findIndex((field) => field.name.toLowerCase() === name.toLowerCase());
      if (place < 0) throw damaged(`its schema lacks the partition column ${quoted(name)}`, table);
      return place;
    });
  }

  /**
   * Returns one file's partition values as text. `logged` has them by their columns' stored names, and a blank is null.
   */
  partitionValues(logged: Record<string, string | null>): (ByteText | null)[] {
    return this.partitions.map((place) => {
      const { name, storedName = name, type } = this.columns[place];
      const key = fromByteText(storedName);
      const value = Object.entries(logged).find(([own]) => own.toLowerCase() === key.toLowerCase())?.[1];
      if (value === undefined || value === null || value === '') return null;
      const text = partitionText(String(value), type);
      if (text === undefined)
        throw damaged(
          `${quoted(String(value))} does not fit the type ${typeName(type)} of the partition column ${shown(name)}`,
          this.table,
        );
      if (type.kind === 'timestamp' && type.utc && !value.endsWith('Z')) {
        this.notes.add(
          `${this.table}: the log names no zone for the times of the partition column ${shown(name)}, so they are read as UTC.`,
        );
      }
      return text;
    });
  }

  private columnOf({ name, type, metadata = {} }: DeltaField, depth: number): Column {
    const column = { name: toByteText(name), type: this.typeOf(type, name, depth) };
    if (this.mapping === 'none') return column;
    const { 'delta.columnMapping.physicalName': stored, 'delta.columnMapping.id': id } = metadata;
    if (stored === undefined || (this.mapping === 'id' && id === undefined)) {
      throw damaged(`its schema does not say how the column ${quoted(name)} is stored`, this.table);
    }
    return { ...column, storedName: toByteText(stored), ...(this.mapping === 'id' && { fieldId: id }) };
  }

  private typeOf(type: DeltaType, column: string, depth: number): ColumnType {
    if (depth > DEEPEST) throw unsupported(`a schema that is more than ${DEEPEST} levels deep`, this.table);
    const inner = (own: DeltaType): ColumnType => this.typeOf(own, column, depth + 1);
    if (typeof type === 'object') {
      if (type.type === 'array') return { kind: 'list', element: inner(type.elementType) };
      if (type.type === 'map') return { kind: 'map', key: inner(type.keyType), value: inner(type.valueType) };
      if (type.type === 'udt') return inner(type.sqlType);
      return { kind: 'struct', fields: type.fields.map((field) => this.columnOf(field, depth + 1)) };
    }
    const [precision, scale] = /^decimal\( *(\d+), *(\d+) *\)$/.exec(type)?.slice(1).map(Number) ?? [];
    if (scale <= precision && precision <= MOST_DECIMAL_DIGITS) return { kind: 'decimal', precision, scale };
    const primitive = PRIMITIVES.get(type);
    if (!primitive) throw unsupported(`the type ${quoted(type)} in its column ${quoted(column)}`, this.table);
    return primitive;
  }
}

/**
 * Converts a value from the log into the text that the same value has when it is read from Parquet. Returns undefined
 * if the value does not fit the type.
 */
export function partitionText(value: string, type: ColumnType): ByteText | undefined {
  if (type.kind === 'string') return toByteText(value);
  // Spark logs a binary value's bytes as they are, while delta-rs logs a `\u00XX` escape for each byte.
  if (type.kind === 'binary')
    return toByteText(value).replace(/\\u00([\da-f]{2})/gi, (_, code: string) =>
      String.fromCharCode(Number.parseInt(code, 16)),
    );
  if (type.kind === 'float') {
    const number = Number(value.replace(/^(-?)inf$/, '$1Infinity'));
    return Number.isNaN(number) && value !== 'NaN' ? undefined : Object.is(number, -0) ? '-0' : String(number);
  }
  let text = type.kind === 'decimal' ? decimalText(value, type.scale) : value;
  if (type.kind === 'timestamp')
    text =
      value
        .replace(' ', 'T')
        .replace(/Z$/, '')
        .replace(/\.0*$|(\.\d*[1-9])0*$/, '$1') + (type.utc ? 'Z' : '');
  return isValueOf(type, text) ? text : undefined;
}

/** Spells a logged decimal with exactly `scale` places. Java writes a small decimal with an exponent, as in `1E-8`. */
function decimalText(value: string, scale: number): string {
  const [, sign, whole, fraction = '', exponent = '0'] = /^(-?)(\d+)(?:\.(\d+))?(?:E([-+]?\d\d?))?$/i.exec(value) ?? [];
  const zeros = scale + Number(exponent) - fraction.length;
  if (whole === undefined || zeros < 0) return value;
  const digits = String(BigInt(whole + fraction + '0'.repeat(zeros))).padStart(scale + 1, '0');
  return sign + (scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
}
