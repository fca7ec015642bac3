// The two places where a job applies expressions, as plain data: to a table's rows as they are scanned, and to the rows
// of a result before they are written.
import type { ByteText } from '../../base/text.js';
import type { Expression } from '../../expressions/expression.js';
import type { Field } from '../../formats/format.js';
import type { Spelling } from '../../formats/spelling.js';

/** What is computed from a table's rows as they are scanned, before their keys are normalised. */
export interface Computing {
  /**
   * How many of the leading `scanFields` are cells that the expressions read. They are scanned in the internal
   * tab-separated `cells` format.
   */
  inputs: number;
  /** The key and the fields that the format's scanner is asked for. */
  scanKey: number[];
  scanFields: Field[];
  /** Rows for which this is not true are dropped. */
  where?: Expression;
  /** The parts of a computed key, which replaces the scanner's key. An empty string does not count as null in it. */
  key?: Expression[];
  /** Expressions whose values become the row's first fields, in the internal tab-separated `cells` format. */
  cells?: Expression[];
  /** If this is set, the computed `cells` are joined by this separator into one field of the row. */
  cellSeparator?: string;
  /** The text to write for a null among the computed `cells`. The default is the escape for a true null. */
  nullCell?: ByteText;
}

/** How a computed value is written. A null is written as `nullCell`, which is already quoted and escaped. */
export interface CellStyle {
  spelling: Spelling;
  nullCell: ByteText;
}

/**
 * The marker that --update gets in place of the left cell when a right row has no partner. Such a row is new, so its
 * cells are not counted as changed.
 */
export const NO_ROW = '\x10M';

/** One column of --update. A right cell that is not null replaces the left one, if its text differs. */
export interface Update {
  /** The fields that hold the two cells in the internal tab-separated `cells` format, to be compared. */
  left: number;
  right: number;
  /**
   * The fields that hold the left and the right cell of an --update column, already quoted and escaped for the output.
   * Whichever cell wins is copied from its field.
   */
  spelled: [left: number, right: number];
  /** The right table's null marker. */
  nullMarker: ByteText;
  /** The index in `Counts.updated` of the counter for the cells that --update has changed in this column. */
  counter: number;
}

/** One part of an output row. A `field` is copied as it is, and a `text` is already quoted and escaped. */
export type FinishPiece = (
  | { field: number }
  | { text: ByteText }
  | ({ expression: Expression } & CellStyle)
  | { update: Update }
) & {
  /**
   * The text to write after this part of an output row, if that is not the delimiter. The last part is followed by a
   * line break.
   */
  closer?: string;
};

/** What is done to the rows of a step's result before its format writes them. */
export interface Finish {
  /**
   * The number of fields in each row that the join writes. A row with one more starts with a sort key, which is passed
   * on.
   */
  fields: number;
  /** Rows for which this is not true are dropped. */
  where?: Expression;
  pieces: FinishPiece[];
  delimiter: string;
  /** What to write for a row that is one empty cell. */
  emptyRow?: ByteText;
}

/** Turns the rows that a join wrote into the rows of its result. What it returns is valid until its next call. */
export interface Finisher {
  /** Takes whole rows in the internal form, and returns the filtered, computed or grouped rows that are ready. */
  take(rows: Buffer): Buffer;
  /** Returns any rows that are still buffered. Call it after the last input. */
  flush(): Buffer;
}
