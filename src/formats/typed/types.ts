// This module defines the types of columns, and how two types are widened into one. A type belongs to a column and is
// kept in the plan, while each value travels as its exact text.
import type { ByteText } from '../../base/text.js';

/**
 * The type of a column. A value's text looks like `-12.50`, `1e+21`, `NaN`, `true`, `2024-01-31`, `12:00:00.5`,
 * `2024-01-31T12:00:00.123456Z` or, for a duration, `-PT90.5S`. A binary value's text is its bytes. The text of `json`,
 * a list, a map or a structure is JSON. A float may have any spelling that JSON allows.
 */
export type ColumnType = ValueType & {
  /** True if this is the type of a value inside a list, a map or a structure, and that value is never null. */
  required?: boolean;
  /** True for a result's string column that has cells from CSV or TSV, in which a blank is a null key. */
  fromText?: boolean;
  /** The fill text and the type of all other values, for a column that --fill has turned into strings. */
  filled?: { type: ColumnType; text: ByteText };
  /** True if the column was merged from several types, so a value may be spelled as a narrower one: `7` for `7.00`. */
  widened?: boolean;
  /** True if the column may hold an integer that a double would round, or a time beyond 64 bits of nanoseconds. */
  extreme?: boolean;
  /**
   * True for a result's column whose type is settled only once all its cells have been seen. A string then takes the
   * narrowest type that holds them, and a decimal takes their largest scale. Formats that spell each number with its
   * own digits, such as JSON, write such a decimal at once.
   */
  late?: boolean;
  /**
   * The type that a column had before --update gave it cells from CSV or TSV. The type is restored if they all fit it.
   */
  former?: ColumnType;
  /** Under --infer-types, the null marker of the CSV or TSV that a string column comes from. */
  nullMarker?: ByteText;
  annotations?: Annotations;
};

/**
 * The notes that other programs keep about a column in a Parquet footer, which formats/parquet/annotations.ts reads and
 * writes. Where columns are merged, each note is kept only if they all agree on it.
 */
export interface Annotations {
  /**
   * The column's field in Arrow's schema, and then its entries in the footer's `pandas` and `geo` notes, all as JSON.
   */
  arrow?: string;
  pandas?: string;
  geo?: string;
  geoVersion?: string;
  geometryType?: string;
  /** The name that a column of geometries has in its own table. */
  geometryName?: string;
  isPrimaryGeometry?: boolean;
  /** For a column of bounding boxes, `boxOf` names the geometry column and `boxFields` has the field paths as JSON. */
  boxOf?: string;
  boxFields?: string;
  /** True if a result's column holds only values of the annotated column. A computed column keeps no annotation. */
  passesThrough?: boolean;
  /** The number of the table from which all the column's values come, if there is only one. */
  table?: number;
  /** True if the join never leaves the column null for want of a match. */
  isAlwaysMatched?: boolean;
}

type ValueType =
  | { kind: 'string' | 'binary' | 'boolean' | 'date' | 'uuid' | 'json' | 'null'; length?: number }
  | { kind: 'integer'; bits: 8 | 16 | 32 | 64; signed: boolean }
  | { kind: 'float'; bits: 16 | 32 | 64 }
  | { kind: 'decimal'; precision: number; scale: number }
  | { kind: 'time' | 'timestamp'; unit: 'ms' | 'us' | 'ns'; utc: boolean; int96?: boolean }
  | { kind: 'duration'; unit: TimeUnit }
  | { kind: 'list'; element: ColumnType }
  | { kind: 'map'; key: ColumnType; value: ColumnType }
  | { kind: 'struct'; fields: Column[] };

export type TimeUnit = keyof typeof FRACTION_DIGITS;

export interface Column {
  name: ByteText;
  type: ColumnType;
  /** The keys that lead to a nested field from its row, such as `user` and `id` for `user.id`. */
  path?: ByteText[];
  /** A table's log may give the name or the number by which its files know the column, so that it can be renamed. */
  storedName?: ByteText;
  fieldId?: number;
}

export const STRING: ColumnType = { kind: 'string' };
export const NO_VALUES: ColumnType = { kind: 'null' };
export const INT64: ColumnType = { kind: 'integer', bits: 64, signed: true };
export const DOUBLE: ColumnType = { kind: 'float', bits: 64 };

/** The greatest precision of a decimal that Spark and DuckDB accept. */
export const MOST_DECIMAL_DIGITS = 38;

