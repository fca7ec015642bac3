// Decides where each condition of --where is applied.
//
// A condition that reads one table alone is applied as that table is scanned, if no step from there on could tell the
// difference. That saves joining, holding and shuffling rows that the result will not have. Any other condition is
// applied to the finished rows.
import type { JoinSpec } from '../options/spec.js';
import { keepsUnmatchedRows } from '../rules/join-types.js';
import { type BoundStep, rightTablesOf } from './bind-steps.js';
import { type Formula, isCell } from './formulas.js';

/** Returns the table whose scan can apply the condition, if there is one. */
export function tableToFilter({ inputs }: Formula, steps: BoundStep[]): number | undefined {
  const [first] = inputs;
  if (!first || !isCell(first) || !inputs.every((input) => isCell(input) && input.table === first.table))
    return undefined;
  const { table } = first;
  const isSafe = steps.every((step) => {
    if (table < step.firstRight) return mayFilterLeft(step.spec);
    return !rightTablesOf(step).includes(table) || mayFilterRight(step.spec);
  });
  return isSafe ? table : undefined;
}

/** The step's checks and files speak of all its rows, or one row's partner depends on the other rows. */
const needsAllRows = ({ tables, oneToOne, minMatch, update }: JoinSpec): boolean =>
  Boolean(oneToOne || update) ||
  minMatch !== undefined ||
  tables.some(({ unique, unmatchedPath }) => unique || unmatchedPath !== undefined);

/** An outer join would give the partners of a dropped row by themselves. */
const mayFilterLeft = (spec: JoinSpec): boolean => !needsAllRows(spec) && !keepsUnmatchedRows(spec.type, 1);

/** Under --right-keep, --as-of or --fuzzy, another row would take the place of a dropped one. The columns of --agg are not in the table at all. */
const mayFilterRight = (spec: JoinSpec): boolean =>
  !needsAllRows(spec) &&
  !keepsUnmatchedRows(spec.type, 0) &&
  !spec.keep &&
  !spec.agg &&
  !spec.fuzzy &&
  spec.ordered?.condition.kind !== 'as-of';
