// Decides whether an item of an option, such as `a-b` in --select, is a column or an expression. If a column has
// exactly that name, the item is that column.

import { JoinError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { columnsIn, mistake, type Syntax } from '../expressions/syntax.js';
import { asExpression, parsed } from '../options/expressions.js';
import { AmbiguousColumnError, type ColumnRef } from '../rules/columns.js';
import { mayBeExpression } from '../rules/item-syntax.js';

export const isUnknownColumn = (error: unknown): error is JoinError =>
  error instanceof JoinError && error.code === 'UNKNOWN_COLUMN';

/**
 * Tells whether an item looks more like an expression than like a name. `order-id` and `Price (USD)` look like names,
 * while spaced operators, function calls and quoted strings look like expressions.
 */
export const readsAsExpression = (item: ByteText): boolean =>
  /\w\(|'.*'|\s[-+*/%<>=!|]+\s|::|#\d|^\s*case\s/is.test(item);

/**
 * Resolves an item of an option such as --select as a column, or failing that as an expression. If it is neither, this
 * throws the error for whichever of the two the user more likely meant.
 */
export async function columnOrExpression<Bound>(
  item: ColumnRef,
  option: string,
  asColumn: () => Bound,
  asFormula: (syntax: Syntax) => Promise<Bound>,
): Promise<Bound> {
  try {
    return asColumn();
  } catch (columnError) {
    if (!(columnError instanceof JoinError) || !mayBeExpression(item) || columnError instanceof AmbiguousColumnError)
      throw columnError;
    let syntax: Syntax | undefined;
    try {
      syntax = parsed(item, option);
      // An item such as 2024-01 or 7-9 parses as arithmetic, but was meant as a column's name or a range of columns.
      if (columnsIn(syntax).length === 0 && /^[\d\s]+(?:[-/.]\d+)+\s*$/.test(item) && !/^\s*0\./.test(item))
        throw columnError;
      return await asFormula(syntax);
    } catch (error) {
      const isWrongExpression = syntax && !isUnknownColumn(error) && !/\w \(/.test(item);
      const lacksAs = /[+*/]|\.\w+-/.test(item) && asExpression(item.replace(/ +\w+ *$/, '')) !== undefined;
      throw readsAsExpression(item) || isWrongExpression || lacksAs ? error : columnError;
    }
  }
}

const COMPARISONS = ['<', '<=', '>', '>=', '!=', 'between', 'like', 'ilike'];

/**
 * Refuses a key that is written as an SQL condition, such as `a < b`. It would otherwise be taken for a computed key
 * whose value is true or false.
 */
export function checkIsKey(syntax: Syntax): Syntax {
  const isBracketed = syntax.source.text.trim().startsWith('(');
  if (syntax.kind !== 'call' || isBracketed) return syntax;
  if (['and', 'or', '='].includes(syntax.name)) {
    const remedy = 'A key of several columns has commas between its pairs, as in --on a=x,b=y.';
    throw mistake(syntax, 'this is a condition, and not a key', remedy);
  }
  if (COMPARISONS.includes(syntax.name)) {
    const remedy = 'Match by order with --as-of, --between or --overlaps, or give the condition to --where.';
    throw mistake(syntax, 'a key is compared only for equality', remedy);
  }
  return syntax;
}
