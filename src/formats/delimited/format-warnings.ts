// First rows that may not be what they were taken for. They are joined as they are, and the report says so.

import { shown } from '../../base/text.js';
import { looseName } from '../../rules/columns.js';
import { isNumber } from '../../rules/numbers.js';
import type { HeadRow } from './head.js';
import { afterTitles, filledCells } from './header.js';

const KEY_NAME = /^((.*[ _.-])?(id|key|code|name|no|nr)|(u|user|customer|order|product)id|child|parent)$/i;

export function noticeFirstRows(file: string, sample: HeadRow[], key: number[]): string[] {
  const rows = afterNarrowRows(afterTitles(sample));
  const [first, ...rest] = rows;
  const notes: string[] = [];
  const notice = (row: HeadRow, what: string, option: string) =>
    notes.push(
      `${file}:${row.line} looks like ${what} but was joined as data: ${shown(row.text)}. If so, give ${option}.`,
    );

  if (first && first !== sample[0] && !isNumber(sample[0].cells[0]) && rows.every(({ cells }) => cells.length > 1)) {
    notice(sample[0], 'a title', `--left-skip or --right-skip ${first.line - 1}`);
  }
  if (first && rest.length > 0 && looksLikeHeader(first, rest, key)) notice(first, 'a header', '--header');
  return notes;
}

/** A title may hold a separator, as `Sales, March` does. It is then still narrower than every row of its table. */
function afterNarrowRows(rows: HeadRow[]): HeadRow[] {
  const width = rows.at(-1)?.cells.length ?? 0;
  const first = rows.findIndex(({ cells }) => cells.length >= width);
  const rest = rows.slice(first);
  return rest.length > Math.max(first, 1) && rest.every(({ cells }) => cells.length === width) ? rest : rows;
}

/** With no name to look for, a row of group names or export details may have been taken for the header. */
export function noticeLaterHeader(file: string, header: HeadRow, sample: HeadRow[], key: number[]): string[] {
  const fuller = sample.findIndex((row) => filledCells(row) > filledCells(header));
  const [row, ...rest] = sample.slice(fuller);
  if (fuller < 0 || rest.length === 0 || !looksLikeHeader(row, rest, key)) return [];
  return [
    `${file}:${row.line} looks like the header, but line ${header.line} was taken for it: ${shown(row.text)}. ` +
      `If so, name the key column, or give --skip ${row.line - 1}.`,
  ];
}

export function noticeReversedEdges(file: string, first: HeadRow | undefined, [child, parent]: number[]): string[] {
  if (!first || child !== 0 || parent !== 1 || first.cells.slice(0, 2).map(looseName).join() !== 'parent,child')
    return [];
  return [
    `${file}:${first.line} reads ${shown(first.text)}, but the first column was taken as the child. ` +
      'To go by the names, give --child child --parent parent.',
  ];
}

/** Tab-separated text is literal, so a spreadsheet's cell with a tab in it moves the cells after it. */
export function noticeQuotedTab(file: string, sample: HeadRow[], usualWidth: number): string[] {
  const holdsTab = (text: string) => /(^|\t)"([^"\t]|"")*\t([^"]|"")*"(\t|$)/.test(text.slice(0, 10_000));
  const row = sample.find(({ cells, text }) => cells.length > usualWidth && holdsTab(text));
  if (!row) return [];
  return [
    `${file}:${row.line} has a tab inside quotes, which was taken as a separator. If it is text, save the file as CSV.`,
  ];
}

function looksLikeHeader({ cells }: HeadRow, rest: HeadRow[], key: number[]): boolean {
  if (cells.some(isNumber)) return false;
  const namesKey = (column: number) => KEY_NAME.test(cells[column]?.trim() ?? '');
  if (key.every((column) => namesKey(column) && rest.every((row) => row.cells[column] !== cells[column]))) return true;
  return cells.some(
    (cell, column) => /[a-z\x80-\xff]/i.test(cell) && rest.every((row) => isNumber(row.cells[column] ?? '')),
  );
}
