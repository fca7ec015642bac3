// Runs a task in a mapper or a reducer that the driver started. All of its output goes to the Java adapter, which
// writes the files and numbers them by task.

import { LineCounter } from '../formats/blocks.js';
import { assembled } from '../formats/formats.js';
import type { Chunk } from '../operators/outputs.js';
import { RESULT } from '../operators/outputs.js';
import type { Task } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';
import type { ClosableSink } from '../storage/sink.js';
import { heartbeat, reportCounters } from './hadoop-env.js';
import { send } from './hadoop-streams.js';
import { channelFile, type PartFile, SIDE_FOLDER } from './side-files.js';

/**
 * Runs a task on all its inputs, and returns its result. The channels in `parts` are written as finished part files,
 * and the others as side files for the driver.
 */
export async function runTask<Input extends object>(
  role: 'map' | 'reduce',
  task: Task<Input, unknown>,
  inputs: AsyncIterable<Input> | Iterable<Input>,
  tally: Tally,
  parts: Map<number, PartFile>,
): Promise<unknown> {
  const sinks = new Map<number, ClosableSink>();
  const sinkOf = (channel: number): ClosableSink => {
    const part = parts.get(channel);
    const write = async (bytes: Uint8Array) =>
      send(part?.name() ?? `${SIDE_FOLDER}/${channelFile(channel)}-${role}`, bytes);
    const sink = part ? assembled({ write }, part.format) : { write, close: async () => {} };
    sinks.set(channel, sink);
    return sink;
  };
  const write = async (chunks: Iterable<Chunk>): Promise<void> => {
    for (const { channel, bytes } of chunks) {
      await (sinks.get(channel) ?? sinkOf(channel)).write(bytes);
      heartbeat('writing rows');
    }
  };

  const lines = new LineCounter();
  for await (const input of inputs) {
    lines.enter(input);
    try {
      await write(task.take(input) ?? []);
    } catch (error) {
      throw lines.locate(error);
    }
    lines.leave(task.lines?.() ?? 0);
  }
  await write(task.flush?.() ?? []);
  const result = task.result?.();
  reportCounters(tally.counts);
  const part = parts.get(RESULT);
  if (part) {
    // A task writes its part file even if it has no rows, as it would in any other Hadoop job.
    send(part.name());
    if (!sinks.has(RESULT)) sinkOf(RESULT);
  }
  for (const sink of sinks.values()) await sink.close();
  return result;
}
