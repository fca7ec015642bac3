// This module has the limits on a Parquet file's sizes, and the errors for a file that is damaged or exceeds them.

import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';

/** The most bytes that a page may hold once it is decompressed and decoded. DuckDB writes pages of up to 100 MB. */
export const LARGEST_PAGE = 256 << 20;
export const LARGEST_FOOTER = 64 << 20;
/** The greatest depth to which the groups of a schema may be nested. */
export const DEEPEST = 100;

export const LEAVE_OUT = 'Leave the column out with --select or --drop';

/** A decoding error that has no file name yet. A caller adds the file and the column with `located`. */
export class Unreadable extends Error {
  constructor(
    reason: string,
    readonly remedy?: string,
  ) {
    super(reason);
  }
}

export function checkPageSize(size: number): void {
  if (size <= LARGEST_PAGE) return;
  const reason = `a page would swell to ${Math.ceil(size / 2 ** 20)} MB, and the limit is ${LARGEST_PAGE >> 20} MB`;
  throw new Unreadable(reason, 'Write the file again with smaller pages or row groups.');
}

/** Runs `decode`, and turns whatever a decoding library throws at malformed bytes into an `Unreadable` error. */
export function decoding<T>(reason: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (error instanceof Unreadable || /allocat/i.test((error as Error).message)) throw error;
    throw new Unreadable(reason);
  }
}

/**
 * Turns an `Unreadable` error into a `JoinError` that names its file and column. Other errors are returned unchanged.
 */
export function located(error: unknown, file: string, column?: ByteText): unknown {
  if (!(error instanceof Unreadable)) return error;
  const cause = `${column === undefined ? '' : `in column ${shown(column)}, `}${error.message}`;
  if (error.remedy) return new JoinError('BAD_FILE', cause, error.remedy, { file });
  return new JoinError('BAD_FILE', `the Parquet file is damaged: ${cause}`, 'Copy or write it again.', { file });
}
