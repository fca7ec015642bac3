// Finds where each of a table's files has its first row, which is after its titles and its header.

import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { type ColumnRef, isName, listColumns, looseName } from '../../rules/columns.js';
import { HEADER_PART } from '../../storage/names.js';
import { matchColumns } from '../folder/match-columns.js';
import { checkSameDelimiter } from './delimiter.js';
import type { Dialect } from './dialect.js';
import { findHeader, hasNames, isEdgeHeader } from './find-header.js';
import {
  endsRowsWithCr,
  type HeadRow,
  headRows,
  isTitleLike,
  type Position,
  SEPARATOR_LINE,
  textStart,
} from './head-rows.js';

type Header = NonNullable<Dialect['header']>;

/** The position of a file's first row. `columns` maps the table's columns to the file's, if they differ. */
type Start = Position & { columns?: number[] };

/**
 * Finds where a file's rows start and which line end they use, and checks its header or separator against its table's.
 */
export function rowsStart(head: Buffer, table: Dialect, file: string): Start & { crEndsRows: boolean } {
  const crEndsRows = endsRowsWithCr(head, table);
  const dialect = { ...table, crEndsRows };
  const start = (dialect.header && afterHeader(head, dialect, dialect.header, file)) ?? top(head, dialect, file);
  return { ...start, crEndsRows };
}

function top(head: Buffer, dialect: Dialect, file: string): Position {
  let start = textStart(head, dialect);
  let isFirst = true;
  for (const row of headRows(head, dialect)) {
    if (isFirst && SEPARATOR_LINE.test(row.text)) start = row.next;
    else if (!row.comment) {
      if (dialect.edgeHeader && isEdgeHeader(row)) return row.next;
      if (dialect.delimiterWasFound && row.cells.length === 1) checkSameDelimiter(head, dialect, file);
      break;
    }
    isFirst = false;
  }
  return start;
}

/**
 * Returns the position after a file's header, or undefined if the file has no rows. It parses no further than the
 * header, as a table may have thousands of files.
 */
function afterHeader(head: Buffer, dialect: Dialect, header: Header, file: string): Start | undefined {
  const { key, names, unionByName = false } = header;
  const keyNames = key.filter(isName);
  const couldBeHeader = (row: HeadRow): boolean =>
    keyNames.length > 0 ? hasNames(row, keyNames, dialect) : names.length === 1 || !isTitleLike(row);
  for (const row of headRows(head, dialect)) {
    if (sameNames(row.cells, names)) return row.next;
    if (!row.comment && !SEPARATOR_LINE.test(row.text) && couldBeHeader(row)) break;
  }
  const found = headerOfPart(head, dialect, key);
  if (!found) return undefined;
  checkSharesName(found, names, file);
  // A job's header file describes the headerless parts beside it, so its columns must be in the table's exact order.
  if (file.endsWith(`/${HEADER_PART}`)) throw otherHeader(found, names, file);
  return { ...found.next, columns: matchColumns(names, found.cells, unionByName, { file, line: found.line }) };
}

/** Finds the header of one of a table's files. Under --union-by-name, that header may lack the table's key. */
export function headerOfPart(head: Buffer, dialect: Dialect, key: ColumnRef[]): HeadRow | undefined {
  return findHeader(head, dialect, key) ?? findHeader(head, dialect, []);
}

/** Refuses a header that has none of the table's names. Such a line is a row of data, or uses another separator. */
export function checkSharesName(header: HeadRow, names: ByteText[], file: string): void {
  const known = new Set(names.map(looseName));
  if (!header.cells.some((name) => name !== '' && known.has(looseName(name)))) throw otherHeader(header, names, file);
}

const otherHeader = ({ text, line }: HeadRow, names: ByteText[], file: string): JoinError =>
  new JoinError(
    'BAD_FILE',
    `this file's header differs from that of the table's first file: it reads ${shown(text)}`,
    `Each file of a table needs the same header. ${listColumns(names)}`,
    { file, line },
  );

export const sameNames = (a: ByteText[], b: ByteText[]): boolean =>
  a.length === b.length && a.every((name, index) => name === b[index] || looseName(name) === looseName(b[index]));
