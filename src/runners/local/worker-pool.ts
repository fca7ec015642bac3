import { HUGE_BYTES } from '../../base/garbage.js';
import type { Scope } from '../../base/scope.js';
import { type Allocate, type Block, LineCounter } from '../../formats/blocks.js';
import type { Heap } from '../../kernel/heap.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import { type TableRead, tableBlocks } from '../../plan/read-table.js';
import type { Tally } from '../../rules/tally.js';
import type { Sink } from '../../storage/sink.js';
import { threadsThatFit } from './address-space.js';
import type { Scanned } from './handler.js';
import type { HandlerName, MorselOf, ResultOf, Setup } from './handlers.js';
import { type Collect, inlineWorker, threadWorker, type Worker } from './workers.js';

/** Morsels given to each worker ahead of the one being written, so that no thread waits for the disk. */
const MORSELS_AHEAD = 2;

/** Of morsels past this size, each worker is given only one ahead. */
const LARGE_BYTES = 6 << 20;

const bytesOf = (morsel: object): number => ('bytes' in morsel ? (morsel as Block).bytes.length : 0);

/** A block that grew to hold a very long row, or a row group far past the usual. Several at once would fill the memory. */
const isHuge = (morsel: object): boolean => bytesOf(morsel) > ('detail' in morsel ? 4 : 1) * HUGE_BYTES;

/** Each morsel wakes several threads, which costs as much as scanning a fifth of a block. */
export const BLOCKS_PER_MORSEL = 4;

/** Makes each morsel as large as so many of the usual blocks. */
export function inBlocksOf(count: number, read: TableRead): TableRead {
  const { maxRowBytes, tuning } = read.sizes;
  return { ...read, sizes: { maxRowBytes, tuning: { ...tuning, blockBytes: count * tuning.blockBytes } } };
}

export interface Phase<Name extends HandlerName> {
  handler: Name;
  setup(thread: number): Setup<Name>;
  tally: Tally;
  sinks: Sink[];
}

/** Gives morsels to the workers in turn and writes their rows in the morsels' order, so threads never change the bytes. */
export class WorkerPool {
  private constructor(
    private readonly workers: Worker[],
    private readonly scope: Scope,
    private readonly buffers: BlockBuffers,
  ) {}

  static async start(threads: number, scope: Scope): Promise<WorkerPool> {
    const workers: Worker[] = [];
    const count = threads && Math.min(threads, threadsThatFit());
    const pool = new WorkerPool(workers, scope, new BlockBuffers(count > 0));
    scope.defer(() => pool.terminate());
    for (let left = count; left > 0; left--) {
      const worker = await threadWorker();
      workers.push(worker);
      if (scope.signal.aborted) await pool.terminate();
    }
    if (workers.length === 0) workers.push(inlineWorker());
    return pool;
  }

  get size(): number {
    return this.workers.length;
  }

  /** At least one worker. Short of memory, a job is slower but no different. */
  atMost(count: number): WorkerPool {
    return new WorkerPool(this.workers.slice(0, Math.max(count, 1)), this.scope, this.buffers);
  }

  /** The workers for whose kernels the heap has room. */
  withAreaIn(heap: Heap): WorkerPool {
    return this.atMost(heap.kernel?.areas ?? this.size);
  }

  /** The first worker, and as many more as the spare memory holds. */
  within(spareBytes: number, bytesEach: number): WorkerPool {
    return this.atMost(1 + Math.floor(spareBytes / Math.max(bytesEach, 1)));
  }

  async terminate(): Promise<void> {
    await Promise.all(this.workers.splice(0).map((worker) => worker.terminate()));
  }

  /** `collect` is called for each morsel in order, and awaits its result. */
  async run<Name extends HandlerName>(
    { handler, setup, tally, sinks }: Phase<Name>,
    morsels: AsyncIterable<MorselOf<Name>> | Iterable<MorselOf<Name>>,
    collect: (morsel: MorselOf<Name>, result: Promise<ResultOf<Name>>) => Promise<unknown> = (_, result) => result,
  ): Promise<void> {
    const { scope } = this;
    const workers = [...this.workers];
    scope.signal.throwIfAborted();
    for (const [thread, worker] of workers.entries()) worker.start(handler, setup(thread));
    const pending: [MorselOf<Name>, Collect][] = [];
    const collectOldest = async (): Promise<void> => {
      scope.signal.throwIfAborted();
      const [[morsel, chunks]] = pending.splice(0, 1);
      await collect(morsel, chunks(({ channel, bytes }) => sinks[channel].write(bytes)) as Promise<ResultOf<Name>>);
    };
    let given = 0;
    for await (const morsel of readAhead(morsels)) {
      // Huge morsels go one at a time, so only one thread need grow its buffers for them.
      pending.push([morsel, workers[isHuge(morsel) ? 0 : given++ % workers.length].submit(morsel)]);
      const ahead = isHuge(morsel) ? 0 : (bytesOf(morsel) > LARGE_BYTES ? 1 : MORSELS_AHEAD) * workers.length;
      while (pending.length > ahead) await collectOldest();
    }
    while (pending.length > 0) await collectOldest();
    for (const counted of await Promise.all(workers.map((worker) => worker.stop()))) tally.merge(counted);
  }

  /** Runs a handler whose morsels are a table's blocks. */
  async scan<Name extends HandlerName>(
    phase: Phase<Name>,
    read: TableRead,
    onResult?: (result: ResultOf<Name>) => void,
  ): Promise<void> {
    const { buffers } = this;
    const lines = new LineCounter();
    const blocks = numbered(tableBlocks(read, buffers.allocate));
    try {
      await this.run(phase, blocks as AsyncIterable<MorselOf<Name>>, async (morsel, pendingResult) => {
        const block = morsel as Block;
        lines.enter(block);
        const result = await pendingResult.catch((error) => Promise.reject(lines.locate(error)));
        lines.leave((result as Scanned).lines);
        buffers.recycle(block.bytes.buffer);
        onResult?.(result);
      });
    } catch (error) {
      // The read ahead would otherwise go on, and report its progress, beside the strategy that takes over.
      if (error instanceof OutOfRoom && read.input.sources.every(({ repeatable }) => repeatable)) {
        await blocks.return(undefined);
      }
      throw error;
    }
  }
}

/** A block's number is its place in its scan, from 0. */
export type NumberedBlock = Block & { number: number };

async function* numbered(blocks: AsyncIterable<Block>): AsyncGenerator<NumberedBlock> {
  let number = 0;
  for await (const block of blocks) yield { ...block, number: number++ };
}

const SMALLEST_BUFFER = 1 << 12;

/** The buffers that blocks lie in. Shared memory is slow to get and to give back, so only threads have it. */
class BlockBuffers {
  private readonly spare: ArrayBufferLike[] = [];

  constructor(private readonly isShared: boolean) {}

  readonly allocate: Allocate = (size) => {
    const buffer = this.spare.pop();
    if (buffer && buffer.byteLength >= size) return Buffer.from(buffer);
    const length = Math.max(size, SMALLEST_BUFFER);
    return this.isShared ? Buffer.from(new SharedArrayBuffer(length)) : Buffer.allocUnsafeSlow(length);
  };

  recycle(buffer: ArrayBufferLike): void {
    this.spare.push(buffer);
  }
}

/** Asks for the next morsel before it gives one, so that reading goes on while rows are written. */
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
    // It does not wait, as a pipe may have stalled.
    source.return().catch(() => {});
  }
}
