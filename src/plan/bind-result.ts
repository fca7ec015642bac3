// Resolves the names in --select and --where to the columns that all the steps of a join have given.
import type { ByteText } from '../base/text.js';
import { type ColumnSyntax, conjunctsOf, isAggregate, nodesOf, type Syntax } from '../expressions/syntax.js';
import { asExpression } from '../options/expressions.js';
import type { JoinSpec } from '../options/spec.js';
import { splitRenaming } from '../rules/column-items.js';
import { type ColumnRef, columnsNamed, isName } from '../rules/columns.js';
import { mayBeExpression } from '../rules/item-syntax.js';
import type { PlanValue } from '../rules/plan-values.js';
import type { ComputedColumn, ResultColumns } from '../rules/result-columns.js';
import { columnOrExpression, isUnknownColumn } from './bind-items.js';
import type { Formula, Formulas, NameResolver } from './formulas.js';

/** The options that choose a result's rows and columns. Both a join and a self-join have them. */
type ResultOptions = Pick<JoinSpec, 'select' | 'where' | 'groupBy' | 'keyValues'>;

/**
 * Returns the resolver for names in expressions over the whole result. A name that no column has may be an alias that
 * --select gives with `as`, as in DuckDB.
 */
export function namesInResult(columns: ResultColumns, spec: ResultOptions, select = spec.select ?? []): NameResolver {
  const renamings = select.flatMap((item) => (isName(item) && splitRenaming(item)) || []);
  const find = ({ name, source }: ColumnSyntax): PlanValue | Syntax => {
    try {
      return columns.find(name, source.option).value;
    } catch (error) {
      const given = renamings.map((renaming) => renaming.name);
      const own = isName(name) && isUnknownColumn(error) ? renamings[columnsNamed(name, given)[0]] : undefined;
      // An alias can be used only after the item that defines it, so that no two aliases refer to each other.
      const place = renamings.findIndex((renaming) => renaming.source === source.text);
      if (!own || (source.option === '--select' && place >= 0 && renamings.indexOf(own) >= place)) throw error;
      return (!columns.has(own.source) && asExpression(own.source, '--select')) || columns.findRenamed(own.source);
    }
  };
  return { find, times: spec.keyValues };
}

/**
 * Resolves and type-checks those items of --select that are expressions. An expression may use any alias that `as`
 * gives in the list of items `naming`, which defaults to --select itself.
 */
export async function bindSelect(
  columns: ResultColumns,
  spec: ResultOptions,
  formulas: Pick<Formulas, 'bind'>,
  naming = spec.select,
  option = '--select',
) {
  const computed = new Map<ColumnRef, ComputedColumn>();
  for (const item of spec.select ?? []) {
    if (!isName(item) || columns.has(item)) continue;
    const renaming = splitRenaming(item);
    const source: ByteText = renaming?.source ?? item;
    if (!mayBeExpression(source)) continue;
    const value = await columnOrExpression<Formula | undefined>(
      source,
      option,
      () => void columns.checkItem(item),
      (syntax) => formulas.bind(syntax, namesInResult(columns, spec, naming)),
    );
    if (value) computed.set(item, { value, name: renaming?.name ?? item.trim(), isRenamed: Boolean(renaming) });
  }
  return computed;
}

/**
 * Tells whether the result is grouped, by --group-by or by an aggregate in --select. An input column that is merely
 * named `count(*)`, as in the result of another run, does not count as an aggregate.
 */
export const isGrouped = (columns: ResultColumns, { groupBy, select = [] }: JoinSpec): boolean =>
  groupBy !== undefined ||
  select.filter(isName).some((item) => {
    const source = splitRenaming(item)?.source ?? item;
    const syntax = columns.has(item) || columns.has(source) || !source.includes('(') ? undefined : asExpression(source);
    return syntax !== undefined && nodesOf(syntax).some(isAggregate);
  });

/** Splits --where at each `and` and binds the parts separately, as each may be pushed down to a different table. */
export async function bindWhere(columns: ResultColumns, spec: ResultOptions, formulas: Formulas) {
  const names = namesInResult(columns, spec, [...(spec.groupBy ?? []), ...(spec.select ?? [])]);
  const conditions: Formula[] = [];
  for (const syntax of spec.where.flatMap(conjunctsOf))
    conditions.push(await formulas.bind(syntax, names, 'condition'));
  return conditions;
}
