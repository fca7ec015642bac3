import type { Scope } from '../../base/scope.js';
import { createGraph, MARK_BYTES, parentsIn } from '../../operators/graph/graph.js';
import { makeRepeatable } from '../../plan/inputs.js';
import { expectedRows, type Plan } from '../../plan/plan.js';
import type { Prepared } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import { shortestCycle } from '../../rules/cycles.js';
import type { SelfJoinJob } from '../../rules/job.js';
import { Tally } from '../../rules/tally.js';
import { roomToHold } from '../hold.js';
import type { Outcome, Sinks } from '../outcome.js';
import type { Lanes } from './worker-pool.js';

/** A self-join whose edges fit in memory. The pairs are streamed out, however many there are. */
export async function walkGraph(
  { job, tables: [input] }: Prepared<SelfJoinJob>,
  plan: Plan,
  sinks: Sinks,
  lanes: Lanes,
  scope: Scope,
): Promise<Outcome> {
  await makeRepeatable(input, job.tables[0].dialect, job, scope);
  const tally = new Tally(job);
  const builder = createGraph(roomToHold([input], job, plan), expectedRows(input), job.tuning.hashMask);
  for await (const rows of tableRows({ input, table: job.tables[0], reading: job, scope, phase: 'loading' })) {
    tally.read(0, rows);
    builder.add(rows);
  }
  const graph = builder.build(tally);

  const total = graph.index.size;
  const step = Math.ceil(job.tuning.blockBytes / (job.ancestry.goal === 'closure' ? 256 : 32));
  const ranges = Array.from({ length: Math.ceil(total / step) }, (_, index): [number, number] => [
    index * step,
    Math.min((index + 1) * step, total),
  ]);
  const walking = lanes.within(plan.room - builder.bytesUsed, MARK_BYTES * total);
  await walking.run(
    { engine: 'walk', setup: () => ({ job, graph }), tally, sinks },
    ranges,
    async ([, done], walked) => {
      await walked;
      scope.progress({ phase: 'finding ancestors', done, total, unit: 'names' });
    },
  );
  return {
    tally,
    cycle: tally.cycleMember === undefined ? undefined : shortestCycle(tally.cycleMember, parentsIn(graph)),
  };
}
