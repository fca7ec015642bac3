// Parquet has no type for a duration, a category or the name of a time zone. Arrow says what such columns are in a copy of
// its own schema, which it keeps in the footer. This module reads that copy, and writes one for our results.
import type { DataType, Field } from '@uwdata/flechette';
import { fromByteText } from '../../base/text.js';
import type { Annotations, Column, ColumnType, TimeUnit } from '../typed/types.js';

export const ARROW_SCHEMA = 'ARROW:schema';

/** What Arrow's schema says about a leaf that Parquet knows only as a 64-bit integer. */
export interface ArrowMeaning {
  duration?: TimeUnit;
  /** The frequency of pandas' periods, such as `M` for months. */
  period?: string;
}

/** The units of time, in the order in which Arrow numbers them. */
const UNITS: TimeUnit[] = ['s', 'ms', 'us', 'ns'];

const library = () => require('@uwdata/flechette') as typeof import('@uwdata/flechette');

const fieldsIn = (base64: string): Field[] => library().tableFromIPC(Buffer.from(base64, 'base64')).schema.fields;

/**
 * Returns the name of each field in Arrow's schema, and the rest of the field as JSON. Periods are left out, because
 * they are not written back as periods.
 */
export function arrowFieldTexts(base64: string): [name: string, json: string][] {
  const plain = (key: string, value: unknown) => (key === 'id' ? undefined : value instanceof Map ? [...value] : value);
  return fieldsIn(base64)
    .map(({ name, type, metadata }): [string, string] => [name, JSON.stringify({ type, metadata }, plain)])
    .filter(([, json]) => !json.includes('"pandas.period"'));
}

/**
 * Returns whether an Arrow field's type cannot take nulls. pyarrow refuses a null in place of a fixed-size list, and
 * pandas turns a null interval into a wrong one.
 */
export const mayNotBeNull = (json: string): boolean =>
  json.includes(`"typeId":${library().Type.FixedSizeList},`) || json.includes('"pandas.interval"');

/** Returns what Arrow's schema says about each leaf column, in the order of the Parquet schema. */
export function readArrowSchema(base64: string): ArrowMeaning[] {
  const { Type } = library();
  const leavesOf = (field: Field): ArrowMeaning[] => {
    const { type } = field;
    if (type.typeId === Type.Dictionary) return leavesOf({ ...field, type: type.dictionary });
    if (type.typeId === Type.RunEndEncoded) return leavesOf(type.children[1]);
    if ('children' in type) return type.children.flatMap(leavesOf);
    if (field.metadata?.get('ARROW:extension:name') === 'pandas.period') {
      return [{ period: String(JSON.parse(field.metadata.get('ARROW:extension:metadata') ?? '').freq) }];
    }
    return [{ duration: type.typeId === Type.Duration ? UNITS[type.unit] : undefined }];
  };
  try {
    return fieldsIn(base64).flatMap(leavesOf);
  } catch {
    // A schema with a type that is newer than the library is ignored. The file can be read without it.
    return [];
  }
}

/**
 * Returns Arrow's schema for a result, in base64. Polars uses it in place of Parquet's, so every column must be exact.
 */
export function writeArrowSchema(columns: Column[], annotations: Annotations[], metadata: Map<string, string>): string {
  const arrow = library();
  const unitOf = (unit: TimeUnit) => UNITS.indexOf(unit) as 0 | 1 | 2 | 3;
  const fieldOf = (name: string, type: ColumnType, required = type.required): Field => {
    const isExtension = type.kind === 'json' || type.kind === 'uuid';
    const extension = new Map([['ARROW:extension:name', `arrow.${type.kind}`]]).set('ARROW:extension:metadata', '');
    return arrow.field(fromByteText(name), typeOf(type), !required, isExtension ? extension : undefined);
  };
  const typeOf = (type: ColumnType): DataType => {
    switch (type.kind) {
      case 'null':
        return arrow.nullType();
      case 'boolean':
        return arrow.bool();
      case 'integer':
        return arrow.int(type.bits, type.signed);
      case 'float':
        return { 16: arrow.float16, 32: arrow.float32, 64: arrow.float64 }[type.bits]();
      case 'decimal':
        return arrow.decimal(type.precision, type.scale, type.precision > 38 ? 256 : 128);
      case 'binary':
        return type.length ? arrow.fixedSizeBinary(type.length) : arrow.binary();
      case 'uuid':
        return arrow.fixedSizeBinary(16);
      case 'date':
        return arrow.dateDay();
      case 'time':
        return arrow.time(unitOf(type.unit));
      case 'timestamp':
        return arrow.timestamp(unitOf(type.unit), type.utc && !type.int96 ? 'UTC' : null);
      case 'duration':
        return arrow.duration(unitOf(type.unit));
      case 'list':
        return arrow.list(fieldOf('element', type.element));
      case 'map':
        return arrow.map(fieldOf('key', type.key, true), fieldOf('value', type.value));
      case 'struct':
        return arrow.struct(type.fields.map((field) => fieldOf(field.name, field.type)));
      default:
        return arrow.utf8();
    }
  };
  let dictionaries = 0;
  const givenField = (json: string): Partial<Field> =>
    JSON.parse(json, (key, value: DataType & Iterable<[string, string]>) => {
      if (key === 'metadata' && value) return new Map(value);
      if (value?.typeId !== arrow.Type.Dictionary) return value;
      // A category is marked unordered, since a result has its categories in the order of its own rows. It also gets
      // 32-bit indexes, as it may have more values than any one row group had, unless Polars has listed them all in its
      // metadata.
      const indices = json.includes('"_PL_') ? value.indices : arrow.int32();
      return { ...value, id: dictionaries++, indices, ordered: false };
    });
  const fields = columns.map(({ name, type }, index) => ({
    ...fieldOf(name, type, false),
    ...givenField(annotations[index].arrow ?? '{}'),
  }));
  const stream = arrow.tableToIPC(new arrow.Table({ fields, metadata }, []), { format: 'stream' });
  return Buffer.from(stream as Uint8Array).toString('base64');
}
