// Finds the types that columns and casts give to expressions, and names those types in messages.
import { type ColumnType, DOUBLE, MOST_DECIMAL_DIGITS } from '../formats/typed/types.js';
import { TEXT, type Type } from './expression.js';
import { mistake, type TypeName } from './syntax.js';

/** Returns the type that a column has in expressions. Lists, structures and other such values are treated as text. */
export function typeOfColumn(column: ColumnType | undefined): Type {
  switch (column?.kind) {
    case undefined:
    case 'null':
      return TEXT;
    case 'integer':
      return { kind: 'decimal', scale: 0, isInteger: column.signed || column.bits < 64, column };
    case 'decimal':
      return { kind: 'decimal', scale: column.late ? undefined : column.scale, column };
    case 'float':
      return { kind: 'double', column };
    case 'boolean':
    case 'date':
      return { kind: column.kind, column };
    case 'time':
    case 'timestamp':
      return { kind: column.kind, zoned: column.utc, hasNanos: column.unit === 'ns' && !column.int96, column };
    case 'duration':
      return { kind: 'interval', hasNanos: column.unit === 'ns', column };
    default:
      return { kind: 'text', column };
  }
}

const integer = (bits: 8 | 16 | 32 | 64, signed = true): ColumnType => ({ kind: 'integer', bits, signed });
const timestamp = (unit: 'ms' | 'us' | 'ns', utc = false): ColumnType => ({ kind: 'timestamp', unit, utc });

/** The types that a cast can name. The first name of each is the one that messages use. */
export const NAMED_TYPES: [names: string[], type: ColumnType][] = [
  [['varchar', 'text', 'string', 'char'], { kind: 'string', late: false }],
  [['boolean', 'bool'], { kind: 'boolean' }],
  [['tinyint', 'int1'], integer(8)],
  [['smallint', 'int2'], integer(16)],
  [['integer', 'int', 'int4'], integer(32)],
  [['bigint', 'int8', 'long'], integer(64)],
  [['utinyint'], integer(8, false)],
  [['usmallint'], integer(16, false)],
  [['uinteger'], integer(32, false)],
  [['ubigint'], integer(64, false)],
  [['hugeint'], { kind: 'decimal', precision: MOST_DECIMAL_DIGITS, scale: 0 }],
  [['decimal', 'numeric'], { kind: 'decimal', precision: 18, scale: 3 }],
  [['float', 'real', 'float4'], { kind: 'float', bits: 32 }],
  [['double', 'float8'], DOUBLE],
  [['date'], { kind: 'date' }],
  [['time'], { kind: 'time', unit: 'us', utc: false }],
  [['timestamp', 'datetime'], timestamp('us')],
  [['timestamp_ms'], timestamp('ms')],
  [['timestamp_ns'], timestamp('ns')],
  [['timestamptz'], timestamp('us', true)],
  [['interval'], { kind: 'duration', unit: 'us' }],
];

export function typeNamed(written: TypeName): Type {
  const { name, sizes } = written;
  const [names, column] = NAMED_TYPES.find(([names]) => names.includes(name)) ?? [];
  if (!names) {
    const remedy = `The types are ${NAMED_TYPES.map(([[first]]) => first).join(', ')}.`;
    throw mistake(written, `there is no type ${JSON.stringify(name)}`, remedy);
  }
  if (sizes.length === 0 || names[0] === 'varchar') return typeOfColumn(column);
  if (names[0] !== 'decimal') throw mistake(written, `the type ${name} has no size`, 'Leave the brackets out.');
  const [precision, scale = 0] = sizes;
  const fits = precision >= 1 && precision <= MOST_DECIMAL_DIGITS && scale >= 0 && scale <= precision;
  if (fits && sizes.length <= 2 && sizes.every(Number.isInteger)) {
    return typeOfColumn({ kind: 'decimal', precision, scale });
  }
  const remedy = `Give the number of digits, up to ${MOST_DECIMAL_DIGITS}, and how many follow the point: decimal(12, 2).`;
  throw mistake(written, 'no decimal has this size', remedy);
}

/** Names a type in a sentence, with its article. */
export function nameOfType({ kind, column, zoned }: Type): string {
  if (column?.kind === 'decimal' && !column.late) return `a decimal(${column.precision}, ${column.scale})`;
  if (column?.kind === 'integer') return `an ${column.signed ? '' : 'unsigned '}integer of ${column.bits} bits`;
  if (kind === 'decimal' || kind === 'double') return 'a number';
  if (kind === 'time') return 'a time of day';
  if (kind === 'text' || kind === 'null') return kind;
  return kind === 'interval' ? 'an interval' : `a ${kind}${zoned ? ' with a zone' : ''}`;
}
