// Between the scanner and the writer, a row is always one line, whatever its cells hold. Line breaks, tabs and the
// reserved bytes inside a cell are therefore written as the byte ESCAPE and a digit, which the writer turns back.
import type { ByteText } from './text.js';

export const ESCAPE = 0x10;

/** The byte that separates a row's fields between the scanner and the writer. No file may use it as its separator. */
export const FIELD_SEPARATOR = 0x11;

/** The field separator as a string. */
export const BETWEEN_FIELDS = '\x11';

/** A true null, as it is written between the scanner and the writer. No text is escaped to these two bytes. */
export const NULL_CELL = '\x10N';

/** ESCAPE before t, n or r becomes TSV's `\t`, `\n` or `\r` in the output. ESCAPE before b becomes two backslashes. */
const LETTER_B = 0x62;
const BACKSLASH = 0x5c;

/** The characters that are escaped. Each one's position here is the digit that follows ESCAPE. */
const ESCAPED = '\x10\t\n\r\x11\\';

/** The escape for a backslash that must reach TSV output as it was in the TSV input, without being doubled. */
export const KEPT_BACKSLASH = '\x105';

const escaped = (sign: string): ByteText => `\x10${ESCAPED.indexOf(sign)}`;

/** Escapes a text's line breaks and reserved bytes, but not its tabs, which separate cells or do no harm. */
export const escapeText = (text: ByteText): ByteText => text.replace(/[\x10\n\r\x11]/g, escaped);

export const escapeCell = (cell: ByteText): ByteText => cell.replace(/[\x10\t\n\r\x11]/g, escaped);

export const unescapeCell = (cell: ByteText): ByteText =>
  cell.replace(/\x10([0-4])/g, (_, digit: string) => ESCAPED[Number(digit)]);

/**
 * Returns a function that removes the escapes from rows. That function may overwrite its input, and its result is valid
 * until its next call.
 */
export function rowUnescaper(): (rows: Buffer) => Buffer {
  let own = Buffer.alloc(0);
  return (rows) => {
    if (!rows.includes(ESCAPE)) return rows;
    if (!(rows.buffer instanceof SharedArrayBuffer)) return unescapeInPlace(rows);
    if (own.length < rows.length) own = Buffer.allocUnsafeSlow(rows.length + (rows.length >> 3));
    // Node moves bytes within shared memory one at a time, so it is faster to work on a private copy.
    return unescapeInPlace(own.subarray(0, rows.length).fill(rows));
  };
}

function unescapeInPlace(rows: Buffer): Buffer {
  let from = rows.indexOf(ESCAPE);
  let to = from;
  while (from < rows.length) {
    const code = rows[from + 1];
    if (code < LETTER_B) rows[to++] = ESCAPED.charCodeAt(code - 0x30);
    else {
      rows[to++] = BACKSLASH;
      rows[to++] = code === LETTER_B ? BACKSLASH : code;
    }
    const next = rows.indexOf(ESCAPE, from + 2);
    const end = next < 0 ? rows.length : next;
    rows.copyWithin(to, from + 2, end);
    to += Math.max(end - from - 2, 0);
    from = end;
  }
  return rows.subarray(0, to);
}
