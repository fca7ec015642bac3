// Finds the column or expression that --multiply multiplies, and names the result's column for the totals.
import { usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { parseColumn, splitRenaming } from '../rules/column-items.js';
import { type ColumnRef, isName } from '../rules/columns.js';
import type { PlanValue } from '../rules/plan-values.js';
import type { TableColumns } from './bind-table.js';
import type { BoundTable } from './bound-table.js';
import { isSourceColumn } from './formulas.js';

/**
 * Resolves the argument of --multiply to a column or an expression, and returns it with the name of the result's column
 * of totals. `taken` has the names of the result's other columns.
 */
export async function bindQuantity(
  item: ColumnRef,
  columns: TableColumns,
  { sniffed }: BoundTable,
  taken: ByteText[],
): Promise<{ value: PlanValue; name: ByteText }> {
  const renamed = isName(item) && !sniffed.names?.includes(item) ? splitRenaming(item) : undefined;
  if (renamed && taken.includes(renamed.name))
    throw usageError(
      `--closure gives a column ${shown(renamed.name)} itself`,
      'Give the column of --multiply another name.',
    );
  const value = await columns.valueOf(renamed ? parseColumn(renamed.source) : item, '--multiply');
  const name = renamed?.name ?? (isSourceColumn(value) ? sniffed.names?.[value.column] : undefined);
  return { value, name: name && !taken.includes(name) ? name : 'quantity' };
}
