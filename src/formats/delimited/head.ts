// Reads the head of a file: its first whole lines, which are all that sniffing sees.
import { CR, LF } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { collectGarbage, HUGE_BYTES } from '../../base/garbage.js';
import type { ByteText } from '../../base/text.js';
import type { ByteReader } from '../../storage/byte-reader.js';
import { nextReadSize, tooLong } from '../blocks.js';
import { startsWith } from './cell-reader.js';
import { checkIsText } from './not-text.js';

/**
 * The size of the first read. Node takes a buffer this small from its pool, which saves an allocation for a tiny file.
 */
const TINY_FILE_BYTES = 4000;
const HEAD_BYTES = 1 << 16;
/** If rows are long, the head grows until it holds this many of them, or until it has a megabyte and two rows. */
const USUAL_HEAD_ROWS = 30;
const LONG_HEAD_BYTES = 1 << 20;
const LONGEST_PREAMBLE = 1 << 25;
const FILLERS = [...Buffer.from(' \t,;|\x01')];

/**
 * Returns a file's head without consuming it: the skipped lines, any comments, and enough rows to get past the titles.
 */
export async function peekHead(reader: ByteReader, skip: number, maxRowBytes: number, comment?: ByteText) {
  let start = await reader.peek(TINY_FILE_BYTES);
  if (start.length === TINY_FILE_BYTES) start = await reader.peek(HEAD_BYTES);
  checkIsText(start, reader.name);
  return start.length < HEAD_BYTES ? start : peekLines(reader, skip, maxRowBytes, comment);
}

/** Reads the shortest start of the file that holds as many rows as sniffing usually looks at. */
export async function peekShortHead(reader: ByteReader, skip: number, maxRowBytes: number, comment?: ByteText) {
  checkIsText(await reader.peek(TINY_FILE_BYTES), reader.name);
  return peekLines(reader, skip, maxRowBytes, comment, TINY_FILE_BYTES);
}

async function peekLines(
  reader: ByteReader,
  skip: number,
  maxRowBytes: number,
  comment?: ByteText,
  first = HEAD_BYTES,
): Promise<Buffer> {
  const file = reader.name;
  let [whole, lines, rows, loneCrs] = [0, 0, 0, 0];
  for (let size = first; ; size = nextReadSize(size, Math.max(whole + maxRowBytes + 2, 2 * whole))) {
    if (size > HUGE_BYTES) await collectGarbage();
    const bytes = await reader.peek(size);
    if (bytes.length < size) return bytes;
    for (let end = lineEnd(bytes, whole, true); end < size - 1; end = lineEnd(bytes, whole, true)) {
      const from = whole === 0 ? markLength(bytes) : whole;
      if (++lines > skip && !isBlank(bytes, from, end) && !startsWith(bytes, from, comment)) rows++;
      if (isLoneCr(bytes, end)) loneCrs++;
      whole = afterLineEnd(bytes, end);
      if (rows >= USUAL_HEAD_ROWS && loneCrs === 0) return bytes.subarray(0, bytes.lastIndexOf(LF, size - 2) + 1);
    }
    if (rows >= (size < LONG_HEAD_BYTES ? USUAL_HEAD_ROWS : 2) || (whole > LONGEST_PREAMBLE && rows > 0)) {
      // If most lines end in LF, a CR by itself is inside a cell, so end the head at an LF.
      return bytes.subarray(0, 2 * loneCrs < lines ? bytes.lastIndexOf(LF, whole - 1) + 1 : whole);
    }
    if (size - whole > maxRowBytes + 1) {
      const { reason, remedy } = tooLong(maxRowBytes, false);
      throw new JoinError('BAD_ROW', reason, remedy, { file, line: lines + 1 });
    }
    if (whole > LONGEST_PREAMBLE) {
      const reason = `no row starts in the first ${LONGEST_PREAMBLE} bytes`;
      throw new JoinError('BAD_FILE', reason, 'Check --skip and --comment, or remove the lines above the table.', {
        file,
      });
    }
  }
}

function isBlank(bytes: Buffer, start: number, end: number): boolean {
  let at = start;
  while (at < end && FILLERS.includes(bytes[at])) at++;
  return at === end;
}

/** Returns the length of the byte-order mark that a file's head starts with, or 0 if it has none. */
export const markLength = (head: Buffer): number => (startsWith(head, 0, '\xef\xbb\xbf') ? 3 : 0);

export const isLoneCr = (bytes: Buffer, at: number): boolean => bytes[at] === CR && bytes[at + 1] !== LF;

export function lineEnd(bytes: Buffer, start: number, crEndsLines: boolean): number {
  let at = start;
  while (at < bytes.length && bytes[at] !== LF && (bytes[at] !== CR || !(crEndsLines || bytes[at + 1] === LF))) at++;
  return at;
}

export const afterLineEnd = (bytes: Buffer, at: number): number =>
  bytes[at] === CR && bytes[at + 1] === LF ? at + 2 : Math.min(at + 1, bytes.length);
