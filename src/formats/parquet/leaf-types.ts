// Converts between a leaf of a Parquet schema and mrjoin's type for its values, in both directions.
import type { ConvertedType, LogicalType, ParquetType, SchemaElement } from 'hyparquet';
import { type ColumnType, FRACTION_DIGITS } from '../typed/types.js';
import type { ArrowMeaning } from './arrow-schema.js';
import * as codes from './codes.js';
import { typeOfPeriod } from './periods.js';

/** The way in which a leaf's values are stored. `kind` is one of the constants in `codes.ts`. */
export interface Storage {
  physical: ParquetType;
  kind: number;
  /** The size of each value in bytes, or zero for booleans and for values that differ in length. */
  width: number;
  /** The number of digits after the point, in a decimal or in the seconds of a time. */
  scale: number;
  /** The text that is appended to each value: `Z` for UTC, or the padding that a wider type in the table needs. */
  suffix: string;
}

/** The greatest precision of a decimal that is read, which is that of Arrow's widest decimal. */
export const MOST_DIGITS = 76;

const WIDTHS: Partial<Record<ParquetType, number>> = { INT32: 4, INT64: 8, INT96: 12, FLOAT: 4, DOUBLE: 8 };
const UNITS = { MILLIS: 'ms', MICROS: 'us', NANOS: 'ns' } as const;
const UNIT_NAMES = { ms: 'MILLIS', us: 'MICROS', ns: 'NANOS' } as const;

/** Returns a schema element's logical type. Older files have only a converted type, from which it is then derived. */
function annotationOf({ logical_type, converted_type, precision = 0, scale = 0 }: SchemaElement) {
  if (logical_type?.type || !converted_type) return logical_type?.type ? logical_type : undefined;
  const [name, detail] = converted_type.split('_');
  if (name === 'INT' || name === 'UINT')
    return { type: 'INTEGER', bitWidth: +detail, isSigned: name === 'INT' } as const;
  if (name === 'DECIMAL') return { type: name, precision, scale } as const;
  return { type: name === 'UTF8' ? 'STRING' : name, unit: detail, isAdjustedToUTC: true } as LogicalType;
}

/** Returns the name of a schema element's logical type, such as `LIST`, if it has one. */
export const annotationName = (element: SchemaElement): string | undefined => annotationOf(element)?.type;

/**
 * Returns the type of a leaf's values, or undefined if they cannot be turned into text without loss. As Parquet's
 * specification asks, a logical type that is too new to be known is ignored.
 */
export function typeOfLeaf(element: SchemaElement, { duration, period }: ArrowMeaning = {}): ColumnType | undefined {
  const { type: physical, type_length: length = 0 } = element;
  const annotation = annotationOf(element);
  const isFixed = physical === 'FIXED_LEN_BYTE_ARRAY';
  const onlyIf = (fits: boolean, type: ColumnType) => (fits ? type : undefined);
  if (isFixed && length <= 0) return undefined;
  if (duration && physical === 'INT64') return { kind: 'duration', unit: duration };
  if (period !== undefined && physical === 'INT64') return typeOfPeriod(period);
  switch (annotation?.type) {
    case undefined:
      if (physical === 'INT96') return { kind: 'timestamp', unit: 'ns', utc: true, int96: true };
      if (physical === 'INT32' || physical === 'INT64') {
        return { kind: 'integer', bits: physical === 'INT32' ? 32 : 64, signed: true };
      }
      if (physical === 'FLOAT' || physical === 'DOUBLE') return { kind: 'float', bits: physical === 'FLOAT' ? 32 : 64 };
      if (physical === 'BOOLEAN') return { kind: 'boolean' };
      return isFixed ? { kind: 'binary', length } : onlyIf(physical === 'BYTE_ARRAY', { kind: 'binary' });
    case 'STRING':
    case 'ENUM':
      return onlyIf(physical === 'BYTE_ARRAY', { kind: 'string' });
    case 'JSON':
      return onlyIf(physical === 'BYTE_ARRAY', { kind: 'json' });
    case 'NULL':
      return { kind: 'null' };
    case 'UUID':
      return onlyIf(isFixed && length === 16, { kind: 'uuid' });
    case 'FLOAT16':
      return onlyIf(isFixed && length === 2, { kind: 'float', bits: 16 });
    case 'DATE':
      return onlyIf(physical === 'INT32', { kind: 'date' });
    case 'INTEGER': {
      const bits = ([8, 16, 32, 64] as const).find((known) => known === annotation.bitWidth);
      const fits = physical === (bits === 64 ? 'INT64' : 'INT32');
      return bits && onlyIf(fits, { kind: 'integer', bits, signed: annotation.isSigned });
    }
    case 'DECIMAL': {
      const { precision, scale } = annotation;
      const fits = /INT32|INT64|ARRAY/.test(physical ?? '') && scale >= 0 && scale <= precision;
      return onlyIf(fits && precision > 0 && precision <= MOST_DIGITS, { kind: 'decimal', precision, scale });
    }
    case 'TIME':
    case 'TIMESTAMP': {
      const kind = annotation.type === 'TIME' ? 'time' : 'timestamp';
      const unit = UNITS[annotation.unit];
      const fits = physical === (kind === 'time' && unit === 'ms' ? 'INT32' : 'INT64');
      return onlyIf(fits, { kind, unit, utc: annotation.isAdjustedToUTC });
    }
    default:
      return undefined;
  }
}

