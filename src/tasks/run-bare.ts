// Runs a mapper or a reducer that a user has started directly, in a pipe or under `hadoop jar`, without mrjoin's
// driver.

import { pipeline } from 'node:stream/promises';
import { objectTransform } from 'through2';
import { hasSmallReservations, SMALL_RESERVATIONS } from '../base/address-limit.js';
import { Kernel } from '../kernel/kernel.js';
import type { Chunk } from '../operators/outputs.js';
import type { Task } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';
import { streamSink } from '../storage/sink.js';
import { heartbeat, inTask, reportCounters } from './hadoop-env.js';

/** Streams the inputs through the task to standard output. */
export async function runBare<Input>(task: Task<Input>, inputs: AsyncIterable<Input>, tally: Tally): Promise<void> {
  const stdout = streamSink(process.stdout, 'standard output');
  const write = async (chunks: Iterable<Chunk>): Promise<void> => {
    for (const { bytes } of chunks) {
      await stdout.write(bytes);
      heartbeat('writing rows');
    }
  };
  // This transform stream takes no new input until it has finished with the previous one, so that input's buffer can
  // safely be reused.
  const transform = objectTransform({ highWaterMark: 1 }, (input: Input, _, done) => {
    (async () => write(task.take(input) ?? []))().then(() => done(), done);
  });
  await pipeline(inputs, transform.resume());
  await write(task.flush?.() ?? []);
  reportCounters(tally.counts);
}

/**
 * Returns a kernel for a mapper or a reducer that a user runs directly, or undefined if it cannot have the address
 * space. These programs have to work without one, as the user chooses Node's flags.
 */
export function bareKernel(program: string, arenaBytes = 0): Kernel | undefined {
  // Without Node's flag for small reservations, the kernel would reserve 10 GB of virtual memory, which YARN may count
  // against the task.
  if (inTask() && !hasSmallReservations()) return undefined;
  try {
    return Kernel.withOwnHeap(arenaBytes);
  } catch {
    console.error(
      `${program}: running more slowly, without the WebAssembly kernel. Set NODE_OPTIONS=${SMALL_RESERVATIONS}.`,
    );
    return undefined;
  }
}
