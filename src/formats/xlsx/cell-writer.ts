// Writes rows in the internal tab-separated `cells` format as a sheet's XML. Text is always an inline string, so no
// cell is a formula. The functions for the kinds of cell each return what follows the cell reference (such as `B2`) in
// the cell's start tag, up to its end tag.
import { JoinError } from '../../base/errors.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { type ByteText, figure, fromByteText, shown } from '../../base/text.js';
import { JSON_MARK } from '../spelling.js';
import { type Column, type ColumnType, isNumber } from '../typed/types.js';
import { cellsOf, checkIsText } from '../typed/written-rows.js';
import { daysOf } from './dates.js';
import {
  DATE_STYLE,
  EXACT_STYLE,
  HEADER_STYLE,
  INSTANT_STYLE,
  INTEGER_STYLE,
  QUOTED_STYLE,
  TIME_STYLE,
  TIMESTAMP_STYLE,
} from './layout.js';
import { LONGEST_TEXT, lettersOf, SHOWN_DIGITS } from './limits.js';

const XML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\n': '&#10;', '\r': '&#13;' };

const escaped = (text: string): string =>
  text.replace(
    /[&<>\0-\x08\n-\x1f\ufffe\uffff]|_(?=x[\da-fA-F]{4})/g,
    (sign) => XML_ESCAPES[sign] ?? `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

function textCell(text: string, name: ByteText, ownStyle?: number): string {
  if (text.length > LONGEST_TEXT) {
    const reason = `a value of ${shown(name)} has ${figure(text.length)} characters, and a workbook's cell holds ${figure(LONGEST_TEXT)}`;
    throw new JoinError('BAD_ROW', reason, 'Write CSV or Parquet, or leave the column out with --drop.');
  }
  // With the quoted style, a text that looks like a formula stays text even when someone edits the cell.
  const style = ownStyle ? ` s="${ownStyle}"` : /^[-=+@]/.test(text) ? ` s="${QUOTED_STYLE}"` : '';
  return `${style} t="inlineStr"><is><t${/^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : ''}>${escaped(text)}</t></is></c>`;
}

/** Returns undefined for a number that Excel would change. Excel stores doubles, so it holds any value of a float column. */
function numberCell(text: string, isFloat: boolean): string | undefined {
  const number = Number(text);
  const digits = (spelled: string): string => spelled.replace(/e.*|\D/gi, '').replace(/^0+/, '');
  if (text === '' || !Number.isFinite(number)) return undefined;
  const isWhole = /^-?\d+$/.test(text);
  const own = text.length <= SHOWN_DIGITS && number !== 0 ? '' : digits(text);
  const isSameFloat = (isFloat || !isWhole) && own.replace(/0+$/, '') === digits(String(number)).replace(/0+$/, '');
  if (!isSameFloat && (own.length > SHOWN_DIGITS || (number === 0 && own !== ''))) return undefined;
  const isLong = !isWhole && own.replace(/0+$/, '').length > SHOWN_DIGITS;
  if (isLong || text === '-0') return ` s="${EXACT_STYLE}"><v>${text}</v></c>`;
  // Excel shows a longer integer with an exponent, unless it is told not to.
  return `${isWhole && text.length > 11 ? ` s="${INTEGER_STYLE}"` : ''}><v>${text}</v></c>`;
}

function dateCell(text: string, { kind }: ColumnType): string | undefined {
  const days = kind === 'time' && text.endsWith('Z') ? undefined : daysOf(text);
  const style =
    kind === 'date' ? DATE_STYLE : kind === 'time' ? TIME_STYLE : text.endsWith('Z') ? INSTANT_STYLE : TIMESTAMP_STYLE;
  return days === undefined ? undefined : ` s="${style}"><v>${days}</v></c>`;
}

const booleanCell = (text: string): string => ` t="b"><v>${Number(text === 'true')}</v></c>`;

/** Returns the XML of a cell that is not null, from the end of its cell reference (such as `B2`) on. */
export function cellOf(cell: string, { name, type }: Column): string {
  const isJson = cell.startsWith(JSON_MARK);
  let text = isJson ? cell.slice(JSON_MARK.length) : unescapeCell(cell);
  if (isJson ? text === 'true' || text === 'false' : type.kind === 'boolean') return booleanCell(text);
  if (isJson ? /^[-\d]/.test(text) : isNumber(type))
    return numberCell(text, type.kind === 'float') ?? textCell(text, name, /\d/.test(text) ? EXACT_STYLE : undefined);
  if (isJson && text.startsWith('"')) text = JSON.parse(text);
  const isDate = type.kind === 'date' || type.kind === 'time' || type.kind === 'timestamp';
  return (isDate ? dateCell(text, type) : undefined) ?? textCell(text, name);
}

function rowXml(number: number, cells: (string | undefined)[]): string {
  const tagged = cells.map((cell, at) => (cell === undefined ? '' : `<c r="${lettersOf(at)}${number}"${cell}`));
  return `<row r="${number}">${tagged.join('')}</row>`;
}

export function rowOf(line: string, number: number, columns: Column[]): string {
  const cells = cellsOf(line, columns);
  return rowXml(
    number,
    columns.map((column, at) => (cells[at] === NULL_CELL ? undefined : cellOf(cells[at], column))),
  );
}

export function headerRow(columns: Column[]): Buffer {
  checkedRows(Buffer.alloc(0), columns);
  const cells = columns.map(({ name }) => textCell(fromByteText(name), name, HEADER_STYLE));
  return Buffer.from(rowXml(1, cells));
}

/** Refuses rows or names that are not UTF-8. Returns the rows as they are. */
export function checkedRows(rows: Buffer, columns: Column[]): Buffer {
  checkIsText(rows, columns, 'a workbook');
  return rows;
}
