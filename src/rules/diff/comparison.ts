// What a diff compares, as plain data that travels in its job.
import type { ByteText } from '../../base/text.js';
import type { KeyPart } from '../keys.js';
import type { Tolerance } from './tolerance.js';

export const OLD = 0;
export const NEW = 1;

/** A column that both tables have. */
export interface ComparedColumn {
  name: ByteText;
  /** How its cells are read. This is decided as it is for a part of a key. */
  part: KeyPart;
  tolerance?: Tolerance;
  /** One table types the column as a truth value, which text may spell as true, True or TRUE. */
  isTruthValue?: boolean;
  /** Some table types the column as lists or objects, which are compared by their values. */
  isNested?: boolean;
}

/** A row in flight of either table is one field in the `cells` spelling, with a cell for each of the `columns`. */
export interface Comparison {
  columns: ComparedColumn[];
  /** The columns that pair an old row with a new one, as indexes into `columns`. The list is empty if no --on was given. */
  key: number[];
  /** The result has a row for each row that differs, and not for each cell. */
  givesRows: boolean;
  /**
   * With `givesRows`, the result has this many of the `columns`. Any after those are keys inside a nested column, such
   * as `user.id`.
   */
  rowWidth: number;
  /** The texts that count as a null in both tables. There are none if both tables have nulls of their own. */
  nullWords: ByteText[];
  /** How the result spells a null, in the `cells` spelling. */
  nullCell: ByteText;
  /** The names of the old and the new table, for errors. */
  tableNames: string[];
  /** The names of the columns that are not compared, for the report. */
  leftOut: { onlyInOld: ByteText[]; onlyInNew: ByteText[]; ignored: ByteText[] };
}
