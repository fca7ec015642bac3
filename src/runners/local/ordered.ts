// The build and the probe stage of an as-of or a range join on this machine.

import { createHeap } from '../../kernel/heap.js';
import { Arena } from '../../operators/hash/arena.js';
import type { Pages } from '../../operators/ordered/build.js';
import type { OrderedJob } from '../../operators/ordered/ordering.js';
import { LEFT, pairingBytes, RIGHT } from '../../operators/ordered/ordering.js';
import { makeRepeatable } from '../../plan/inputs.js';
import { expectedRows } from '../../plan/prepared.js';
import type { BuildStage, ProbeStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import type { StageContext, StageResult } from '../runner.js';
import { orderedBuildOf, readFor } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import { BLOCKS_PER_MORSEL, inBlocksOf } from './worker-pool.js';
import type { Workers } from './workers.js';

/** Loads the right table, and sorts each key's rows by value. If it throws OutOfRoom, the table can be read again. */
export async function buildOrdered(stage: BuildStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const job = stage.job as OrderedJob;
  const { sinks, scope } = context;
  const read = inBlocksOf(BLOCKS_PER_MORSEL, await readFor(stage, RIGHT, 'loading', context));
  await makeRepeatable(read.input, read.format, job, scope);
  const tally = new Tally(job);
  // The budget is twice that of a hash join, because a very short row takes more memory in an as-of or a range join.
  const held = job.oneToOne ? context.tables : [read.input];
  const budget = Math.min(2 * memoryBudget(held, job, stage.memory), stage.memory);
  const heap = createHeap(Arena.sizeFor(budget), stage.threads || 1);
  const pool = (await workers.within(stage, Math.min(stage.need, budget))).withAreaIn(heap);
  const all: Pages = { pages: [], rows: 0 };
  await pool.scan(
    { task: 'loadRight', setup: (thread) => ({ job, thread, heap }), tally, sinks },
    [read],
    ({ pages, rows }) => {
      for (const page of pages) all.pages.push(page);
      all.rows += rows;
    },
  );
  const result: StageResult = { tally };
  await pool.atMost(1).run({ task: 'sortRight', setup: () => ({ job, heap }), tally, sinks }, [all], (lists) => {
    result.orderedBuild = { heap, pages: all.pages, lists };
  });
  return result;
}

export async function probeOrdered(stage: ProbeStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const job = stage.job as OrderedJob;
  const { sinks } = context;
  const build = orderedBuildOf(context);
  const tally = new Tally(job);
  const held = new Arena(build.heap).top + pairingBytes(job, context.tables.map(expectedRows));
  const pool = (await workers.within(stage, held)).withAreaIn(build.heap);
  const read = inBlocksOf(BLOCKS_PER_MORSEL, await readFor(stage, LEFT, 'joining', context));
  if (job.oneToOne) await (await import('./one-to-one.js')).joinOneToOne({ job, build, tally }, read, pool, context);
  else await pool.scan({ task: 'searchRight', setup: (thread) => ({ job, thread, build }), tally, sinks }, [read]);
  await pool.atMost(1).run({ task: 'sweepRight', setup: () => ({ job, build }), tally, sinks }, [{}]);
  return { tally };
}
