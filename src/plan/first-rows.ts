// What the tables' first rows look like, each on its own and beside the others.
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
  /** The row that is the header if there is one, and what it looks like. An empty table has none. */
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

/** The names that the table has, or would have if its top row were a header. */
export const namesOf = ({ options, top }: FirstRows): ByteText[] => options.names ?? top?.cells ?? [];

export const hasNames = ({ options, verdict }: FirstRows): boolean =>
  verdict === 'header' || options.names !== undefined;

/** The options that make the top row the table's header. */
export function headerOptions({ start, options: { side }, top }: FirstRows): string {
  const skip = top && start.rows[0]?.line < top.line ? ` ${optionFor(side, 'skip')} ${top.line - 1}` : '';
  return optionFor(side, 'header') + skip;
}

/** The top row's key is a key of another table's rows, so it is a value and no name. */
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

/** The top row holds one of another table's names. */
function sharesName(table: FirstRows, tables: FirstRows[]): boolean {
  const own = namesOf(table).map(looseName);
  return tables.some((other) => {
    if (other === table || (other.verdict === 'data' && !hasNames(other))) return false;
    const theirs = namesOf(other).map(looseName);
    if (hasNames(other)) return theirs.some((name) => name !== '' && own.includes(name));
    // Two rows of data would match on their first cells. Here the match lies elsewhere, so column 1 is not the key.
    const isCrossed = (first: ByteText, row: ByteText[]): boolean => first.length > 1 && row.indexOf(first) > 0;
    const isKeyGiven = table.options.keyIsGiven || other.options.keyIsGiven;
    return !isKeyGiven && own[0] !== theirs[0] && (isCrossed(own[0], theirs) || isCrossed(theirs[0], own));
  });
}
