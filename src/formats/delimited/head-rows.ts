// Parses a file's head, its first lines, into rows of cells for sniffing, and has the tests of their shape that
// sniffing uses.
import { CR, LF } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { CellReader, type RowStatus } from './cell-reader.js';
import type { Dialect } from './dialect.js';
import { afterLineEnd, isLoneCr, lineEnd, markLength } from './head.js';

const HEAD_ROWS = 1000;
export const MOST_TITLE_LINES = 20;

/** The `sep=;` line by which Excel names a CSV file's separator. */
export const SEPARATOR_LINE = /^"?sep=([^\w"])"?[\t,;|]*$/i;

export interface Position {
  offset: number;
  line: number;
}

export interface HeadRow {
  line: number;
  text: ByteText;
  /** The row's cells, without their quotes and escapes. */
  cells: ByteText[];
  comment: boolean;
  /**
   * The reason why the line could not be parsed. A title need not be well-formed, so such a line is kept as one cell.
   */
  fault?: RowStatus;
  /** Whether a very long cell of the row has been truncated. */
  isAbridged?: boolean;
  /** The position in the file at which the next row starts. */
  next: Position;
}

/** Returns where a file's text starts, after a byte-order mark and the lines that --skip drops. */
export function textStart(head: Buffer, { skip, crEndsRows = false }: Dialect): Position {
  let offset = markLength(head);
  for (let line = 0; line < skip && offset < head.length; line++) {
    offset = afterLineEnd(head, lineEnd(head, offset, crEndsRows));
  }
  return { offset, line: skip + 1 };
}

/** Yields the non-blank rows of a file's head. Comments are split into cells too, as a header may be written as one. */
export function* headRows(head: Buffer, dialect: Dialect): Generator<HeadRow> {
  const crEndsRows = dialect.crEndsRows ?? endsRowsWithCr(head, dialect);
  const reader = new CellReader({ ...dialect, crEndsRows, comment: undefined });
  let { offset, line } = textStart(head, { ...dialect, crEndsRows });
  let inTable = false;
  for (let count = 0; offset < head.length && count < HEAD_ROWS; ) {
    const comment = isComment(head, offset, dialect.comment);
    // A comment is parsed only to the end of its line, even if it has an open quote.
    const status = reader.read(comment ? head.subarray(0, lineEnd(head, offset, crEndsRows)) : head, offset);
    // The head may end inside a quoted cell that spans lines. Stop there, so that the cell's lines are not taken for
    // rows.
    if (status === 'open-quote' && inTable && !comment && count > 1) return;
    const fault = status === 'row' || status === 'unended' ? undefined : status;
    const end = fault ? lineEnd(head, offset, crEndsRows) : reader.end;
    const next = { offset: afterLineEnd(head, end), line: line + (fault ? 1 : reader.lines) };
    if (fault || !reader.isBlank) {
      const { text, cells, isAbridged } = contentOf(head, reader, end, fault !== undefined);
      if (!comment) count++;
      inTable = !comment && cells.length > 1;
      yield { line, text, cells, comment, fault, isAbridged, next };
    }
    ({ offset, line } = next);
  }
}

export const LONGEST_HEAD_CELL = 1 << 20;

/**
 * Returns a row's text and cells, with very long cells truncated. A head is parsed under several separators, and each
 * would otherwise make its own strings of such a cell.
 */
function contentOf(head: Buffer, reader: CellReader, end: number, isOneCell: boolean) {
  const { start, starts, ends, count } = reader;
  const startOf = (from: number, to: number): ByteText =>
    head.toString('latin1', from, Math.min(to, from + LONGEST_HEAD_CELL));
  const isLong = (from: number, cell: number): boolean => ends[cell] - from > LONGEST_HEAD_CELL;
  const isAbridged = end - start > LONGEST_HEAD_CELL && (isOneCell || starts.subarray(0, count).some(isLong));
  if (!isAbridged || isOneCell) {
    const text = isAbridged ? startOf(start, end) : head.toString('latin1', start, end);
    return { text, cells: isOneCell ? [text] : cellsOf(reader, text), isAbridged };
  }
  const cells = Array.from(starts.subarray(0, count), (from, cell) =>
    isLong(from, cell) ? startOf(from + Number(reader.isQuoted(cell)), ends[cell]) : reader.text(cell),
  );
  return {
    text: cells.join(reader.grammar.delimiter) + head.toString('latin1', ends[count - 1], end),
    cells,
    isAbridged,
  };
}

