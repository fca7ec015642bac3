// Bounds are what a file's statistics say about its values. They let the planner skip the file without reading it.
import type { ByteText } from '../../base/text.js';
import type { ByteRange } from '../../storage/file-system.js';

/** The values that one column may have in a file or a row group. Bounds may be wider than the values, but never narrower. */
export interface Bounds {
  /** The least and the greatest possible value, spelled as the scanner spells values. An unknown bound is absent. */
  least?: ByteText;
  greatest?: ByteText;
  /** False if the column is known to be null in every row. */
  mayHaveValues: boolean;
  mayHaveNulls: boolean;
  /** True if the column may hold NaN, which writers leave out of the bounds of floats. */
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

/**
 * Returns safe bounds for floats. A NaN makes both unknown, and a bound of zero is widened to cover both -0 and 0,
 * because writers differ in whether they tell the two apart.
 */
export const floatBounds = (least?: ByteText, greatest?: ByteText): Pick<Bounds, 'least' | 'greatest'> =>
  least === 'NaN' || greatest === 'NaN'
    ? {}
    : { least: least === '0' ? '-0' : least, greatest: greatest === '-0' ? '0' : greatest };

/** A row group's place in its file, with the bounds of the columns that were asked for. */
export interface BoundedGroup extends ByteRange {
  rows: number;
  bounds: Bounds[];
}

/**
 * A function that returns the bounds that a table's log has for the named columns in each of some files. The entry of a
 * file with no statistics is undefined.
 */
export type ReadBounds = (files: string[], columns: ByteText[]) => Promise<(Bounds[] | undefined)[]>;
