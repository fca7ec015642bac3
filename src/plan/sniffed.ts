// Describes a table of any format after it has been opened, and after it has been sniffed.
import type { ByteText } from '../base/text.js';
import type { SniffedTable as SniffedText } from '../formats/delimited/sniff.js';
import type { TableStart } from '../formats/delimited/table-start.js';
import type { Folder, TypedSpec } from '../formats/format.js';
import type { TypedTable } from '../formats/typed/table.js';
import type { ColumnType } from '../formats/typed/types.js';
import type { TableSpec } from '../options/spec.js';

/**
 * A sniffed table of any format. Among typed tables, only a workbook has a `sample` of rows. A typed table's `dialect`
 * is the one used if it is written as text.
 */
export interface SniffedTable extends SniffedText {
  /** The types of the columns in `names`, followed by those of the columns in `nested`. CSV and TSV have no types. */
  types?: ColumnType[];
  /**
   * The paths inside nested columns, such as `user.id`. They can be picked only by name, are numbered after the
   * ordinary columns, and may be keys.
   */
  nested?: ByteText[];
  typed?: { spec: TypedSpec } & Pick<TypedTable, 'rowCount' | 'textBytes'>;
  folder?: Folder;
}

/**
 * Returns the names of the table's columns followed by those of its nested columns, or undefined if it has no names.
 */
export const allNamesOf = ({ names, nested = [] }: SniffedTable): ByteText[] | undefined =>
  names && [...names, ...nested];

export interface OpenedTable {
  /** The table's first lines as text, which are compared with the other tables' to decide its header and key. */
  start: TableStart;
  /** The table's options, adjusted to its format. A typed format, for example, always has a header. */
  options: TableSpec;
  /** The names of the columns that the table's partition folders and its other files may add. */
  folderNames?: ByteText[];
  sniff(decided: TableSpec): SniffedTable;
}
