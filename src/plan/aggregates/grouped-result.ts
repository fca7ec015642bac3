// Plans a result that is grouped: by --group-by, or as a whole if --select has aggregates and there is no such option.
//
// The items of --group-by are bound first, as the keys. Any part of an item of --select then refers to a key if both
// have the same signature, which is a canonical spelling of an expression. So `year(orders.at)` finds the key
// `YEAR(at)`.
import { usageError } from '../../base/errors.js';
import { NULL_CELL } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import { checkExpression } from '../../expressions/check.js';
import { columnTypeOf, type Input, type Scope } from '../../expressions/expression.js';
import { isAggregate, mistake, nodesOf, type Syntax, textOf } from '../../expressions/syntax.js';
import type { ColumnType } from '../../formats/typed/types.js';
import { hasSpellings } from '../../operators/aggregate/cell-texts.js';
import type { KeyGrouping, SortKey } from '../../operators/aggregate/grouping.js';
import { asExpression } from '../../options/expressions.js';
import type { JoinSpec } from '../../options/spec.js';
import { splitRenaming } from '../../rules/column-items.js';
import { type ColumnRef, columnsNamed, isName } from '../../rules/columns.js';
import type { PlanValue } from '../../rules/plan-values.js';
import type { ResultColumns } from '../../rules/result-columns.js';
import { bindSelect, bindWhere } from '../bind-result.js';
import type { BoundChain } from '../bound-chain.js';
import { type Formula, isAggColumn, isFormula, isSameValue, type NameResolver, referenceTo } from '../formulas.js';
import type { OutputPlan } from '../outputs.js';
import { typesOf } from '../result-types.js';
import { allOver, emptyRowIn, overInputs, plainCell, type WantedField } from '../wanted-fields.js';
import { AggregateCalls, type GroupExpression, writtenForm } from './calls.js';

export interface GroupedResult {
  names: ByteText[];
  types: ColumnType[];
  isRenamed: boolean;
  grouping: KeyGrouping;
  /** The columns that the join has to give, from which the groups are computed. */
  inputs: PlanValue[];
  /**
   * Adds the conditions that a joined row has to meet to `grouping`, and returns the fields that the join has to write
   * for the grouping stage.
   */
  fieldsFor(conditions: Formula[]): WantedField[];
}

/** Without --select, each group is written with the number of its rows. */
const DEFAULT_ITEM = 'count(*) as count';

const STRAY_COLUMN = 'is neither in --group-by nor inside an aggregate';
const strayRemedy = (name: ByteText): string => `Add it to --group-by, or give an aggregate such as min(${name}).`;

export async function prepareGroupedResult(
  bound: BoundChain,
  result: OutputPlan,
  sorted: boolean,
): Promise<GroupedResult> {
  const { formulas } = bound;
  const [{ spec }] = bound.steps;
  const columns = bound.columns as ResultColumns;
  if (spec.fill !== undefined)
    throw usageError(
      '--fill is for the cells of a missing row, and the result has groups',
      "Give coalesce(city, 'none') in place of city.",
    );
  const { groupBy = [], select = [...groupBy, DEFAULT_ITEM] } = spec;
  checkWhere(spec, columns, select);
  const shaped = async (items: ColumnRef[], others: ColumnRef[], option: string, bind: typeof formulas.bind) => {
    const own = { ...spec, select: items.map((item) => spelledOut(item, others, columns)) };
    const computed = await bindSelect(columns, own, { bind }, [...others, ...items], option);
    const drop = [...(option === '--select' ? (spec.drop ?? []) : []), ...unnamedIndicator(spec, own.select)];
    return columns.shaped({ ...own, drop }, result.ignoresCase, computed, option);
  };

  const keySyntaxes = new Map<PlanValue, [Syntax, NameResolver]>();
  const bindKey = async (syntax: Syntax, names: NameResolver): Promise<Formula> => {
    const formula = await formulas.bind(syntax, names);
    keySyntaxes.set(formula, [syntax, names]);
    return formula;
  };
  const keyValues = groupBy.length > 0 ? (await shaped(groupBy, select, '--group-by', bindKey)).values : [];
  const keyInputs = new Map<string, Input>();
  const calls = new AggregateCalls(formulas, {
    keyFields: Math.max(keyValues.length, 1),
    isOrdered: false,
    isTyped: result.isTyped,
    keyOf: (node, scope) => keyInputs.get(signatureOf(node, scope)),
    strayColumn: (node) => mistake(node, `this ${STRAY_COLUMN}`, strayRemedy(textOf(node))),
  });

  const keys = [];
  const keyFields: GroupExpression[] = [];
  for (const [input, value] of keyValues.entries()) {
    const key = overInputs(await formulas.asFormula(value), calls.inputs);
    const own = { ...formulas.inputFor(value, []), input, nullMarker: NULL_CELL };
    // Grouping drops the trailing zeros of a decimal key, so that 1.5 and 1.50 are one group. A hidden `max` aggregate
    // over the key's values picks the spelling that is written to the result.
    const field = hasSpellings(key.type) ? calls.fieldOf({ name: 'max', value: key }) : own;
    const { syntax, scope } = formulas.scopeOf(
      ...(keySyntaxes.get(value) ?? referenceTo(value, '--group-by')),
      calls.inputs,
    );
    keyInputs.set(signatureOf(syntax, scope), field);
    keys.push(key);
    keyFields.push({ field, expression: await checkExpression(syntax, { ...scope, standIn: () => field }) });
  }

  if (!spec.select) await checkAggIsUsed(bound, calls.inputs);

  const items = new Map<PlanValue, GroupExpression>();
  const { values, names, isRenamed } = await shaped(select, groupBy, '--select', async (syntax, own) => {
    const item = await calls.bind(syntax, own);
    const formula = { inputs: [], expression: item.expression, text: textOf(syntax) };
    items.set(formula, item);
    return formula;
  });
  const written = values.map((value, column) => {
    const item = items.get(value) ?? keyFields[keyValues.findIndex((key) => isSameValue(key, value))];
    if (!item)
      throw usageError(`--select has ${shown(names[column])}, which ${STRAY_COLUMN}`, strayRemedy(names[column]));
    return item;
  });
  const types = values.map((value, column) => {
    const { field, expression } = written[column];
    return isFormula(value) ? (field?.type ?? columnTypeOf(expression)) : typesOf([value], bound)[0];
  });

  const { spelling } = result;
  const pieces = written.map((item) => ({ expression: writtenForm(item), spelling, nullCell: result.filler() }));
  const sortKeys = keyFields.map(({ expression }): SortKey => ({ expression, isNumeric: spec.rules.numeric }));
  const { aggregates, inputs } = calls;
  const grouping: KeyGrouping = {
    by: 'keys',
    keys,
    aggregates,
    fields: 0,
    finish: { fields: calls.fields, pieces, delimiter: spelling.delimiter, emptyRow: emptyRowIn(spelling) },
    sortKeys: sorted && keys.length > 0 ? sortKeys : undefined,
  };
  const fieldsFor = (conditions: Formula[]): WantedField[] => {
    grouping.where = allOver(conditions, inputs);
    grouping.fields = inputs.length;
    // A joined row needs at least one field, even if the grouping only counts rows. The column of --indicator is used
    // then, because it needs no cell from any table.
    return (inputs.length > 0 ? inputs : ['indicator' as const]).map(plainCell);
  };
  return { names, types, isRenamed: isRenamed && Boolean(spec.select), grouping, inputs, fieldsFor };
}

