// Runs --tree in memory. Threads load and link the nodes, the driver puts them in order, and threads then write the
// rows.
import { createHeap } from '../../kernel/heap.js';
import { Arena } from '../../operators/hash/arena.js';
import type { NodeRun } from '../../operators/tree/memory-nodes.js';
import { MemoryTree } from '../../operators/tree/memory-tree.js';
import type { TreeStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { readOf, type StageContext, type StageResult } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import { pauseIn } from './pause.js';
import type { Workers } from './workers.js';

/** Runs the stage of --tree that holds all names in memory. If it throws OutOfRoom, no row has been written yet. */
export async function holdTree(stage: TreeStage, workers: Workers, context: StageContext): Promise<StageResult> {
  const { job, need } = stage;
  const { sinks, scope } = context;
  const tally = new Tally(job);
  const budget = memoryBudget(context.tables, job, stage.memory);
  const heap = createHeap(Arena.sizeFor(budget), stage.threads || 1);
  const arena = new Arena(heap);
  const poolBeside = async (bytes: number) => (await workers.within(stage, bytes)).withAreaIn(heap);

  const blocks: NodeRun[][] = [];
  const loading = await poolBeside(Math.min(need, budget));
  await loading.scan(
    { task: 'loadNodes', setup: (thread) => ({ job, thread, heap }), tally, sinks },
    [readOf(job, 0, 'loading', context)],
    (stretches) => blocks.push(stretches),
  );
  const tree = new MemoryTree(job, arena, blocks.flat(), tally);
  const ofRows = { ...job, tables: [job.tree.rows] };
  const phase = { setup: (thread: number) => ({ job: ofRows, thread, heap, index: tree.index }), tally, sinks };
  await loading.run({ task: 'linkNodes', ...phase }, blocks);
  for (const _ of tree.build()) await pauseIn(scope);
  await (await poolBeside(arena.top)).scan({ task: 'writeTree', ...phase }, [readOf(ofRows, 0, 'joining', context)]);
  return { tally };
}
