// Detects common traps in the first rows of files that were typed by hand or saved from a spreadsheet: a row of units,
// a row of totals, a space after each separator, and long keys that were rounded.
import { quote } from 'shlex';
import { JoinError } from '../base/errors.js';
import { type ByteText, fromByteText, shown } from '../base/text.js';
import { isCsv } from '../formats/delimited/dialect.js';
import { type HeadRow, nearlyAll } from '../formats/delimited/head-rows.js';
import { isFigure } from '../formats/delimited/header-signs.js';
import { columnList, optionFor, type Side } from '../formats/delimited/remedies.js';
import type { Spec } from '../options/spec.js';
import type { FirstRows } from './first-rows.js';
import type { SniffedTable } from './sniffed.js';

export interface StrayLine {
  row: HeadRow;
  what: string;
  remedy: string;
  /** The command-line options that the error suggests in case the suspicious line is real data after all. */
  ifData?: string;
}

const UNITS = new Set(
  `% ‰ $ € £ ¥ ° °c °f usd eur gbp jpy chf cny mg g kg t lb lbs oz mm cm m km in ft mi ml l m2 m3 m² m³ ms s sec min h
  hours d days years yr pa hpa kpa bar psi w kw kwh mw mwh v hz ppm ppb mol deg degc pcs count unit units`.split(/\s+/),
);

function isUnit(cell: ByteText): boolean {
  const text = fromByteText(cell).trim().toLowerCase();
  return /^[([][^()[\]]*[^\d\s.,()[\]][^()[\]]*[)\]]$/.test(text) || text.split('/').every((part) => UNITS.has(part));
}

/**
 * Returns the options that skip to the given line and name the columns, so that every line from there on is read as
 * data.
 */
const namesFrom = (line: number, { cells }: HeadRow, side: Side): string =>
  `${optionFor(side, 'skip')} ${line - 1} ${optionFor(side, 'names')} ${columnList(cells)}`;

/** Finds a row that holds only units, such as `kg`, just below the header and above columns of numbers. */
export function strayUnits(header: HeadRow, [row, ...below]: HeadRow[], side: Side): StrayLine | undefined {
  const filled = [...(row?.cells.entries() ?? [])].filter(([, cell]) => !/^ *-* *$/.test(cell));
  const isOfFigures = (column: number): boolean =>
    nearlyAll(below.map(({ cells }) => cells[column]?.trim()).filter(Boolean), isFigure);
  if (below.length < 2 || !filled.every(([, cell]) => isUnit(cell))) return undefined;
  if (!filled.some(([column]) => isOfFigures(column))) return undefined;
  return {
    row,
    what: 'a row of units',
    remedy: `If it is one, give ${namesFrom(row.next.line, header, side)}`,
    ifData: `${optionFor(side, 'skip')} ${row.line - 1} with those names`,
  };
}

const amountOf = (cell = ''): number => Number(cell.replace(/[$, ]/g, ''));

/**
 * Finds a row of totals at the end of the sample. Its label must be a word such as `Total`, or `All` as in pandas, and
 * one of its cells must be the sum of the column above.
 */
export function strayTotals(header: HeadRow, sample: HeadRow[], side: Side): StrayLine | undefined {
  const row = sample.at(-1);
  const above = sample.slice(0, -1);
  const label = row?.cells.find(Boolean) ?? '';
  if (!row || above.length < 2 || !/^ *(grand )?(totals?|sum|all):? *$/i.test(label)) return undefined;
  const isSum = (cell: ByteText, column: number): boolean => {
    const sum = above.reduce((total, { cells }) => total + amountOf(cells[column]), 0);
    return sum !== 0 && Math.abs(sum - amountOf(cell)) < 0.0051;
  };
  if (!row.cells.some(isSum)) return undefined;
  const start = row.text.slice(0, row.text.indexOf(label) + label.length);
  const dropsItAlone = !sample.some((other) => other !== row && other.text.startsWith(start));
  return {
    row,
    what: 'a row of totals',
    remedy: `If it is one, ${dropsItAlone ? `give ${optionFor(side, 'comment')} ${quote(fromByteText(start))}` : 'take it out.'}`,
    ifData: namesFrom(header.next.line, header, side),
  };
}

/**
 * Refuses a key that has a space after the separator, as in `a, b`, if the keys that it is compared with have no such
 * space.
 */
export function checkPaddedKeys(tables: FirstRows[], sniffed: SniffedTable[], spec: Spec): void {
  if (spec.rules.trim) return;
  const keysOf = ({ sample }: SniffedTable, column: number): ByteText[] =>
    sample.map(({ cells }) => cells[column] ?? '').filter((cell) => cell.trim() !== '');
  const parts =
    spec.kind === 'self-join'
      ? [sniffed[0].key.map((column) => ({ table: 0, column }))]
      : sniffed[0].key.map((_, part) => sniffed.map(({ key }, table) => ({ table, column: key[part] })));
  for (const columns of parts) {
    const padded = columns.find(
      ({ table, column }) => column > 0 && isPadded(sniffed[table]) && keysOf(sniffed[table], column).length > 0,
    );
    const isPlain = ({ table, column }: (typeof columns)[number]): boolean => {
      const keys = keysOf(sniffed[table], column);
      return (keys.length > 0 || sniffed[table].typed !== undefined) && !keys.some((key) => key.startsWith(' '));
    };
    if (!padded || !columns.some(isPlain)) continue;
    throw paddedError(tables[padded.table].start.file, sniffed[padded.table], 'the key');
  }
}

/**
 * Returns the error for a file with a space after each separator. `what` names the cell that the space would keep from
 * matching.
 */
export function paddedError(file: string, { sample: [{ line, text }] }: SniffedTable, what: string): JoinError {
  const reason = `a space follows each separator, so ${what} starts with one and would match nothing: ${shown(text)}`;
  return new JoinError('BAD_FILE', reason, 'Give --trim.', { file, line });
}

/**
 * Returns a warning if a key looks like 4.00638E+12. A spreadsheet shows a number of 12 digits or more in that way, and
 * saves the rounded form in CSV.
 */
export function roundedKeyNotes(file: string, { key, sample, typed }: SniffedTable): string[] {
  const isRounded = (cell = ''): boolean => /^\d(?:[.,]\d{1,5})?E\+(?:1[1-9]|[2-9]\d)$/.test(cell);
  const row = typed ? undefined : sample.find(({ cells }) => key.some((column) => isRounded(cells[column])));
  if (!row) return [];
  const cell = key.map((column) => row.cells[column]).find(isRounded) as ByteText;
  return [
    `${file}:${row.line}: the key ${shown(cell)} looks like a long code that a spreadsheet has rounded, so it may match ` +
      'no row or a wrong one. Save the file again with that column as text, or join the workbook itself.',
  ];
}

export function isPadded({ dialect, header, sample }: SniffedTable): boolean {
  const rows = header ? [header, ...sample] : sample;
  const hasSpaces = ({ cells }: HeadRow) =>
    cells.every((cell, column) => column === 0 || cell === '' || cell[0] === ' ');
  return isCsv(dialect.delimiter) && rows.length > 1 && rows.every(hasSpaces) && rows.some(({ cells }) => cells[1]);
}
