// Parses the expressions that options hold. The parser is loaded only for a job that has one.
import { JoinError } from '../base/errors.js';
import { type ByteText, toByteText } from '../base/text.js';
import { columnsIn, type Syntax } from '../expressions/syntax.js';
import { splitRenaming } from '../rules/column-items.js';
import { type ColumnRef, isName } from '../rules/columns.js';
import { mayBeExpression } from '../rules/item-syntax.js';

export const parsed = (text: ByteText, option: string): Syntax =>
  (require('../expressions/parse.js') as typeof import('../expressions/parse.js')).parseExpression(text, option);

export const parseConditions = (given: string | readonly string[] | undefined, option: string): Syntax[] =>
  [given ?? []].flat().map((text) => parsed(toByteText(text), option));

/** Returns the item as an expression, or undefined if it can only be a column. */
export function asExpression(item: ColumnRef, option = ''): Syntax | undefined {
  try {
    return mayBeExpression(item) ? parsed(item, option) : undefined;
  } catch (error) {
    if (error instanceof JoinError) return undefined;
    throw error;
  }
}

/**
 * Returns the columns that an item reads if it is an expression, or else the item itself. Callers use this before any
 * file is opened, to tell whether the item names a column and so implies a header.
 */
export function columnsOfItem(item: ColumnRef): ColumnRef[] {
  const source = (isName(item) && splitRenaming(item)?.source) || item;
  const syntax = asExpression(source);
  const columns = syntax ? columnsIn(syntax).map(({ name }) => name) : [];
  // Text such as 2024-01 parses as a subtraction of constants, but is far more likely to be a column's name.
  const isConstant = syntax && (source !== item || /['(]/.test(String(source)));
  return columns.length > 0 || isConstant ? columns : [item];
}

/**
 * Picks one column of a computed key for header detection: the first that is given by name, or else the first of all.
 */
export const leadingColumn = (columns: ColumnRef[]): ColumnRef => columns.find(isName) ?? columns[0] ?? 0;

/**
 * Returns the column that stands for one part of a key while the table's header is being detected. An expression that
 * reads only numbered columns is replaced by one of those numbers, so that it does not imply a header.
 */
export function keyColumnOf(item: ColumnRef): ColumnRef {
  const columns = columnsOfItem(item);
  return columns.some(isName) ? item : leadingColumn(columns);
}
