// A row in flight is one line, whatever its cells hold. The bytes that would break that travel as ESCAPE and a digit.
import type { ByteText } from './text.js';

export const ESCAPE = 0x10;

/** Parts the fields of a row in flight. No file may have it as its separator. */
export const FIELD_SEPARATOR = 0x11;

/** The field separator as text. */
export const BETWEEN_FIELDS = '\x11';

/** A true null, in the `cells` spelling. No text is spelled like it. */
export const NULL_CELL = '\x10N';

/** Before t, n or r, ESCAPE stands for the backslash with which TSV writes that sign. Before b, the two stand for two. */
const LETTER_B = 0x62;
const BACKSLASH = 0x5c;

/** The escaped signs, by their digit. */
const ESCAPED = '\x10\t\n\r\x11\\';

/** The backslash of any other escape that a cell keeps on its way from TSV to TSV. */
export const KEPT_BACKSLASH = '\x105';

const escaped = (sign: string): ByteText => `\x10${ESCAPED.indexOf(sign)}`;

/** For text whose tabs part cells, or do not matter. */
export const escapeText = (text: ByteText): ByteText => text.replace(/[\x10\n\r\x11]/g, escaped);

export const escapeCell = (cell: ByteText): ByteText => cell.replace(/[\x10\t\n\r\x11]/g, escaped);

export const unescapeCell = (cell: ByteText): ByteText =>
  cell.replace(/\x10([0-4])/g, (_, digit: string) => ESCAPED[Number(digit)]);

/** It may overwrite the rows, and its result is valid until the next call. */
export function rowUnescaper(): (rows: Buffer) => Buffer {
  let own = Buffer.alloc(0);
  return (rows) => {
    if (!rows.includes(ESCAPE)) return rows;
    if (!(rows.buffer instanceof SharedArrayBuffer)) return unescapeInPlace(rows);
    if (own.length < rows.length) own = Buffer.allocUnsafeSlow(rows.length + (rows.length >> 3));
    // Within shared memory bytes move one at a time, so a copy comes cheaper.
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
