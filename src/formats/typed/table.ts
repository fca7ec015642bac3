// These interfaces describe what a format with named and typed columns, such as Parquet, gives the planner.
import type { Scope } from '../../base/scope.js';
import type { ByteText } from '../../base/text.js';
import type { RowSizes } from '../../base/tuning.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin, Source } from '../../storage/source.js';
import type { Format, TypedSpec } from '../format.js';
import type { LoggedColumns } from './logged.js';
import type { Column } from './types.js';

export interface TypedTable {
  columns: Column[];
  /**
   * The fields inside columns, such as `user.id`. They can be picked only by name, and are numbered after the columns.
   */
  nested?: Column[];
  rowCount: number;
  /** The estimated size as text of all the values of each column, and then of each nested field. */
  textBytes: number[];
  /** Notes about the table, which the report shows. */
  notes?: string[];
}

export interface SniffOptions extends RowSizes {
  unionByName?: boolean;
  threads?: number;
  /**
   * The types of some of the columns, if they are already known because the table came through mrjoin's library API.
   */
  types?: Column[];
  /** The columns that the table's log declares, if it has such a log. */
  logged?: LoggedColumns;
  scope: Scope;
}

/** The exports of a typed format's `format.ts`, which is loaded when a job first meets that format. */
export interface TypedFormat {
  /**
   * Finds the columns, types and sizes of a table. Each source can be read more than once. For a format that `seeks`, a
   * source's `origin` is the uncompressed file itself.
   */
  sniff(sources: Source[], options: SniffOptions): Promise<TypedTable>;
  format(spec: TypedSpec): Format;
  /** Returns the range of each part of a file that can be read alone, such as a row group, if the format `seeks`. */
  cuts?(file: Origin): Promise<ByteRange[]>;
}

export const namesOf = (columns: Column[]): ByteText[] => columns.map(({ name }) => name);
