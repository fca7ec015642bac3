// Finds where rows end, so that text can be handed out in blocks of whole rows. It reads no cells.
import { CR, LF, QUOTE, TAB } from '../../base/bytes.js';
import { type Dialect, isCsv } from './dialect.js';

/** What is wrong with the row that follows a block. */
export interface RowFault {
  reason: string;
  remedy: string;
}

export interface Cut {
  /** The bytes before this are whole rows. */
  end: number;
  fault?: RowFault;
}

export const OPEN_QUOTE = -1;
export const TEXT_AFTER_QUOTE = -2;

/** How far a quote in tab-separated text is followed. A spreadsheet's longest cell is well under this. */
const LONGEST_QUOTED_TSV_CELL = 1 << 20;

const QUOTE_REMEDY = 'A quote inside a quoted cell is written twice ("").';

export const isLineEnd = (byte: number): boolean => byte === LF || byte === CR;

export const afterLineEnd = (bytes: Uint8Array, at: number): number =>
  bytes[at] === CR && bytes[at + 1] === LF ? at + 2 : Math.min(at + 1, bytes.length);

export function lineEnd(bytes: Uint8Array, start: number): number {
  let at = start;
  while (at < bytes.length && !isLineEnd(bytes[at])) at++;
  return at;
}

export function tooLong(maxRowBytes: number, csv: boolean): RowFault {
  return {
    reason: `the row that starts here is longer than ${maxRowBytes} bytes`,
    remedy: `${csv ? 'Look for a quote that never closes' : 'Check that the file has line ends'}, or raise --max-row-size.`,
  };
}

/** The place of the quote that closes the cell opened at `opening`, or the end of the bytes. */
function closingQuote(bytes: Uint8Array, opening: number): number {
  const { length } = bytes;
  for (let at = opening + 1; at < length; at++) {
    if (bytes[at] !== QUOTE) continue;
    if (at + 1 === length || bytes[at + 1] !== QUOTE) return at;
    at++;
  }
  return length;
}

/** The place of a CSV row's line end, or of the end of the bytes; else OPEN_QUOTE or TEXT_AFTER_QUOTE. */
export function csvRowEnd(bytes: Uint8Array, start: number, delimiter: number): number {
  const { length } = bytes;
  for (let at = start; at < length; at++) {
    const byte = bytes[at];
    if (byte > QUOTE) continue;
    if (isLineEnd(byte)) return at;
    if (byte !== QUOTE || (at > start && bytes[at - 1] !== delimiter)) continue;
    at = closingQuote(bytes, at);
    if (at === length) return OPEN_QUOTE;
    if (at + 1 < length && bytes[at + 1] !== delimiter && !isLineEnd(bytes[at + 1])) return TEXT_AFTER_QUOTE;
  }
  return length;
}

/** Comment lines are overwritten with separators, which makes them blank lines and keeps the line count. */
export function cutRows(bytes: Buffer, dialect: Dialect, atEnd: boolean): Cut {
  // A last CR may be half of a CRLF.
  const whole = !atEnd && bytes[bytes.length - 1] === CR ? bytes.subarray(0, -1) : bytes;
  if (isCsv(dialect.delimiter)) return cutCsv(whole, dialect, atEnd);
  const lastLf = whole.lastIndexOf(LF);
  const lines = whole.subarray(0, atEnd ? whole.length : lastLf + 2 + whole.subarray(lastLf + 1).lastIndexOf(CR));
  if (dialect.comment !== undefined) {
    for (let at = 0; at < lines.length; at = lineEnd(lines, at) + 1) blankIfComment(lines, at, dialect);
  }
  return dialect.quoteCheck ? cutBeforeSplitCell(lines, dialect.quoteCheck.usualWidth, atEnd) : { end: lines.length };
}

export function isComment(bytes: Uint8Array, start: number, comment: string | undefined): boolean {
  if (comment === undefined) return false;
  for (let i = 0; i < comment.length; i++) if (bytes[start + i] !== comment.charCodeAt(i)) return false;
  return true;
}

