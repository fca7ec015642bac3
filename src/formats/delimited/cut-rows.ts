// Finds the last row end in a stretch of delimited text, so that the text can be cut into blocks of whole rows.
//
// One thread cuts blocks for all the others, so it must not parse everything. In CSV a line end may lie inside quotes,
// so the search goes backwards to a quote that can only close a cell, and parses just the rows after it. Only if there
// is no such quote does it start from the top, and then it parses only the rows that have quotes.
import { CR, LF, QUOTE, SPACE, TAB } from '../../base/bytes.js';
import { type Block, type Cutter, tooLong } from '../blocks.js';
import { BACKSLASH, CellReader, startsWith } from './cell-reader.js';
import { type Grammar, quotingOf } from './dialect.js';

/** The most bytes that are searched for a closing quote in TSV. A spreadsheet's longest cell is well under this. */
export const LONGEST_QUOTED_TSV_CELL = 1 << 20;

/** The backward search gives up after this many inconclusive quotes, since reading from the start is then no slower. */
const MOST_QUOTES_TRIED = 200;
const MOST_ANCHORS_TRIED = 3;
/** The last byte of a byte-order mark. */
const END_OF_MARK = 0xbf;

export function rowCutter(grammar: Grammar, maxRowBytes: number, opens: Block['opens']): Cutter {
  const { crEndsRows } = grammar;
  const spansLines = quotingOf(grammar) === 'csv';
  return {
    opens,
    cut(all, atEnd) {
      if (atEnd) return { bytes: all, crEndsRows };
      // A CR at the very end may be the first half of a CRLF, so it does not count as a line end yet.
      const bytes = all.subarray(0, crEndsRows ? all.length - Number(all.at(-1) === CR) : all.lastIndexOf(LF) + 1);
      const lines = new Lines(bytes, grammar);
      const whole = spansLines ? lastCsvRowEnd(lines, new CellReader(grammar)) : lines.startOf(bytes.length);
      const end = beforeUncheckedRows(lines, whole);
      const fault = all.length - whole > maxRowBytes + 1 ? tooLong(maxRowBytes, spansLines) : undefined;
      return fault
        ? { bytes: all.subarray(0, whole), crEndsRows, fault }
        : { bytes: all.subarray(0, end), lookahead: whole - end, crEndsRows };
    },
  };
}

class Lines {
  constructor(
    readonly bytes: Buffer,
    readonly grammar: Grammar,
  ) {}

  /** Returns the start of the line that holds a position. A line end that a backslash escapes does not count. */
  startOf(place: number): number {
    let start = this.afterLineEnd(place);
    while (this.grammar.backslash === true && start > 0 && this.endsInBackslash(start))
      start = this.afterLineEnd(this.textEnd(start));
    return start;
  }

  /** Says whether the line before `start` ends in an odd number of backslashes. */
  endsInBackslash(start: number): boolean {
    const end = this.textEnd(start);
    let at = end;
    while (this.bytes[at - 1] === BACKSLASH) at--;
    return (end - at) % 2 === 1;
  }

  textEnd(nextStart: number): number {
    return nextStart - (this.bytes[nextStart - 1] === LF && this.bytes[nextStart - 2] === CR ? 2 : 1);
  }

  /** Returns the position of the last quote from `earliest` to before `place`, or -1 if there is none. */
  quoteBefore(place: number, earliest = 0): number {
    const found = place <= earliest ? -1 : this.bytes.subarray(earliest, place).lastIndexOf(QUOTE);
    return found < 0 ? -1 : earliest + found;
  }

  private afterLineEnd(place: number): number {
    const { bytes } = this;
    if (!this.grammar.crEndsRows) return place <= 0 ? 0 : bytes.lastIndexOf(LF, place - 1) + 1;
    let at = place;
    while (at > 0 && bytes[at - 1] !== LF && bytes[at - 1] !== CR) at--;
    return at;
  }
}

