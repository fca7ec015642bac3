// Finds which line is the header, in a file that is known to have one. That is the first line with the key's names or,
// if the key is given by number, the first line below any titles. A comment just above the rows can be the header too.
import type { ByteText } from '../../base/text.js';
import { type ColumnRef, columnsNamed, isName, looseName } from '../../rules/columns.js';
import type { Dialect } from './dialect.js';
import { afterTitles, dataRows, type HeadRow, headRows, isTitleLike } from './head-rows.js';
import { judgeRow } from './header-signs.js';

/** Returns a file's header line, if it finds one. The search for the key's names may give up below `lastLine`. */
export function findHeader(head: Buffer, dialect: Dialect, key: ColumnRef[], lastLine = Infinity): HeadRow | undefined {
  const names = key.filter(isName);
  if (names.length === 0) return commentedHeader(head, dialect) ?? afterTitles(dataRows(head, dialect))[0];
  // A header may itself be written as the last of the comments.
  let commented: HeadRow | undefined;
  for (const row of headRows(head, dialect)) {
    if (!commented && row.line > lastLine) break;
    const fits = hasNames(row, names, dialect);
    if (!row.comment && (fits || commented)) return fits ? row : commented;
    if (fits) commented = row;
  }
  return commented;
}

export const hasNames = (row: HeadRow, names: ByteText[], dialect: Dialect): boolean =>
  names.every((name) => columnsNamed(asInHeader(name, row, dialect), row.cells).length > 0);

/** Returns a column's name as the header spells it. In a header that is a comment, `CHROM` stands for `#CHROM`. */
export function asInHeader(name: ByteText, { comment, cells }: HeadRow, dialect: Dialect): ByteText {
  if (!comment || columnsNamed(name, cells).length > 0) return name;
  return looseName(cells[0].slice(dialect.comment?.length)) === looseName(name) ? cells[0] : name;
}

/**
 * Finds a header that is written as a comment, when there is no name to look for. It lies just above the rows and is as
 * wide as they are. Returns undefined if the first row is itself a header.
 */
export function commentedHeader(head: Buffer, dialect: Dialect): HeadRow | undefined {
  const { comment } = dialect;
  if (comment === undefined) return undefined;
  const [first, ...rest] = dataRows(head, dialect);
  let run: HeadRow[] = [];
  for (const row of headRows(head, dialect)) {
    if (!row.comment) break;
    if (!isTitleLike(row) && (!first || row.cells.length === first.cells.length)) run.push(row);
    else if (filledBeyond(row, comment)) run = [];
  }
  if (run.length === 0) return undefined;
  const firstRow = first && judgeRow(first, rest);
  if (firstRow === 'header') return undefined;
  const below = first ? [first, ...rest] : [];
  // Prefer a comment with no space after its prefix, because a sentence usually has one and a column's name does not.
  const isLikely = (row: HeadRow): boolean => row.text[comment.length] !== ' ' || firstRow === 'data';
  return run.find((row) => judgeRow(row, below) === 'header' && isLikely(row)) ?? run.findLast(isLikely);
}

/** Says whether a comment has any words, and is not just a row of dashes or the bare prefix. */
const filledBeyond = ({ text }: HeadRow, comment: ByteText): boolean => /\w/.test(text.slice(comment.length));

export function isEdgeHeader({ text, cells }: HeadRow): boolean {
  const [child, parent] = cells.slice(0, 2).map(looseName);
  return (child === 'child' && parent === 'parent') || /^\s*child\s+parent\s*$/i.test(text);
}