/** The type of a computed decimal whose scale depends on its cells. Each cell has no exponent, as in `-4.50`. */
export const LATE_DECIMAL: ColumnType = { kind: 'decimal', precision: MOST_DECIMAL_DIGITS, scale: 0, late: true };

/** How many digits each unit of time has after the second's point. */
export const FRACTION_DIGITS = { s: 0, ms: 3, us: 6, ns: 9 };

export const isNested = ({ kind }: ColumnType): boolean => ['list', 'map', 'struct', 'json'].includes(kind);

export const isNumber = ({ kind }: ColumnType): boolean => ['integer', 'float', 'decimal'].includes(kind);

/** Returns a type that holds the values of all the given types. If one is untyped text, the result is a string. */
export const commonType = (types: (ColumnType | undefined)[]): ColumnType =>
  types.every((type): type is ColumnType => type !== undefined && !type.fromText)
    ? types.reduce(widened, NO_VALUES)
    : { ...STRING, fromText: true };

/** Numbers of up to this many digits come back from a double unchanged. */
const DIGITS_OF_DOUBLE = 15;
const INTEGER_DIGITS = { 8: 3, 16: 5, 32: 10, 64: 20 };

function widened(a: ColumnType, b: ColumnType): ColumnType {
  if (JSON.stringify(a) === JSON.stringify(b)) return a;
  const [first, second] = [a, b].map(({ required, widened, extreme, annotations, ...type }): ColumnType => type);
  const isSame = a.kind === 'null' || b.kind === 'null' || JSON.stringify(first) === JSON.stringify(second);
  const type = isSame ? (a.kind === 'null' ? second : first) : (widenedNested(a, b) ?? widenedValue(a, b) ?? STRING);
  const { required, extreme, ...common } = type;
  return {
    ...common,
    ...(a.required && b.required && { required: true }),
    ...((!isSame || a.widened || b.widened) && { widened: true }),
    ...((a.extreme || b.extreme) && { extreme: true }),
    ...(isSame && (a.annotations || b.annotations) && { annotations: sharedAnnotations(a, b) }),
  };
}

function sharedAnnotations(a: ColumnType, b: ColumnType): Annotations | undefined {
  if (a.kind === 'null' || b.kind === 'null') return (a.kind === 'null' ? b : a).annotations;
  const others = new Map(Object.entries(b.annotations ?? {}));
  return Object.fromEntries(Object.entries(a.annotations ?? {}).filter(([key, value]) => others.get(key) === value));
}

/** Widens lists, maps and structures part by part. Those that differ in shape become JSON. */
function widenedNested(a: ColumnType, b: ColumnType): ColumnType | undefined {
  if (!isNested(a) || !isNested(b)) return undefined;
  let isSameShape = a.kind === b.kind;
  const part = (first = NO_VALUES, second = NO_VALUES): ColumnType => {
    const type = widened(first, second);
    isSameShape &&= [first, second].every((own) => !isNested(own) || own.kind === type.kind);
    return type;
  };
  let type: ColumnType = { kind: 'json' };
  if (a.kind === 'list' && b.kind === 'list') type = { kind: 'list', element: part(a.element, b.element) };
  if (a.kind === 'map' && b.kind === 'map') {
    type = { kind: 'map', key: part(a.key, b.key), value: part(a.value, b.value) };
  }
  if (a.kind === 'struct' && b.kind === 'struct') {
    const [first, second] = [a, b].map(({ fields }) => new Map(fields.map(({ name, type }) => [name, type])));
    const names = [...new Set([...first.keys(), ...second.keys()])];
    type = { kind: 'struct', fields: names.map((name) => ({ name, type: part(first.get(name), second.get(name)) })) };
  }
  return isSameShape ? type : { kind: 'json' };
}

/** Returns a type that holds the values of two scalar types, or undefined if only text does. */
function widenedValue(a: ColumnType, b: ColumnType): ColumnType | undefined {
  if (isNumber(a) && isNumber(b)) return widenedNumber(a, b);
  if (a.kind === 'binary' && b.kind === 'binary') return { kind: 'binary' };
  const digits = (type: ColumnType): number =>
    'unit' in type ? FRACTION_DIGITS[type.unit] + Number('int96' in type) : -1;
  const [coarse, fine] = digits(a) < digits(b) ? [a, b] : [b, a];
  if (!('unit' in fine)) return undefined;
  // A date has no time zone, so it widens to a local timestamp but never to one in UTC.
  const isSameKind = fine.kind === (coarse.kind === 'date' ? 'timestamp' : coarse.kind);
  const isSameZone = ('utc' in coarse && coarse.utc) === ('utc' in fine && fine.utc);
  const overflows = coarse.extreme && fine.unit === 'ns' && !('int96' in fine);
  return isSameKind && isSameZone && !overflows ? fine : undefined;
}

