// Decides where each condition of --where is applied.
//
// A condition that reads only one table is pushed down to that table's scan, unless this could change the result or the
// checks of any step that the table's rows go through. That saves joining, holding and shuffling rows that the result
// will not have. Any other condition is applied to the joined rows.
import type { JoinSpec } from '../options/spec.js';
import { keepsUnmatchedRows } from '../rules/join-types.js';
import { type BoundStep, rightTablesOf } from './bound-chain.js';
import { type Formula, isSourceColumn } from './formulas.js';

/** Returns the table whose scan can apply the condition, if there is one. */
export function tableToFilter({ inputs }: Formula, steps: BoundStep[]): number | undefined {
  const [first] = inputs;
  if (
    !first ||
    !isSourceColumn(first) ||
    !inputs.every((input) => isSourceColumn(input) && input.table === first.table)
  )
    return undefined;
  const { table } = first;
  const isSafe = steps.every((step) => {
    if (table < step.firstRight) return mayFilterLeft(step.spec);
    return !rightTablesOf(step).includes(table) || mayFilterRight(step.spec);
  });
  return isSafe ? table : undefined;
}

/**
 * Tells whether a step has to see every row of its tables. Its checks, counts and files of unmatched rows cover all
 * rows, and under --one-to-one a row's partner depends on the other rows.
 */
const needsAllRows = ({ tables, oneToOne, minMatch, update }: JoinSpec): boolean =>
  Boolean(oneToOne || update) ||
  minMatch !== undefined ||
  tables.some(({ unique, unmatchedPath }) => unique || unmatchedPath !== undefined);

/**
 * Tells whether a step's left side may be filtered before the join. It may not in a right or a full join, which would
 * write the partners of a dropped row as unmatched.
 */
const mayFilterLeft = (spec: JoinSpec): boolean => !needsAllRows(spec) && !keepsUnmatchedRows(spec.type, 1);

/**
 * Tells whether a step's right table may be filtered before the join. A left or a full join would write the partners of
 * a dropped row as unmatched. Under --right-keep, --as-of or --fuzzy, another row would take the place of a dropped
 * one. Under --agg, the condition reads aggregates, which the scan does not have.
 */
const mayFilterRight = (spec: JoinSpec): boolean =>
  !needsAllRows(spec) &&
  !keepsUnmatchedRows(spec.type, 0) &&
  !spec.keep &&
  !spec.agg &&
  !spec.fuzzy &&
  spec.ordered?.condition.kind !== 'as-of';
