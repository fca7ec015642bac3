// Where each of a table's files has its first row: after its titles and its header.

import { JoinError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { isName, listColumns, looseName } from '../../rules/columns.js';
import { checkSameDelimiter } from './delimiter.js';
import type { Dialect } from './dialect.js';
import { findHeader, hasNames, isEdgeHeader } from './find-header.js';
import {
  dataRows,
  endsRowsWithCr,
  type HeadRow,
  headRows,
  isTitleLike,
  type Position,
  SEPARATOR_LINE,
  textStart,
} from './head-rows.js';

type Header = NonNullable<Dialect['header']>;

/** Finds the end of one file's preamble and how its rows end, and checks that it has its table's form. */
export function rowsStart(head: Buffer, table: Dialect, file: string): Position & { crEndsRows: boolean } {
  const crEndsRows = endsRowsWithCr(head, table);
  const dialect = { ...table, crEndsRows };
  const { offset, line } =
    (dialect.header && afterHeader(head, dialect, dialect.header, file)) ?? top(head, dialect, file);
  return { offset, line, crEndsRows };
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

/** It reads no further than the header, as a table may have thousands of files. A file of no rows needs none. */
function afterHeader(head: Buffer, dialect: Dialect, { key, names }: Header, file: string): Position | undefined {
  const keyNames = key.filter(isName);
  const couldBeHeader = (row: HeadRow): boolean =>
    keyNames.length > 0 ? hasNames(row, keyNames, dialect) : names.length === 1 || !isTitleLike(row);
  for (const row of headRows(head, dialect)) {
    if (sameNames(row.cells, names)) return row.next;
    if (!row.comment && !SEPARATOR_LINE.test(row.text) && couldBeHeader(row)) break;
  }
  const [first] = dataRows(head, dialect);
  if (!first) return undefined;
  const found = findHeader(head, dialect, key) ?? first;
  throw new JoinError(
    'BAD_FILE',
    `this file's header differs from that of the table's first file: it reads ${shown(found.text)}`,
    `Each file of a table needs the same header. ${listColumns(names)}`,
    { file, line: found.line },
  );
}

export const sameNames = (a: ByteText[], b: ByteText[]): boolean =>
  a.length === b.length && a.every((name, index) => name === b[index] || looseName(name) === looseName(b[index]));
