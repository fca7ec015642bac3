// These types compute the names that `prefixTables` gives a table's columns. The names are known only if the table's
// name and its key are literal types.
import type { IsLiteral } from './list-types.js';
import type { NamedTable, Rows } from './table.js';

/**
 * A table's name, or `string` if only the run can know it. `Unnamed` is the default name for a table of objects at this
 * position. A name that looks like a path or a glob is shortened at run time, so it counts as unknown.
 */
export type NameOf<Table, Alias, Unnamed> = [Alias] extends [string]
  ? Alias
  : [Table] extends [NamedTable<unknown, infer Name>]
    ? Name extends `${string}${'.' | '/' | '*' | '?' | '[' | '{'}${string}`
      ? string
      : Name
    : [Table] extends [Rows]
      ? Unnamed
      : string;

/**
 * The row type under `prefixTables`, in which each column outside the key starts with the table's name. The type is
 * `Otherwise` if the names cannot be known, or if an earlier table's columns (`Before`) already have that prefix.
 */
export type WithPrefix<Columns, Name, Key, Before, Otherwise> = [
  IsLiteral<Name>,
  Key,
  Extract<keyof Before, `${Name & string}_${string}`>,
] extends [true, keyof Columns, never]
  ? { [Own in keyof Columns & string as Own extends Key ? Own : `${Name & string}_${Own}`]: Columns[Own] }
  : Otherwise;
