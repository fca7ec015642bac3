// The grammar of delimited text, which reads one row at a time and notes where its cells lie. Sniffing, cutting blocks
// and the TypeScript scanner all use this reader, so they cannot disagree on where a row or a cell ends.
import { CR, grown, LF, QUOTE, SPACE, TAB } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { MOST_COLUMNS } from '../../rules/columns.js';
import { type Grammar, quotingOf } from './dialect.js';

export const BACKSLASH = 0x5c;

/**
 * The outcome of reading a row. `unended` means that the bytes ran out before a line end, though the cells so far are
 * valid. The statuses after it are errors.
 */
export type RowStatus =
  'row' | 'unended' | 'open-quote' | 'text-after-quote' | 'space-before-quote' | 'tab-among-spaces' | 'too-many-cells';

const NOT_QUOTED = -1;

export const PIECE_BYTES = 1 << 16;

/**
 * The initial capacity of the lists of cells. V8 makes a typed array of up to 64 bytes ten times faster than a larger
 * one.
 */
const FIRST_CELLS = 16;
const NO_BYTES = Buffer.alloc(0);

const BACKSLASHED: Record<string, string> = {
  0: '\0',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  Z: '\x1a',
  N: '\\N',
};

export class CellReader {
  /** The number of cells in the row that was read last. */
  count = 0;
  /** Where each cell of the last row starts and ends, including its quotes. */
  starts: Int32Array = new Int32Array(FIRST_CELLS);
  ends: Int32Array = new Int32Array(FIRST_CELLS);
  /** Where the last row starts, where it ends or reading stopped, and where the next row starts. */
  start = 0;
  end = 0;
  next = 0;
  /** Whether the row that was read last is a comment line, which has no cells. */
  isComment = false;

  private bytes: Buffer = NO_BYTES;
  private quoted: Int32Array = new Int32Array(FIRST_CELLS);
  private readonly delimiter: number;
  private readonly readsQuotes: boolean;
  private readonly spansLines: boolean;
  private readonly stops: Uint8Array;

  constructor(readonly grammar: Grammar) {
    this.delimiter = grammar.delimiter.charCodeAt(0);
    this.readsQuotes = quotingOf(grammar) !== 'none';
    this.spansLines = quotingOf(grammar) === 'csv';
    this.stops = stopsOf(this.delimiter, grammar.backslash === true);
  }

  read(bytes: Buffer, from: number): RowStatus {
    this.bytes = bytes;
    this.count = 0;
    // Skip a byte-order mark at the start of any row, because `cat` leaves each file's mark in place.
    this.start = bytes[from] === 0xef && bytes[from + 1] === 0xbb && bytes[from + 2] === 0xbf ? from + 3 : from;
    this.isComment = startsWith(bytes, this.start, this.grammar.comment);
    if (!this.isComment) return this.readCells(this.start);
    let at = this.start;
    while (at < bytes.length && !this.endsLine(at)) at++;
    return this.endRow(at);
  }

  /** Reads on from the end of a cell, to find where its row ends. */
  readRest(bytes: Buffer, from: number): RowStatus {
    this.bytes = bytes;
    this.count = 0;
    const end = this.unquotedEnd(from);
    return bytes[end] === this.delimiter ? this.readCells(end + 1) : this.endRow(end);
  }

  isQuoted(cell: number): boolean {
    return this.quoted[cell] === 1;
  }

  /** Returns a cell as the file has it, with its quotes and escapes. */
  raw(cell: number): ByteText {
    return this.bytes.toString('latin1', this.starts[cell], this.ends[cell]);
  }

  /** Returns a cell's value, without its quotes and escapes. `\N`, the null of databases, stays as it is. */
  text(cell: number): ByteText {
    const raw = this.raw(cell);
    return this.meaningOf(this.isQuoted(cell) ? raw.slice(1, -1) : raw, cell);
  }

