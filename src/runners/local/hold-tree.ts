// Runs --tree in memory. Threads load the nodes, the driver links them, and threads then write the rows.
import { setImmediate } from 'node:timers/promises';
import { createHeap } from '../../kernel/heap.js';
import { Arena } from '../../operators/hash/arena.js';
import { HeldTree, type Stretch } from '../../operators/tree/held-tree.js';
import type { TreeStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { readOf, type StageContext, type StageResult } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import type { Workers } from './workers.js';

/** If it throws OutOfRoom, no row has been written. */
export async function holdTree(stage: TreeStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const { job, need } = stage;
  const { sinks, scope } = context;
  const tally = new Tally(job);
  const budget = memoryBudget(context.tables, job, stage.memory);
  const heap = createHeap(Arena.sizeFor(budget), stage.threads || 1);
  const arena = new Arena(heap);

  const stretches: Stretch[] = [];
  await (await workers.within(stage, Math.min(need, budget)))
    .withAreaIn(heap)
    .scan(
      { task: 'loadNodes', setup: (thread) => ({ job, thread, heap }), tally, sinks },
      [readOf(job, 0, 'loading', context)],
      (loaded) => {
        for (const stretch of loaded) stretches.push(stretch);
      },
    );
  const tree = new HeldTree(job, arena, stretches, tally);
  for (const _ of tree.build()) {
    await setImmediate();
    scope.signal.throwIfAborted();
  }

  const ofRows = { ...job, tables: [job.tree.rows] };
  await (await workers.within(stage, arena.top))
    .withAreaIn(heap)
    .scan({ task: 'writeTree', setup: (thread) => ({ job: ofRows, thread, heap, index: tree.index }), tally, sinks }, [
      readOf(ofRows, 0, 'joining', context),
    ]);
  return { tally };
}
