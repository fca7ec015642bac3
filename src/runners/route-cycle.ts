import { findByte, TAB, textAt } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import { INNER } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import type { Job } from '../operators/job.js';
import { shortestCycle } from '../rules/cycles.js';
import { noFindings } from '../rules/tally.js';
import type { Relation } from './runner.js';

/** A cycle through a name lies among its ancestors, so only the edges between those are read into memory. */
export async function cycleInRoutes(member: ByteText, routes: Relation, job: Job): Promise<ByteText[]> {
  const format = formatOf(INNER);
  const scanner = format.scanner(job.tables[0], job, noFindings());
  const eachRoute = async (visit: (child: ByteText, ancestor: ByteText, isEdge: boolean) => void): Promise<void> => {
    for await (const block of format.blocks(await routes.open(), job)) {
      for (const { count, view, ends, keyStarts, keyEnds } of scanner.scan(block)) {
        for (let row = 0; row < count; row++) {
          const tab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
          const isEdge = textAt(view, ends[row] - 2, ends[row]) === '\t1';
          visit(textAt(view, keyStarts[row], tab), textAt(view, tab + 1, keyEnds[row]), isEdge);
        }
      }
    }
  };
  const parents = new Map<ByteText, ByteText[]>();
  await eachRoute((child, ancestor) => child === member && parents.set(ancestor, []));
  await eachRoute((child, ancestor, isEdge) => isEdge && parents.get(child)?.push(ancestor));
  return shortestCycle(member, (key) => parents.get(key) ?? []);
}
