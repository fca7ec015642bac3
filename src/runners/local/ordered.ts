// The stages of an as-of or a range join on this machine.

import { Arena } from '../../operators/hash/arena.js';
import type { Point } from '../../operators/ordered/cuts.js';
import type { Pages } from '../../operators/ordered/hold.js';
import { settleLooseEnds } from '../../operators/ordered/loose-ends.js';
import { DRIVER_CHANNEL, LEFT, RIGHT } from '../../operators/ordered/ordering.js';
import { piecesOf, type Spill } from '../../operators/ordered/pieces.js';
import { chooseCuts, Sample } from '../../operators/ordered/sample.js';
import { heapFor } from '../../operators/table-scanner.js';
import { makeRepeatable } from '../../plan/inputs.js';
import type { TableRead } from '../../plan/read-table.js';
import type { CutStage, HoldStage, MatchStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { Source } from '../../storage/source.js';
import { heldSideOf, readOf, relationOf, type StageContext, type StageResult, writeChunks } from '../runner.js';
import { memoryBudget } from './memory-budget.js';
import { BLOCKS_PER_MORSEL, inBlocksOf, type WorkerPool } from './worker-pool.js';

type OrderedStage = HoldStage | MatchStage | CutStage;

async function readIn(
  { job, inputs }: OrderedStage,
  table: number,
  phase: string,
  context: StageContext,
): Promise<TableRead> {
  const read = inBlocksOf(BLOCKS_PER_MORSEL, readOf(job, table, phase, context));
  // The context has the result so far as a table, but not what --right-keep left.
  const relation = table === RIGHT && inputs[table];
  if (!relation) return read;
  const sources = (await relationOf(relation, context).parts()).map((part) => new Source(part));
  return { ...read, input: { ...read.input, sources } };
}

/** If it throws OutOfRoom, the right table can be read again. */
export async function hold(stage: HoldStage, pool: WorkerPool, context: StageContext): Promise<StageResult> {
  const { job, kernel } = stage;
  const { sinks, scope } = context;
  const read = await readIn(stage, RIGHT, 'loading', context);
  await makeRepeatable(read.input, read.format, job, scope);
  const tally = new Tally(job);
  // A row of one digit costs more here than in a hash table.
  const budget = Math.min(2 * memoryBudget([read.input], job, stage.memory), stage.memory);
  const heap = heapFor(Arena.sizeFor(budget), kernel ? pool.size : 0, tally);
  const all: Pages = { pages: [], rows: 0 };
  await pool
    .withAreaIn(heap)
    .scan(
      { handler: 'loadRight', setup: (thread) => ({ job, thread, heap }), tally, sinks },
      read,
      ({ pages, rows }) => {
        for (const page of pages) all.pages.push(page);
        all.rows += rows;
      },
    );
  const result: StageResult = { tally };
  await pool
    .atMost(1)
    .run({ handler: 'sortRight', setup: () => ({ job, heap }), tally, sinks }, [all], async (_, lists) => {
      result.heldSide = { heap, pages: all.pages, lists: await lists };
    });
  return result;
}

export async function match(stage: MatchStage, pool: WorkerPool, context: StageContext): Promise<StageResult> {
  const { job } = stage;
  const { sinks } = context;
  const held = heldSideOf(context);
  const tally = new Tally(job);
  const read = await readIn(stage, LEFT, 'joining', context);
  await pool
    .withAreaIn(held.heap)
    .scan({ handler: 'matchLeft', setup: (thread) => ({ job, thread, held }), tally, sinks }, read);
  await pool.atMost(1).run({ handler: 'sweepRight', setup: () => ({ job, held }), tally, sinks }, [{}]);
  return { tally };
}

/** Puts both tables into partitions on disk by key and value, then joins each partition in memory. */
export async function cut(stage: CutStage, pool: WorkerPool, context: StageContext): Promise<StageResult> {
  const { job, kernel } = stage;
  const { scope } = context;
  const tally = new Tally(job);
  const files: ScratchFile[] = [];
  // The threads must have stopped before their descriptors are closed, and perhaps given to other files.
  const closeFiles = () => files.splice(0).map((file) => file.close());
  scope.deferToLast(closeFiles);
  const folder = scope.tempFolder();
  const looseEnds = new ScratchFile(folder);
  files.push(looseEnds);
  const sinks = [
    ...context.sinks.slice(0, DRIVER_CHANNEL),
    { write: async (bytes: Uint8Array) => void looseEnds.append(bytes) },
  ];

  const cuts = await findCuts(stage, pool, context);
  const spills: Spill[][] = [[], []];
  for (const table of [RIGHT, LEFT]) {
    const setup = () => {
      const file = new ScratchFile(folder);
      return { job, kernel, table, cuts, file, number: files.push(file) - 1 };
    };
    const read = await readIn(stage, table, 'partitioning', context);
    await pool.scan({ handler: 'route', setup, tally, sinks }, read, (result) => spills[table].push(...result.spills));
  }

  function* partitions(): Generator<Float64Array[]> {
    for (let partition = 0; partition <= cuts.length; partition++) yield spills.map((own) => piecesOf(own, partition));
  }
  const { partitionMemory: memory } = stage;
  let done = 0;
  await pool
    .within(stage.memory - memory, memory)
    .run(
      { handler: 'joinCut', setup: () => ({ job, files, memory, folder }), tally, sinks },
      partitions(),
      async (_, joined) => {
        await joined;
        scope.progress({ phase: 'joining', done: ++done, total: cuts.length + 1, unit: 'partitions' });
      },
    );
  await writeChunks(settleLooseEnds(job, looseEnds, tally), sinks);
  closeFiles();
  return { tally };
}

/** Only right rows are held, so only left ranges matter: they are copied to each partition that they reach. */
async function findCuts(stage: CutStage, pool: WorkerPool, context: StageContext): Promise<Point[]> {
  const { job, kernel, partitions } = stage;
  if (partitions === 1) return [];
  const sampleOf = async (table: number): Promise<Sample> => {
    const read = await readIn(stage, table, 'sampling', context);
    await makeRepeatable(read.input, read.format, job, context.scope);
    const expectedRows = stage.expectedRows[table];
    const sample = new Sample(partitions, expectedRows);
    const setup = () => ({ job, kernel, table, partitions, expectedRows });
    await pool.scan({ handler: 'survey', setup, tally: new Tally(job), sinks: [] }, read, (part) => sample.merge(part));
    return sample;
  };
  const right = await sampleOf(RIGHT);
  return chooseCuts(partitions, [right], job.ordering.condition.kind === 'overlaps' ? [await sampleOf(LEFT)] : []);
}
