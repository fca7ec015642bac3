import type { Scope } from '../../base/scope.js';
import { type Block, LineCounter } from '../../formats/delimited/blocks.js';
import { type TableRead, tableBlocks } from '../../plan/read-table.js';
import type { Tally } from '../../rules/tally.js';
import type { Sinks } from '../outcome.js';
import type { EngineName, ResultOf, Scanned, Setup, TaskOf } from './engines.js';
import { type Collect, inlineLane, type Lane, threadLane } from './worker-handle.js';

/** Tasks given to each lane ahead of the one being written, so that no thread waits for the disk. */
const TASKS_AHEAD = 3;

/** A block that grew to hold a very long row. Several of them at once would fill the memory. */
const isHuge = (task: object): boolean => 'bytes' in task && (task as Block).bytes.length > 1 << 23;

export interface Phase<Name extends EngineName> {
  engine: Name;
  setup(lane: number): Setup<Name>;
  tally: Tally;
  sinks: Sinks;
}

/** Deals tasks round the threads and writes their rows in the tasks' order, so threads never change the bytes. */
export class Lanes {
  private constructor(
    private readonly lanes: Lane[],
    private readonly scope: Scope,
  ) {}

  static async start(threads: number, scope: Scope): Promise<Lanes> {
    const lanes = await Promise.all(Array.from({ length: threads }, () => threadLane(scope)));
    return new Lanes(threads === 0 ? [inlineLane()] : lanes, scope);
  }

  get count(): number {
    return this.lanes.length;
  }

  /** The first lane, and as many more as the spare memory holds. Short of memory, a job is slower but no different. */
  within(spareBytes: number, bytesPerLane: number): Lanes {
    const lanes = this.lanes.filter((_, number) => number * bytesPerLane <= Math.max(spareBytes, 0));
    return new Lanes(lanes, this.scope);
  }

  /** `settle` is called for each task in order, and awaits its result. */
  async run<Name extends EngineName>(
    { engine, setup, tally, sinks }: Phase<Name>,
    tasks: AsyncIterable<TaskOf<Name>> | Iterable<TaskOf<Name>>,
    settle: (task: TaskOf<Name>, result: Promise<ResultOf<Name>>) => Promise<unknown>,
  ): Promise<void> {
    const { lanes, scope } = this;
    for (const [number, lane] of lanes.entries()) lane.start(engine, setup(number));
    const pending: [TaskOf<Name>, Collect][] = [];
    const settleOldest = async (): Promise<void> => {
      scope.signal.throwIfAborted();
      const [[task, collect]] = pending.splice(0, 1);
      await settle(task, collect(({ channel, bytes }) => sinks[channel].write(bytes)) as Promise<ResultOf<Name>>);
    };
    let given = 0;
    for await (const task of tasks) {
      pending.push([task, lanes[given++ % lanes.length].submit(task)]);
      const ahead = isHuge(task) ? 0 : TASKS_AHEAD * lanes.length;
      while (pending.length > ahead) await settleOldest();
    }
    while (pending.length > 0) await settleOldest();
    for (const lane of lanes) tally.merge(await lane.stop());
  }

  /** Runs an engine over a table's blocks, which lie in shared buffers that are used again. */
  async scan<Name extends 'probe' | 'deal'>(
    phase: Phase<Name>,
    read: TableRead,
    onResult?: (result: ResultOf<Name>) => void,
  ) {
    const spare: ArrayBufferLike[] = [];
    const allocate = (size: number): Buffer => {
      const buffer = spare.pop();
      return Buffer.from(buffer && buffer.byteLength >= size ? buffer : new SharedArrayBuffer(size));
    };
    const lines = new LineCounter();
    const blocks = tableBlocks(read, allocate) as AsyncIterable<TaskOf<Name>>;
    await this.run(phase, blocks, async (block: Block, pendingResult) => {
      lines.enter(block);
      const result = await pendingResult.catch((error) => Promise.reject(lines.locate(error)));
      lines.leave((result as Scanned).lines);
      spare.push(block.bytes.buffer);
      onResult?.(result);
    });
  }
}
