// Decides a text table's dialect, header and key columns from its first rows, and checks that they fit together. This
// is done once, in the driver, so that every thread and task reads the table in the same way.

import { JoinError } from '../../base/errors.js';
import { type ByteText, counted, shown } from '../../base/text.js';
import { type ColumnRef, isName, resolveColumn } from '../../rules/columns.js';
import type { Dialect } from './dialect.js';
import { checkIsNotDrawn } from './drawn-tables.js';
import { asInHeader, commentedHeader, findHeader, isEdgeHeader } from './find-header.js';
import { footerFault } from './footers.js';
import { checkGrammar } from './grammar-checks.js';
import { afterTitles, commonWidth, dataRows, filledCells, type HeadRow, isEven, median } from './head-rows.js';
import { checkHeader, checkNames } from './header-checks.js';
import { likelyHeader } from './header-signs.js';
import { optionFor } from './remedies.js';
import { FENCE, type ReadOptions, type TableStart } from './table-start.js';

export type { ReadOptions };

export interface SniffedTable {
  dialect: Dialect;
  key: number[];
  names?: ByteText[];
  /** The header line, from which the column names were read. */
  header?: HeadRow;
  /** Whether a self-join of this table writes a header in its result. */
  writesHeader: boolean;
  /** The first rows of data. */
  sample: HeadRow[];
  /** Whether the table has neither a row nor a header. */
  empty: boolean;
  notes: string[];
}

export function sniffTable(start: TableStart, options: ReadOptions): SniffedTable {
  if (start.empty) return sniffEmpty(start, options);
  const { file, rows } = start;
  const edgeHeader = options.edges && options.headerSaid !== false;
  const header = options.header ? headerOf(start, options) : undefined;
  const headerLine = header?.line ?? (edgeHeader && isEdgeHeader(rows[0]) ? rows[0].line : 0);
  const sample = rows.filter((row) => row.line > headerLine);
  const names = header?.cells ?? options.names;

  if (header) checkIsNotDrawn(file, rows, header);
  const wanted = options.key.map((name) => (header && isName(name) ? asInHeader(name, header, start.dialect) : name));
  // Look for the key's names before the other checks, because a mistyped name is the likeliest mistake.
  const namedKey = wanted.some(isName) ? resolveKey(wanted, names, start, options) : undefined;
  checkNoFooter(file, sample);
  checkGrammar(start, options, header?.line ?? 0);
  if (header) checkHeader(start, options, header, sample);
  else if (names) checkNames(start, options, names);

  const dialect: Dialect = {
    ...start.dialect,
    header: header && { key: options.key, names: header.cells },
    edgeHeader,
    usualWidth: names?.length ?? usualWidth(sample),
  };
  if (!start.isOneFile) dialect.delimiterWasFound = options.delimiter === undefined;
  const key = namedKey ?? resolveKey(wanted, names, start, options);
  const notes = notesOn(start, options, header);
  return { dialect, key, names, header, writesHeader: options.header, sample, empty: false, notes };
}

/**
 * Returns the header line. If no line has the key's names, it returns the likeliest one, whose columns the error lists.
 */
function headerOf({ head, dialect, rows }: TableStart, { key }: ReadOptions): HeadRow | undefined {
  const found = findHeader(head, dialect, key) ?? commentedHeader(head, dialect) ?? likelyHeader(rows);
  if (found) return found;
  const usual = median(rows.map(filledCells));
  return rows.find((row) => filledCells(row) >= usual);
}

function resolveKey(
  key: ColumnRef[],
  names: ByteText[] | undefined,
  start: TableStart,
  options: ReadOptions,
): number[] {
  if (!names) return key.map(Number);
  return key.map((column) => resolveColumn(column, names, start.file, options.suggest, hint(names, start, options)));
}

/** Returns further advice for the error that no column has the key's name. */
function hint(names: ByteText[], { head, dialect }: TableStart, { side, header }: ReadOptions): string {
  if (header && names.length === 1 && isEven(dataRows(head, { ...dialect, delimiter: ' ' }))) {
    return ` If spaces separate the columns, give ${optionFor(side, 'delimiter')} space.`;
  }
  if (!side) return '';
  return ` If the tables name the key differently, give --on LEFT=RIGHT.${
    header ? ` If this one has no header, give ${optionFor(side, 'names')}.` : ''
  }`;
}

function checkNoFooter(file: string, sample: HeadRow[]): void {
  const width = afterTitles(sample)[0]?.cells.length;
  for (const { text, cells, line } of sample) {
    const fault = cells.length === 1 ? footerFault(text, width) : undefined;
    if (fault) throw new JoinError('BAD_ROW', fault.reason, fault.remedy, { file, line });
  }
}

/**
 * Returns the number of cells that nearly all rows have. If they disagree, only the rows without quotes or backslashes
 * count, as those cannot have been split wrongly.
 */
export function usualWidth(sample: HeadRow[]): number | undefined {
  const all = afterTitles(sample);
  // Ignore lines with an unclosed quote. They may be pieces of multi-line cells, and share a width that is not the
  // table's.
  const rows = all.some(opensQuote) ? all.filter((row) => !hasOddQuotes(row)) : all;
  return commonWidth(rows) ?? commonWidth(rows.filter(({ text }) => !/["\\]/.test(text)));
}

const hasOddQuotes = ({ text }: HeadRow): boolean => text.includes('"') && text.split('"').length % 2 === 0;

const opensQuote = (row: HeadRow): boolean => hasOddQuotes(row) && /(^|\t)"/.test(row.text);

function notesOn({ file, dialect, rows }: TableStart, { comment }: ReadOptions, header?: HeadRow): string[] {
  const notes: string[] = [];
  if (dialect.comment !== comment) notes.push(`${file}: skipped the lines of a code fence (${FENCE})`);
  if (header && rows.length > 0 && rows[0].line < header.line) {
    const skipped = counted(header.line - dialect.skip - 1, 'line');
    notes.push(`${file}: skipped ${skipped} above the header, which is line ${header.line}: ${shown(header.text)}`);
  }
  return notes;
}

function sniffEmpty(start: TableStart, options: ReadOptions): SniffedTable {
  const { names, side } = options;
  const name = options.key.find(isName);
  if (name !== undefined && !names) {
    const ifMeant = side ? `name its columns with ${optionFor(side, 'names')}` : 'give its columns by number';
    throw new JoinError(
      'BAD_FILE',
      `the input is empty, so it has no column named ${shown(name)}`,
      `Check the step that wrote it. If it may be empty, write its header too, or ${ifMeant}.`,
      { file: start.file },
    );
  }
  const key = resolveKey(options.key, names, start, options);
  return { dialect: start.dialect, key, names, writesHeader: options.header, sample: [], empty: !names, notes: [] };
}
