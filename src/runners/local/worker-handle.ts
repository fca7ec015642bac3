// A place where an engine runs: a worker thread, or this thread for a job too small to be worth one.
import { setImmediate } from 'node:timers/promises';
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import type { Chunk } from '../../operators/outputs.js';
import { Tally, type TallyData } from '../../rules/tally.js';
import { bundlePath } from '../command.js';
import { type Engine, type EngineName, type Setup, startEngine } from './engines.js';
import { type Order, type Reply, type Ring, SLOT_BYTES, SLOT_COUNT } from './messages.js';

/** Takes a task's chunks in order, and gives its result. A lane's tasks are collected in the order they were given. */
export type Collect = (write: (chunk: Chunk) => Promise<void>) => Promise<unknown>;

export interface Lane {
  start(name: EngineName, setup: Setup<EngineName>): void;
  submit(task: unknown): Collect;
  stop(): Promise<TallyData>;
}

export function inlineLane(): Lane {
  let engine: Engine<unknown, unknown>;
  let tally: Tally;
  return {
    start(name, setup) {
      tally = new Tally(setup.job);
      engine = startEngine(name, setup, tally);
    },
    submit: (task) => async (write) => {
      const chunks = engine(task);
      for (let step = chunks.next(); ; step = chunks.next()) {
        if (step.done) return step.value;
        await write(step.value);
        // A write may finish at once, and signals and timers need their turn.
        await setImmediate();
      }
    },
    stop: async () => tally.toJSON(),
  };
}

export async function threadLane(scope: Scope): Promise<Lane> {
  const { Worker } = await import('node:worker_threads');
  const ring: Ring = {
    slots: new Uint8Array(new SharedArrayBuffer(SLOT_COUNT * SLOT_BYTES)),
    free: new Int32Array(new SharedArrayBuffer(4)).fill(SLOT_COUNT),
  };
  // By default each thread reserves half a gigabyte of addresses for code, which a `ulimit -v` soon runs out of.
  const worker = new Worker(bundlePath('worker.js'), {
    workerData: ring,
    execArgv: [],
    trackUnmanagedFds: false,
    resourceLimits: { codeRangeSizeMb: 32 },
  });
  scope.defer(() => worker.terminate());

  const replies: Reply[] = [];
  let wake = (): void => {};
  const receive = (reply: Reply): void => {
    replies.push(reply);
    wake();
  };
  const died = (cause: string): void =>
    receive({
      fault: {
        code: 'JOB_FAILED',
        reason: `a worker thread ${cause}`,
        remedy: 'Try a lower --memory or fewer --threads.',
      },
    });
  worker.on('message', receive);
  worker.on('error', (error) => died(`failed: ${error.message}`));
  worker.on('exit', () => died('was stopped'));

  const next = async (): Promise<Exclude<Reply, { fault: unknown }>> => {
    while (replies.length === 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    const reply = replies.shift() as Reply;
    if ('fault' in reply) throw JoinError.from(reply.fault);
    return reply;
  };
  const order = (message: Order): void => worker.postMessage(message);

  return {
    start: (name, setup) => order({ start: name, setup }),
    submit(task) {
      order({ task });
      return async (write) => {
        let reply = await next();
        for (; 'channel' in reply; reply = await next()) {
          await write({ channel: reply.channel, bytes: ring.slots.subarray(reply.start, reply.start + reply.length) });
          Atomics.add(ring.free, 0, 1);
          Atomics.notify(ring.free, 0);
        }
        return (reply as { result: unknown }).result;
      };
    },
    async stop() {
      order({ stop: true });
      return ((await next()) as { tally: TallyData }).tally;
    },
  };
}
