// Parses lists of columns such as `id,2`, and resolves their names and numbers against a header.

import { JoinError, usageError } from '../base/errors.js';
import { type ByteText, quoted, shown, toByteText } from '../base/text.js';
import { foldCase, trimmed } from '../values/text.js';
import { masked } from './item-syntax.js';

/** A reference to a column: either its index, counted from 0, or its name. */
export type ColumnRef = number | ByteText;

export const MOST_COLUMNS = 1_000_000;
/**
 * Matches one item of a comma-separated list. Quotes may enclose the whole item, or only a part of it, as in
 * `right."a,b" as c`.
 */
const LIST_ITEM = /\s*"((?:[^"]|"")*)"\s*(,|$)|((?:(?<=^|[,.:=]|as )"(?:[^"]|"")*"(?=$|[,=]| as )|[^,])*)(,|$)/iy;

/**
 * Parses a list of columns such as `id,2`. A name that holds a comma, or is all digits, goes in double quotes. An
 * expression is left as text, with the commas that it has inside brackets or quotes.
 */
export function parseColumns(text: string, option: string): ColumnRef[] {
  const columns: ColumnRef[] = [];
  const items = new RegExp(LIST_ITEM);
  const outer = masked(text);
  for (let more = true; more; ) {
    const start = items.lastIndex;
    const [, inQuotes, comma, bare, bareComma] = items.exec(text) as RegExpExecArray;
    more = (comma ?? bareComma) === ',';
    if (inQuotes !== undefined) {
      columns.push(toByteText(inQuotes.replaceAll('""', '"')));
      continue;
    }
    const end = `${outer},`.indexOf(',', start + bare.length);
    columns.push(parseBare(text.slice(start, end), option));
    more = end < text.length;
    items.lastIndex = end + 1;
  }
  return columns;
}

function parseBare(text: string, option: string): ColumnRef {
  if (text.trim() === '') {
    throw usageError(`${option} has an empty column`, 'Give column numbers or names, such as 1,3 or id.');
  }
  if (!/^\s*-?\d+\s*$/.test(text)) return toByteText(text);
  if (Number(text) < 1 || Number(text) > MOST_COLUMNS) {
    throw usageError(`${option} has the column number ${quoted(text)}`, `Columns count from 1 to ${MOST_COLUMNS}.`);
  }
  return Number(text) - 1;
}

export const isName = (column: ColumnRef): column is ByteText => typeof column === 'string';

export const looseName = (name: ByteText): ByteText => foldCase(trimmed(name));

/**
 * Returns the columns that have exactly this name. If there are none, it returns those that match when letter case and
 * outer spaces are ignored.
 */
export function columnsNamed(name: ByteText, header: ByteText[]): number[] {
  const indexes = [...header.keys()];
  const exact = indexes.filter((index) => header[index] === name);
  if (exact.length > 0) return exact;
  const wanted = looseName(name);
  return indexes.filter((index) => looseName(header[index]) === wanted);
}

export function listColumns(header: ByteText[]): string {
  const listed = header.slice(0, 200).map(shown).join(', ');
  return `The columns are ${listed}${header.length > 200 ? ', …' : '.'}`;
}

/** Returns the one of `choices` that a mistyped word probably stands for, if any. */
export type Suggest = (word: string, choices: string[]) => string | undefined;

/** The error for a name that several columns have. */
export class AmbiguousColumnError extends JoinError {}

/** Returns the index of the one column that a name or a number refers to, and throws if there is none or several. */
export function resolveColumn(
  column: ColumnRef,
  header: ByteText[],
  file?: string,
  suggest?: Suggest,
  otherwise = '',
): number {
  const refuse = (reason: string, hint = '', Kind = JoinError): never => {
    throw new Kind('UNKNOWN_COLUMN', reason, hint + listColumns(header) + (hint ? '' : otherwise), { file });
  };
  if (!isName(column)) {
    if (column < header.length) return column;
    const isAlsoName = header.includes(String(column + 1));
    return refuse(`there is no column ${column + 1}`, isAlsoName ? `For the name, write '"${column + 1}"'. ` : '');
  }
  const fits = columnsNamed(column, header);
  if (fits.length > 1) {
    const numbers = fits.map((index) => index + 1).join(' and ');
    refuse(`the name ${shown(column)} fits columns ${numbers}`, 'Give its number instead. ', AmbiguousColumnError);
  }
  if (fits.length === 0) {
    const likely = suggest?.(column, header);
    refuse(`no column is named ${shown(column)}`, likely === undefined ? '' : `Did you mean ${shown(likely)}? `);
  }
  return fits[0];
}

export function checkKeyLengths(keys: ColumnRef[][]): void {
  if (keys.some((key) => key.length !== keys[0].length)) {
    const lengths = keys.map((key) => key.length).join(' and ');
    throw usageError(`the keys have ${lengths} columns`, 'Give each table the same number of key columns.');
  }
}
