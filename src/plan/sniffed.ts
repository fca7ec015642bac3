import type { ByteText } from '../base/text.js';
import type { SniffedTable as SniffedText } from '../formats/delimited/sniff.js';
import type { TableStart } from '../formats/delimited/table-start.js';
import type { Folder, TypedSpec } from '../formats/format.js';
import type { TypedTable } from '../formats/typed/table.js';
import type { ColumnType } from '../formats/typed/types.js';
import type { TableSpec } from '../options/spec.js';

/** A table of any format. Of a typed one, only a workbook has a `sample`, and its `dialect` is that of the text that it would become. */
export interface SniffedTable extends SniffedText {
  /** Of `names`, and then of `nested`. Text has none. */
  types?: ColumnType[];
  /** Further columns, such as `user.id`, that only a name reaches. They are numbered after `names`, and may be keys. */
  nested?: ByteText[];
  typed?: { spec: TypedSpec } & Pick<TypedTable, 'rowCount' | 'textBytes'>;
  folder?: Folder;
}

/** Returns the names of the table's columns followed by those of its nested columns, or undefined if it has no names. */
export const allNamesOf = ({ names, nested = [] }: SniffedTable): ByteText[] | undefined =>
  names && [...names, ...nested];

export interface OpenedTable {
  /** Its top as text, by which its key and header are decided beside the other tables'. */
  start: TableStart;
  /** As they apply to its format. */
  options: TableSpec;
  /** Of the columns that its folders and its other parts may add. */
  folderNames?: ByteText[];
  sniff(decided: TableSpec): SniffedTable;
}
