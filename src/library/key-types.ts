// These types check the column names in `on: { customerId: 'id' }` against the row types of the tables, so that a wrong
// name is a compile error.
import type { Flat, IsOpen, Option, Row, RowOf, Step } from './row-types.js';

/** Maps each left column of the key to the right column that it must equal. */
export type ColumnPairs = Readonly<Record<string, string>>;

/**
 * The names that a key may use for a row's columns. Any name with a dot is allowed, because it may reach inside a
 * column or start with a table's name, and that can be checked only at run time.
 */
type NameIn<Columns> = IsOpen<Columns> extends true ? string : (keyof Columns & string) | `${string}.${string}`;

/**
 * Checks at compile time that each pair of column names in `on` exists in the left and the right row type. Names that
 * are not literal types, as in a `Record<string, string>`, are checked at run time.
 */
type CheckedPairs<Left, Right, On> = {
  [Name in keyof On]: string extends Name | On[Name]
    ? string
    : `${Name & (string | number)}` extends NameIn<Left>
      ? NameIn<Right>
      : never;
};

type StepKeys<Left, Right, Own> = Own extends { on: infer On extends ColumnPairs }
  ? { on: CheckedPairs<Left, Right, On> }
  : unknown;

type LaterKeys<Left, List, Run> = List extends readonly [infer Own extends { table: unknown }, ...infer Rest]
  ? readonly [
      StepKeys<Left, RowOf<Own['table']>, Own>,
      ...LaterKeys<SeenBy<Flat<Step<Left, RowOf<Own['table']>, Own, Run>>, Run>, Rest, Run>,
    ]
  : readonly unknown[];

/** The columns that a later step of a chain sees. Under `prefixTables` their names change, so any name is allowed. */
type SeenBy<Columns, Run> = [Option<Run, 'prefixTables'>] extends [false | undefined] ? Columns : Row;

type WithKeys<Left, Options> = Options extends { with: infer List }
  ? { with: LaterKeys<Left, List, Options> }
  : unknown;

export type JoinKeys<Left, Right, Options> = StepKeys<RowOf<Left>, RowOf<Right>, Options> &
  WithKeys<SeenBy<Flat<Step<RowOf<Left>, RowOf<Right>, Options, Options>>, Options>, Options>;

export type ChainKeys<First, Options> = WithKeys<RowOf<First>, Options>;

export type ListKeys<Tables, Options> = Tables extends readonly [infer Left, infer Right]
  ? JoinKeys<Left, Right, Options>
  : Tables extends readonly [infer Left, infer Right, ...unknown[]]
    ? StepKeys<RowOf<Left>, RowOf<Right>, Options>
    : unknown;
