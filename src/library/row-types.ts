// These types compute the type of a result's objects from the row types of the tables and from the options. Any column
// whose type is not certain at compile time is `unknown`.
import type { TextInput } from '../options/options.js';
import type { Computed } from './computed-types.js';
import type { IsLiteral, Items, MayCompute, Renaming, Unquoted } from './list-types.js';
import type { NameOf, WithPrefix } from './prefix-types.js';
import type { NamedTable, Rows } from './table.js';

/** A row whose columns are known only when the job runs. */
export type Row = Record<string, unknown>;

/** A row whose cells all come from CSV or TSV, and whose columns are known only when the job runs. */
export type TextRow = Record<string, string | null>;

type TextPath = `${string}.${'csv' | 'tsv'}${'' | '.gz'}`;

export type RowOf<Table> = [Table] extends [NamedTable<infer Content>]
  ? RowOf<Content>
  : [Table] extends [{ toArray(): Promise<(infer Result)[]>; explain: unknown }]
    ? Result
    : [Table] extends [TextPath]
      ? TextRow
      : [Table] extends [TextInput | Uint8Array]
        ? Row
        : [Table] extends [Rows<infer Given>]
          ? ColumnsOf<Plain<Given>>
          : Row;

type Plain<Value> = Value extends Date | Buffer ? Value : Value extends { toJSON(): infer Json } ? Json : Value;
type ColumnValue<Value> = Value extends undefined ? null : Plain<Value>;
/** Adds `undefined` to an optional property's type, because the table has no such column if no row has it. */
type Absent<Given, Name extends keyof Given> = object extends Pick<Given, Name> ? undefined : never;
type Method = (...args: never) => unknown;

type ColumnsOf<Given> = [keyof Given] extends [never]
  ? Row
  : string extends keyof Given
    ? Row
    : {
        [Name in Exclude<keyof Given, symbol> as [Given[Name]] extends [Method] ? never : `${Name}`]:
          | ColumnValue<Given[Name]>
          | Absent<Given, Name>;
      };

/** Says whether a row type is open, which means that it may have columns of any name. */
export type IsOpen<Columns> = string extends keyof Columns ? true : false;
export type Flat<Columns> = { [Name in keyof Columns]: Columns[Name] } & {};
export type Option<Options, Name> = Name extends keyof Options ? Options[Name] : undefined;
type Or<Value, Otherwise> = Value extends undefined ? Otherwise : Value;
type May<Value, Candidates> = [Extract<Value, Candidates>] extends [never] ? false : true;

/**
 * The column types of a table that may have no matching row, so that its cells may be null or hold the value of the
 * option `fill`. A numeric column stays numeric if that value is a whole number.
 */
type Missing<Columns, Fill> = {
  [Name in keyof Columns]:
    | Columns[Name]
    | (Fill extends undefined
        ? null
        : [`${Fill & (string | number)}`, NonNullable<Columns[Name]>] extends [`${bigint}`, number | bigint]
          ? never
          : string);
};

type Side<Columns, Type, Outer, Fill> =
  May<Type, Outer | 'full' | 'allOuter'> extends true ? Missing<Columns, Fill> : Columns;

type Free<Name extends string, Taken> = Name extends Taken
  ? `${Name}2` extends Taken
    ? `${Name}${number}`
    : `${Name}2`
  : Name;

type Prefixed<Right, Prefix> = { [Name in keyof Right & string as `${Prefix & string}${Name}`]: Right[Name] };

type Suffixed<Right, Left, Alias> = {
  [Name in keyof Right & string as Name extends keyof Left
    ? Free<`${Name}_${Alias & string}`, keyof Left | keyof Right>
    : Name]: Right[Name];
};

/** The left and the right column name of each part of a step's key. */
type KeyPairs<Step, On = Option<Step, 'on'>> = [Option<Step, 'leftOn'> | Option<Step, 'rightOn'>] extends [undefined]
  ? On extends string
    ? PairOf<Items<On>>
    : On extends Readonly<Record<string, string>>
      ? { [Left in keyof On]: [`${Left & (string | number)}`, On[Left]] }[keyof On]
      : [string, string]
  : [Items<Option<Step, 'leftOn'>>, Items<Option<Step, 'rightOn'>>];
type PairOf<Item> = Item extends `${infer Left}=${infer Right}` ? [Left, Right] : [Item, Item];

/** The value of an option for one step: the step's own, or else that of the whole join, or else the default. */
type Inherited<Own, Run, Name, Default> = Or<Option<Own, Name>, Or<Option<Run, Name>, Default>>;

