// Splits and checks rows in the internal tab-separated `cells` format before they are written to a format whose text
// has to be UTF-8.
import { isUtf8 } from 'node:buffer';
import { JoinError } from '../../base/errors.js';
import { NULL_CELL } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import type { Column } from './types.js';

/** Splits a row into one cell for each column. The cells that a short row lacks are null. */
export function cellsOf(row: ByteText, columns: Column[]): ByteText[] {
  const cells = row.split('\t');
  if (cells.length > Math.max(columns.length, 1)) {
    throw new JoinError('BAD_ROW', 'a row has more cells than its output has columns', 'Write it as CSV or TSV.');
  }
  while (cells.length < columns.length) cells.push(NULL_CELL);
  return cells;
}

const isText = (text: ByteText): boolean => isUtf8(Buffer.from(text, 'latin1'));

const GIVE_ENCODING =
  'Give the encoding that its table was saved in, such as --left-encoding windows-1252 or --right-encoding windows-1252.';

export function checkIsText(rows: Buffer, columns: Column[], format: string): void {
  const oddName = columns.find(({ name }) => /[\x80-\xff]/.test(name) && !isText(name));
  if (oddName) {
    throw new JoinError('BAD_FILE', `the name ${shown(oddName.name)} is not UTF-8, as ${format} needs`, GIVE_ENCODING);
  }
  if (isUtf8(rows)) return;
  const lines = rows.toString('latin1').split('\n');
  const cells = cellsOf(lines.find((row) => !isText(row)) ?? '', columns);
  const column = cells.findIndex((cell) => !isText(cell));
  const { name, type } = columns[column];
  throw new JoinError(
    'BAD_ROW',
    `a value of ${shown(name)} is not UTF-8, as ${format} needs: ${shown(cells[column])}`,
    type.kind === 'binary' ? 'Leave the column out with --drop, or write Parquet.' : GIVE_ENCODING,
  );
}