function widenedNumber(a: ColumnType, b: ColumnType): ColumnType | undefined {
  if (a.kind === 'integer' && b.kind === 'integer') {
    const [narrow, wide] = a.bits < b.bits ? [a, b] : [b, a];
    if (a.signed === b.signed || (wide.signed && narrow.bits < wide.bits)) return wide;
    if ((a.signed ? b : a).bits < 64) return INT64;
  }
  const [first, second] = [a, b].map(digitsOf);
  if (first && second) return decimalOf(Math.max(first.whole, second.whole), Math.max(first.scale, second.scale));
  const isRounded = (type: ColumnType) => (type.kind === 'decimal' ? type.precision > DIGITS_OF_DOUBLE : type.extreme);
  return isRounded(a) || isRounded(b) ? undefined : DOUBLE;
}

function digitsOf(type: ColumnType): { whole: number; scale: number } | undefined {
  if (type.kind === 'integer') return { whole: INTEGER_DIGITS[type.bits], scale: 0 };
  return type.kind === 'decimal' ? { whole: type.precision - type.scale, scale: type.scale } : undefined;
}

/** Returns the decimal type with these numbers of digits, or the string type if no decimal is wide enough. */
export const decimalOf = (whole: number, scale: number): ColumnType =>
  whole + scale > MOST_DECIMAL_DIGITS ? STRING : { kind: 'decimal', precision: whole + scale, scale };

/**
 * Returns a column's type after --fill. The column keeps its type if the fill is a value of it, or else is a string.
 */
export const typeWithFill = (type: ColumnType | undefined, fill: ByteText): ColumnType => {
  if (!type) return STRING;
  return isValueOf(type, fill) ? type : { ...STRING, fromText: type.fromText, filled: { type, text: fill } };
};

const isDate = (text: ByteText): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && (new Date(text).toJSON() ?? '').startsWith(text);

function isTime(text: ByteText, { unit, utc }: { unit: TimeUnit; utc: boolean }): boolean {
  const [time, fraction = '', zone] = /^(?:[01]\d|2[0-3])(?::[0-5]\d){2}(?:\.(\d*[1-9]))?(Z?)$/.exec(text) ?? [];
  return time !== undefined && fraction.length <= FRACTION_DIGITS[unit] && (zone === 'Z') === utc;
}

/** Returns whether a text is a value of the type, in its usual spelling. */
export function isValueOf(type: ColumnType, text: ByteText): boolean {
  const [number, whole, fraction = ''] = /^-?(0|[1-9]\d*)(?:\.(\d+))?$/.exec(text) ?? [];
  switch (type.kind) {
    case 'integer': {
      if (number === undefined || fraction !== '') return false;
      return (type.signed ? BigInt.asIntN : BigInt.asUintN)(type.bits, BigInt(text)) === BigInt(text);
    }
    case 'decimal': {
      const fits = number !== undefined && (whole === '0' || whole.length <= type.precision - type.scale);
      return fits && (type.late || fraction.length <= type.scale);
    }
    case 'float':
      return number !== undefined || /^(NaN|-?Infinity)$/.test(text);
    case 'boolean':
      return text === 'true' || text === 'false';
    case 'date':
      return isDate(text);
    case 'time':
      return isTime(text, type);
    case 'duration': {
      const [duration, digits = ''] = /^-?PT(?:0|[1-9]\d{0,8})(?:\.(\d*[1-9]))?S$/.exec(text) ?? [];
      return duration !== undefined && digits.length <= FRACTION_DIGITS[type.unit];
    }
    case 'timestamp': {
      // A 64-bit count of nanoseconds covers only the years from 1678 to 2261 in full.
      const fits = type.unit !== 'ns' || type.int96 || (text >= '1678' && text < '2262');
      return fits && isDate(text.slice(0, 10)) && text[10] === 'T' && isTime(text.slice(11), type);
    }
    default:
      return false;
  }
}
