// Where a file's rows start: after its titles and its header.

import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { type ColumnRef, columnsNamed, isName, listColumns, looseName } from '../../rules/columns.js';
import type { Dialect } from './dialect.js';
import { type HeadRow, headRows, textStart } from './head.js';

/** Excel's way to name a CSV file's separator. */
export const SEPARATOR_LINE = /^"?sep=([^\w"])"?[\t,;|]*$/i;

const MOST_TITLE_LINES = 20;

/** A line that fills its first cell alone, as a title does even when a spreadsheet pads it with separators. */
export const isTitleLike = ({ cells }: HeadRow): boolean => cells.slice(1).every((cell) => cell === '');

export const filledCells = (row?: HeadRow): number => row?.cells.filter(Boolean).length ?? 0;

/** The rows from the first that could be a table's own. In a table of one column, that is all of them. */
export function afterTitles(rows: HeadRow[]): HeadRow[] {
  const first = rows.slice(0, MOST_TITLE_LINES + 1).findIndex((row) => !isTitleLike(row));
  return rows.slice(Math.max(first, 0));
}

/** Settling a table asks for the same rows many times. */
const knownRows = new WeakMap<Buffer, Map<string, HeadRow[]>>();

export function dataRows(head: Buffer, dialect: Dialect): HeadRow[] {
  const known = knownRows.get(head) ?? new Map<string, HeadRow[]>();
  const key = JSON.stringify([dialect.delimiter, dialect.skip, dialect.comment]);
  const rows =
    known.get(key) ?? [...headRows(head, dialect)].filter((row) => !row.comment && !SEPARATOR_LINE.test(row.text));
  knownRows.set(head, known.set(key, rows));
  return rows;
}

export function findHeader(head: Buffer, dialect: Dialect, key: ColumnRef[]): HeadRow | undefined {
  const names = key.filter(isName);
  if (names.length === 0) return afterTitles(dataRows(head, dialect))[0];
  // A header may itself be written as the last of the comments.
  let commented: HeadRow | undefined;
  for (const row of headRows(head, dialect)) {
    if (!row.comment && commented && !hasNames(row, names)) return commented;
    if (!hasNames(row, names)) continue;
    if (!row.comment) return row;
    commented = row;
  }
  return commented;
}

const hasNames = (row: HeadRow, names: ByteText[]): boolean =>
  names.every((name) => columnsNamed(name, row.cells).length > 0);

export function isEdgeHeader({ text, cells }: HeadRow): boolean {
  const [child, parent] = cells.slice(0, 2).map(looseName);
  return (child === 'child' && parent === 'parent') || /^\s*child\s+parent\s*$/i.test(text);
}

/** Finds the end of one file's preamble, and checks that its header is the table's. */
export function rowsStart(head: Buffer, dialect: Dialect, file: string): HeadRow['next'] {
  const start = textStart(head, dialect.skip);
  const [first] = headRows(head, dialect);
  if (!first) return start;
  const afterSeparatorLine = SEPARATOR_LINE.test(first.text) ? first.next : start;
  if (!dialect.header) {
    const [row] = dialect.edgeHeader ? dataRows(head, dialect) : [];
    return row && isEdgeHeader(row) ? row.next : afterSeparatorLine;
  }

  const { key, names } = dialect.header;
  const header = findHeader(head, dialect, key);
  if (header && sameNames(header.cells, names)) return header.next;
  const found = header ?? dataRows(head, dialect)[0];
  if (!found) return afterSeparatorLine;
  throw new JoinError(
    'BAD_FILE',
    `this file's header differs from that of the table's first file: it reads ${shown(found.text)}`,
    `Each file of a table needs the same header. ${listColumns(names)}`,
    { file, line: found.line },
  );
}

const sameNames = (a: ByteText[], b: ByteText[]): boolean =>
  a.length === b.length && a.every((name, index) => looseName(name) === looseName(b[index]));
