// Binds the items of --agg for a tree, where they sum up a row and all rows below it.
import { BETWEEN_FIELDS } from '../../base/escapes.js';
import { columnTypeOf } from '../../expressions/expression.js';
import { isAggregate, mistake, nodesOf, type Syntax, textOf } from '../../expressions/syntax.js';
import type { Aggregation } from '../../operators/aggregate/grouping.js';
import type { AggItem } from '../../options/aggregate-spec.js';
import type { PlanValue } from '../../rules/plan-values.js';
import type { Formulas, NameResolver } from '../formulas.js';
import type { WantedField } from '../wanted-fields.js';
import { AggregateCalls, checkHasAggregate, type GroupExpression, writtenForm } from './calls.js';

/**
 * Binds a tree's aggregates. `firstInputs` are the columns that the tree's first scan reads anyway, and the returned
 * `inputs` start with them.
 */
export async function bindTreeAggregates(
  given: AggItem[],
  firstInputs: PlanValue[],
  names: NameResolver,
  { formulas, out }: { formulas: Formulas; out: { isTyped: boolean } },
) {
  const strayColumn = (node: Syntax) =>
    mistake(
      node,
      '--agg sums up many rows, so their columns must be inside an aggregate',
      `Give one such as sum(${textOf(node)}). --select can combine the result with a row's own columns.`,
    );
  const calls = new AggregateCalls(formulas, { keyFields: 0, isOrdered: true, isTyped: out.isTyped, strayColumn });
  calls.inputs.push(...firstInputs);
  const items: GroupExpression[] = [];
  for (const { syntax } of given) {
    checkRollsUp(syntax);
    items.push(await calls.bind(syntax, names));
  }
  return {
    inputs: calls.inputs,
    columns: items.map(({ field, expression }, item) => ({
      name: given[item].name,
      type: field ? field.type : columnTypeOf(expression),
      sample: field?.sample,
    })),

    /** Returns the aggregation that computes the aggregate columns used in `fields`, or undefined if none is used. */
    aggregationFor(fields: WantedField[], columns: PlanValue[]): Aggregation | undefined {
      const pieces = fields.flatMap(({ values, spelling, filler }) =>
        values
          .filter((value) => columns.includes(value))
          .map((value) => ({ expression: writtenForm(items[columns.indexOf(value)]), spelling, nullCell: filler })),
      );
      if (pieces.length === 0) return undefined;
      const finish = { fields: calls.fields, pieces, delimiter: BETWEEN_FIELDS };
      return { aggregates: calls.aggregates, fields: calls.inputs.length, finish };
    },
  };
}

/**
 * Refuses an aggregate whose state grows with the number of rows, such as `string_agg`, because a tree copies each
 * state to every ancestor.
 */
function checkRollsUp(syntax: Syntax): void {
  checkHasAggregate(syntax);
  const calls = nodesOf(syntax).filter(isAggregate);
  const listing = calls.find(
    (call) => call.kind === 'call' && (call.name === 'string_agg' || (call.name === 'count' && call.distinct)),
  );
  if (!listing) return;
  throw mistake(
    listing,
    '--tree cannot roll this up, as each row would need a list of all values below it',
    'Give count, sum, avg, min, max, first or last. For this one, join the result of --closure to the table, with --group-by ancestor.',
  );
}
