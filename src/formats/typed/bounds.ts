// What a file's statistics say about its values, so that the planner can skip it without reading them.
import type { ByteText } from '../../base/text.js';
import type { ByteRange } from '../../storage/file-system.js';

/** The values that one column may have in a file or a row group. Bounds may be wider than the values, but never narrower. */
export interface Bounds {
  /** No value lies outside these two, which are spelled as the scanner spells values. An unknown end is absent. */
  least?: ByteText;
  greatest?: ByteText;
  /** This is false if every row is known to be null. */
  mayHaveValues: boolean;
  mayHaveNulls: boolean;
  /** Writers leave NaN out of the bounds of floats. */
  mayHaveNaN?: boolean;
}

export const UNKNOWN_BOUNDS: Bounds = { mayHaveValues: true, mayHaveNulls: true };

/** Returns the bounds of a column that has the same cell in every row. */
export const constantBounds = (text: ByteText | null): Bounds =>
  text === null
    ? { mayHaveValues: false, mayHaveNulls: true }
    : { least: text, greatest: text, mayHaveValues: true, mayHaveNulls: false };

/** Returns a text that sorts after every UTF-8 text with this prefix. */
export const afterPrefix = (prefix: ByteText): ByteText => `${prefix}\xff`;

/** Writers differ in whether they tell the two zeros apart, so a bound of zero takes in both. */
export const floatBounds = (least?: ByteText, greatest?: ByteText): Pick<Bounds, 'least' | 'greatest'> =>
  least === 'NaN' || greatest === 'NaN'
    ? {}
    : { least: least === '0' ? '-0' : least, greatest: greatest === '-0' ? '0' : greatest };

/** A row group's place in its file, with the bounds of the columns that were asked for. */
export interface BoundedGroup extends ByteRange {
  rows: number;
  bounds: Bounds[];
}

/** Asks a table's log for the bounds of the named columns in each of some files. A file with no statistics has none. */
export type ReadBounds = (files: string[], columns: ByteText[]) => Promise<(Bounds[] | undefined)[]>;
