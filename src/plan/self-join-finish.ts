// Decides what each stage of a self-join does of --where and --select.
import type { Finish } from '../operators/computing/computing.js';
import type { RelationName } from './stages.js';

/**
 * The stage that writes the result does it all. One that leaves finished pairs for a sort or a download only drops those
 * that fail --where, as the sort goes by the cells that the self-join gave. Any other stage writes rows that a later round
 * still needs.
 */
export function finishOfPairs(finish: Finish | undefined, output: RelationName): Finish | undefined {
  if (output === 'result') return finish;
  if (output !== 'rows' || !finish?.where) return undefined;
  const { fields, where } = finish;
  return { fields, where, pieces: Array.from({ length: fields }, (_, field) => ({ field })), delimiter: '\t' };
}
