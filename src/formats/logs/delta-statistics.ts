// Reads the bounds that a Delta Lake log has for each data file. The log keeps them as JSON, in which writers cut long
// strings short, cut times to milliseconds and round wide decimals, so such bounds are widened here or left out.
import { type ByteText, fromByteText, toByteText } from '../../base/text.js';
import { afterPrefix, type Bounds, floatBounds, UNKNOWN_BOUNDS } from '../typed/bounds.js';
import type { Column, ColumnType } from '../typed/types.js';
import { partitionText } from './delta-schema.js';

/** A column, or a field of a structure, with the JSON keys that lead to its bounds in a Delta Lake log's statistics. */
export interface LoggedField {
  keys: string[];
  type: ColumnType;
}

/** Finds a column by its name, or a field by a name such as `user.id`. A name that fits two of them finds neither. */
export function loggedField(name: ByteText, columns: Column[]): LoggedField | undefined {
  const found = columns.flatMap(({ name: own, storedName = own, type }) => {
    const inner = type.kind === 'struct' && name.startsWith(`${own}.`);
    const field = inner ? loggedField(name.slice(own.length + 1), type.fields) : undefined;
    const whole = name === own ? { keys: [], type } : undefined;
    return [field ?? whole ?? []].flat().map(({ keys, type }) => ({ keys: [fromByteText(storedName), ...keys], type }));
  });
  return found.length === 1 ? found[0] : undefined;
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/**
 * Parses a file's statistics with their numbers as strings, since `JSON.parse` would round a large integer. Returns
 * undefined if the statistics are damaged.
 */
function parseStatistics(json: string): unknown {
  try {
    return JSON.parse(json.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `"${token}"`)));
  } catch {
    return undefined;
  }
}

/**
 * Returns the bounds of each field from one file's statistics. With `widensTypes`, a column of doubles may once have
 * held 32-bit floats, so its logged bounds are not trusted.
 */
export function fileBounds(json: string, fields: (LoggedField | undefined)[], widensTypes: boolean): Bounds[] {
  const statistics = parseStatistics(json);
  const textAt = (...keys: string[]): string | undefined => {
    const value = keys.reduce((outer, key) => (outer as Record<string, unknown> | undefined)?.[key], statistics);
    return typeof value === 'string' || typeof value === 'boolean' ? String(value) : undefined;
  };
  const rows = textAt('numRecords');
  return fields.map((field) => {
    if (!field || ['struct', 'list', 'map'].includes(field.type.kind)) return UNKNOWN_BOUNDS;
    const { keys, type } = field;
    // Writers disagree on whether a field's nulls include those of the structure around it.
    const nulls = keys.length === 1 ? textAt('nullCount', ...keys) : undefined;
    const [least, greatest] = (['minValues', 'maxValues'] as const).map((part) => {
      const text = textAt(part, ...keys);
      const isDoubtful = text === undefined || (widensTypes && type.kind === 'float');
      return isDoubtful ? undefined : boundOf(text, type, part === 'maxValues');
    });
    return {
      ...(type.kind === 'float' ? { ...floatBounds(least, greatest), mayHaveNaN: true } : { least, greatest }),
      mayHaveValues: nulls === undefined || nulls !== rows,
      mayHaveNulls: nulls !== '0',
    };
  });
}

/** Some writers pass the bounds of decimals through doubles, which keep only this many digits. */
const MOST_TRUSTED_DIGITS = 15;

/**
 * Matches the characters with which Spark ends a truncated string, and the `?` that stands for half a surrogate pair.
 */
const TRUNCATION_MARKS = /[?\x7f\ufffd\u{10ffff}\p{Surrogate}]+$/u;

function boundOf(text: string, type: ColumnType, isGreatest: boolean): ByteText | undefined {
  switch (type.kind) {
    case 'string': {
      const prefix = toByteText(text.replace(TRUNCATION_MARKS, ''));
      return isGreatest ? afterPrefix(prefix) : prefix;
    }
    case 'timestamp':
      return timeBound(text, type, isGreatest);
    case 'date':
      return text >= FIRST_TRUSTED_YEAR ? partitionText(text, type) : undefined;
    case 'decimal':
      return type.precision <= MOST_TRUSTED_DIGITS ? partitionText(text, type) : undefined;
    case 'float':
      // The bounds of 32-bit floats are ignored, as some writers spell them as doubles, which are slightly different
      // numbers.
      return type.bits === 64 ? partitionText(text, type) : undefined;
    default:
      return type.kind === 'binary' ? undefined : partitionText(text, type);
  }
}

/** Dates and times before this year may have been written in old Java's calendar and time zones, so are not trusted. */
const FIRST_TRUSTED_YEAR = '1901';
const TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?)(Z|[+-]\d\d:\d\d)?$/;

/**
 * Returns a timestamp's bound, widened by the millisecond that the writer may have cut off. It is widened by a minute
 * if it has an offset, which may have lost its seconds.
 */
function timeBound(text: string, type: ColumnType, isGreatest: boolean): ByteText | undefined {
  const [, day, clock, zone = ''] = TIME.exec(text) ?? [];
  const isInstant = 'utc' in type && type.utc;
  if (!(day >= FIRST_TRUSTED_YEAR) || (isInstant ? zone === '' : zone.length > 1)) return undefined;
  const margin = zone.length > 1 ? 60_000 : 1;
  const moved = new Date(Date.parse(`${day}T${clock}${zone || 'Z'}`) + (isGreatest ? margin : -margin));
  return partitionText(moved.toJSON() ?? '', type);
}
