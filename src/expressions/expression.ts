// A checked expression: typed, plain data that travels in the job to threads and tasks.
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
  /** A decimal's digits after the point. It is absent if each value has its own, as numbers read from text do. */
  scale?: number;
  /** The decimal is made only of integers, so a typed result holds it as one. */
  isInteger?: boolean;
  /** The time may have more than six digits after the second's point. */
  hasNanos?: boolean;
  /** The interval counts days or months, whose length depends on the time that they are added to. */
  counts?: 'days' | 'months';
  /** The time is an instant, which is held and spelled in UTC. */
  zoned?: boolean;
  /** The exact type of a typed column, or the type that a cast names. A typed output gives the column this type. */
  column?: ColumnType;
}

/** One node of a checked expression. Only casts and operations on zoned times have their `TimeOptions` set. */
export interface Expression extends TimeOptions {
  /** `column`, `literal`, `cast`, or the name of an operator or a function. */
  op: string;
  type: Type;
  args: Expression[];
  /** A column's field in the row, and the text that stands for null there. */
  input?: number;
  nullMarker?: ByteText;
  /** A literal's value, as a cell would spell it. It is absent for a null. */
  text?: ByteText;
  /** The literals of an `in` list, each spelled as `text` is. */
  values?: ByteText[];
  /**
   * Why a cast is made. It is `cast` or `try_cast` if the user wrote one, and absent for most implicit casts. `sampled`
   * is an implicit cast to a time type that was inferred from a column's first rows. It fails on a later cell that
   * differs from those in having a zone, or that has a time of day where they held only dates.
   */
  cause?: 'cast' | 'try_cast' | 'sampled';
  /** The start of the expression as it was written, for messages. */
  label?: ByteText;
}

export const BOOLEAN: Type = { kind: 'boolean' };
export const TEXT: Type = { kind: 'text' };
export const INTEGER: Type = { kind: 'decimal', scale: 0, isInteger: true };
/** A number that is read from text, with the scale that its cell has. */
export const NUMBER: Type = { kind: 'decimal' };
export const FLOAT: Type = { kind: 'double' };
export const TIMESTAMP: Type = { kind: 'timestamp' };

export const isNumeric = ({ kind }: Type): boolean => kind === 'decimal' || kind === 'double';

export const isDated = ({ kind }: Type): boolean => kind === 'date' || kind === 'timestamp';

/** Times and intervals are held as seconds and nanoseconds. */
export const isTemporal = (type: Type): boolean => isDated(type) || type.kind === 'time' || type.kind === 'interval';

/** If the expression is an implicit cast from text, returns the operand of that cast. */
export const textBehind = ({ op, args, cause }: Expression): Expression | undefined =>
  op === 'cast' && cause !== 'cast' && cause !== 'try_cast' && args[0].type.kind === 'text' ? args[0] : undefined;

/** Where an expression finds a column at run time. */
export interface Input {
  /** The number of the row's field that holds the cell. */
  input: number;
  /** The column's type. It is absent for CSV and TSV. */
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
   * The checker calls this for every node before it checks the node. If the node's value is already in a field of the
   * row, as an aggregate's is, this returns that field.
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
 * `isComputed` marks a computed time, whose unit is only the finest that its values might need. The library therefore
 * looks at each value to decide whether a `Date` can hold it.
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
