// This module defines the kinds of table that the library accepts, and tells them apart at run time.
import { types } from 'node:util';
import type { Column } from '../formats/typed/types.js';
import type { TextInput } from '../options/options.js';
import { hasMethod, isText } from '../options/value-types.js';
import type { ColumnRef } from '../rules/columns.js';

/** A table of objects, each of which has a property for each column. */
export type Rows<Row extends object = object> = Iterable<Row> | AsyncIterable<Row>;

/** A table is a path, a stream of text, a file's bytes, objects or another job. `table()` can name the last three. */
export type Table = TextInput | Uint8Array | Rows | NamedTable<unknown>;

export interface TableOptions<Name extends string = string> {
  /**
   * The table's name, which appears in messages and qualifies its columns, as in `name.column`. For a table of bytes,
   * an ending such as `.csv` or `.parquet` decides the format.
   */
  name?: Name;
  /** The columns that a table of objects has even if no row has them, as when the table is empty. */
  columns?: readonly string[];
}

/**
 * A table together with the options that `table()` gave it. This is a class so that it cannot be mistaken for a row.
 */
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

/** The key of the method that lets one job be a table of another. The method fills in `columns` after its last row. */
export const AS_TABLE = Symbol('the result as JSON Lines');

export interface JobTable {
  [AS_TABLE](columns: Column[], keys: ColumnRef[], signal: AbortSignal): AsyncIterable<Uint8Array>;
}

export const isJob = (value: unknown): value is JobTable => hasMethod(value, AS_TABLE);

export const isAsync = (value: unknown): value is AsyncIterable<unknown> => hasMethod(value, Symbol.asyncIterator);

/** Returns whether an argument is a table. A row or an object of options never passes this test. */
export const isTable = (value: unknown): boolean =>
  isText(value) ||
  value instanceof NamedTable ||
  types.isUint8Array(value) ||
  hasMethod(value, Symbol.iterator) ||
  isAsync(value) ||
  isAsync(Object(value).stream);
