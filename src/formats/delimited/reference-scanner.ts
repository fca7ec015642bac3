// The reference scanner for delimited text, which defines what every row means. It reads one row at a time, checks it,
// and copies its key and its wanted cells in the output's spelling. The kernel does the same for regular rows much
// faster, and hands all others to this scanner, so rare cases and errors are handled only here.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { CR, LF, QUOTE, SPACE, TAB, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE, escapeCell, escapeText, FIELD_SEPARATOR, KEPT_BACKSLASH } from '../../base/escapes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { type Findings, noFindings } from '../../rules/counts.js';
import { KeyPartReader } from '../../rules/keys.js';
import { ROW_END } from '../../rules/layout.js';
import type { Block, RowFault } from '../blocks.js';
import type { Field, Reading, Scan, Scanner } from '../format.js';
import { inTsv, type Spelling, seemsQuoted, spellCell, unspellableFault } from '../spelling.js';
import { BACKSLASH, CellReader, PIECE_BYTES } from './cell-reader.js';
import { type Dialect, quotingOf } from './dialect.js';
import { RowChecker } from './row-faults.js';

/** A batch of scanned rows ends once it has this many bytes, even if it has few rows. */
const BATCH_BYTES = 1 << 20;

/**
 * Says whether cells can be copied unchanged, as they can from TSV to TSV and between like formats that have no quotes.
 */
export const keepsBytes = (dialect: Dialect, { style, delimiter, doublesBackslashes }: Spelling): boolean =>
  style === 'literal' &&
  !doublesBackslashes &&
  dialect.backslash !== 'in quotes' &&
  delimiter === dialect.delimiter &&
  (delimiter === '\t' || quotingOf(dialect) === 'none');

/**
 * Says whether an empty quoted cell keeps its quotes. From CSV to CSV it does, as Postgres tells "" from a null by
 * them.
 */
export const keepsEmptyQuotes = (dialect: Dialect, { style }: Spelling): boolean =>
  style === 'csv' && quotingOf(dialect) === 'csv';

export class ReferenceScanner implements Scanner {
  lines = 0;
  widest = 0;
  /** The batch of rows that have been scanned since the last call of `clear`. */
  readonly rows = new Rows();
  readonly copies = new ByteBuffer();

  private bytes: Buffer = Buffer.alloc(0);
  private view = viewOf(this.bytes);
  private cells!: CellReader;
  private checker!: RowChecker;
  private readonly keyParts: KeyPartReader;
  /** A table with 1 for each byte that may keep a cell from being copied unchanged. */
  private readonly special = new Uint8Array(256).fill(1, 0, SPACE);

  constructor(
    readonly dialect: Dialect,
    private readonly spec: Scan,
    private readonly reading: Reading,
    readonly findings: Findings,
  ) {
    this.keyParts = new KeyPartReader(reading.rules, spec.nullMarker);
    for (const { spelling } of spec.fields) this.special[spelling.delimiter.charCodeAt(0)] = 1;
    this.special[QUOTE] = 1;
    if (dialect.backslash) this.special[BACKSLASH] = 1;
  }

  *scan(block: Block): Generator<Rows> {
    this.open(block);
    for (let at = 0; at < block.bytes.length; ) {
      this.clear();
      at = this.scanBatch(at, block.bytes.length);
      if (this.rows.count > 0) yield this.rows;
    }
    this.close(block);
  }

  /** Returns the line number of each of a block's rows, up to the first row that `scan` would fail on. */
  linesOfRows(block: Block): number[] {
    const again = new ReferenceScanner(this.dialect, { ...this.spec, fields: [] }, this.reading, noFindings());
    const lines: number[] = [];
    again.open(block);
    try {
      for (let at = 0; at < block.bytes.length; again.clear()) {
        const line = again.lines + 1;
        at = again.scanRow(at);
        if (again.rows.count > 0) lines.push(line);
      }
    } catch (error) {
      if (!(error instanceof JoinError)) throw error;
    }
    return lines;
  }

