// Inside a job every row is one line of tab-separated cells. A CSV cell may hold tabs and line breaks, so in a job
// that reads CSV they travel as ESCAPE and a digit, and so does ESCAPE itself.
import type { ByteText } from './text.js';

export const ESCAPE = 0x10;

/** The escaped signs, by their digit. */
export const ESCAPED = '\x10\t\n\r';

export const escapeCell = (cell: ByteText): ByteText =>
  cell.replace(/[\x10\t\n\r]/g, (sign) => `\x10${ESCAPED.indexOf(sign)}`);

export const unescapeCell = (cell: ByteText): ByteText =>
  cell.replace(/\x10([0-3])/g, (_, digit: string) => ESCAPED[Number(digit)]);
