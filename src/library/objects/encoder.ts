// Encodes a caller's objects as JSON Lines, which every strategy and runner can read. The encoder also records the
// kinds of value in each column, because JSON alone does not show that a value was a Date, a bigint or a Buffer.
import { types } from 'node:util';
import { bufferOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { type ByteText, quoted, toByteText } from '../../base/text.js';
import { type Column, MOST_DECIMAL_DIGITS, NO_VALUES } from '../../formats/typed/types.js';
import { suggest } from '../../options/suggest.js';
import { hasMethod, isRecord } from '../../options/value-types.js';
import { KINDS, ObservedType } from './observed-type.js';

const DEEPEST = 64;
const CHUNK_BYTES = 1 << 16;
/**
 * Rows with numbers above 2^53 are held back, up to this many bytes. If a bigint later turns up in the same column,
 * those numbers have to be written with all their digits.
 */
const MOST_HELD_BACK_BYTES = 8 << 20;
/** A placeholder for a large number whose spelling is not decided yet. JSON text never holds a raw NUL. */
const NUMBER_PLACEHOLDER = '\0';

/** The columns that a table has even if none of its rows has such a property. */
export interface DeclaredColumns {
  columns?: readonly string[];
  /**
   * Columns that the job's options refer to, but that the objects may lack. If no object has such a column, its values
   * are null, and it appears in the result only if it is selected.
   */
  optional: ByteText[];
}

export class ObjectEncoder {
  private readonly observed = new ObservedType(Infinity);
  /** A row of nulls with the declared columns. It is merged into the first row, to fix the columns and their order. */
  private readonly blank: object;
  private column = '';
  private text = '';
  /** The numbers above 2^53 whose spelling is not decided yet. Each has a placeholder in `text`, in the same order. */
  private largeNumbers: { value: number; observed: ObservedType }[] = [];
  rows = 0;

  constructor(
    private readonly table: string,
    private readonly declared: DeclaredColumns,
  ) {
    const { columns = [] } = declared;
    this.blank = Object.fromEntries(columns.map((name) => [name, null]));
    for (const name of columns) this.observed.field(name);
  }

  /**
   * Returns the columns whose JSON does not show their type, and the columns that no row has. Call this after the last
   * row has been added.
   */
  types(): Column[] {
    const own = [...this.observed.fields.keys()].map(toByteText);
    // A name that is close to an existing column's is probably a typing mistake, so it has to stay an error.
    const absent = this.declared.optional.filter((name) => suggest(name.trim(), own) === undefined);
    return [
      ...this.observed.columns(this.rows === 0),
      ...absent.map((name) => ({ name, type: NO_VALUES, path: [name] })),
    ];
  }

  /** Encodes one row. Returns true when enough text has gathered for the caller to `take` it. */
  add(row: unknown): boolean {
    this.text += this.line(row);
    return this.text.length >= (this.largeNumbers.length > 0 ? MOST_HELD_BACK_BYTES : CHUNK_BYTES);
  }

  take(): Buffer {
    const spellings = this.largeNumbers.map(({ value, observed }) => spellLarge(value, observed)).values();
    const text =
      this.largeNumbers.length > 0
        ? this.text.replaceAll(NUMBER_PLACEHOLDER, () => spellings.next().value ?? '')
        : this.text;
    this.text = '';
    this.largeNumbers = [];
    return Buffer.from(text);
  }

  private line(given: unknown): string {
    this.rows++;
    const own = plainOf(given);
    if (!isRecord(own)) {
      const remedy = 'Give objects such as { id: 1 }. For a Map, give map.values(); for several files, a glob.';
      throw this.fault(`the row is ${kindOf(given)}, not an object with a property for each column`, remedy);
    }
    const row = (this.rows === 1 ? { ...this.blank, ...own } : own) as Record<string, unknown>;
    let json = '';
    for (const name of Object.keys(row)) {
      const { label, observed } = this.observed.field(name);
      this.column = name;
      json += `${json && ','}${label}${this.json(row[name], observed, 0)}`;
    }
    return `{${json}}\n`;
  }

  private json(value: unknown, observed: ObservedType, depth: number): string {
    switch (typeof value) {
      case 'string':
        observed.kinds |= KINDS.string;
        return JSON.stringify(value);
      case 'number':
        if (Math.abs(value) <= Number.MAX_SAFE_INTEGER)
          observed.kinds |= Number.isInteger(value) ? KINDS.integer : KINDS.float;
        else if (Math.abs(value) < 10 ** MOST_DECIMAL_DIGITS) return this.largeJson(value, observed);
        else observed.kinds |= KINDS.extreme;
        return Number.isFinite(value) ? String(value) : `"${value}"`;
      case 'boolean':
        observed.kinds |= KINDS.boolean;
        return String(value);
      case 'bigint':
        if (observed.hasRounded) {
          throw this.fault(
            `the column ${quoted(this.column)} has its first bigint here, long after a number above 2^53`,
            'Give all its large values as bigints, so that they are compared exactly.',
          );
        }
        observed.addWhole(value, KINDS.bigint);
        return String(value);
      default:
        return value === null || value === undefined ? 'null' : this.objectJson(value, observed, depth + 1);
    }
  }

  private largeJson(value: number, observed: ObservedType): string {
    observed.addWhole(BigInt(value), KINDS.large);
    if (observed.hasRounded || observed.kinds & KINDS.bigint) return spellLarge(value, observed);
    this.largeNumbers.push({ value, observed });
    return NUMBER_PLACEHOLDER;
  }

  private objectJson(value: unknown, observed: ObservedType, depth: number): string {
    if (depth > DEEPEST) throw this.badValue(`a value that holds itself, or is more than ${DEEPEST} levels deep`);
    if (types.isDate(value)) {
      if (Number.isNaN(value.getTime())) throw this.badValue('an invalid Date');
      observed.kinds |= KINDS.date;
      // Trailing zeros are dropped, as in every typed format, so that an instant has one text whatever its precision.
      return `"${value.toISOString().replace(/\.?0*Z$/, 'Z')}"`;
    }
    if (types.isUint8Array(value)) {
      observed.kinds |= KINDS.bytes;
      return `"${bufferOf(value).toString('base64')}"`;
    }
    const plain = plainOf(value);
    if (plain !== value) return this.json(plain, observed, depth);
    if (Array.isArray(value)) {
      observed.kinds |= KINDS.list;
      return `[${Array.from(value, (item) => this.json(item, observed.element, depth))}]`;
    }
    if (!isRecord(value)) throw this.badValue(kindOf(value));
    observed.kinds |= KINDS.struct;
    const members = Object.entries(value).flatMap(([name, member]) => {
      if (member === undefined) return [];
      const field = observed.field(name);
      return field.label + this.json(member, field.observed, depth);
    });
    return `{${members}}`;
  }

  private badValue(what: string): JoinError {
    return this.fault(
      `the column ${quoted(this.column)} has ${what}`,
      'Give a string, number, bigint, boolean, Date, Buffer or null, or an array or a plain object of those.',
    );
  }

  private fault(reason: string, remedy: string): JoinError {
    return new JoinError('BAD_ROW', reason, remedy, { file: this.table, line: this.rows });
  }
}

/**
 * Spells a number above 2^53. In a column with bigints it gets all its digits, so that `2 ** 60` equals `2n ** 60n`. In
 * any other column it gets a double's shortest spelling.
 */
function spellLarge(value: number, observed: ObservedType): string {
  if (observed.kinds & KINDS.bigint) return String(BigInt(value));
  observed.hasRounded = true;
  return String(value);
}

/** Unwraps a value that has a `toJSON` method, such as a row of an ORM, a decimal or an id. */
const plainOf = (value: unknown): unknown => (hasMethod(value, 'toJSON') ? Object(value).toJSON() : value);

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  const kind = typeof value === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
  return `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
}
