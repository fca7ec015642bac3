// Writes rows of the `cells` spelling as a sheet's XML. Text is always an inline string, so no cell is a formula.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { type ByteText, figure, fromByteText, shown } from '../../base/text.js';
import { JSON_MARK } from '../spelling.js';
import { type Column, type ColumnType, isNumber } from '../typed/types.js';
import { cellsOf, checkIsText } from '../typed/written-rows.js';
import { daysOf } from './dates.js';
import { LONGEST_TEXT, lettersOf, SHOWN_DIGITS } from './limits.js';
import { STYLE } from './parts.js';

/** Stands for a row's number, which only the assembler knows. XML has no such character. */
export const ROW_NUMBER = '\x01';

const XML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '\n': '&#10;', '\r': '&#13;' };

const escaped = (text: string): string =>
  text.replace(
    /[&<>\0-\x08\n-\x1f\ufffe\uffff]|_(?=x[\da-fA-F]{4})/g,
    (sign) => XML_ESCAPES[sign] ?? `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

/** Each of these gives what follows the reference in a cell's tag. */
function textCell(text: string, name: ByteText, ownStyle?: number): string {
  if (text.length > LONGEST_TEXT) {
    const reason = `a value of ${shown(name)} has ${figure(text.length)} characters, and a workbook's cell holds ${figure(LONGEST_TEXT)}`;
    throw new JoinError('BAD_ROW', reason, 'Write CSV or Parquet, or leave the column out with --drop.');
  }
  // With the quoted style it stays text even when someone edits it.
  const style = ownStyle ? ` s="${ownStyle}"` : /^[-=+@]/.test(text) ? ` s="${STYLE.quoted}"` : '';
  return `${style} t="inlineStr"><is><t${/^\s|\s$|\n/.test(text) ? ' xml:space="preserve"' : ''}>${escaped(text)}</t></is></c>`;
}

/** Undefined for a number that Excel would change. A float is one of its own. */
function numberCell(text: string, isFloat: boolean): string | undefined {
  const number = Number(text);
  const digits = (spelled: string): string => spelled.replace(/e.*|\D/gi, '').replace(/^0+/, '');
  if (text === '' || !Number.isFinite(number)) return undefined;
  const isWhole = /^-?\d+$/.test(text);
  const own = text.length <= SHOWN_DIGITS && number !== 0 ? '' : digits(text);
  const isSameFloat = (isFloat || !isWhole) && own.replace(/0+$/, '') === digits(String(number)).replace(/0+$/, '');
  if (!isSameFloat && (own.length > SHOWN_DIGITS || (number === 0 && own !== ''))) return undefined;
  const isLong = !isWhole && own.replace(/0+$/, '').length > SHOWN_DIGITS;
  if (isLong || text === '-0') return ` s="${STYLE.exact}"><v>${text}</v></c>`;
  // Excel shows a longer integer with an exponent, unless it is told not to.
  return `${isWhole && text.length > 11 ? ` s="${STYLE.integer}"` : ''}><v>${text}</v></c>`;
}

function dateCell(text: string, { kind }: ColumnType): string | undefined {
  const days = kind === 'time' && text.endsWith('Z') ? undefined : daysOf(text);
  const style =
    kind === 'date' ? STYLE.date : kind === 'time' ? STYLE.time : text.endsWith('Z') ? STYLE.instant : STYLE.timestamp;
  return days === undefined ? undefined : ` s="${style}"><v>${days}</v></c>`;
}

const booleanCell = (text: string): string => ` t="b"><v>${Number(text === 'true')}</v></c>`;

function cellOf(cell: string, { name, type }: Column): string {
  const isJson = cell.startsWith(JSON_MARK);
  let text = isJson ? cell.slice(JSON_MARK.length) : unescapeCell(cell);
  if (isJson ? text === 'true' || text === 'false' : type.kind === 'boolean') return booleanCell(text);
  if (isJson ? /^[-\d]/.test(text) : isNumber(type))
    return numberCell(text, type.kind === 'float') ?? textCell(text, name, /\d/.test(text) ? STYLE.exact : undefined);
  if (isJson && text.startsWith('"')) text = JSON.parse(text);
  const isDate = type.kind === 'date' || type.kind === 'time' || type.kind === 'timestamp';
  return (isDate ? dateCell(text, type) : undefined) ?? textCell(text, name);
}

/** One row is one line. */
function rowOf(cells: string[], columns: Column[], openings: string[]): string {
  let row = `<row r="${ROW_NUMBER}">`;
  for (const [at, column] of columns.entries())
    if (cells[at] !== NULL_CELL) row += openings[at] + cellOf(cells[at], column);
  return `${row}</row>\n`;
}

const openingsOf = (columns: Column[]): string[] =>
  columns.map((_, column) => `<c r="${lettersOf(column)}${ROW_NUMBER}"`);

export function headerRow(columns: Column[]): Buffer {
  checkIsText(Buffer.alloc(0), columns, 'a workbook');
  const openings = openingsOf(columns);
  const cells = columns.map(({ name }, at) => openings[at] + textCell(fromByteText(name), name, STYLE.header));
  return Buffer.from(`<row r="${ROW_NUMBER}">${cells.join('')}</row>\n`);
}

export function cellWriter(columns: Column[]): (rows: Buffer) => Buffer {
  const openings = openingsOf(columns);
  const xml = new ByteBuffer();
  return (rows) => {
    checkIsText(rows, columns, 'a workbook');
    // Each row's strings are garbage before the next is begun, which keeps the heap small.
    for (let start = 0, end = rows.indexOf(LF); end >= 0; start = end + 1, end = rows.indexOf(LF, start)) {
      const row = rowOf(cellsOf(rows.toString('utf8', start, end), columns), columns, openings);
      xml.reserve(3 * row.length);
      xml.length += xml.bytes.write(row, xml.length);
    }
    return xml.take();
  };
}