function blankIfComment(bytes: Buffer, start: number, { comment, delimiter }: Dialect): void {
  if (isComment(bytes, start, comment)) bytes.fill(delimiter, start, lineEnd(bytes, start));
}

/** Leaps from quote to quote, and returns the start of the last row or of the first that is not whole and sound. */
function skipSoundRows(bytes: Buffer, delimiter: number): number {
  const bordersCell = (at: number): boolean => at < 0 || bytes[at] === delimiter || isLineEnd(bytes[at]);
  let rowStart = 0;
  for (let from = 0; ; ) {
    const quote = bytes.indexOf(QUOTE, from);
    let at = quote < 0 ? bytes.length : quote;
    while (at > from && !isLineEnd(bytes[at - 1])) at--;
    if (at > from) rowStart = at;
    if (quote < 0) return rowStart;
    const opens = bordersCell(quote - 1);
    from = (opens ? closingQuote(bytes, quote) : quote) + 1;
    if (from >= bytes.length || (opens && !bordersCell(from))) return rowStart;
  }
}

function cutCsv(bytes: Buffer, dialect: Dialect, atEnd: boolean): Cut {
  const delimiter = dialect.delimiter.charCodeAt(0);
  let start = dialect.comment === undefined ? skipSoundRows(bytes, delimiter) : 0;
  while (start < bytes.length) {
    if (dialect.comment !== undefined) {
      if (!atEnd && lineEnd(bytes, start) === bytes.length) break;
      blankIfComment(bytes, start, dialect);
    }
    const end = csvRowEnd(bytes, start, delimiter);
    if (end === TEXT_AFTER_QUOTE) {
      const reason = 'a quoted cell of this row has text after its closing quote';
      return { end: start, fault: { reason, remedy: `Check that each quote closes. ${QUOTE_REMEDY}` } };
    }
    if (end === OPEN_QUOTE && atEnd) {
      const reason = 'a quoted cell opens in this row and never closes';
      return { end: start, fault: { reason, remedy: `Add the closing quote. ${QUOTE_REMEDY}` } };
    }
    if (end === OPEN_QUOTE || (end === bytes.length && !atEnd)) break;
    start = afterLineEnd(bytes, end);
  }
  return { end: start };
}

/** Tab-separated text is literal, so a spreadsheet's cell with a line break would be torn into two rows. */
function cutBeforeSplitCell(lines: Buffer, usualWidth: number, atEnd: boolean): Cut {
  const endsCell = (at: number): boolean => at < 0 || at >= lines.length || lines[at] === TAB || isLineEnd(lines[at]);
  const lineStart = (from: number): number => {
    let at = from;
    while (at > 0 && !isLineEnd(lines[at - 1])) at--;
    return at;
  };
  const isUsual = (at: number): boolean =>
    usualWidth > 1 && lines.toString('latin1', lineStart(at), lineEnd(lines, at)).split('\t').length === usualWidth;

  for (let opening = lines.indexOf(QUOTE); opening >= 0; opening = lines.indexOf(QUOTE, opening + 1)) {
    if (!endsCell(opening - 1)) continue;
    const closing = closingQuote(lines, opening);
    let firstBreak = opening;
    while (firstBreak < closing && !isLineEnd(lines[firstBreak])) firstBreak++;
    if (firstBreak === closing) {
      opening = closing;
    } else if (closing - opening > LONGEST_QUOTED_TSV_CELL) {
    } else if (closing === lines.length) {
      if (!atEnd) return { end: lineStart(opening) };
    } else if (endsCell(closing + 1) && !(isUsual(opening) && isUsual(closing))) {
      const reason = 'a quoted cell holds a line break, which tab-separated text cannot carry';
      const remedy = 'Save the file as CSV. If the quotes are ordinary characters, give --literal-quotes.';
      return { end: lineStart(opening), fault: { reason, remedy } };
    }
  }
  return { end: lines.length };
}
