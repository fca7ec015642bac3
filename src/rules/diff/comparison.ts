// What a diff compares, as plain data that travels in its job.
import type { ByteText } from '../../base/text.js';
import type { KeyPart } from '../keys.js';
import type { Tolerance } from './tolerance.js';

export const OLD = 0;
export const NEW = 1;

/** A column that both tables have. */
export interface ComparedColumn {
  name: ByteText;
  /** How the column's cells are parsed and compared. This is decided by the same rules as for a part of a key. */
  part: KeyPart;
  tolerance?: Tolerance;
  /**
   * Whether only one table has the column as a boolean. The other table's text may then spell it as true, True or TRUE.
   */
  isTruthValue?: boolean;
  /**
   * Whether either table has lists or objects in the column. Those are compared by their values, and not by their text.
   */
  isNested?: boolean;
}

/**
 * The settings of a diff. Each row of either table is read as one tab-separated field, with a cell for each compared
 * column.
 */
export interface Comparison {
  columns: ComparedColumn[];
  /**
   * The columns that pair an old row with a new one, as indexes into `columns`. The list is empty if no --on was given.
   */
  key: number[];
  /** Whether the result has one row for each row that differs, instead of one for each changed cell. */
  givesRows: boolean;
  /**
   * If the diff writes one row for each row that differs (`givesRows`), only this many of the first `columns` are
   * written. Any after those are key columns inside a nested column, such as `user.id`.
   */
  rowWidth: number;
  /** The texts that count as a null in both tables. There are none if both tables have nulls of their own. */
  nullWords: ByteText[];
  /** How the result spells a null, in the internal tab-separated `cells` format. */
  nullCell: ByteText;
  /** The names of the old and the new table, for errors. */
  tableNames: string[];
  /** The names of the columns that are not compared, for the report. */
  leftOut: { onlyInOld: ByteText[]; onlyInNew: ByteText[]; ignored: ByteText[] };
}
