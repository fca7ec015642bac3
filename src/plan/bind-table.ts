// Resolves an option's items against one table: each becomes one of its columns, or an expression over them.

import { JoinError } from '../base/errors.js';
import { type ByteText, counted } from '../base/text.js';
import { columnsIn, type Syntax } from '../expressions/syntax.js';
import { asExpression, leadingColumn, parsed } from '../options/expressions.js';
import type { TableSpec } from '../options/spec.js';
import { suggest } from '../options/suggest.js';
import type { TableNames } from '../rules/column-items.js';
import { type ColumnRef, columnsNamed, isName, resolveColumn } from '../rules/columns.js';
import { mayBeExpression } from '../rules/item-syntax.js';
import { keyOf } from '../rules/key-pairs.js';
import type { PlanValue, SourceColumn } from '../rules/plan-values.js';
import type { ValueOptions } from '../values/scale.js';
import { checkIsKey, columnOrExpression, readsAsExpression } from './bind-items.js';
import type { BoundTable } from './bound-table.js';
import type { Formulas, NameResolver } from './formulas.js';
import type { TableInput } from './inputs.js';
import { columnTester } from './sniff-tables.js';
import { allNamesOf } from './sniffed.js';

/** Looks up columns in one sniffed table. `table` is that table's number in the chain. */
export class TableColumns implements NameResolver {
  readonly times: ValueOptions;

  constructor(
    private readonly table: number,
    private readonly bound: BoundTable,
    private readonly naming: TableNames,
    private readonly formulas: Formulas,
  ) {
    this.times = bound.spec.keyValues;
  }

  columnOf(given: ColumnRef): SourceColumn {
    const { table } = this;
    const { input, sniffed } = this.bound;
    const names = allNamesOf(sniffed);
    const has = (name: ByteText): boolean => columnsNamed(name, names ?? []).length > 0;
    const ref = unqualified(given, table, this.naming, has);
    const column = names || isName(ref) ? resolveColumn(ref, names ?? [], input.name, suggest) : ref;
    return { table, column };
  }

  /**
   * Finds a column that an expression reads. In a table with no header, a column number beyond the width of the first
   * rows is refused, because it would silently give nulls.
   */
  find({ name }: { name: ColumnRef }): SourceColumn {
    const cell = this.columnOf(name);
    const { input, sniffed } = this.bound;
    if (sniffed.names) return cell;
    const width = Math.max(0, ...sniffed.sample.map(({ cells }) => cells.length));
    if (width === 0 || cell.column < width) return cell;
    const remedy = `Its first rows have ${counted(width, 'column')}.`;
    throw new JoinError('UNKNOWN_COLUMN', `there is no column ${cell.column + 1}`, remedy, { file: input.name });
  }

  /**
   * Returns the column or expression for each item of the key. The table must have been sniffed with the given table
   * options.
   */
  async keyOf(items: ColumnRef[], { key, keyIsComputed }: TableSpec, options: string[] = []): Promise<PlanValue[]> {
    const values: PlanValue[] = [];
    for (const [part, item] of items.entries()) {
      const cell = { table: this.table, column: this.bound.sniffed.key[part] };
      values.push(keyIsComputed && item !== key[part] ? await this.valueOf(item, options[part] ?? '--on') : cell);
    }
    return values;
  }

  /** Returns the column that the item names. If no column has that name, the item is bound as an expression. */
  valueOf(item: ColumnRef, option: string): Promise<PlanValue> {
    return columnOrExpression<PlanValue>(
      item,
      option,
      () => this.columnOf(item),
      (syntax) => this.formulas.bind(checkIsKey(syntax), this),
    );
  }
}

const unqualified = (ref: ColumnRef, table: number, naming: TableNames, has: (name: ByteText) => boolean): ColumnRef =>
  keyOf({ items: [ref], isShared: false }, [{ table, has }], 0, naming)[0];

/**
 * Returns the options with which to sniff a table whose key has these items. Sniffing finds the header by looking for
 * the key's names, so an item that is an expression is replaced by one of the columns that it reads.
 */
export async function withKeyItems(
  options: TableSpec,
  items: ColumnRef[],
  { table, input, naming, option }: { table: number; input: TableInput; naming: TableNames; option: string },
): Promise<TableSpec> {
  const isColumn = columnTester(input, options);
  const key: ColumnRef[] = [];
  for (const item of items) {
    const syntax = mayBeExpression(item) && !(await isColumn(item)) ? await expressionOf(item) : undefined;
    const column = syntax && leadingColumn(columnsIn(syntax).map(({ name }) => name));
    if (column === undefined || !isName(column) || (await isColumn(column))) key.push(column ?? item);
    else key.push(unqualified(column, table, naming, () => false));
  }
  const keyIsComputed = key.some((column, part) => column !== items[part]);
  return { ...withKey(options, key), keyIsComputed };

  /**
   * Parses an item as an expression if the table has the columns that it reads. A mistyped name such as `order-id` is
   * not parsed, so that the error is about that whole name.
   */
  async function expressionOf(item: ByteText): Promise<Syntax | undefined> {
    if (readsAsExpression(item)) return checkIsKey(parsed(item, option));
    const syntax = asExpression(item, option);
    const columns = syntax ? columnsIn(checkIsKey(syntax)).map(({ name }) => name) : [];
    for (const name of columns.filter(isName)) {
      const bare = unqualified(name, table, naming, () => false);
      if (isName(bare) && !(await isColumn(bare)) && !(await isColumn(name.split('.')[0]))) return undefined;
    }
    return columns.length > 0 ? syntax : undefined;
  }
}

export const withKey = (table: TableSpec, key: ColumnRef[]): TableSpec => ({
  ...table,
  key,
  header: table.headerSaid ?? (table.header || key.some(isName)),
});
