// Works out the type of each column of a join's output.

import { NULL_CELL } from '../base/escapes.js';
import { columnTypeOf } from '../expressions/expression.js';
import { type ColumnType, commonType, typeWithFill } from '../formats/typed/types.js';
import { keepsUnmatchedRows } from '../rules/join-types.js';
import { type PlanValue, sourceColumnsOf } from '../rules/plan-values.js';
import { type BoundChain, type BoundStep, rightTablesOf } from './bound-chain.js';
import { isFormula } from './formulas.js';
import { tableMarker } from './prepared.js';

export function typesOf(values: PlanValue[], { tables, steps, formulas }: BoundChain): ColumnType[] {
  const { fill } = steps[0].spec;
  return values.map((value) => {
    if (isFormula(value)) return columnTypeOf(value.expression);
    const cells = sourceColumnsOf(value);
    const type = commonType(cells.length > 0 ? cells.map((cell) => formulas.typeOf(cell)) : [undefined]);
    const isAlwaysMatched = !steps.some((step, number) => mayLack(step, number, value));
    const passed = passedThrough(type, cells.length === 1 ? cells[0].table : undefined, isAlwaysMatched);
    const own = fill === undefined || isAlwaysMatched ? passed : typeWithFill(passed, fill);
    const former = type.fromText && isUpdated(value, steps) ? formulas.typeOf(cells[0]) : undefined;
    const keepsType = former !== undefined && !['string', 'null', 'json'].includes(former.kind);
    if (!type.fromText || !(keepsType || steps[0].spec.writing.inferTypes)) return own;
    const markers = cells.map(({ table }) => tableMarker(tables[table].sniffed, tables[table].spec));
    const nullMarker = markers.find((marker) => marker !== '' && marker !== NULL_CELL);
    return { ...own, nullMarker, ...(keepsType && { former }) };
  });
}

/**
 * Marks a column's type to say that the values are copied from the input to the output unchanged. The output can then
 * keep the annotations that the input file's schema has for the column.
 */
export const passedThrough = (type: ColumnType, table: number | undefined, isAlwaysMatched: boolean): ColumnType =>
  type.annotations
    ? { ...type, annotations: { ...type.annotations, passesThrough: true, table, isAlwaysMatched } }
    : type;

/** Tells whether the value is a column or a key that --update has merged. */
const isUpdated = (value: PlanValue, steps: BoundStep[]): boolean =>
  value !== 'indicator' && 'step' in value && Boolean(steps[value.step].spec.update);

/** Tells whether a step may write a row in which this column is missing, as an outer join does for an unmatched row. */
function mayLack(step: BoundStep, number: number, value: PlanValue): boolean {
  if (value === 'indicator') return false;
  const { type } = step.spec;
  const lacksLeft = keepsUnmatchedRows(type, 1);
  // A column that --update has merged is missing only if a later step writes a row with no left side. In the step that
  // merges it, it takes its value from whichever table has a row.
  if ('inputs' in value) return 'step' in value && value.step < number && lacksLeft;
  if ('values' in value)
    return value.step < number
      ? lacksLeft
      : value.values.some((own) => value.step > number && mayLack(step, number, own));
  return value.table < step.firstRight
    ? lacksLeft
    : rightTablesOf(step).includes(value.table) && keepsUnmatchedRows(type, 0);
}
