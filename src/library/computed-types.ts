// These types compute the type of an expression's values. That type is known only where the expression is one call of a
// function whose result type is fixed.
import type { FunctionCall, Unquoted } from './list-types.js';

/**
 * An exact number. The value is a `number` unless a double would round it. In that case an integer is a bigint, and any
 * other value is a string of its digits.
 */
export type Decimal = number | bigint | string;

type TextFunction =
  | 'lower'
  | 'upper'
  | 'trim'
  | 'substr'
  | 'left'
  | 'right'
  | 'replace'
  | 'split_part'
  | 'lpad'
  | 'concat'
  | 'regexp_extract'
  | 'regexp_replace'
  | 'strip_accents'
  | 'strftime'
  | 'string_agg';
type NumberFunction = 'avg' | 'length' | 'year' | 'month' | 'day' | 'hour';
type TestFunction = 'starts_with' | 'contains' | 'regexp_matches';

/**
 * The TypeScript type of the values that the text `Expression` computes. `Columns` is the type of the row that it
 * reads.
 */
export type Computed<Expression, Columns> =
  FunctionCall<Expression> extends [infer Name, infer Arguments]
    ? Name extends 'count'
      ? number
      : Name extends 'sum'
        ? Decimal | null
        : Name extends 'first' | 'last'
          ? OneOf<Unquoted<Arguments>, Columns>
          : Name extends 'min' | 'max'
            ? Extreme<OneOf<Unquoted<Arguments>, Columns>>
            : ResultOf<Name>
    : unknown;

type ResultOf<Name> = Name extends TextFunction
  ? string | null
  : Name extends NumberFunction
    ? number | null
    : Name extends TestFunction
      ? boolean | null
      : unknown;

/** The type of an aggregate that picks one of a column's values. */
type OneOf<Name, Columns> = string extends keyof Columns
  ? unknown
  : Name extends keyof Columns
    ? Exclude<Columns[Name], undefined> | null
    : unknown;

/** The type of `min` or `max`. For strings it is unknown, because they may be read as numbers or times. */
type Extreme<Value> = [Value] extends [number | bigint | boolean | Date | null] ? Value : unknown;
