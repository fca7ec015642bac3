// Decides which stage of a self-join applies --where and --select.
import type { Finish } from '../operators/computing/computing.js';
import type { RelationName } from './stages.js';

/**
 * Returns the part of --where and --select that a stage of a self-join applies. The stage that writes the result
 * applies both. A stage that a sort or a download follows applies only --where, since --select could remove the columns
 * to sort by. Earlier rounds apply neither, as later rounds need all their rows.
 */
export function finishOfPairs(finish: Finish | undefined, output: RelationName): Finish | undefined {
  if (output === 'result') return finish;
  if (output !== 'rows' || !finish?.where) return undefined;
  const { fields, where } = finish;
  return { fields, where, pieces: Array.from({ length: fields }, (_, field) => ({ field })), delimiter: '\t' };
}
