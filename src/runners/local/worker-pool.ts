import { HUGE_BYTES } from '../../base/garbage.js';
import type { Scope } from '../../base/scope.js';
import { type Allocate, type Block, LineCounter } from '../../formats/blocks.js';
import { seeks } from '../../formats/registry.js';
import type { Heap } from '../../kernel/heap.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import type { TableBlock } from '../../operators/task.js';
import { tableBlocks } from '../../plan/read-table.js';
import type { Tally } from '../../rules/tally.js';
import type { Sink } from '../../storage/sink.js';
import type { StageRead } from '../runner.js';
import type { BlockBuffers } from './block-buffers.js';
import type { MorselOf, MorselResult, ResultOf, Setup, TaskName } from './tasks.js';
import type { Collect, Worker } from './worker-handle.js';

/**
 * The number of work units that each worker is given ahead of the one being written, so that no thread waits for the
 * disk.
 */
const MORSELS_AHEAD = 2;

/** A work unit of more than this many bytes counts as large, and each worker is given only one such work unit ahead. */
const LARGE_BYTES = 6 << 20;

/** A thread that works on a large work unit needs about this many times the work unit's size in memory. */
const LARGE_COST = 4;

/**
 * The size above which a block counts as huge in a format such as Parquet. It is higher than for text, because such a
 * block is a row group, which is normally large.
 */
const HUGE_ROW_GROUP_BYTES = 4 * HUGE_BYTES;

/**
 * A work unit that is one block of a table. If it is larger than `hugeBytes`, it is processed alone, to save memory.
 */
interface BlockMorsel extends TableBlock {
  hugeBytes: number;
}

const bytesOf = (morsel: object): number => ('bytes' in morsel ? (morsel as Block).bytes.length : 0);

/**
 * Says whether a work unit is so large that several at once would fill the memory, as is a block with a very long row
 * or an unusually large row group.
 */
const isHuge = (morsel: object): boolean =>
  bytesOf(morsel) > ((morsel as Partial<BlockMorsel>).hugeBytes ?? HUGE_BYTES);

/**
 * The usual number of blocks in a work unit. Handing out a work unit wakes several threads, which costs as much as
 * scanning a fifth of a block.
 */
export const BLOCKS_PER_MORSEL = 4;

/**
 * Returns a copy of the settings for reading a table, with the block size multiplied by `count`. Each block becomes one
 * work unit.
 */
export function inBlocksOf(count: number, read: StageRead): StageRead {
  const { maxRowBytes, tuning } = read.sizes;
  return { ...read, sizes: { maxRowBytes, tuning: { ...tuning, blockBytes: Math.ceil(count * tuning.blockBytes) } } };
}

export interface Phase<Name extends TaskName> {
  task: Name;
  setup(thread: number): Setup<Name>;
  tally: Tally;
  sinks: Sink[];
}

/**
 * Hands units of work (called morsels) to the workers in turn, and writes their rows in the order of the work units, so
 * that the output is the same for any number of threads.
 */
export class WorkerPool {
  constructor(
    private readonly workers: Worker[],
    private readonly scope: Scope,
    private readonly buffers: BlockBuffers,
    /** The memory that the stage has beside the tables that it holds. */
    private readonly spareBytes: number,
  ) {}

  get size(): number {
    return this.workers.length;
  }

  /** Returns a pool of the first `count` workers, which always has at least one. */
  atMost(count: number): WorkerPool {
    return new WorkerPool(this.workers.slice(0, Math.max(count, 1)), this.scope, this.buffers, this.spareBytes);
  }

  /**
   * Returns a pool with no more workers than the shared heap has scratch areas for the WebAssembly kernel, since each
   * worker needs an area of its own.
   */
  withAreaIn(heap: Heap): WorkerPool {
    return this.atMost(heap.kernel.areas);
  }

  /** Runs a task on the given work units. `onResult` is called with the result of each, in the work units' order. */
  run<Name extends TaskName>(
    phase: Phase<Name>,
    morsels: AsyncIterable<MorselOf<Name>> | Iterable<MorselOf<Name>>,
    onResult?: (result: ResultOf<Name>, morsel: MorselOf<Name>) => unknown,
  ): Promise<void> {
    return this.dispatch(phase, morsels, async (morsel, pending) => {
      const { result } = await pending;
      await onResult?.(result as ResultOf<Name>, morsel);
    });
  }

