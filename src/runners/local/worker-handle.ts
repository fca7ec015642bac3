// The two kinds of worker that can run a task: a worker thread, and the driver's own thread for a job that is too small
// to be worth starting one.

import { on } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { asJoinError, JoinError } from '../../base/errors.js';
import { OutOfRoom } from '../../operators/out-of-room.js';
import type { Chunk } from '../../operators/outputs.js';
import type { TallyData } from '../../rules/tally.js';
import { bundlePath } from '../command.js';
import { type Message, type Reply, RING_SLOT_BYTES, RING_SLOTS, type Ring } from './messages.js';
import type { MorselResult, Setup, TaskName } from './tasks.js';
import { RunningTask } from './tasks.js';

/**
 * Passes a work unit's output chunks to `write` in order, and returns its result. A worker's work units must be
 * collected in the order in which they were submitted.
 */
export type Collect = (write: (chunk: Chunk) => Promise<void>) => Promise<MorselResult>;

export interface Worker {
  start(name: TaskName, setup: Setup<TaskName>): void;
  submit(morsel: unknown): Collect;
  /** Ends the worker's task, and returns its tally. */
  stop(): Promise<TallyData>;
}

export interface Thread extends Worker {
  collectGarbage(): Promise<unknown>;
  terminate(): Promise<unknown>;
}

export function inlineWorker(): Worker {
  let task: RunningTask;
  return {
    start(name, setup) {
      task = new RunningTask(name, setup);
    },
    submit: (morsel) => async (write) => {
      const chunks = task.run(morsel);
      for (let step = chunks.next(); ; step = chunks.next()) {
        if (step.done) return step.value;
        await write(step.value);
        // A write may finish without ever yielding to the event loop, so the loop yields here to let signal handlers
        // and timers run.
        await setImmediate();
      }
    },
    stop: async () => task.tally.toJSON(),
  };
}

export async function threadWorker(): Promise<Thread> {
  const { Worker: NodeWorker } = await import('node:worker_threads');
  const ring: Ring = {
    slots: new Uint8Array(new SharedArrayBuffer(RING_SLOTS * RING_SLOT_BYTES)),
    free: new Int32Array(new SharedArrayBuffer(4)).fill(RING_SLOTS),
  };
  // The thread's code range is limited, because by default it reserves half a gigabyte of address space, which soon
  // exhausts a `ulimit -v`.
  const thread = new NodeWorker(bundlePath('worker.js'), {
    workerData: ring,
    execArgv: [],
    trackUnmanagedFds: false,
    resourceLimits: { codeRangeSizeMb: 32, maxYoungGenerationSizeMb: 12 },
  });
  const replies = on(thread, 'message', { close: ['exit'] } as object);
  const send = (message: Message): void => thread.postMessage(message);

  const next = async (): Promise<Exclude<Reply, { fault: unknown } | { outOfRoom: true }>> => {
    const { done, value } = await replies
      .next()
      .catch((error) => Promise.reject(asJoinError(error, 'a worker thread')));
    if (done)
      throw new JoinError('JOB_FAILED', 'a worker thread was stopped', 'Try a lower --memory or fewer --threads.');
    const [reply] = value as [Reply];
    if ('fault' in reply) throw JoinError.from(reply.fault);
    if ('outOfRoom' in reply) throw new OutOfRoom();
    return reply;
  };

  return {
    start: (name, setup) => send({ start: name, setup }),
    submit(morsel) {
      send({ morsel });
      return async (write) => {
        let reply = await next();
        for (; 'channel' in reply; reply = await next()) {
          await write({ channel: reply.channel, bytes: ring.slots.subarray(reply.start, reply.start + reply.length) });
          Atomics.add(ring.free, 0, 1);
          Atomics.notify(ring.free, 0);
        }
        return reply as MorselResult;
      };
    },
    async stop() {
      send({ stop: true });
      return ((await next()) as { tally: TallyData }).tally;
    },
    collectGarbage() {
      send({ collectGarbage: true });
      return next();
    },
    terminate: () => thread.terminate(),
  };
}
