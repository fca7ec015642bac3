// The two places where a job applies expressions, as plain data: to a table's rows as they are scanned, and to the rows
// of a result before they are written.
import type { ByteText } from '../../base/text.js';
import type { Expression } from '../../expressions/expression.js';
import type { Field } from '../../formats/format.js';
import type { Spelling } from '../../formats/spelling.js';

/** What is computed from a table's rows as they are scanned, before their keys are normalised. */
export interface Computing {
  /** The first `inputs` of the `scanFields` are the cells that the expressions read, in the `cells` spelling. */
  inputs: number;
  /** The key and the fields that the format's scanner is asked for. */
  scanKey: number[];
  scanFields: Field[];
  /** Rows for which this is not true are dropped. */
  where?: Expression;
  /** The parts of the key that replaces the scanner's. Only a true null is null in it. */
  key?: Expression[];
  /** Values that become the row's first fields, in the `cells` spelling. */
  cells?: Expression[];
  /** What stands between those cells, if they are to be one field. */
  cellSeparator?: string;
  /** What stands for a null among them, if not a true null. */
  nullCell?: ByteText;
}

/** How a value is written: in this spelling, or if it is null as `nullCell`, which is already spelled. */
export interface CellStyle {
  spelling: Spelling;
  nullCell: ByteText;
}

/** The left cell of an update in a row that has no left row. Such a row is new, so none of its cells has changed. */
export const NO_ROW = '\x10M';

/** A right cell that is not null replaces the left one, if its text differs. */
export interface Update {
  /** The fields that hold the two cells in the `cells` spelling, to be compared. */
  left: number;
  right: number;
  /** The fields that hold the same two cells as the result spells them. One of these is copied. */
  spelled: [left: number, right: number];
  /** The right table's null marker. */
  nullMarker: ByteText;
  /** The place in `Counts.updated` that counts this column's changed cells. */
  counter: number;
}

/** A stretch of a finished row. A `field` is copied as it is, and a `text` is already spelled. */
export type FinishPiece = (
  | { field: number }
  | { text: ByteText }
  | ({ expression: Expression } & CellStyle)
  | { update: Update }
) & {
  /** What follows the piece, if that is not the delimiter. The last piece is followed by a line break. */
  closer?: string;
};

/** What is done to the rows of a step's result before its format writes them. */
export interface Finish {
  /** The join writes each row as this many fields. One more field before them is a sort key, and is passed on. */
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
  /** Takes whole rows in flight, and returns the finished rows that are ready. */
  take(rows: Buffer): Buffer;
  /** Returns the rows that were held back, once no more will come. */
  flush(): Buffer;
}
