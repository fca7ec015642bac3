// These types describe the objects that `selfJoin` returns under the options `components` and `multiply`.
import type { Decimal } from './computed-types.js';
import type { IsLiteral, Renaming } from './list-types.js';
import type { Flat, Option, Row, RowOf, Shaped, TextRow } from './row-types.js';

/** The type of the names in a table of edges. A name is never null in a result. */
type NameIn<Table, Options, Own = RowOf<Table>, Columns = Option<Options, 'child'> | Option<Options, 'parent'>> = [
  Own,
] extends [TextRow]
  ? string
  : [Columns] extends [keyof Own]
    ? unknown extends Own[Columns]
      ? unknown
      : NonNullable<Own[Columns]>
    : unknown;

export type ComponentRow<Table, Options, Name = NameIn<Table, Options>> = Shaped<
  { name: Name; component: Name },
  'name' | 'component',
  Options
>;

/** The column of totals under `multiply`. Its name is known if `as` gives it, or if the option's value is one word. */
type Total<Item> = [IsLiteral<Item>, Renaming<Item>] extends [true, [unknown, infer Name extends string]]
  ? Record<Name, Decimal>
  : [IsLiteral<Item>, Item] extends [true, infer Name extends string]
    ? Name extends `${string}${' ' | '(' | '*' | '/' | '+' | '-' | '"'}${string}` | `${number}`
      ? Row
      : Record<Name, Decimal>
    : Row;

export type TotalRow<Table, Options, Name = NameIn<Table, Options>> = Shaped<
  Flat<{ child: Name; ancestor: Name } & Total<Option<Options, 'multiply'>>>,
  'child' | 'ancestor',
  Options
>;
