// Refuses tables that psql, mysql, Beeline, Spark or Markdown drew for people to read, with lines and padding.
import { JoinError } from '../../base/errors.js';
import type { HeadRow } from './head-rows.js';

const isRule = ({ text }: HeadRow): boolean => /^[-+|:, \t]+$/.test(text) && text.includes('---');

/** Refuses a line of dashes at the top, or just below the header. Among rows, dashes may stand for missing values. */
export function checkIsNotDrawn(file: string, rows: HeadRow[], header?: HeadRow): void {
  const rule = (header ? rows.filter(({ line }) => line > header.line).slice(0, 1) : rows.slice(0, 2)).find(isRule);
  if (!rule || !(/[+|]/.test(rule.text) || (header && rule.cells.every((cell) => /^ *--+ *$/.test(cell))))) return;
  throw new JoinError(
    'BAD_FILE',
    'this line of dashes shows a table that was drawn for the screen, so its cells are padded and may be truncated',
    'Export the table as CSV or TSV, as psql --csv and mysql --batch do.',
    { file, line: rule.line },
  );
}
