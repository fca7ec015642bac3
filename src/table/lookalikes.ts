// In a table read without a header, first rows that are probably not data. They are joined, and the report says so.
import { isNumber } from '../join/numbers.js';
import { shown } from '../join/text.js';
import type { HeadRow } from './head.js';
import { afterTitles } from './header.js';

const KEY_NAME = /^((.*[ _.-])?(id|key|code|name|no|nr)|(u|user|customer|order|product)id|child|parent)$/i;

export function noticeFirstRows(file: string, sample: HeadRow[], key: number[]): string[] {
  const rows = afterTitles(sample);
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

function looksLikeHeader({ cells }: HeadRow, rest: HeadRow[], key: number[]): boolean {
  if (cells.some(isNumber)) return false;
  const namesKey = (column: number) => KEY_NAME.test(cells[column]?.trim() ?? '');
  if (key.every((column) => namesKey(column) && rest.every((row) => row.cells[column] !== cells[column]))) return true;
  return cells.some(
    (cell, column) => /[a-z\x80-\xff]/i.test(cell) && rest.every((row) => isNumber(row.cells[column] ?? '')),
  );
}
