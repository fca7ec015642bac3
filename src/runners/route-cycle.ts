// Searches the paths that a self-join's last round wrote for an example to name in the report or in an error: a cycle,
// or a total with too many digits.
import { textAt } from '../base/bytes.js';
import type { JoinError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { INNER } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import type { Job } from '../operators/job.js';
import { noFindings } from '../rules/counts.js';
import { shortestCycle } from '../rules/cycles.js';
import type { Relation } from './runner.js';

/**
 * Reads the child-to-ancestor paths that a self-join's round wrote, and calls `visit` with the key parts and the cells
 * of each.
 */
async function eachRoute(routes: Relation, job: Job, visit: (keys: ByteText[], cells: ByteText[]) => void) {
  const format = formatOf(INNER);
  const scanner = format.scanner(job.tables[0], job, noFindings());
  for await (const block of format.blocks(await routes.open(), job)) {
    for (const { count, view, starts, ends, keyStarts, keyEnds } of scanner.scan(block)) {
      for (let row = 0; row < count; row++)
        visit(textAt(view, keyStarts[row], keyEnds[row]).split('\t'), textAt(view, starts[row], ends[row]).split('\t'));
    }
  }
}

/**
 * Returns the shortest cycle through the name `member`. Such a cycle lies among the name's ancestors, so only the edges
 * between those are read into memory.
 */
export async function cycleInRoutes(member: ByteText, routes: Relation, job: Job): Promise<ByteText[]> {
  const parents = new Map<ByteText, ByteText[]>();
  await eachRoute(routes, job, ([child, ancestor]) => child === member && parents.set(ancestor, []));
  // Only child-to-ancestor paths of length 1 are edges of the graph. A path's length is the third part of its key if
  // the path has a quantity (--multiply), and otherwise its third cell.
  await eachRoute(routes, job, ([child, ancestor, steps], cells) => {
    if ((steps ?? cells[2]) === '1') parents.get(child)?.push(ancestor);
  });
  return shortestCycle(member, (key) => parents.get(key) ?? []);
}

/** Makes the error for a total of --multiply that has too many digits. It names the shortest path with such a total. */
export async function longTotalError(routes: Relation, job: Job): Promise<JoinError> {
  const { TOO_LONG } = await import('../operators/graph/quantity-joiner.js');
  const { tooLongError } = await import('../operators/graph/quantities.js');
  let found = { steps: Infinity, child: '', ancestor: '' };
  await eachRoute(routes, job, (keys, [child, ancestor, total]) => {
    if (total === TOO_LONG && Number(keys[2]) < found.steps) found = { steps: Number(keys[2]), child, ancestor };
  });
  return tooLongError(found.child, found.ancestor);
}
