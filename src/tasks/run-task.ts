import { pipeline } from 'node:stream/promises';
import { objectTransform } from 'through2';
import { type Chunk, RESULT } from '../operators/outputs.js';
import type { Tally } from '../rules/tally.js';
import { countBytes, tellProgress } from './progress.js';
import { channelFile, hadoopOutput, localOutput, MATCH_COUNTS, NOTES, type Role } from './side-files.js';
import { heartbeat, reportCounters } from './task.js';
import type { TaskSpec } from './task-spec.js';

/** A mapper's or a reducer's work. Chunks come lazily, so one block may give any amount of output. */
export interface Work<Input> {
  readonly tally: Tally;
  take(input: Input): Iterable<Chunk>;
  finish(): Iterable<Chunk>;
  packMatchCounts?(): string;
}

export const isMapOnly = (spec?: TaskSpec): boolean =>
  spec !== undefined && (spec.buildFile !== undefined || Boolean(spec.finishes) || 'survey' in spec);

/** Runs the work on its input, and sends each chunk, the counters and the notes where they belong. */
export async function runTask<Input>(
  role: Role,
  inputs: AsyncIterable<Input> | Input[],
  work: Work<Input>,
  spec?: TaskSpec,
) {
  const givesResult = role === (isMapOnly(spec) ? 'map' : 'reduce');
  const output = spec?.onHadoop
    ? hadoopOutput(role, spec.blocks ? 'record' : 'shuffle', givesResult ? spec.job.outputs[RESULT] : undefined)
    : localOutput(role, !spec?.finishes);
  const rows = givesResult ? output.result : output.shuffle;
  const write = async (chunks: Iterable<Chunk>): Promise<void> => {
    for (const { channel, bytes } of chunks) {
      await (channel === RESULT ? rows : output.sideFile(channelFile(channel))).write(bytes);
      countBytes('written', bytes.length);
      heartbeat('writing rows');
    }
  };

  if (spec) {
    for await (const input of inputs) await write(work.take(input));
  } else {
    // It asks for no input before it is done with the last, whose buffer may be used again.
    const transform = objectTransform({ highWaterMark: 1 }, (input: Input, _, done) => {
      (async () => write(work.take(input)))().then(() => done(), done);
    });
    await pipeline(inputs, transform.resume());
  }
  await write(work.finish());
  tellProgress();

  if (spec?.matchCounts) {
    const sink = role === 'map' && spec.matchCounts === 'summed' ? output.shuffle : output.sideFile(MATCH_COUNTS);
    await sink.write(Buffer.from(`${work.packMatchCounts?.()}\n`, 'latin1'));
  }
  reportCounters(work.tally.counts);
  if (output.takesNotes) await output.sideFile(NOTES).write(Buffer.from(`${JSON.stringify(work.tally)}\n`));
  await output.close();
}