/** The row type after one step of a join. `Own` has the step's options, and `Run` has those of the whole join. */
export type Step<Left, Right, Own, Run> = [Option<Own, 'fuzzy'>] extends [undefined]
  ? Unscored<Left, Right, Own, Run>
  : Scored<Unscored<Left, Right, Own, Run>, Inherited<Own, Run, 'type', 'inner'>, Option<Run, 'fill'>>;

/** Adds a fuzzy join's `score` column. If that name is taken, one of the two columns is renamed at run time. */
type Scored<Columns, Type, Fill> = [Type] extends ['semi' | 'anti']
  ? Columns
  : true extends May<Type, 'semi' | 'anti'>
    ? Row
    : (IsOpen<Columns> extends true
        ? Row & Omit<KnownColumns<Columns>, 'score'>
        : 'score' extends Lowercase<keyof Columns & string>
          ? Row & Omit<Columns, 'score' | 'Score' | 'SCORE'>
          : Columns) &
        Side<{ score: number }, Type, 'left' | 'leftOuter' | 'right' | 'rightOuter', Fill>;

type Unscored<Left, Right, Own, Run> = [Option<Own, 'agg'>] extends [undefined]
  ? [Inherited<Own, Run, 'update', false>] extends [false]
    ? Paired<
        Left,
        Right,
        Inherited<Own, Run, 'type', 'inner'>,
        Inherited<Own, Run, 'rightPrefix', ''>,
        Or<Option<Own, 'as'>, 'right'>,
        Option<Run, 'fill'>,
        [Option<Run, 'coalesce'>] extends [false | undefined] ? never : KeyPairs<Own>
      >
    : [Inherited<Own, Run, 'update', false>, Inherited<Own, Run, 'rightPrefix', ''>] extends [true, '']
      ? Updated<Left, Right, Inherited<Own, Run, 'type', 'left'>, Option<Run, 'fill'>, KeyPairs<Own>>
      : Row
  : [IsLiteral<`_${Inherited<Own, Run, 'rightPrefix', ''> & string}`>, Option<Run, 'prefixTables'>] extends [
        true,
        false | undefined,
      ]
    ? Aggregated<
        Left,
        AllOf<Aggregate<Items<Option<Own, 'agg'>>, Right, Inherited<Own, Run, 'rightPrefix', ''>, Option<Run, 'fill'>>>,
        Or<Option<Own, 'as'>, 'right'>
      >
    : Row;

export type Aggregate<Item, Right, Prefix, Fill> = Item extends unknown
  ? [IsLiteral<Item>, Renaming<Item>] extends [true, [infer Expression, infer Name extends string]]
    ? Record<`${Prefix & string}${Name}`, Filled<Computed<Expression, Right>, Fill>>
    : Row
  : never;

/** The type of an aggregate under `fill`, which replaces the null of an unmatched row. A count is never null. */
type Filled<Value, Fill> = Fill extends undefined ? Value : null extends Value ? Value | string : Value;

/**
 * The row type under `agg`, whose aggregates replace the right table's columns. A file is assumed to have no column
 * with the name of an aggregate.
 */
export type Aggregated<Left, Aggregates, Alias> = true extends IsOpen<Left> | IsOpen<Aggregates>
  ? Row & KnownColumns<Left> & Omit<KnownColumns<Aggregates>, KnownNames<Left>>
  : Left & Suffixed<Aggregates, Left, Alias>;

type KnownColumns<Columns> = { [Name in keyof Columns as string extends Name ? never : Name]: Columns[Name] };
type KnownNames<Columns> = keyof KnownColumns<Columns>;

/**
 * The row type under the option `update`. Each right column is merged into the left column of the same name, or is
 * added after the left columns if there is none.
 */
type Updated<Left, Right, Type, Fill, Keys extends unknown[]> = [Left | Right, IsOpen<Left>, IsOpen<Right>] extends [
  TextRow,
  true,
  true,
]
  ? TextRow
  : [Keys[0], Keys[1], IsOpen<Left> | IsOpen<Right>, CaseTwins<Left, Right>] extends [
        keyof Left,
        keyof Right,
        false,
        never,
      ]
    ? {
        [Name in keyof Left]: Name extends Keys[0]
          ? May<Type, 'full' | 'allOuter'> extends true
            ? Merged<Left[Name], Right[Extract<Keys, [Name, unknown]>[1] & keyof Right]>
            : Left[Name]
          : Merged<
              Side<Left, Type, never, Fill>[Name & keyof Side<Left, Type, never, Fill>],
              NonNullable<Option<Right, Name>>
            >;
      } & Missing<Omit<Right, keyof Left | (Keys[1] & string)>, Fill>
    : Row;

/** The right column names that differ from a left one only in letter case, and so may be merged with it at run time. */
type CaseTwins<Left, Right> = Lowercase<Exclude<keyof Right, keyof Left> & string> & Lowercase<keyof Left & string>;

