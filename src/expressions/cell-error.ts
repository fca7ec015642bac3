import { JoinError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';

/** The error for a row on which an expression fails. The caller knows where that row is from, and adds its line. */
export class CellError extends JoinError {
  constructor(
    reason: string,
    remedy: string,
    readonly row: number,
    /**
     * The first field that the failed part of the expression reads, and its cell in the internal tab-separated `cells`
     * format.
     */
    readonly input?: number,
    readonly cell?: ByteText,
  ) {
    super('BAD_ROW', reason, remedy, {
      badCell: input === undefined ? undefined : { input, text: cell ?? '' },
    });
  }
}