function isComment(head: Buffer, offset: number, comment?: ByteText): boolean {
  return comment !== undefined && head.toString('latin1', offset, offset + comment.length) === comment;
}

/** Returns a row's cells as slices of its text, which cost far less than strings made from bytes. */
function cellsOf(reader: CellReader, text: ByteText): ByteText[] {
  if (reader.grammar.backslash) return reader.texts();
  const { count, starts, ends, start } = reader;
  const cells: ByteText[] = [];
  for (let cell = 0; cell < count; cell++) {
    const raw = text.slice(starts[cell] - start, ends[cell] - start);
    cells.push(reader.isQuoted(cell) ? raw.slice(1, -1).replaceAll('""', '"') : raw);
  }
  return cells;
}

/**
 * Says whether a file's rows end in CR alone. Its first row decides, unless later rows show that the CR is inside a
 * cell.
 */
export function endsRowsWithCr(head: Buffer, dialect: Dialect): boolean {
  if (!head.includes(CR)) return false;
  if (!head.includes(LF)) return true;
  const [first] = headRows(head, { ...dialect, skip: 0, crEndsRows: true });
  if (!first || !isLoneCr(head, first.next.offset - 1)) return false;
  // Python's csv module ends rows with CR CR LF on Windows.
  if (head[first.next.offset] === CR) return true;
  const [byCr, byLf] = [true, false].map((crEndsRows) => dataRows(head, { ...dialect, crEndsRows }));
  if (!byCr.some(({ next }) => head[next.offset - 1] === LF) || isEven(byCr)) return true;
  const rows = afterTitles(byLf);
  return rows.length < 2 || rows.some(({ cells }) => cells.length !== rows[0].cells.length);
}

/** A cache of each head's rows under each dialect, because sniffing asks for the same rows many times. */
const knownRows = new WeakMap<Buffer, Map<string, HeadRow[]>>();

/** Returns the rows of a file's head that are not blank, a comment or a `sep=` line. */
export function dataRows(head: Buffer, dialect: Dialect): HeadRow[] {
  const known = knownRows.get(head) ?? new Map<string, HeadRow[]>();
  const key = JSON.stringify(dialect);
  const rows =
    known.get(key) ?? [...headRows(head, dialect)].filter((row) => !row.comment && !SEPARATOR_LINE.test(row.text));
  knownRows.set(head, known.set(key, rows));
  return rows;
}

/** Says whether a line fills only its first cell, as a title does even when a spreadsheet pads it with separators. */
export const isTitleLike = ({ cells }: HeadRow): boolean => cells.every((cell, index) => index === 0 || cell === '');

export const filledCells = (row?: HeadRow): number => row?.cells.filter(Boolean).length ?? 0;

export const median = (numbers: number[]): number => numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;

/** Drops the title lines from the start of some rows. In a table of one column, no line counts as a title. */
export function afterTitles(rows: HeadRow[]): HeadRow[] {
  const first = rows.slice(0, MOST_TITLE_LINES + 1).findIndex((row) => !isTitleLike(row));
  return rows.slice(Math.max(first, 0));
}

/** Says whether all rows below any titles have the same number of cells, and more than one. */
export function isEven(all: HeadRow[]): boolean {
  const rows = afterTitles(all);
  const titles = all.length - rows.length;
  const width = rows[0]?.cells.length ?? 0;
  return width > 1 && rows.length >= Math.min(titles + 1, 2) && rows.every((row) => row.cells.length === width);
}

const NEARLY_ALL = 0.9;

export const nearlyAll = <T>(items: T[], fits: (item: T) => boolean): boolean =>
  items.length > 0 && items.filter(fits).length >= NEARLY_ALL * items.length;

/** Returns the number of cells that nearly all of the rows have, if there is such a number. */
export function commonWidth(rows: HeadRow[]): number | undefined {
  const width = median(rows.map(({ cells }) => cells.length));
  return nearlyAll(rows, ({ cells }) => cells.length === width) ? width : undefined;
}