  /**
   * Yields a cell's raw text or its value in pieces, so that a long cell is never one string. No piece ends inside an
   * escape.
   */
  *pieces(cell: number, isRaw: boolean): Generator<ByteText> {
    const { bytes } = this;
    const quotes = isRaw ? 0 : this.quoted[cell];
    for (let from = this.starts[cell] + quotes, to = from, end = this.ends[cell] - quotes; from < end; from = to) {
      to = Math.min(from + PIECE_BYTES, end);
      while (to < end && [QUOTE, BACKSLASH, CR].includes(bytes[to - 1])) to++;
      const piece = bytes.toString('latin1', from, to);
      yield isRaw ? piece : this.meaningOf(piece, cell);
    }
  }

  private meaningOf(inner: ByteText, cell: number): ByteText {
    const quoted = this.isQuoted(cell);
    if (!this.grammar.backslash) return quoted ? inner.replaceAll('""', '"') : inner;
    if (this.grammar.backslash === 'in quotes') return quoted ? inner.replace(/\\(["\\])|"(")/g, '$1$2') : inner;
    return inner.replace(quoted ? /\\([\s\S])|""/g : /\\([\s\S])/g, (_, sign = '"') => BACKSLASHED[sign] ?? sign);
  }

  texts(): ByteText[] {
    return Array.from({ length: this.count }, (_, cell) => this.text(cell));
  }

  isEmpty(cell: number): boolean {
    return this.ends[cell] - this.starts[cell] === 2 * this.quoted[cell];
  }

  /**
   * Whether the row holds no data: it is a comment, only separators, only spaces, or the `\.` that ends a Postgres
   * dump.
   */
  get isBlank(): boolean {
    if (this.count === 1 && this.bytes[this.starts[0]] <= QUOTE && /^ +$/.test(this.text(0))) return true;
    if (this.count === 1 && this.grammar.backslash === true && this.raw(0) === '\\.') return true;
    for (let cell = 0; cell < this.count; cell++) if (!this.isEmpty(cell)) return false;
    return true;
  }

  /** How many lines the row has: more than one if a cell holds line breaks. */
  get lines(): number {
    let lines = 1;
    if (!this.spansLines && !this.grammar.backslash) return lines;
    for (let at = this.start; at < this.end; at++) {
      if (this.bytes[at] === LF || (this.bytes[at] === CR && this.bytes[at + 1] !== LF && this.endsLine(at))) lines++;
    }
    return lines;
  }

  private readCells(from: number): RowStatus {
    const { bytes, delimiter, grammar } = this;
    for (let at = from; ; at++) {
      if (delimiter === SPACE) at = this.afterSpaces(at);
      if ((delimiter === SPACE || grammar.closingDelimiter) && this.count > 0 && this.endsRow(at))
        return this.endRow(at);
      this.end = at;
      if (this.count === MOST_COLUMNS) return 'too-many-cells';
      const end = bytes[at] <= QUOTE && this.readsQuotes ? this.readQuoted(at) : NOT_QUOTED;
      if (typeof end === 'string') return end;
      at = end === NOT_QUOTED ? this.addCell(at, this.unquotedEnd(at), 0) : end;
      if (bytes[at] !== delimiter) return bytes[at] === TAB ? 'tab-among-spaces' : this.endRow(at);
    }
  }

  /**
   * Adds a cell if it is in quotes, and returns the position of the separator or line end after it. Otherwise it
   * returns NOT_QUOTED or an error's status.
   */
  private readQuoted(from: number): number | RowStatus {
    const { bytes, spansLines } = this;
    const opening = spansLines ? this.afterSpaces(from) : from;
    if (bytes[opening] !== QUOTE) return NOT_QUOTED;
    const trims = spansLines && this.grammar.trimsQuoted;
    // Spaces before the quote make this an unquoted cell, so the search for a closing quote stays within the line.
    const isOrdinary = opening > from && !trims;
    const closing = this.closingQuote(bytes, opening, spansLines && !isOrdinary);
    if (bytes[closing] !== QUOTE) return spansLines && !isOrdinary ? 'open-quote' : NOT_QUOTED;
    const end = trims || isOrdinary ? this.afterSpaces(closing + 1) : closing + 1;
    this.end = end;
    const isWhole = bytes[end] === this.delimiter || this.endsRow(end);
    if (isOrdinary) return isWhole && this.unquotedEnd(opening) < closing ? 'space-before-quote' : NOT_QUOTED;
    if (!isWhole) return spansLines ? 'text-after-quote' : NOT_QUOTED;
    this.addCell(opening, closing + 1, 1);
    return end;
  }

  /** Returns the position of a cell's closing quote, or the position at which the search for it gave up. */
  closingQuote(bytes: Buffer, opening: number, spansLines = true): number {
    const { backslash } = this.grammar;
    const stopsAtTab = !this.spansLines;
    for (let at = opening + 1; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte === QUOTE && bytes[at + 1] !== QUOTE) return at;
      if (byte === QUOTE || (backslash && byte === BACKSLASH)) at++;
      else if (byte <= CR && !spansLines && (this.endsLine(at) || (stopsAtTab && byte === TAB))) return at;
    }
    return bytes.length;
  }

  private unquotedEnd(from: number): number {
    const { bytes, stops, delimiter } = this;
    for (let at = from; at < bytes.length; at++) {
      const byte = bytes[at];
      if (stops[byte] === 0) continue;
      if (byte === delimiter) return at;
      if (byte === BACKSLASH) at += bytes[at + 1] === CR && bytes[at + 2] === LF ? 2 : 1;
      else if (byte !== CR || this.endsLine(at)) return at;
    }
    return bytes.length;
  }

  private afterSpaces(from: number): number {
    let at = from;
    while (this.bytes[at] === SPACE) at++;
    return at;
  }

  private endsLine(at: number): boolean {
    const { bytes } = this;
    if (bytes[at] !== CR) return bytes[at] === LF;
    return Boolean(this.grammar.crEndsRows) || at + 1 === bytes.length || bytes[at + 1] === LF;
  }

  private endsRow(at: number): boolean {
    return at >= this.bytes.length || this.endsLine(at);
  }

  private addCell(start: number, end: number, quoted: number): number {
    const cell = this.count++;
    if (cell === this.starts.length) {
      this.starts = grown(this.starts, 2 * cell);
      this.ends = grown(this.ends, 2 * cell);
      this.quoted = grown(this.quoted, 2 * cell);
    }
    this.starts[cell] = start;
    this.ends[cell] = end;
    this.quoted[cell] = quoted;
    return end;
  }

  private endRow(end: number): RowStatus {
    const { bytes } = this;
    this.end = end;
    this.next = Math.min(end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1), bytes.length);
    return end < bytes.length ? 'row' : 'unended';
  }
}

const knownStops = new Map<number, Uint8Array>();

/**
 * Returns a table with 1 for each byte that may end an unquoted cell. Sniffing makes dozens of readers, which share
 * these.
 */
function stopsOf(delimiter: number, backslash: boolean): Uint8Array {
  const kind = backslash ? -delimiter : delimiter;
  let stops = knownStops.get(kind);
  if (stops) return stops;
  stops = new Uint8Array(256);
  for (const byte of [delimiter, LF, CR]) stops[byte] = 1;
  if (backslash) stops[BACKSLASH] = 1;
  if (delimiter === SPACE) stops[TAB] = 1;
  knownStops.set(kind, stops);
  return stops;
}

export function startsWith(bytes: Uint8Array, start: number, text: ByteText | undefined): boolean {
  if (text === undefined) return false;
  for (let i = 0; i < text.length; i++) if (bytes[start + i] !== text.charCodeAt(i)) return false;
  return true;
}
