// Records which kinds of JavaScript value a column of objects has held, and derives the column's type from them. That
// type is needed wherever the column's JSON would not show it, as with Dates, bigints and Buffers.
import { toByteText } from '../../base/text.js';
import {
  type Column,
  type ColumnType,
  DOUBLE,
  INT64,
  MOST_DECIMAL_DIGITS,
  NO_VALUES,
  STRING,
} from '../../formats/typed/types.js';

/** A column type with a mark that survives planning, and tells the decoder to restore bigints or Buffers. */
export type MarkedType = ColumnType & { javaScript?: 'bigint' | 'bytes' };

/**
 * The kinds of value, as bits. A `large` number is an integer above 2^53 that a decimal can hold. An `extreme` number
 * is larger still, or is NaN or infinite.
 */
export const KINDS = {
  string: 1,
  boolean: 2,
  integer: 4,
  float: 8,
  extreme: 16,
  bigint: 32,
  date: 64,
  bytes: 128,
  list: 256,
  struct: 512,
  large: 1024,
} as const;

const NUMBERS = KINDS.integer | KINDS.float | KINDS.large | KINDS.extreme;
const LOST_IN_JSON = KINDS.large | KINDS.extreme | KINDS.bigint | KINDS.date | KINDS.bytes;

/** A nested object with more distinct keys than this is typed as a map, and not as a structure. */
const MOST_FIELDS = 1000;

export class ObservedType {
  kinds = 0;
  /** True once a number above 2^53 has been written in its shortest spelling, which rounds its last digits. */
  hasRounded = false;
  private widestWhole = 0n;
  private items?: ObservedType;
  readonly fields = new Map<string, Field>();
  private otherFields?: ObservedType;

  constructor(private readonly mostFields = MOST_FIELDS) {}

  get element(): ObservedType {
    this.items ??= new ObservedType();
    return this.items;
  }

  field(name: string): Field {
    const known = this.fields.get(name);
    if (known) return known;
    const label = `${JSON.stringify(name)}:`;
    if (this.fields.size < this.mostFields) {
      const field = { label, observed: new ObservedType() };
      this.fields.set(name, field);
      return field;
    }
    this.otherFields ??= new ObservedType();
    return { label, observed: this.otherFields };
  }

  addWhole(value: bigint, kind: typeof KINDS.bigint | typeof KINDS.large): void {
    this.kinds |= kind;
    const width = value < 0n ? ~value : value;
    if (width > this.widestWhole) this.widestWhole = width;
  }

  /** Returns the columns whose JSON does not show their type or, with `all`, every column. */
  columns(all: boolean): Column[] {
    const fields = [...this.fields].filter(([, { observed }]) => all || observed.isLostInJson());
    return fields.map(([name, { observed }]) => ({ name: toByteText(name), type: observed.type() }));
  }

  private isLostInJson(): boolean {
    // A column that mixes bigints with fractions is written as plain JSON numbers, and the JSON reader infers one
    // numeric type for them all.
    if ((this.kinds & ~(KINDS.integer | KINDS.large)) === (KINDS.bigint | KINDS.float)) return false;
    const inside = [this.items, this.otherFields, ...[...this.fields.values()].map(({ observed }) => observed)];
    return (this.kinds & LOST_IN_JSON) !== 0 || inside.some((observed) => observed?.isLostInJson());
  }

  private type(): MarkedType {
    switch (this.kinds) {
      case 0:
        return NO_VALUES;
      case KINDS.string:
        return STRING;
      case KINDS.boolean:
        return { kind: 'boolean' };
      case KINDS.integer:
      case KINDS.integer | KINDS.bigint:
      case KINDS.large | KINDS.bigint:
      case KINDS.integer | KINDS.large | KINDS.bigint:
        return this.integerType();
      case KINDS.bigint:
        return { ...this.integerType(), javaScript: 'bigint' };
      case KINDS.date:
        return { kind: 'timestamp', unit: 'ms', utc: true };
      case KINDS.bytes:
        return { ...STRING, javaScript: 'bytes' };
      case KINDS.list:
        return { kind: 'list', element: this.element.type() };
      case KINDS.struct:
        if (!this.otherFields) return { kind: 'struct', fields: this.columns(true) };
        return { kind: 'map', key: STRING, value: this.entryType(this.otherFields) };
      default:
        return this.kinds & ~NUMBERS ? { kind: 'json' } : DOUBLE;
    }
  }

  private entryType(others: ObservedType): ColumnType {
    const type = others.type();
    const fits = (own: ColumnType): boolean => own.kind === 'null' || JSON.stringify(own) === JSON.stringify(type);
    return this.columns(true).every((column) => fits(column.type)) ? type : { kind: 'json' };
  }

  private integerType(): ColumnType {
    if (this.widestWhole < 2n ** 63n) return INT64;
    const fits = String(this.widestWhole + 1n).length <= MOST_DECIMAL_DIGITS;
    return fits ? { kind: 'decimal', precision: MOST_DECIMAL_DIGITS, scale: 0 } : { kind: 'json' };
  }
}

interface Field {
  /** The field's name as a JSON string, followed by a colon. */
  label: string;
  observed: ObservedType;
}
