import { sum } from '../../base/sum.js';
import { EdgeLists } from '../../operators/graph/edge-lists.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import { makeRepeatable } from '../../plan/inputs.js';
import type { WalkStage } from '../../plan/stages.js';
import type { Tally } from '../../rules/tally.js';
import type { ScratchFile } from '../../storage/scratch-file.js';
import { readOf, type StageContext } from '../runner.js';
import type { EdgePartition, EdgeRun, PartitionsSetup } from './graph-handlers.js';
import { LEAST_MEMORY } from './partition.js';
import { inBlocksOf, type WorkerPool } from './worker-pool.js';

/** What the driver keeps for a run, however few edges it has. */
const RUN_OVERHEAD = 128;

/** What the steps of a walk stage work with. */
export interface Walk {
  stage: WalkStage;
  pool: WorkerPool;
  context: StageContext;
  tally: Tally;
  /** Gives nothing if all is to stay in memory. */
  newFile(): ScratchFile | undefined;
}

export interface PartitionedEdges {
  setup: PartitionsSetup;
  /** Those that have rows. */
  count: number;
  partitions: Iterable<EdgePartition>;
  bytes: number;
  /** The memory that they take. */
  heldBytes: number;
  /** The threads that have room for one each. */
  pool: WorkerPool;
}

/** Reads the edges into partitions by name. */
export async function partitionEdges({ stage, pool, context, tally, newFile }: Walk): Promise<PartitionedEdges> {
  const { job, partitions, kernel, memory, onDisk } = stage;
  const { sinks, scope } = context;
  await makeRepeatable(context.tables[0], job.tables[0].format, job, scope);
  const rowsRead = new Int32Array(new SharedArrayBuffer(4));
  const runs: EdgeRun[] = [];
  let heldBytes = 0;
  await pool.scan(
    { handler: 'partitionEdges', setup: () => ({ job, partitions, kernel, rowsRead, file: newFile() }), tally, sinks },
    // Larger blocks make larger pieces, and so fewer reads.
    inBlocksOf(partitions > 256 ? 2 : 1, readOf(job, 0, onDisk ? 'partitioning' : 'loading', context)),
    (result) => {
      runs.push(...result.runs);
      if (!onDisk) heldBytes += sum(result.runs.map(({ offsets }) => RUN_OVERHEAD + offsets[partitions]));
      if (heldBytes > memory) throw new OutOfRoom();
    },
  );

  const rows = new Float64Array(partitions);
  const bytes = new Float64Array(partitions);
  for (const { offsets, rowCounts } of runs) {
    for (let number = 0; number < partitions; number++) {
      rows[number] += rowCounts[number];
      bytes[number] += offsets[number + 1] - offsets[number];
    }
  }
  const size = { mostBytes: Math.max(...bytes), mostRows: Math.max(...rows) };
  // Numbering makes a copy of the names and the edges.
  const need = EdgeLists.bytesFor(size) * (job.ancestry.goal === 'grandparents' ? 1 : 1.5);
  const spare = memory - heldBytes - need;
  if (need > LEAST_MEMORY && spare < 0) throw new OutOfRoom();

  const filled = [...rows.keys()].filter((number) => rows[number] > 0);
  function* morsels(): Generator<EdgePartition> {
    for (const number of filled) {
      const pieces = new Float64Array(2 * runs.length);
      runs.forEach(({ position, offsets }, run) => {
        pieces[2 * run] = position + offsets[number];
        pieces[2 * run + 1] = offsets[number + 1] - offsets[number];
      });
      yield { pieces, rows: rows[number] };
    }
  }
  return {
    setup: { ...size, job, kernel, stores: runs.map(({ store }) => store) },
    count: filled.length,
    partitions: morsels(),
    bytes: sum([...bytes]),
    heldBytes,
    pool: need <= LEAST_MEMORY ? pool : pool.within(spare, need),
  };
}
