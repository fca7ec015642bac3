// Avro's types that hold one value, each with its column type and its text.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { type ByteText, toByteText } from '../../base/text.js';
import { DAY } from '../../values/calendar.js';
import { type ColumnType, DOUBLE, FRACTION_DIGITS, INT64, NO_VALUES, STRING } from '../typed/types.js';
import { damaged, type Input, Unreadable } from './input.js';
import { appendDate, appendDecimal, appendDouble, appendTime, appendTimestamp, shortestFloat } from './spell.js';

export interface Leaf {
  type: ColumnType;
  /** Reads one Avro value from `input`, and appends its text to `out`. */
  spell(input: Input, out: ByteBuffer): void;
  skip(input: Input): void;
}

/**
 * What an Avro schema says about a type that is not nested. `name` is the type in which the values are stored, such as
 * `long` or `fixed`.
 */
export interface LeafSchema {
  name: string;
  size?: number;
  symbols?: string[];
  logicalType?: string;
  precision?: number;
  scale?: number;
}

const UNITS: Record<string, 'ms' | 'us' | 'ns'> = { millis: 'ms', micros: 'us', nanos: 'ns' };
const MOST_DIGITS = 76;
/**
 * The earliest date and timestamp, in days since 1970, that mean the same in the calendar of Spark 2 as in today's.
 * Earlier ones differ in their date, or in the offset of their time zone.
 */
const FIRST_SURE = { date: -141_427, timestamp: -25_567 };

/** `hasOldCalendar` says that Spark wrote the file by the calendar of its version 2. */
export function leafOf(schema: LeafSchema, hasOldCalendar: boolean): Leaf {
  const stored = storedLeaf(schema);
  // As the format asks, a logical type that is unknown or does not fit its stored type is ignored.
  return { ...stored, ...(timeLeaf(schema, hasOldCalendar) ?? bytesLeaf(schema)) };
}

const skipLong = (input: Input): void => void input.long();

function storedLeaf({ name, size, symbols = [] }: LeafSchema): Leaf {
  const ofSize = (
    type: ColumnType,
    bytes: number,
    spell: (view: DataView, at: number, out: ByteBuffer) => void,
  ): Leaf => ({
    type,
    spell: (input, out) => spell(input.view, input.take(bytes), out),
    skip: (input) => void input.take(bytes),
  });
  switch (name) {
    case 'null':
      return ofSize(NO_VALUES, 0, () => {});
    case 'boolean':
      return ofSize({ kind: 'boolean' }, 1, (view, at, out) => out.appendText(view.getUint8(at) ? 'true' : 'false'));
    case 'float':
      return ofSize({ kind: 'float', bits: 32 }, 4, (view, at, out) =>
        appendDouble(out, shortestFloat(view.getFloat32(at, true))),
      );
    case 'double':
      return ofSize(DOUBLE, 8, (view, at, out) => appendDouble(out, view.getFloat64(at, true)));
    case 'int':
    case 'long':
      return {
        // An Avro file has no statistics, so any column of longs may hold an integer that a double would round.
        type: name === 'int' ? { kind: 'integer', bits: 32, signed: true } : { ...INT64, extreme: true },
        spell: (input, out) => appendDecimal(out, input.long(), 0),
        skip: skipLong,
      };
    case 'enum': {
      const texts: ByteText[] = symbols.map(toByteText);
      return { type: STRING, spell: (input, out) => out.appendText(texts[input.count(texts.length)]), skip: skipLong };
    }
    default:
      return {
        type: name === 'string' ? STRING : { kind: 'binary' },
        spell: (input, out) => out.append(input.view, input.take(size ?? input.count()), input.at),
        skip: (input) => void input.take(size ?? input.count()),
      };
  }
}

function timeLeaf({ name, logicalType = '' }: LeafSchema, hasOldCalendar: boolean): Omit<Leaf, 'skip'> | undefined {
  const sure = (value: number | bigint, first: number): number | bigint => {
    if (!hasOldCalendar || value >= first) return value;
    const remedy = 'Write it again in Spark 3, with spark.sql.avro.datetimeRebaseModeInWrite=CORRECTED, or as Parquet.';
    throw new Unreadable("a date before 1582, or a time before 1900, is stored by Spark's old calendar", remedy);
  };
  if (logicalType === 'date' && name === 'int') {
    return {
      type: { kind: 'date' },
      spell: (input, out) => appendDate(out, Number(sure(input.long(), FIRST_SURE.date))),
    };
  }
  const [, isLocal, kind, unitName] = /^(local-)?(time|timestamp)-(millis|micros|nanos)$/.exec(logicalType) ?? [];
  if (!kind || name !== (logicalType === 'time-millis' ? 'int' : 'long')) return undefined;
  const unit = UNITS[unitName];
  const digits = FRACTION_DIGITS[unit];
  const perDay = DAY * 10 ** digits;
  if (kind === 'time') {
    return {
      type: { kind, unit, utc: false },
      spell: (input, out) => appendTime(out, input.count(perDay + 1), digits),
    };
  }
  return {
    type: { kind: 'timestamp', unit, utc: !isLocal, ...(unit !== 'ns' && { extreme: true }) },
    spell(input, out) {
      appendTimestamp(out, isLocal ? input.long() : sure(input.long(), FIRST_SURE.timestamp * perDay), digits);
      if (!isLocal) out.appendText('Z');
    },
  };
}

function bytesLeaf({ name, size, logicalType, precision = 0, scale = 0 }: LeafSchema): Omit<Leaf, 'skip'> | undefined {
  if (name !== 'bytes' && name !== 'fixed') return undefined;
  const fromBytes = (type: ColumnType, textOf: (bytes: Buffer) => string): Omit<Leaf, 'skip'> => ({
    type,
    spell: (input, out) => out.appendText(textOf(input.slice(size))),
  });
  if (logicalType === 'uuid' && size === 16) {
    return fromBytes({ kind: 'uuid' }, (bytes) =>
      bytes.toString('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
    );
  }
  // Months have no fixed length, so this is no duration in mrjoin's sense.
  if (logicalType === 'duration' && size === 12) {
    return fromBytes(
      STRING,
      (bytes) => `P${bytes.readUInt32LE(0)}M${bytes.readUInt32LE(4)}DT${bytes.readUInt32LE(8) / 1000}S`,
    );
  }
  const isSound = [precision, scale].every(Number.isInteger) && scale >= 0 && precision >= Math.max(scale, 1);
  if (logicalType !== 'decimal' || !isSound) return undefined;
  if (precision > MOST_DIGITS)
    throw new Unreadable(`a decimal has more than ${MOST_DIGITS} digits`, 'Write it as text.');
  return {
    type: { kind: 'decimal', precision, scale },
    spell: (input, out) => appendDecimal(out, signedInteger(input, size ?? input.count()), scale),
  };
}

/** Reads an integer whose highest byte comes first. */
function signedInteger(input: Input, length: number): number | bigint {
  if (length > MOST_DIGITS) throw damaged('a decimal is too long');
  const { bytes } = input;
  const start = input.take(length);
  let value = length > 0 && bytes[start] >= 0x80 ? -1 : 0;
  for (let at = start; at < input.at; at++) value = 256 * value + bytes[at];
  if (Math.abs(value) < 2 ** 52) return value;
  return BigInt.asIntN(8 * length, BigInt(`0x${bytes.toString('hex', start, input.at)}`));
}