/**
 * Refuses an --agg whose columns the groups do not use. The user probably meant it to give the aggregates of the
 * groups, as in other tools, and they would silently be left out.
 */
async function checkAggIsUsed({ steps, columns, formulas }: BoundChain, keyInputs: PlanValue[]): Promise<void> {
  const { spec, firstRight } = steps[steps.length - 1];
  if (!spec.agg) return;
  const conditions = await bindWhere(columns as ResultColumns, steps[0].spec, formulas);
  const read = [...keyInputs, ...conditions.flatMap(({ inputs }) => inputs)];
  if (read.some((value) => isAggColumn(value) && value.table === firstRight)) return;
  throw usageError(
    '--agg sums up the partners of each left row, but --group-by uses none of its columns',
    "Give the aggregates of groups to --select, as in --group-by city --select 'city, sum(total) as revenue'.",
  );
}

/** Refuses an aggregate in --where. SQL would test it with HAVING, which mrjoin lacks. */
function checkWhere({ where }: JoinSpec, columns: ResultColumns, select: ColumnRef[]): void {
  const isOfGroups = (node: Syntax): boolean => {
    const item = node.kind === 'column' ? spelledOut(node.name, select, columns) : undefined;
    const named = item !== undefined && isName(item) && splitRenaming(item)?.source;
    const syntax = named && !columns.has(named) ? asExpression(named) : undefined;
    return isAggregate(node) || (syntax !== undefined && nodesOf(syntax).some(isAggregate));
  };
  const aggregate = where.flatMap(nodesOf).find(isOfGroups);
  if (!aggregate) return;
  const remedy =
    "To test a sum for each left row, give it with --agg, as in --agg 'sum(total) as spent' --where 'spent > 100'.";
  throw mistake(aggregate, 'rows are tested before they are grouped, so an aggregate is not known yet', remedy);
}

/** Replaces an alias with the item that defines it, so that --select and --group-by can use each other's aliases. */
function spelledOut(item: ColumnRef, others: ColumnRef[], columns: ResultColumns): ColumnRef {
  if (!isName(item) || columns.has(item)) return item;
  const names = others.map((other) => (isName(other) && splitRenaming(other)?.name) || '');
  return others[columnsNamed(item, names)[0]] ?? item;
}

/**
 * Returns the column of --indicator as one to drop, unless an item names it. Other results get that column unasked, but
 * here it would split the groups.
 */
function unnamedIndicator({ indicator }: JoinSpec, items: ColumnRef[]): ColumnRef[] {
  const sources = items.map((item) => (isName(item) && splitRenaming(item)?.source) || item);
  return indicator === undefined || sources.includes(indicator) || sources.includes('*') ? [] : [indicator];
}

/**
 * Returns text that is the same for two expressions that compute the same from the same columns, however those are
 * named.
 */
function signatureOf(node: Syntax, scope: Scope): string {
  const { source, start, end, args, ...own } = node;
  if (node.kind !== 'column') {
    const to = node.kind === 'cast' ? [node.to.name, node.to.sizes] : undefined;
    return `${JSON.stringify({ ...own, to })}(${args.map((arg) => signatureOf(arg, scope))})`;
  }
  try {
    return String((scope.column(node) as Input).input);
  } catch {
    // An unknown name is left for the type checker, whose error also points to the name's place in the expression.
    return 'unknown';
  }
}
