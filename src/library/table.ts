// The kinds of table that the library takes.
import { types } from 'node:util';
import type { Column } from '../formats/typed/types.js';
import type { TextInput } from '../options/options.js';
import { hasMethod, isText } from '../options/value-types.js';
import type { ColumnRef } from '../rules/columns.js';

/** Objects with a property for each column. */
export type Rows<Row extends object = object> = Iterable<Row> | AsyncIterable<Row>;

/** A path, a stream of text, a file's bytes, objects, another job, or any of the last three with a name. */
export type Table = TextInput | Uint8Array | Rows | NamedTable<unknown>;

export interface TableOptions<Name extends string = string> {
  /** It goes in messages and before `.column`. For bytes, its ending (`.csv`, `.parquet`) counts as a file's does. */
  name?: Name;
  /** For objects: columns that the table has even if no row does, as when there are no rows. */
  columns?: readonly string[];
}

/** A class, so that it cannot be taken for a row. */
export class NamedTable<Content, Name extends string = string> {
  constructor(
    readonly content: Content,
    readonly options: TableOptions<Name>,
  ) {}

  get name(): string | undefined {
    return this.options?.name;
  }
}

export const contentOf = (table: unknown): unknown => (table instanceof NamedTable ? table.content : table);

/** The method by which a job is another's table. It fills `columns` as it ends. */
export const AS_TABLE = Symbol('the result as JSON Lines');

export interface JobTable {
  [AS_TABLE](columns: Column[], keys: ColumnRef[], signal: AbortSignal): AsyncIterable<Uint8Array>;
}

export const isJob = (value: unknown): value is JobTable => hasMethod(value, AS_TABLE);

export const isAsync = (value: unknown): value is AsyncIterable<unknown> => hasMethod(value, Symbol.asyncIterator);

/** No row and no object of options is any of these. */
export const isTable = (value: unknown): boolean =>
  isText(value) ||
  value instanceof NamedTable ||
  types.isUint8Array(value) ||
  hasMethod(value, Symbol.iterator) ||
  isAsync(value) ||
  isAsync(Object(value).stream);
