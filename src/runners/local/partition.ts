import type { Scope } from '../../base/scope.js';
import { EDGE_OVERHEAD } from '../../operators/graph/edge-join.js';
import { heldRowOverhead } from '../../operators/hash/build-table.js';
import { OutOfRoom } from '../../operators/hash/key-index.js';
import { makeRepeatable, sum } from '../../plan/inputs.js';
import type { Plan } from '../../plan/plan.js';
import type { Prepared } from '../../plan/prepared.js';
import { sideCount } from '../../rules/job.js';
import { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import type { Outcome, Sinks } from '../outcome.js';
import type { DealtBlock, Partition } from './partition-engines.js';
import type { Lanes } from './worker-pool.js';

/** A thread may hold this much whatever --memory says, as it holds its buffers. */
const LEAST_ROOM = 4 << 20;

/** Deals every table into partitions on disk by key, then joins each partition in memory. */
export async function partition(
  { job, tables }: Prepared,
  plan: Plan,
  sinks: Sinks,
  lanes: Lanes,
  scope: Scope,
): Promise<Outcome> {
  const { partitions, streamed } = plan;
  const tally = new Tally(job);
  const scratch: ScratchFile[] = [];
  const closeFiles = () => scratch.splice(0).map((file) => file.close());
  // Larger blocks make larger pieces, and so fewer reads.
  const reading = { ...job, tuning: { ...job.tuning, blockBytes: job.tuning.blockBytes * (partitions > 256 ? 4 : 2) } };
  // The threads must have stopped before their descriptors are closed, and perhaps given to other files.
  scope.deferToLast(closeFiles);

  const dealt: DealtBlock[][] = Array.from({ length: sideCount(job) }, () => []);
  for (const [table, input] of tables.entries()) {
    await makeRepeatable(input, job.tables[table].dialect, job, scope);
    const setup = () => {
      const file = new ScratchFile(scope.tempFolder());
      return { job, table, partitions, file, number: scratch.push(file) - 1 };
    };
    const read = { input, table: job.tables[table], reading, scope, phase: 'partitioning' };
    await lanes.scan({ engine: 'deal', setup, tally, sinks }, read, ({ sides }) => {
      for (const [side, block] of sides.entries()) dealt[table + side].push(block);
    });
  }

  const held = dealt.filter((_, side) => job.kind === 'self-join' || side !== streamed).flat();
  const numbers = Array.from({ length: partitions }, (_, number) => number);
  const heldRows = numbers.map((number) => sum(held.map(({ rowCounts }) => rowCounts[number])));
  const mostRows = Math.max(...heldRows);
  const mostBytes = Math.max(
    ...numbers.map((number) => sum(held.map(({ offsets }) => offsets[number + 1] - offsets[number]))),
  );
  const overhead = job.kind === 'join' ? heldRowOverhead(tables.length - 1) + 8 : EDGE_OVERHEAD;
  // A key that is part of its row is held a second time, in the index.
  const need = 2 * mostBytes + mostRows * overhead;
  if (need > Math.max(plan.room, LEAST_ROOM)) {
    closeFiles();
    throw new OutOfRoom();
  }

  const tasks = partitionsOf(dealt, heldRows);
  let done = 0;
  const settle = async (_: Partition, joined: Promise<void>): Promise<void> => {
    await joined;
    scope.progress({ phase: 'joining', done: ++done, total: partitions, unit: 'partitions' });
  };
  const sizes = { files: scratch, mostBytes: 2 * need + LEAST_ROOM, mostRows };
  const joining = need <= LEAST_ROOM ? lanes : lanes.within(plan.room - need, need);
  await (job.kind === 'join'
    ? joining.run({ engine: 'joinPartition', setup: () => ({ ...sizes, job, streamed }), tally, sinks }, tasks, settle)
    : joining.run({ engine: 'joinEdges', setup: () => ({ ...sizes, job }), tally, sinks }, tasks, settle));
  return { tally };
}

function* partitionsOf(dealt: DealtBlock[][], heldRows: number[]): Generator<Partition> {
  for (const [number, rows] of heldRows.entries()) {
    const pieceOf = ({ file, position, offsets }: DealtBlock): number[] => [
      file,
      position + offsets[number],
      offsets[number + 1] - offsets[number],
    ];
    yield { pieces: dealt.map((blocks) => Float64Array.from(blocks.flatMap(pieceOf))), heldRows: rows };
  }
}