  /** Runs a task whose work units are the blocks of these tables. */
  async scan<Name extends TaskName>(
    phase: Phase<Name>,
    reads: StageRead[],
    onResult?: (result: ResultOf<Name>) => void,
  ): Promise<void> {
    const { buffers } = this;
    const counter = new LineCounter();
    const blocks = blocksOf(reads, buffers.allocate);
    try {
      await this.dispatch(phase, blocks, async (block, pending) => {
        counter.enter(block);
        const { result, lines } = await pending.catch((error) => Promise.reject(counter.locate(error)));
        counter.leave(lines);
        buffers.recycle(block.bytes.buffer);
        onResult?.(result as ResultOf<Name>);
      });
    } catch (error) {
      // The reader is stopped here. It would otherwise go on reading ahead, and reporting its progress, while the next
      // strategy runs.
      const isRepeatable = reads.every(({ input }) => input.sources.every(({ repeatable }) => repeatable));
      if (error instanceof OutOfRoom && isRepeatable) await blocks.return(undefined);
      throw error;
    }
  }

  private async dispatch<Name extends TaskName, Morsel extends object>(
    { task, setup, tally, sinks }: Phase<Name>,
    morsels: AsyncIterable<Morsel> | Iterable<Morsel>,
    collect: (morsel: Morsel, result: Promise<MorselResult>) => Promise<void>,
  ): Promise<void> {
    const { scope, workers } = this;
    scope.signal.throwIfAborted();
    for (const [thread, worker] of workers.entries()) worker.start(task, setup(thread));
    const pending: [Morsel, Collect][] = [];
    const collectOldest = async (): Promise<void> => {
      scope.signal.throwIfAborted();
      const [[morsel, chunks]] = pending.splice(0, 1);
      await collect(
        morsel,
        chunks(({ channel, bytes }) => sinks[channel].write(bytes)),
      );
    };
    let [turn, lastBytes] = [-1, 0];
    for await (const morsel of readAhead(morsels)) {
      // Large work units go to only as many threads as fit in the spare memory, so that the other threads need not grow
      // their buffers.
      const isLarge = bytesOf(morsel) > LARGE_BYTES;
      const fitting = isLarge ? Math.floor(this.spareBytes / (LARGE_COST * bytesOf(morsel))) : Infinity;
      const threads = isHuge(morsel) ? 1 : Math.min(Math.max(fitting, 1), workers.length);
      // Work units go to the threads in rotation, but a small one does not advance the rotation. A file or a row group
      // often ends in a small work unit, and one thread could otherwise get all the large ones.
      if (bytesOf(morsel) >= lastBytes / 2) turn++;
      lastBytes = bytesOf(morsel);
      pending.push([morsel, workers[turn % threads].submit(morsel)]);
      const ahead = isHuge(morsel) ? 0 : (isLarge ? 1 : MORSELS_AHEAD) * threads;
      while (pending.length > ahead) await collectOldest();
    }
    while (pending.length > 0) await collectOldest();
    for (const counted of await Promise.all(workers.map((worker) => worker.stop()))) tally.merge(counted);
  }
}

/** The rows of each block are numbered from a multiple of this number, which is more rows than any block has. */
const BLOCK_ROWS = 2 ** 28;

async function* blocksOf(reads: StageRead[], allocate: Allocate): AsyncGenerator<BlockMorsel> {
  for (const read of reads) {
    const hugeBytes = seeks(read.format) ? HUGE_ROW_GROUP_BYTES : HUGE_BYTES;
    let number = 0;
    for await (const block of tableBlocks(read, allocate))
      yield { ...block, table: read.table, firstRow: BLOCK_ROWS * number++, hugeBytes };
  }
}

/**
 * Yields the work units, and asks for each next one before it yields the current one, so that reading goes on while
 * rows are written.
 */
async function* readAhead<Morsel extends object>(
  morsels: AsyncIterable<Morsel> | Iterable<Morsel>,
): AsyncGenerator<Morsel> {
  const source = (async function* () {
    yield* morsels;
  })();
  try {
    for (let step = await source.next(); !step.done; ) {
      const ahead = isHuge(step.value) ? undefined : source.next();
      ahead?.catch(() => {});
      yield step.value;
      step = await (ahead ?? source.next());
    }
  } finally {
    // Closing the source is not awaited, because it may be stuck in a read of a pipe that has stalled.
    source.return().catch(() => {});
  }
}
