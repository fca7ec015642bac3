// A row in flight is one line, whatever its cells hold. The bytes that would break that travel as ESCAPE and a digit.
import type { ByteText } from './text.js';

export const ESCAPE = 0x10;

/** Parts the fields of a row in flight. No file may have it as its separator. */
export const FIELD_SEPARATOR = 0x11;

/** A true null, in the `cells` spelling. No text is spelled like it. */
export const NULL_CELL = '\x10N';

/** The escaped signs, by their digit. */
const ESCAPED = '\x10\t\n\r\x11';

const escaped = (sign: string): ByteText => `\x10${ESCAPED.indexOf(sign)}`;

/** For text whose tabs part cells, or do not matter. */
export const escapeText = (text: ByteText): ByteText => text.replace(/[\x10\n\r\x11]/g, escaped);

export const escapeCell = (cell: ByteText): ByteText => cell.replace(/[\x10\t\n\r\x11]/g, escaped);

export const unescapeCell = (cell: ByteText): ByteText =>
  cell.replace(/\x10([0-4])/g, (_, digit: string) => ESCAPED[Number(digit)]);

/** Unescapes rows where they lie, and returns the part of the buffer that then holds them. */
export function unescapeRows(rows: Buffer): Buffer {
  let from = rows.indexOf(ESCAPE);
  if (from < 0) return rows;
  let to = from;
  while (from < rows.length) {
    rows[to++] = ESCAPED.charCodeAt(rows[from + 1] - 0x30);
    const next = rows.indexOf(ESCAPE, from + 2);
    const end = next < 0 ? rows.length : next;
    to += rows.copy(rows, to, Math.min(from + 2, end), end);
    from = end;
  }
  return rows.subarray(0, to);
}