  open({ bytes, lookahead = 0, crEndsRows = false }: Block): void {
    this.bytes = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length + lookahead);
    this.view = viewOf(this.bytes);
    this.lines = 0;
    if (this.cells?.grammar.crEndsRows === crEndsRows) return;
    const dialect = { ...this.dialect, crEndsRows };
    this.cells = new CellReader(dialect);
    this.checker = new RowChecker(dialect, this.spec, this.reading.maxRowBytes, this.cells);
  }

  close({ fault }: Block): void {
    if (fault) throw this.error(fault);
  }

  clear(): void {
    this.rows.clear();
    this.copies.length = 0;
  }

  /** Adds the row at a position to the batch, unless it is blank, and returns where the next row starts. */
  scanRow(start: number): number {
    const { bytes, cells, checker } = this;
    const status = cells.read(bytes, start);
    const unreadable = checker.grammarFault(bytes, status);
    if (unreadable) throw this.error(unreadable);
    if (!cells.isBlank) {
      const fault = checker.rowFault(bytes);
      if (fault) throw this.error(fault);
      if (this.repeatsHeader()) this.findings.repeatedHeaders++;
      else if (cells.count === (this.spec.mixed?.width ?? cells.count)) this.addRow();
    }
    this.lines += cells.lines;
    return cells.next;
  }

  private scanBatch(from: number, end: number): number {
    const { rows, copies } = this;
    let at = from;
    while (at < end && rows.count < BATCH_ROWS && copies.length < BATCH_BYTES) at = this.scanRow(at);
    return at;
  }

  /**
   * Says whether the row repeats the header, as in concatenated files. In a table of one column, it is taken for data.
   */
  private repeatsHeader(): boolean {
    const { cells } = this;
    const names = this.dialect.header?.names;
    if (names === undefined || names.length < 2 || cells.count !== names.length) return false;
    const [column = 0] = this.spec.key;
    const extra = cells.ends[column] - cells.starts[column] - names[column].length;
    return (
      extra === (cells.isQuoted(column) ? 2 : 0) &&
      this.startsLike(column, names[column]) &&
      names.every((name, cell) => cells.text(cell) === name)
    );
  }

  private startsLike(cell: number, name: ByteText): boolean {
    return this.bytes[this.cells.starts[cell] + Number(this.cells.isQuoted(cell))] === name.charCodeAt(0);
  }

  private addRow(): void {
    const { copies, rows } = this;
    const keyStart = copies.length;
    const isMatchable = this.appendKey();
    const start = copies.length;
    for (const field of this.spec.fields) this.appendField(field);
    rows.add(
      start,
      Math.max(start, copies.length - 1),
      isMatchable ? keyStart : NULL_KEY,
      Math.max(keyStart, start - 1),
    );
    rows.view = copies.view;
    this.widest = Math.max(this.widest, this.cells.count);
  }

  private appendKey(): boolean {
    const { cells, copies, keyParts, view } = this;
    for (const column of this.spec.key) {
      if (this.isPlain(column) && keyParts.isUnchanged(view, cells.starts[column], cells.ends[column])) {
        copies.appendClosed(view, cells.starts[column], cells.ends[column], TAB);
        continue;
      }
      const part = keyParts.read(cells.text(column));
      if (part === null) return false;
      copies.appendText(part);
      copies.appendByte(TAB);
    }
    return true;
  }

  private appendField({ ranges, spelling, filler }: Field): void {
    const { cells, copies } = this;
    const delimiter = spelling.delimiter.charCodeAt(0);
    const count = Math.min(cells.count, this.spec.width ?? ROW_END);
    for (const [from, to] of ranges) {
      for (let cell = from; cell < (to === ROW_END ? count : to); cell++) {
        if (cell >= count) copies.appendText(filler);
        else if (this.isPlain(cell)) copies.append(this.view, cells.starts[cell], cells.ends[cell]);
        else this.appendRespelled(cell, spelling);
        copies.appendByte(delimiter);
      }
    }
    copies.bytes[copies.length - 1] = FIELD_SEPARATOR;
  }

  private isPlain(cell: number): boolean {
    const { bytes, special, cells } = this;
    for (let at = cells.starts[cell], end = cells.ends[cell]; at < end; at++)
      if (special[bytes[at]] === 1) return false;
    return true;
  }

  private appendRespelled(cell: number, spelling: Spelling): void {
    const { cells, copies, dialect } = this;
    const isLong = cells.ends[cell] - cells.starts[cell] > PIECE_BYTES;
    if (keepsBytes(dialect, spelling)) {
      for (const raw of isLong ? cells.pieces(cell, true) : [cells.raw(cell)]) {
        const escaped = dialect.escapesTabs ? escapeCell : escapeText;
        copies.appendText(dialect.backslash ? withOneLineEscapes(raw, escaped) : escaped(raw));
      }
    } else if (cells.isEmpty(cell) && keepsEmptyQuotes(dialect, spelling)) {
      copies.appendText('""');
    } else if (this.isSpelledAlready(cell, spelling)) {
      copies.append(this.view, cells.starts[cell], cells.ends[cell]);
    } else if (isLong) {
      this.appendInPieces(cell, spelling);
    } else {
      copies.appendText(this.spelled(cells.text(cell), spelling));
    }
  }

  /** Appends a long cell piece by piece, and then puts quotes around the whole of it if any piece needs them. */
  private appendInPieces(cell: number, spelling: Spelling): void {
    const { cells, copies } = this;
    const start = copies.length;
    const isTsv = spelling.style === 'literal' && spelling.delimiter === '\t';
    let hasQuotes = isTsv && seemsQuoted(this.endsOf(cell));
    copies.reserve(cells.ends[cell] - cells.starts[cell]);
    for (const piece of cells.pieces(cell, false)) {
      if (isTsv) {
        copies.appendText(inTsv(hasQuotes ? piece.replaceAll('"', '""') : piece));
        continue;
      }
      const spelled = this.spelled(piece, spelling);
      const isQuoted = spelling.style === 'csv' && spelled.startsWith('"');
      copies.appendText(isQuoted ? spelled.slice(1, -1) : spelled);
      hasQuotes ||= isQuoted;
    }
    if (!hasQuotes) return;
    copies.appendText('""');
    copies.bytes.copyWithin(start + 1, start, copies.length - 2)[start] = QUOTE;
  }

  /** Returns the first and the last character of a long cell. */
  private endsOf(cell: number): ByteText {
    let ends = '';
    for (const piece of this.cells.pieces(cell, false)) ends = (ends || piece)[0] + piece.at(-1);
    return ends;
  }

  private spelled(text: ByteText, spelling: Spelling): ByteText {
    const spelled = spellCell(text, spelling);
    if (spelled === undefined) throw this.error(unspellableFault(spelling));
    return spelled;
  }

  /**
   * Says whether a quoted CSV cell can be copied as it is, because it still needs its quotes and has nothing to escape.
   */
  private isSpelledAlready(cell: number, { style, delimiter }: Spelling): boolean {
    const { cells } = this;
    if (style !== 'csv' || !cells.isQuoted(cell) || this.dialect.backslash) return false;
    const text = this.bytes.subarray(cells.starts[cell] + 1, cells.ends[cell] - 1);
    const holds = (byte: number): boolean => text.includes(byte);
    return [QUOTE, delimiter.charCodeAt(0)].some(holds) && ![LF, CR, ESCAPE, FIELD_SEPARATOR].some(holds);
  }

  private error({ reason, remedy }: RowFault): JoinError {
    return new JoinError('BAD_ROW', reason, remedy, { line: this.lines + 1 });
  }
}

const ESCAPE_LETTERS: Record<string, string> = { '\t': 't', '\n': 'n', '\r': 'r', '\r\n': 'r\x10n', '\\': 'b' };

/**
 * Rewrites the backslash escapes of a raw cell so that it stays on one line. MySQL writes a backslash before a real tab
 * or line break, but also reads `\t` and `\n`, so those are used. All escapes become internal ones, so that the writer
 * does not double their backslashes.
 */
const withOneLineEscapes = (raw: ByteText, escaped: (text: ByteText) => ByteText): ByteText =>
  raw.replace(/\\(\r\n|[\t\n\rtnr\\])|\\(?!N)|[\x10\x11\t\n\r]/g, (found, sign?: string) => {
    if (sign !== undefined) return `\x10${ESCAPE_LETTERS[sign] ?? sign}`;
    return found === '\\' ? KEPT_BACKSLASH : escaped(found);
  });
