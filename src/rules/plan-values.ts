// Describes where the cells of a result's column, a key or an expression's input come from. The planner calls such a
// description a value. A value holds no data: it points to columns of the user's tables, or to other values.
import type { ByteText } from '../base/text.js';

/** A column of one of the user's tables. Tables are numbered from 0 through a whole chain. */
export interface SourceColumn {
  table: number;
  column: number;
}

/** The score of the fuzzy join whose right table has this number. */
export interface ScoreColumn extends SourceColumn {
  isScore: true;
}

export const SCORE = 'score';

/**
 * A result column into which --coalesce has merged the key columns of one join step. `values` has each table's key
 * column, and a result row takes its cell from the first table that has a matching row.
 */
export interface MergedKey {
  step: number;
  values: PlanValue[];
}

/** A value that is worked out from others, as by an expression. */
export interface Derived {
  inputs: PlanValue[];
}

/** A left column that --update may replace. Its inputs are the left value and the right cell. */
export interface Updated extends Derived {
  step: number;
  name: ByteText;
}

export type PlanValue = SourceColumn | MergedKey | Derived | Updated | 'indicator';

/** Returns the columns of the user's tables that a value comes from. */
export function sourceColumnsOf(value: PlanValue): SourceColumn[] {
  if (value === 'indicator') return [];
  return 'table' in value ? [value] : ('values' in value ? value.values : value.inputs).flatMap(sourceColumnsOf);
}

/** Returns the values that --coalesce has merged into a key column. Any other value is returned alone. */
export const mergedPartsOf = (value: PlanValue): PlanValue[] =>
  value !== 'indicator' && 'values' in value ? value.values.flatMap(mergedPartsOf) : [value];