type KindOf<Value> = Value extends string
  ? string
  : Value extends number
    ? number
    : Value extends boolean
      ? boolean
      : Value;

/** The type of a column that `update` merges from two. If their kinds differ, the type is known only at run time. */
type Merged<Old, New> = [NonNullable<New>] extends [never]
  ? Old | New
  : [KindOf<NonNullable<Old>>, KindOf<NonNullable<New>>] extends [KindOf<NonNullable<New>>, KindOf<NonNullable<Old>>]
    ? Old | New
    : unknown;

type Paired<Left, Right, Type, Prefix, Alias, Fill, Keys extends unknown[]> = [Type] extends ['semi' | 'anti']
  ? Left
  : [Left | Right, IsOpen<Left>, IsOpen<Right>] extends [TextRow, true, true]
    ? TextRow
    : true extends May<Type, 'semi' | 'anti'> | (string extends Prefix | Alias ? true : false)
      ? Row
      : [Keys[0]] extends [keyof Left]
        ? LeftSide<Left, Right, Type, Fill, Keys> & RightSide<Left, Right, Type, Prefix, Alias, Fill, Keys>
        : Row;

/**
 * The left table's columns in the result. Under `coalesce`, each column of `Keys` also takes the right key's values, so
 * it is never missing.
 */
type LeftSide<Left, Right, Type, Fill, Keys extends unknown[]> =
  May<Type, 'right' | 'rightOuter' | 'full' | 'allOuter'> extends true
    ? {
        [Name in keyof Left]: Name extends Keys[0]
          ? Left[Name] | Right[Keys[1] & keyof Right]
          : Missing<Left, Fill>[Name];
      }
    : Left;

/** The right table's columns in the result. Clashes of names can be resolved only if both tables' names are known. */
type RightSide<Left, Right, Type, Prefix, Alias, Fill, Keys extends unknown[]> = true extends
  | IsOpen<Left>
  | IsOpen<Right>
  ? Row
  : [Keys[1]] extends [keyof Right]
    ? Suffixed<Prefixed<Side<Omit<Right, Keys[1] & string>, Type, 'left' | 'leftOuter', Fill>, Prefix>, Left, Alias>
    : Row;

type Steps<Left, List, Run> = List extends undefined | readonly []
  ? Left
  : List extends readonly [infer Own extends { table: unknown }, ...infer Rest]
    ? Steps<Flat<Step<Left, RightOf<Own['table'], Own, Run, Left, string>, Own, Run>>, Rest, Run>
    : Row;

type Indicated<Name> = Name extends string
  ? string extends Name
    ? Row
    : Record<Name, 'left' | 'right' | 'both'>
  : unknown;

/**
 * The result column that an item of `select` or `drop` picks, or `never` if that cannot be told at compile time. `Left`
 * has the first table's column names.
 */
type Source<Item, All, Left, Options> = Item extends keyof All
  ? Item
  : Item extends '*'
    ? keyof All
    : Item extends 'left.*'
      ? Left
      : Item extends `left.${infer Name}`
        ? Name & Left
        : [Item, Option<Options, 'with' | 'as' | 'rightPrefix'>] extends [`right.${infer Name}`, undefined]
          ? (Name extends Left ? `${Name}_right` : Name) & keyof All
          : never;

/** Says whether the name of a selected column is certain. The name that `right.id` gets depends on the other items. */
type IsPlain<Item, All, Left, Options> = Item extends keyof All
  ? true
  : Item extends `right.${Left & string}`
    ? false
    : [Source<Item, All, Left, Options>] extends [never]
      ? false
      : true;

/** The columns that one item of `select` adds to the result. */
type Picked<Item, All, Left, Options> = Item extends unknown
  ? IsLiteral<Item> extends false
    ? Row
    : IsOpen<All> extends true
      ? PickedFromOpen<Item, All>
      : Unquoted<Item> extends keyof All
        ? Pick<All, Unquoted<Item>>
        : Renaming<Item> extends [infer From, infer Name extends string]
          ? Record<
              Name,
              [Source<Unquoted<From>, All, Left, Options>] extends [never]
                ? Computed<From, All>
                : All[Source<Unquoted<From>, All, Left, Options> & keyof All]
            >
          : IsPlain<Item, All, Left, Options> extends true
            ? Pick<All, Source<Item, All, Left, Options> & keyof All>
            : Row
  : never;

/**
 * The columns that one item of `select` adds when some columns come from a file. A file may spell a name in another
 * letter case, so a name is certain only if `as` gives it or a table of objects has it.
 */
type PickedFromOpen<Item, All> =
  Item extends KnownNames<All>
    ? Pick<All, Item & keyof All>
    : Renaming<Item> extends [infer From, infer Name extends string]
      ? Record<Name, MayCompute<From> extends true ? Computed<From, All> : ValueIn<All, From>>
      : Row;

