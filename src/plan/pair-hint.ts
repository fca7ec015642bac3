// Adds advice to the error for a key column that a table lacks. Often the two tables have different names for the key,
// or a pair such as `a=b` was given the wrong way round.
import { JoinError } from '../base/errors.js';
import { type ByteText, fromByteText } from '../base/text.js';
import type { JoinSpec } from '../options/spec.js';
import { type ColumnRef, columnsNamed, isName } from '../rules/columns.js';

/**
 * Adds a hint to the error for an unknown key column. `keys` and `names` each have two entries, for the left and the
 * right table.
 */
export function withPairHint(error: JoinError, spec: JoinSpec, keys: ColumnRef[][], names: ByteText[][]): JoinError {
  const has = (side: number, column: ColumnRef): boolean =>
    !isName(column) || columnsNamed(column, names[side]).length > 0;
  const part = keys[0].findIndex((left, at) => !has(0, left) || !has(1, keys[1][at]));
  if (part < 0 || !spec.keys.every(({ isShared }) => isShared)) return error;
  const hint = hintFor(keys[0][part], keys[1][part], has);
  const remedy = hint ? `${fromByteText(hint)}\n  ${error.remedy}` : error.remedy;
  // If a fuzzy join has no --on, the unknown column was named by --fuzzy, so the advice has to name that option.
  const option = spec.fuzzy && spec.keys[0].items.length === 0 ? '--fuzzy ' : '--on ';
  return JoinError.from({ ...error.toJSON(), remedy: remedy.replaceAll('--on ', option) });
}

function hintFor(
  left: ColumnRef,
  right: ColumnRef,
  has: (side: number, column: ColumnRef) => boolean,
): ByteText | undefined {
  if (!isName(left) || !isName(right)) return undefined;
  if (left !== right)
    return has(0, right) && has(1, left) ? `The left column comes first: --on ${right}=${left}` : undefined;
  if (has(0, left)) return `Only the left side has it. Pair it with a right column: --on ${left}=COLUMN`;
  if (has(1, left)) return `Only the right table has it. Pair it with a left column: --on COLUMN=${left}`;
  const [first, second] = left.split(':');
  return second && has(0, first) && has(1, second) ? `A pair has an equals sign: --on ${first}=${second}` : undefined;
}
