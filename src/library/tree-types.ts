// These types describe the objects that `selfJoin` returns under the option `tree`.
import type { Items } from './list-types.js';
import type { Aggregate, Aggregated, AllOf, Flat, Option, RowOf, Shaped, TextRow } from './row-types.js';

/** The type of the column that the option `child` or `parent` names. */
type TypeOfColumn<Own, Name> = [Own] extends [TextRow]
  ? Name extends keyof Own
    ? Own[Name]
    : string | null
  : [Name] extends [keyof Own]
    ? Own[Name]
    : unknown;

/**
 * A row with a null name has no position in the tree. So if the name may be null, so may every column that `tree` adds.
 */
type Added<Columns, Name> = [Name] extends [NonNullable<unknown>]
  ? Columns
  : { [Column in keyof Columns]: Columns[Column] | null };

type Position<Name> = {
  root: unknown extends Name ? unknown : NonNullable<Name>;
  depth: number;
  path: string;
  descendants: number;
};

type Totals<Own, Agg> = [Agg] extends [undefined] ? unknown : AllOf<Aggregate<Items<Agg>, Own, '', undefined>>;

export type TreeRow<Table, Options, Own = RowOf<Table>, Child = TypeOfColumn<Own, Option<Options, 'child'>>> = Shaped<
  Flat<
    Aggregated<
      Own,
      Added<
        Flat<Position<Child | TypeOfColumn<Own, Option<Options, 'parent'>>> & Totals<Own, Option<Options, 'agg'>>>,
        Child
      >,
      'tree'
    >
  >,
  keyof Own,
  Options
>;
