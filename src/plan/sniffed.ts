import type { ByteText } from '../base/text.js';
import type { SniffedTable as SniffedText } from '../formats/delimited/sniff.js';
import type { Folder, TypedSpec } from '../formats/format.js';
import type { TypedTable } from '../formats/typed/table.js';
import type { ColumnType } from '../formats/typed/types.js';

/** A table of any format. A typed one has no `sample`, and its `dialect` is that of the text that it would become. */
export interface SniffedTable extends SniffedText {
  /** Of `names`, and then of `nested`. Text has none. */
  types?: ColumnType[];
  /** Further columns, such as `user.id`, that only a name reaches. They are numbered after `names`, and may be keys. */
  nested?: ByteText[];
  typed?: { spec: TypedSpec } & Pick<TypedTable, 'rowCount' | 'textBytes'>;
  folder?: Folder;
}