function lastCsvRowEnd(lines: Lines, cells: CellReader): number {
  const { bytes } = lines;
  let before = lines.startOf(bytes.length);
  if (!bytes.includes(QUOTE)) return before;
  for (let tries = 0; tries < MOST_ANCHORS_TRIED; tries++) {
    const anchor = anchorBefore(lines, before);
    if (anchor < 0) break;
    if (cells.readRest(bytes, anchor + 1) === 'row') return readToLastRow(lines, cells, cells.next);
    before = lines.startOf(anchor);
  }
  return readToLastRow(lines, cells, 0);
}

/**
 * Finds the last anchor before a position, or returns -1. An anchor is a single quote mark after an ordinary character
 * and any spaces. It cannot open a cell or be half of a doubled quote, so the text after it lies outside quotes.
 */
function anchorBefore(lines: Lines, place: number): number {
  const { bytes, grammar } = lines;
  const notOrdinary = [grammar.delimiter.charCodeAt(0), LF, CR, QUOTE, SPACE, BACKSLASH, END_OF_MARK];
  let quote = lines.quoteBefore(place);
  for (let tries = 0; quote > 0 && tries < MOST_QUOTES_TRIED; tries++, quote = lines.quoteBefore(quote)) {
    let before = quote - 1;
    while (before > 0 && bytes[before] === SPACE && grammar.delimiter !== ' ') before--;
    if (notOrdinary.includes(bytes[before]) || bytes[quote + 1] === QUOTE) continue;
    if (grammar.comment === undefined) return quote;
    const start = lines.startOf(quote);
    if (!startsWith(bytes, start, grammar.comment) && bytes[start + 2] !== END_OF_MARK) return quote;
  }
  return -1;
}

/**
 * Finds the last row end by going forwards from the start of a row. It parses only the rows that may open a quoted
 * cell.
 */
function readToLastRow(lines: Lines, cells: CellReader, from: number): number {
  const { bytes } = lines;
  for (let start = from; ; start = cells.next) {
    let quote = bytes.indexOf(QUOTE, start);
    while (quote >= 0 && bytes[quote + 1] === QUOTE) quote = bytes.indexOf(QUOTE, quote + 2);
    start = Math.max(start, lines.startOf(quote < 0 ? bytes.length : quote));
    if (quote < 0) return start;
    const status = cells.read(bytes, start);
    if (status === 'unended' || status === 'open-quote') return start;
    // The row is malformed. Include it in the block once its line is complete, so that the scanner reports the error.
    if (status !== 'row') return cells.end < lines.startOf(bytes.length) ? lines.startOf(bytes.length) : start;
  }
}

/**
 * Moves a block's end back before any rows that can be checked only together with the text after them: those with an
 * open quote in TSV, and those that end in a backslash.
 */
function beforeUncheckedRows(lines: Lines, whole: number): number {
  const { bytes, grammar } = lines;
  const earliest = whole - LONGEST_QUOTED_TSV_CELL;
  let end = whole;
  if (grammar.delimiter === '\t' && quotingOf(grammar) === 'whole-cell') {
    let quote = lines.quoteBefore(whole, Math.max(earliest, 0));
    while (quote > Math.max(earliest, 0) && bytes[quote - 1] === QUOTE) quote = lines.quoteBefore(quote - 1);
    const mayOpen = quote === 0 || [TAB, LF, CR, END_OF_MARK].includes(bytes[quote - 1]);
    if (quote >= 0 && quote > earliest && mayOpen) end = lines.startOf(quote);
  }
  if (grammar.backslash !== undefined || quotingOf(grammar) === 'csv') return end;
  let unescaped = end;
  while (unescaped > 0 && unescaped > earliest && lines.endsInBackslash(unescaped)) {
    unescaped = lines.startOf(lines.textEnd(unescaped));
  }
  return unescaped > earliest ? unescaped : end;
}