export function storageOf(
  { type: physical = 'BYTE_ARRAY', type_length = 0 }: SchemaElement,
  type: ColumnType,
): Storage {
  return {
    physical,
    kind: kindOf(physical, type),
    width: physical === 'FIXED_LEN_BYTE_ARRAY' ? type_length : (WIDTHS[physical] ?? 0),
    scale: 'unit' in type ? FRACTION_DIGITS[type.unit] : 'scale' in type ? type.scale : 0,
    suffix: 'utc' in type && type.utc ? 'Z' : '',
  };
}

function kindOf(physical: ParquetType, type: ColumnType): number {
  if (physical === 'BOOLEAN') return codes.BOOLEAN;
  if (physical === 'INT96') return codes.INT96;
  if (type.kind === 'integer') return type.signed ? codes.SIGNED : codes.UNSIGNED;
  if (type.kind === 'decimal') return physical.startsWith('INT') ? codes.DECIMAL : codes.WIDE_DECIMAL;
  if (type.kind === 'null' && physical === 'INT32') return codes.SIGNED;
  const { FLOAT: float, DATE: date, TIME: time, TIMESTAMP: timestamp, DURATION: duration, UUID: uuid } = codes;
  const others: Partial<Record<ColumnType['kind'], number>> = { float, date, time, timestamp, duration, uuid };
  return others[type.kind] ?? codes.BYTES;
}

type Annotated = Omit<SchemaElement, 'name'>;

const fixed = (length: number): Annotated => ({ type: 'FIXED_LEN_BYTE_ARRAY', type_length: length });

/**
 * Returns the schema element for writing a type. A logical type comes with the older converted type too, because Hive
 * and Impala read only that. Parquet's specification asks for it even on local times.
 */
export function leafOfType(type: ColumnType): Annotated {
  switch (type.kind) {
    case 'binary':
      return type.length ? fixed(type.length) : { type: 'BYTE_ARRAY' };
    case 'json':
      return { type: 'BYTE_ARRAY', converted_type: 'JSON', logical_type: { type: 'JSON' } };
    case 'null':
      return { type: 'INT32', logical_type: { type: 'NULL' } };
    case 'boolean':
      return { type: 'BOOLEAN' };
    case 'uuid':
      return { ...fixed(16), logical_type: { type: 'UUID' } };
    case 'date':
      return { type: 'INT32', converted_type: 'DATE', logical_type: { type: 'DATE' } };
    case 'duration':
      return { type: 'INT64' };
    case 'float':
      if (type.bits === 16) return { ...fixed(2), logical_type: { type: 'FLOAT16' } };
      return { type: type.bits === 32 ? 'FLOAT' : 'DOUBLE' };
    case 'integer': {
      // Integers get only a converted type, as the library writes a logical type's bit width with the wrong Thrift
      // type.
      const converted = `${type.signed ? '' : 'U'}INT_${type.bits}` as const;
      const isPlain = type.signed && type.bits >= 32;
      return { type: type.bits === 64 ? 'INT64' : 'INT32', converted_type: isPlain ? undefined : converted };
    }
    case 'decimal': {
      const { precision, scale } = type;
      const bytes = Math.ceil((precision * Math.log2(10) + 1) / 8);
      const stored: Annotated = precision > 18 ? fixed(bytes) : { type: precision > 9 ? 'INT64' : 'INT32' };
      const logical = { type: 'DECIMAL', precision, scale } as const;
      return { ...stored, precision, scale, converted_type: 'DECIMAL', logical_type: logical };
    }
    case 'time':
    case 'timestamp': {
      if (type.int96) return { type: 'INT96' };
      const [name, unit] = [type.kind === 'time' ? 'TIME' : 'TIMESTAMP', UNIT_NAMES[type.unit]] as const;
      return {
        type: name === 'TIME' && unit === 'MILLIS' ? 'INT32' : 'INT64',
        converted_type: unit !== 'NANOS' ? (`${name}_${unit}` as ConvertedType) : undefined,
        logical_type: { type: name, unit, isAdjustedToUTC: type.utc },
      };
    }
    default:
      return { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };
  }
}
