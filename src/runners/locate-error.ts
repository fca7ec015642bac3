// Adds a file and a line to an error that a stage has thrown. Rows carry no line numbers once they have been scanned,
// so each kind of error has a module that reads the user's table again to find the row.
import type { JoinError } from '../base/errors.js';
import { isOrdered } from '../operators/ordered/ordering.js';
import type { Prepared } from '../plan/prepared.js';
import type { Stage } from '../plan/stages.js';
import { withLineOfCell, withLineOfMisfit } from './misfit-lines.js';
import { withLinesOfRepeat } from './repeated-lines.js';
import type { StageContext } from './runner.js';

/** Returns the error with its place in the user's files, or unchanged if it is of a kind that needs no search. */
export async function locateError(
  error: JoinError,
  { job, inputs, step }: Stage,
  steps: Prepared[],
  context: StageContext,
): Promise<JoinError> {
  if (error.code === 'BAD_ROW' && !error.badCell && isOrdered(job) && inputs.some(Boolean))
    return withLineOfMisfit(error, job, steps[step].valueSources ?? [], context.scope);
  if (error.badCell && !isInUsersFile(error, steps)) {
    const sources = steps.slice(step).flatMap(({ cellSources = [] }) => cellSources);
    return withLineOfCell(error, job, sources, context.scope);
  }
  return error.repeat ? withLinesOfRepeat(error, context) : error;
}

/** Says whether an error already names a line of a user's file, as it does if an expression failed during the scan. */
function isInUsersFile({ file, line }: JoinError, steps: Prepared[]): boolean {
  const sources = steps.flatMap(({ tables }) => tables.flatMap((table) => table.sources));
  return line !== undefined && sources.some(({ name }) => file?.startsWith(name));
}
