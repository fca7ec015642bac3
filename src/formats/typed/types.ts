// Types belong to columns, and live in the plan. A value travels as its exact text.
import type { ByteText } from '../../base/text.js';

/**
 * The text of a value is such as `-12.50`, `1e+21`, `NaN`, `true`, `2024-01-31`,
 * `12:00:00.5` or `2024-01-31T12:00:00.123456Z`. That of binary is its bytes, and that of `json` and of what is nested
 * is JSON. A float may have any spelling that JSON allows.
 */
export type ColumnType = ValueType & {
  /** Inside a list, a map or a structure: it is never null. */
  required?: boolean;
  /** Of a string column of a result: some of it is cells of CSV or TSV, where a blank is a null key. */
  fromText?: boolean;
  /** Of a string column that --fill made of another: its other values are of this type. */
  filled?: { type: ColumnType; text: ByteText };
};

type ValueType =
  | { kind: 'string' | 'binary' | 'boolean' | 'date' | 'uuid' | 'json' | 'null'; length?: number }
  | { kind: 'integer'; bits: 8 | 16 | 32 | 64; signed: boolean }
  | { kind: 'float'; bits: 16 | 32 | 64 }
  | { kind: 'decimal'; precision: number; scale: number }
  | { kind: 'time' | 'timestamp'; unit: 'ms' | 'us' | 'ns'; utc: boolean; int96?: boolean }
  | { kind: 'list'; element: ColumnType }
  | { kind: 'map'; key: ColumnType; value: ColumnType }
  | { kind: 'struct'; fields: Column[] };

export interface Column {
  name: ByteText;
  type: ColumnType;
  /** For a value inside a column: the keys that lead to it. */
  path?: ByteText[];
}

export const STRING: ColumnType = { kind: 'string' };
export const NO_VALUES: ColumnType = { kind: 'null' };
export const INT64: ColumnType = { kind: 'integer', bits: 64, signed: true };
export const DOUBLE: ColumnType = { kind: 'float', bits: 64 };

/** What Spark and DuckDB take. */
export const MOST_DECIMAL_DIGITS = 38;

const UNITS = ['ms', 'us', 'ns'];
const INTEGER_DIGITS = { 8: 3, 16: 5, 32: 10, 64: 20 };

export const isNested = ({ kind }: ColumnType): boolean => ['list', 'map', 'struct', 'json'].includes(kind);

export const isNumber = ({ kind }: ColumnType): boolean => ['integer', 'float', 'decimal'].includes(kind);

/** The type that holds every value of all of these, as a merged key must. Text has no type, and is a string. */
export const commonType = (types: (ColumnType | undefined)[]): ColumnType =>
  types.every((type): type is ColumnType => type !== undefined && !type.fromText)
    ? types.reduce(widened, NO_VALUES)
    : { ...STRING, fromText: true };

function widened(a: ColumnType, b: ColumnType): ColumnType {
  if (a.kind === 'null') return b;
  if (b.kind === 'null' || JSON.stringify(a) === JSON.stringify(b)) return a;
  if (a.kind === 'integer' && b.kind === 'integer') {
    const [narrow, wide] = a.bits < b.bits ? [a, b] : [b, a];
    if (a.signed === b.signed || (wide.signed && narrow.bits < wide.bits)) return wide;
    if ((a.signed ? b : a).bits < 64) return INT64;
  }
  if (a.kind === 'float' && b.kind === 'float') return DOUBLE;
  if ('unit' in a && 'unit' in b && a.kind === b.kind && a.utc === b.utc) {
    return UNITS.indexOf(a.unit) > UNITS.indexOf(b.unit) ? a : b;
  }
  if (isNested(a) && isNested(b)) return { kind: 'json' };
  const [first, second] = [a, b].map(digitsOf);
  if (!first || !second) return STRING;
  return decimalOf(Math.max(first.whole, second.whole), Math.max(first.scale, second.scale));
}

function digitsOf(type: ColumnType): { whole: number; scale: number } | undefined {
  if (type.kind === 'integer') return { whole: INTEGER_DIGITS[type.bits], scale: 0 };
  return type.kind === 'decimal' ? { whole: type.precision - type.scale, scale: type.scale } : undefined;
}

/** Digits that no decimal holds are kept as text. */
export const decimalOf = (whole: number, scale: number): ColumnType =>
  whole + scale > MOST_DECIMAL_DIGITS ? STRING : { kind: 'decimal', precision: whole + scale, scale };

/** A column that may also hold this text keeps its type only if the text is one of its values. */
export const typeWithFill = (type: ColumnType | undefined, fill: ByteText): ColumnType => {
  if (!type) return STRING;
  return isValueOf(type, fill) ? type : { ...STRING, fromText: type.fromText, filled: { type, text: fill } };
};

const isDate = (text: ByteText): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && (new Date(text).toJSON() ?? '').startsWith(text);

function isTime(text: ByteText, { unit, utc }: { unit: string; utc: boolean }): boolean {
  const [time, fraction = '', zone] = /^(?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:\.(\d*[1-9]))?(Z?)$/.exec(text) ?? [];
  return time !== undefined && fraction.length <= 3 * (UNITS.indexOf(unit) + 1) && (zone === 'Z') === utc;
}

function isValueOf(type: ColumnType, text: ByteText): boolean {
  const [number, whole, fraction = ''] = /^-?(0|[1-9]\d*)(?:\.(\d+))?$/.exec(text) ?? [];
  switch (type.kind) {
    case 'integer': {
      if (number === undefined || fraction !== '') return false;
      return (type.signed ? BigInt.asIntN : BigInt.asUintN)(type.bits, BigInt(text)) === BigInt(text);
    }
    case 'decimal': {
      const fits = number !== undefined && (whole === '0' || whole.length <= type.precision - type.scale);
      return fits && fraction.length <= type.scale;
    }
    case 'float':
      return number !== undefined || /^(NaN|-?Infinity)$/.test(text);
    case 'boolean':
      return text === 'true' || text === 'false';
    case 'date':
      return isDate(text);
    case 'time':
      return isTime(text, type);
    case 'timestamp': {
      // Nanoseconds in 64 bits span no more whole years.
      const fits = type.unit !== 'ns' || (text >= '1678' && text < '2262');
      return fits && isDate(text.slice(0, 10)) && text[10] === 'T' && isTime(text.slice(11), type);
    }
    default:
      return false;
  }
}
