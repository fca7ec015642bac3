// Defines a type-checked expression, which is plain data so that it can travel in the job to threads and tasks.
import type { ByteText } from '../base/text.js';
import {
  type ColumnType,
  DOUBLE,
  INT64,
  LATE_DECIMAL,
  MOST_DECIMAL_DIGITS,
  NO_VALUES,
  STRING,
} from '../formats/typed/types.js';
import type { Suggest } from '../rules/columns.js';
import type { TimeOptions } from '../values/times.js';
import type { ColumnSyntax, Syntax } from './syntax.js';

/** The kinds of value that expressions compute with. Integers are decimals whose scale is 0. */
export type Kind = 'null' | 'boolean' | 'text' | 'decimal' | 'double' | 'date' | 'timestamp' | 'time' | 'interval';

export interface Type {
  kind: Kind;
  /**
   * The number of a decimal's digits after the point. It is absent if each value has its own, as numbers from text do.
   */
  scale?: number;
  /** True if the decimal is computed only from integers, so that a typed result stores it as an integer. */
  isInteger?: boolean;
  /** True if the time may have more than six digits after the second's point. */
  hasNanos?: boolean;
  /** The calendar unit that an interval counts, if any. Its length depends on the time that it is added to. */
  counts?: 'days' | 'months';
  /** True if the time is an instant, which is held and spelled in UTC. */
  zoned?: boolean;
  /** The exact type of a typed column, or the type that a cast names. A typed output gives the column this type. */
  column?: ColumnType;
}

/** One node of a checked expression. Only casts and operations on zoned times have their `TimeOptions` set. */
export interface Expression extends TimeOptions {
  /** The expression node's operation: `column`, `literal`, `cast`, or the name of an operator or a function. */
  op: string;
  type: Type;
  args: Expression[];
  /** The number of the field that a column node reads from the row, and the text that stands for null there. */
  input?: number;
  nullMarker?: ByteText;
  /** A literal's value, as a cell would spell it. It is absent for a null. */
  text?: ByteText;
  /** The literals of an `in` list, each as a cell would spell it. */
  values?: ByteText[];
  /**
   * The reason for a cast. It is `cast` or `try_cast` if the user wrote one, and absent for most implicit casts.
   * `sampled` is an implicit cast to a time type that was inferred from a column's first rows. Such a cast fails on a
   * later cell that differs from those rows in having a zone, or that has a time of day where they held only dates.
   */
  cause?: 'cast' | 'try_cast' | 'sampled';
  /** The start of the expression as it was written, for messages. */
  label?: ByteText;
}

export const BOOLEAN: Type = { kind: 'boolean' };
export const TEXT: Type = { kind: 'text' };
export const INTEGER: Type = { kind: 'decimal', scale: 0, isInteger: true };
/** The type of a number that is read from text, in which each value keeps the scale that its cell has. */
export const NUMBER: Type = { kind: 'decimal' };
export const FLOAT: Type = { kind: 'double' };
export const TIMESTAMP: Type = { kind: 'timestamp' };

export const isNumeric = ({ kind }: Type): boolean => kind === 'decimal' || kind === 'double';

export const isDated = ({ kind }: Type): boolean => kind === 'date' || kind === 'timestamp';

/**
 * Tells whether a type is a date, a time, a timestamp or an interval, all of which are held as seconds and nanoseconds.
 */
export const isTemporal = (type: Type): boolean => isDated(type) || type.kind === 'time' || type.kind === 'interval';

/** If the expression is an implicit cast from text, returns the operand of that cast. */
export const textBehind = ({ op, args, cause }: Expression): Expression | undefined =>
  op === 'cast' && cause !== 'cast' && cause !== 'try_cast' && args[0].type.kind === 'text' ? args[0] : undefined;

/** Describes where an expression finds a column at run time. */
export interface Input {
  /** The number of the row's field that holds the cell. */
  input: number;
  /** The column's declared type, which is absent for CSV and TSV. */
  type?: ColumnType;
  nullMarker: ByteText;
  /** Returns the cells of the first rows, without their escapes. Nulls may be among them. */
  sample(): Promise<ByteText[]>;
}

/** What the planner knows about the names in an expression. */
export interface Scope extends TimeOptions {
  /** Finds the function that a mistyped name may stand for. */
  suggest?: Suggest;
  /** Adds a note to the report, about a part of the expression that may not do what the user meant. */
  note?(text: string): void;
  /** Finds a column, or throws a `JoinError`, to which the checker adds a caret. */
  column(syntax: ColumnSyntax): Input | Promise<Input>;
  /**
   * Returns the field of the row that already has an expression node's value, as an aggregate's is, if there is one.
   * The type checker asks this for every node before it checks the node.
   */
  standIn?(syntax: Syntax): Input | undefined | Promise<Input | undefined>;
}

/** Returns the fields that an expression reads, each once. */
export const inputsOf = ({ input, args }: Expression): number[] =>
  input === undefined ? [...new Set(args.flatMap(inputsOf))] : [input];

/** Returns a copy of the expression in which `move` has renumbered the fields that it reads. */
export const withInputs = (expression: Expression, move: (input: number) => number): Expression =>
  expression.input === undefined
    ? { ...expression, args: expression.args.map((arg) => withInputs(arg, move)) }
    : { ...expression, input: move(expression.input) };

/**
 * A column type in which `isComputed` marks a computed time, whose unit is only the finest that its values might need.
 * The library therefore looks at each value to decide whether a `Date` can hold it.
 */
export type ComputedType = ColumnType & { isComputed?: true };

/** Returns the type of an expression's column in a typed result. */
export function columnTypeOf({ type }: Expression): ComputedType {
  const { kind, scale, isInteger, hasNanos, zoned = false, column } = type;
  if (column) return column;
  if (isInteger) return INT64;
  if (kind === 'decimal') return scale === undefined ? LATE_DECIMAL : { kind, precision: MOST_DECIMAL_DIGITS, scale };
  const unit = hasNanos ? 'ns' : 'us';
  if (kind === 'timestamp' || kind === 'time') return { kind, unit, utc: zoned, isComputed: true };
  if (kind === 'interval') return { kind: 'duration', unit };
  return kind === 'text' ? STRING : kind === 'double' ? DOUBLE : kind === 'null' ? NO_VALUES : { kind };
}
