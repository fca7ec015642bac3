import { setImmediate } from 'node:timers/promises';
import { EdgeNames } from '../../operators/graph/edge-names.js';
import { createGraph, MARK_BYTES, parentsIn } from '../../operators/graph/graph.js';
import { kernelFor, scannerOf } from '../../operators/table-scanner.js';
import { makeRepeatable } from '../../plan/inputs.js';
import { expectedRows } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import type { WalkStage } from '../../plan/stages.js';
import { shortestCycle } from '../../rules/cycles.js';
import { Tally } from '../../rules/tally.js';
import { readOf, type StageContext, type StageResult } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import type { WorkerPool } from './worker-pool.js';

/** A morsel's names should give about a block of rows. These are the usual bytes that one gives. */
const CLOSURE_BYTES_PER_NAME = 256;
const OTHER_BYTES_PER_NAME = 32;

/** A self-join whose edges fit in memory. The pairs are streamed out, however many there are. */
export async function walkGraph(
  { job, memory, kernel }: WalkStage,
  pool: WorkerPool,
  context: StageContext,
): Promise<StageResult> {
  const { sinks, scope } = context;
  const [input] = context.tables;
  await makeRepeatable(input, job.tables[0].format, job, scope);
  const tally = new Tally(job);
  const builder = createGraph(memoryBudget([input], job, memory), expectedRows(input), job.tuning.hashMask);
  const names = new EdgeNames();
  for await (const rows of tableRows(
    readOf(job, 0, 'loading', context),
    scannerOf(job, 0, tally, kernelFor(kernel, tally)),
  )) {
    tally.read(0, names.find(rows));
    builder.add(rows, names);
  }
  const graph = await builder.build(tally, job.ancestry, async () => {
    await setImmediate();
    scope.signal.throwIfAborted();
  });

  const total = graph.index.size;
  const step = Math.ceil(
    job.tuning.blockBytes / (job.ancestry.goal === 'closure' ? CLOSURE_BYTES_PER_NAME : OTHER_BYTES_PER_NAME),
  );
  const ranges = Array.from({ length: Math.ceil(total / step) }, (_, index): [number, number] => [
    index * step,
    Math.min((index + 1) * step, total),
  ]);
  const walking = pool.within(memory - builder.bytesUsed, MARK_BYTES * total);
  await walking.run(
    { handler: 'walk', setup: () => ({ job, graph }), tally, sinks },
    ranges,
    async ([, done], walked) => {
      await walked;
      scope.progress({ phase: 'finding ancestors', done, total, unit: 'names' });
    },
  );
  const { cycleMember } = tally;
  return { tally, cycle: cycleMember === undefined ? undefined : shortestCycle(cycleMember, parentsIn(graph)) };
}
