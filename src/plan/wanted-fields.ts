// The fields that a step of a join has to give, and the expressions that are evaluated over such fields.

import { NULL_CELL } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import { type Expression, withInputs } from '../expressions/expression.js';
import { CELLS, type Spelling } from '../formats/spelling.js';
import type { Wanted } from '../rules/layout.js';
import type { PlanValue } from '../rules/plan-values.js';
import { type Formula, placeIn } from './formulas.js';
import type { OutputPlan } from './outputs.js';

export interface WantedField extends Wanted {
  spelling: Spelling;
  /** The text that is written for a null, and for a cell that a short row lacks. */
  filler: ByteText;
}

/** Returns what to write for a row that is one empty cell, where a blank line would not do. */
export const emptyRowIn = ({ style }: Spelling): ByteText | undefined => (style === 'csv' ? '""' : undefined);

/**
 * Returns a field that has these columns side by side, quoted and escaped for the given output. `fill` is the text of
 * --fill.
 */
export const fieldIn = (output: OutputPlan, values: PlanValue[], fill?: ByteText): WantedField => ({
  values,
  spelling: output.spelling,
  filler: output.filler(),
  fill: output.filler(fill),
});

/**
 * Marks a table's column with the number of the result column that it becomes. The mark stays with it through the steps
 * of a chain.
 */
export const withResultColumn = (value: PlanValue, resultColumn: number): PlanValue =>
  value !== 'indicator' && 'column' in value ? ({ ...value, resultColumn } as PlanValue) : value;

/**
 * Returns the number of the result column for each of the field's values, if `withResultColumn` has marked all of them.
 */
export function resultColumnsOf({ values }: WantedField): number[] | undefined {
  const columns = values.map((value) => (value as { resultColumn?: number }).resultColumn ?? -1);
  return columns.includes(-1) ? undefined : columns;
}

/** Returns a field that has one value as plain text, so that it can be compared or used in an expression. */
export const plainCell = (value: PlanValue): WantedField => ({
  values: [value],
  spelling: CELLS,
  filler: NULL_CELL,
  fill: NULL_CELL,
});

/**
 * Renumbers the columns that a formula's expression reads, so that they are indexes into `inputs`, a list that several
 * expressions share. Columns that the list lacks are appended to it.
 */
export const overInputs = ({ expression, inputs: own }: Formula, inputs: PlanValue[]): Expression =>
  withInputs(expression, (input) => placeIn(inputs, own[input]));

/**
 * Combines conditions with `and`. They are tested in order, so an earlier one can keep a later one from failing on a
 * bad cell.
 */
export function allOver(conditions: Formula[], inputs: PlanValue[]): Expression | undefined {
  const args = conditions.map((condition) => overInputs(condition, inputs));
  return args.length > 1 ? { op: 'and', type: { kind: 'boolean' }, args } : args[0];
}
