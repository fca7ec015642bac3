import { sum } from '../../base/sum.js';
import type { ByteText } from '../../base/text.js';
import { BUILD_ROW_OVERHEAD } from '../../operators/hash/build-table.js';
import { MATCH_COUNT_BYTES } from '../../operators/hash/match-counts.js';
import type { JoinJob } from '../../operators/job.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import { KeyRanges, SORTED_ROW_OVERHEAD } from '../../operators/sorted/key-order.js';
import { expectedSize, makeRepeatable } from '../../plan/inputs.js';
import type { PartitionStage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { readOf, type StageContext, type StageResult } from '../runner.js';
import type { Partition, PartitionedBlock } from './partition-handlers.js';
import { BLOCKS_PER_MORSEL, inBlocksOf, type WorkerPool } from './worker-pool.js';

/** A thread may hold this much whatever --memory says, as it holds its buffers. */
export const LEAST_MEMORY = 4 << 20;
const SAMPLES_PER_RANGE = 32;

/** Puts every table into partitions on disk by key, then joins each partition in memory. */
export async function partition(stage: PartitionStage, pool: WorkerPool, context: StageContext): Promise<StageResult> {
  const { job, probe, kernel, memory } = stage;
  const { sinks, scope } = context;
  const tally = new Tally(job);
  for (const [table, input] of context.tables.entries())
    await makeRepeatable(input, job.tables[table].format, job, scope);
  const bounds = stage.sorts ? await findBounds(job, stage, pool, context) : undefined;
  const partitions = bounds ? KeyRanges.countFor(bounds) : stage.partitions;
  const files: ScratchFile[] = [];
  const closeFiles = () => files.splice(0).map((file) => file.close());
  // The threads must have stopped before their descriptors are closed, and perhaps given to other files.
  scope.deferToLast(closeFiles);
  // Larger blocks make larger pieces, and so fewer reads.
  const blocks = partitions > 256 ? 2 : 1;

  const sides: PartitionedBlock[][] = job.tables.map(() => []);
  for (const table of context.tables.keys()) {
    const setup = () => {
      const file = new ScratchFile(scope.tempFolder());
      return { job, table, partitions, kernel, bounds, file, number: files.push(file) - 1 };
    };
    const read = inBlocksOf(blocks, readOf(job, table, 'partitioning', context));
    await pool.scan({ handler: 'partition', setup, tally, sinks }, read, ({ block }) => sides[table].push(block));
  }

  const held = sides.filter((_, side) => bounds || side !== probe).flat();
  const numbers = Array.from({ length: partitions }, (_, number) => number);
  const most = (size: (block: PartitionedBlock, number: number) => number): number =>
    Math.max(...numbers.map((number) => sum(held.map((block) => size(block, number)))));
  const mostRows = most(({ rowCounts }, number) => rowCounts[number]);
  const mostBytes = most(({ offsets }, number) => offsets[number + 1] - offsets[number]);
  // A key that is part of its row is held a second time, to be compared.
  const need = 2 * mostBytes + mostRows * (bounds ? SORTED_ROW_OVERHEAD : BUILD_ROW_OVERHEAD + MATCH_COUNT_BYTES);
  if (need > Math.max(memory, LEAST_MEMORY)) {
    closeFiles();
    throw new OutOfRoom();
  }

  let done = 0;
  const collect = async (_: Partition, joined: Promise<void>): Promise<void> => {
    await joined;
    scope.progress({ phase: 'joining', done: ++done, total: partitions, unit: 'partitions' });
  };
  const sizes = { files, mostBytes: 2 * need + LEAST_MEMORY, mostRows };
  const joining = need <= LEAST_MEMORY ? pool : pool.within(memory - need, need);
  const morsels = partitionsOf(sides, partitions);
  if (bounds)
    await joining.run({ handler: 'joinRange', setup: () => ({ ...sizes, job }), tally, sinks }, morsels, collect);
  else
    await joining.run(
      { handler: 'joinPartition', setup: () => ({ ...sizes, job, probe, kernel }), tally, sinks },
      morsels,
      collect,
    );
  return { tally };
}

/** Reads the tables through, as a file that is sorted already would mislead a sample of its start. */
async function findBounds(
  job: JoinJob,
  { partitions, kernel }: PartitionStage,
  pool: WorkerPool,
  context: StageContext,
): Promise<ByteText[]> {
  if (partitions === 1) return [];
  const stride = Math.ceil(sum(context.tables.map(expectedSize)) / partitions / SAMPLES_PER_RANGE);
  const sample: ByteText[] = [];
  for (const table of job.tables.keys()) {
    const phase = { setup: () => ({ job, table, kernel, stride }), tally: new Tally(job), sinks: context.sinks };
    const read = inBlocksOf(BLOCKS_PER_MORSEL, readOf(job, table, 'sampling', context));
    await pool.scan({ handler: 'sampleKeys', ...phase }, read, ({ keys }) => {
      for (const key of keys) sample.push(key);
    });
  }
  const each = Math.ceil(sample.length / partitions);
  return [...new Set(sample.sort().filter((_, at) => at % each === each - 1))];
}

function* partitionsOf(sides: PartitionedBlock[][], partitions: number): Generator<Partition> {
  for (let number = 0; number < partitions; number++) {
    const pieceOf = ({ file, position, offsets }: PartitionedBlock): number[] => [
      file,
      position + offsets[number],
      offsets[number + 1] - offsets[number],
    ];
    yield sides.map((blocks) => Float64Array.from(blocks.flatMap(pieceOf)));
  }
}
