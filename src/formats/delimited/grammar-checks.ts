// Refuses a table whose first rows were evidently written with other rules for quotes or backslashes. The rows are read
// again under each other grammar. If one of those makes uneven rows even, the error names the option that selects it.
import { JoinError } from '../../base/errors.js';
import { figure } from '../../base/text.js';
import { MOST_COLUMNS } from '../../rules/columns.js';
import { type Grammar, quotingOf } from './dialect.js';
import { escapeFault, mayBeSparks, SPARK } from './escape-styles.js';
import { dataRows, type HeadRow } from './head-rows.js';
import { optionFor } from './remedies.js';
import type { ReadOptions, TableStart } from './table-start.js';

const hasOneWidth = (rows: HeadRow[]): boolean =>
  rows.every(({ cells, fault }) => !fault && cells.length === rows[0].cells.length);

const spansLines = ({ line, next }: HeadRow): boolean => next.line > line + 1;

/**
 * Throws if another grammar fits the table's first rows better. Lines above `firstLine` are titles, and are ignored.
 */
export function checkGrammar(start: TableStart, options: ReadOptions, firstLine: number): void {
  const { file, head, dialect } = start;
  const option = (name: string): string => optionFor(options.side, name);
  const inTable = (all: HeadRow[]): HeadRow[] => all.filter(({ line }) => line >= firstLine);
  const rows = inTable(start.rows);
  const refuse = (row: HeadRow, reason: string, remedy: string): never => {
    throw new JoinError('BAD_ROW', reason, remedy, { file, line: row.line });
  };
  /** Returns the rows as another grammar reads them if they then all have the same width, and otherwise no rows. */
  const evenUnder = (change: Partial<Grammar>): HeadRow[] => {
    const others = inTable(dataRows(head, { ...dialect, ...change }));
    return hasOneWidth(others) && others[0]?.cells.length > 1 ? others : [];
  };
  /** Returns the first row that another grammar reads differently, if that grammar repairs uneven or broken rows. */
  const repairedBy = (change: Partial<Grammar>): HeadRow | undefined => {
    const others = evenUnder(change);
    if (others.length < (rows.some(({ fault }) => fault) ? 1 : 2)) return undefined;
    // Rows that all have the same number of cells may still be misread, if an unclosed quote hid the rows after it.
    if (hasOneWidth(rows)) return others.length > rows.length ? others[rows.length] : undefined;
    return others.find(({ text, cells }, at) => text !== rows[at]?.text || cells.length !== rows[at].cells.length);
  };

  const tooWide = start.rows.find(({ fault }) => fault === 'too-many-cells');
  if (tooWide)
    refuse(tooWide, `the row has more than ${figure(MOST_COLUMNS)} cells`, 'Check its separator and line ends.');

  if (dialect.backslash === undefined && head.includes('\\')) {
    const byBackslash = repairedBy({ backslash: true });
    const bySpark = head.includes('\\"') && mayBeSparks(dialect) ? repairedBy(SPARK) : undefined;
    // Spark's grammar also turns on CSV quoting, so suggest it only if CSV quoting alone does not repair the rows.
    const torn = byBackslash ?? (bySpark && !repairedBy({ quoting: 'csv' }) ? bySpark : undefined);
    if (torn) {
      const repairs = { byBackslash: byBackslash !== undefined, bySpark: bySpark !== undefined };
      const { reason, remedy, style } = escapeFault(head.toString('latin1'), repairs, option('escape'));
      // The message is about a backslash, so point to a row that has one. The first broken row may only have a quoted
      // tab.
      const row = [torn, ...rows].find(({ text }) => text.includes('\\')) ?? torn;
      refuse(row, reason, options.side ? `${remedy}\n  For all tables, give --escape ${style}.` : remedy);
    }
  }
  if (!head.includes('"') || dialect.quoting !== undefined) return;

  const quoted = dialect.delimiter === '\t' && repairedBy({ quoting: 'csv' });
  if (quoted) {
    refuse(
      quoted,
      `a quoted cell holds a ${spansLines(quoted) ? 'line break' : 'tab'}`,
      'Give --csv-quotes to read it as one cell, or --literal-quotes if the quotes are ordinary characters.',
    );
  }
  // Programs that separate by bars seldom quote, so two inch marks (") may look like a quoted cell that spans rows.
  const swallowing = dialect.delimiter === '|' && quotingOf(dialect) === 'csv' && rows.find(spansLines);
  if (swallowing && evenUnder({ quoting: 'none' }).length > rows.length) {
    refuse(
      swallowing,
      'a quote in this row runs over lines that look like rows of their own',
      'Give --literal-quotes if the quotes are ordinary characters, or --csv-quotes if they hold one cell.',
    );
  }
}