type ValueIn<All, Name> = All[(Name extends KnownNames<All> ? Name : string) & keyof All];

/** Says whether any item of `select` may compute a value. */
type Computes<Item> = true extends (
  Item extends undefined
    ? false
    : MayCompute<Renaming<Item> extends [infer From, string] ? From : Item>
)
  ? true
  : false;

export type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

type Selected<
  All,
  Left,
  Options,
  Groups = Items<Option<Options, 'groupBy'>>,
  Item = Items<Option<Options, 'select'>>,
> = [Item] extends [undefined]
  ? [Groups] extends [undefined]
    ? All
    : Counted<All, Groups>
  : AllOf<Picked<Item, All, Left, Options>> &
      ([Groups, Computes<Item>] extends [undefined, false]
        ? Indicated<Option<Options, 'indicator'>>
        : Partial<Indicated<Option<Options, 'indicator'>>>);

/** The row type under `groupBy` without `select`: the grouping columns, and the number of rows in the group. */
type Counted<All, Groups> = [Groups, 'count' & Groups] extends [KnownNames<All>, never]
  ? Pick<All, Groups & keyof All> & { count: number }
  : Row;

type Dropped<Kept, All, Left, Options, Item = Items<Option<Options, 'drop'>>> = [Item] extends [undefined]
  ? Kept
  : false extends (Item extends unknown ? ([Source<Item, All, Left, Options>] extends [never] ? false : true) : never)
    ? Row
    : Omit<Kept, Source<Item, All, Left, Options> & string>;

export type Shaped<All, Left, Options> =
  IsOpen<All> extends false
    ? Flat<Dropped<Selected<All, Left, Options>, All, Left, Options>>
    : [All, Computes<Items<Option<Options, 'select'>>>] extends [TextRow, false]
      ? [Option<Options, 'select' | 'drop'>] extends [undefined]
        ? Flat<All>
        : TextRow
      : [Option<Options, 'drop'>] extends [undefined]
        ? Flat<Selected<All, Left, Options>>
        : Row;

/** Under `inferTypes`, a column of strings may turn out to hold numbers, dates or booleans, so its type is unknown. */
type Inferred<Result, Options> = [Option<Options, 'inferTypes'>] extends [false | undefined]
  ? Result
  : { [Name in keyof Result]: [Extract<Result[Name], string>] extends [never] ? Result[Name] : unknown };

/** The columns that a table brings to a join. `Key` has the names of its key, which `prefixTables` leaves as they are. */
type Brought<Table, Name, Key, Run, Before = object> = [Option<Run, 'prefixTables'>] extends [false | undefined]
  ? RowOf<Table>
  : IsOpen<RowOf<Table>> extends true
    ? RowOf<Table>
    : [Option<Run, 'prefixTables'>] extends [true]
      ? WithPrefix<RowOf<Table>, Name, Key, Before, Row>
      : Row;

/** The columns that the first table brings to a join. `Own` has the options of the first step. */
type LeftOf<Table, Alias, Own, Run> = Brought<Table, NameOf<Table, Alias, 'left'>, KeyPairs<Own>[0], Run>;

type RightOf<Table, Own, Run, Left, Unnamed> = Brought<
  Table,
  NameOf<Table, Option<Own, 'as'>, Unnamed>,
  KeyPairs<Own>[1],
  Run,
  Left
>;

type Finished<SoFar, First, Options> = Inferred<
  Shaped<
    Flat<Steps<SoFar, Option<Options, 'with'>, Options> & Indicated<Option<Options, 'indicator'>>>,
    keyof First,
    Options
  >,
  Options
>;

/** The type of the result's objects for a join of two tables, followed by any steps in `with`. */
export type Joined<Left, Right, Options, First = LeftOf<Left, undefined, Options, Options>> = Finished<
  Flat<Step<First, RightOf<Right, Options, Options, First, 'right'>, Options, Options>>,
  First,
  Options
>;

type FirstStep<Options> = Option<Options, 'with'> extends readonly [infer Own, ...unknown[]] ? Own : object;

/** The type of the result's objects for a chain that starts from one table. */
export type Chained<
  Table,
  Options,
  First = LeftOf<Table, Option<Options, 'as'>, FirstStep<Options>, Options>,
> = Finished<First, First, Options>;

/**
 * The type of the result's objects for a list of tables. With three or more, only the first table's names are known.
 */
export type JoinedList<Tables, Options> = Tables extends readonly [infer Left, infer Right]
  ? Joined<Left, Right, Options>
  : Tables extends readonly [infer First, ...unknown[]]
    ? Joined<First, Rows<Row>, Options>
    : Row;
