// Judges whether each table's top row is a header or data. A row is first judged alone, and then compared with the
// other tables. It is data if its key occurs in their rows, and an unclear row is a header if it shares a name with
// theirs.
import type { ByteText } from '../base/text.js';
import { commentedHeader, findHeader } from '../formats/delimited/find-header.js';
import { afterTitles, type HeadRow } from '../formats/delimited/head-rows.js';
import { judgeRow, likelyHeader, type Verdict } from '../formats/delimited/header-signs.js';
import { optionFor } from '../formats/delimited/remedies.js';
import { FULLY_SNIFFED_TABLES, isHeaderPart, type TableStart } from '../formats/delimited/table-start.js';
import type { TableSpec } from '../options/spec.js';
import { isName, looseName } from '../rules/columns.js';

export interface FirstRows {
  start: TableStart;
  options: TableSpec;
  /** The row that would be the header if the table has one. It is absent for an empty table, and under --no-header. */
  top?: HeadRow;
  verdict: Verdict;
}

export function firstRowsOf(starts: TableStart[], options: TableSpec[]): FirstRows[] {
  const alone = starts.map((start, index) => ({
    start,
    options: options[index],
    ...judgeAlone(start, options[index]),
  }));
  const isOpen = ({ top, options }: FirstRows): boolean => top !== undefined && !isDecided(options);
  const byKeys = alone.map(
    (table): FirstRows =>
      isOpen(table) && hasKeyOfOthers(table, alone.slice(0, FULLY_SNIFFED_TABLES))
        ? { ...table, verdict: 'data' }
        : table,
  );
  return byKeys.map((table) =>
    isOpen(table) && table.verdict === 'unclear' && sharesName(table, byKeys.slice(0, FULLY_SNIFFED_TABLES))
      ? { ...table, verdict: 'header' }
      : table,
  );
}

const isDecided = ({ headerSaid, key }: TableSpec): boolean => headerSaid !== undefined || key.some(isName);

function judgeAlone(start: TableStart, options: TableSpec): Pick<FirstRows, 'top' | 'verdict'> {
  const { head, dialect, rows } = start;
  if (start.empty || options.headerSaid === false) return { verdict: 'data' };
  if (isDecided(options) || isHeaderPart(start))
    return { top: findHeader(head, dialect, options.key), verdict: 'header' };
  const commented = commentedHeader(head, dialect);
  if (commented) return { top: commented, verdict: judgeRow(commented, rows) };
  const likely = likelyHeader(rows);
  if (likely) return { top: likely, verdict: 'header' };
  const [top, ...below] = afterTitles(rows);
  return { top, verdict: judgeRow(top, below) };
}

/** Returns the column names that the table has, or would have if its top row were a header. */
export const namesOf = ({ options, top }: FirstRows): ByteText[] => options.names ?? top?.cells ?? [];

export const hasNames = ({ options, verdict }: FirstRows): boolean =>
  verdict === 'header' || options.names !== undefined;

/** Returns the command-line options that would make the top row the table's header. */
export function headerOptions({ start, options: { side }, top }: FirstRows): string {
  const skip = top && start.rows[0]?.line < top.line ? ` ${optionFor(side, 'skip')} ${top.line - 1}` : '';
  return optionFor(side, 'header') + skip;
}

/**
 * Tells whether the key cell of the top row occurs as a key in another table's rows, which shows that the row is data.
 */
function hasKeyOfOthers(table: FirstRows, tables: FirstRows[]): boolean {
  const [column] = table.options.key;
  const cell = table.top?.cells[Number(column)];
  if (!cell || table.top?.comment) return false;
  return tables.some((other) => {
    const [key] = other.options.key;
    const index = isName(key) ? namesOf(other).map(looseName).indexOf(looseName(key)) : key;
    const { top } = other;
    const isBelowTop = ({ line, text }: HeadRow): boolean => !top || (line > top.line && text !== top.text);
    return other !== table && other.start.rows.some((row) => row.cells[index] === cell && isBelowTop(row));
  });
}

/** Tells whether the top row has one of another table's column names, which suggests that the row is a header. */
function sharesName(table: FirstRows, tables: FirstRows[]): boolean {
  const own = namesOf(table).map(looseName);
  return tables.some((other) => {
    if (other === table || (other.verdict === 'data' && !hasNames(other))) return false;
    const theirs = namesOf(other).map(looseName);
    if (hasNames(other)) return theirs.some((name) => name !== '' && own.includes(name));
    // Neither table clearly has a header, so their top rows are compared. Data rows would have their keys in the first
    // column. If one row's first cell appears in a later column of the other row, it is more likely a column's name.
    const isCrossed = (first: ByteText, row: ByteText[]): boolean => first.length > 1 && row.indexOf(first) > 0;
    const isKeyGiven = table.options.keyIsGiven || other.options.keyIsGiven;
    return !isKeyGiven && own[0] !== theirs[0] && (isCrossed(own[0], theirs) || isCrossed(theirs[0], own));
  });
}
