import { pipeline } from 'node:stream/promises';
import { objectTransform } from 'through2';
import { type Chunk, RESULT } from '../operators/outputs.js';
import type { Tally } from '../rules/tally.js';
import { streamSink } from '../storage/sink.js';
import { countBytes, tellProgress } from './progress.js';
import { attemptFolder, channelFile, NOTES, type Notes, SIDE_FOLDER, SideFiles } from './side-files.js';
import { heartbeat, property, reportCounters } from './task.js';
import type { TaskSpec } from './task-spec.js';

/** A mapper's or a reducer's work. Chunks come lazily, so one block may give any amount of output. */
export interface Work<Input> {
  readonly tally: Tally;
  take(input: Input): Iterable<Chunk>;
  finish(): Iterable<Chunk>;
  packMatchCounts?(): string;
}

/** Runs the work on its input, and sends each chunk, the counters and the notes where they belong. */
export async function runTask<Input>(
  role: 'map' | 'reduce',
  inputs: AsyncIterable<Input>,
  work: Work<Input>,
  spec?: TaskSpec,
) {
  const stdout = streamSink(process.stdout, 'standard output');
  const sideFiles = new SideFiles(
    spec?.folders ? `${role[0]}-${property('mapreduce.task.partition')?.padStart(5, '0')}` : role,
  );
  const givesResult = role === 'reduce' || spec?.buildFile !== undefined || spec?.finishes;
  const sinkOf = (channel: number) =>
    channel === RESULT && !(givesResult && spec?.resultAsSideFile) ? stdout : sideFiles.sink(channelFile(channel));
  const write = async (chunks: Iterable<Chunk>): Promise<void> => {
    for (const { channel, bytes } of chunks) {
      await sinkOf(channel).write(bytes);
      countBytes('written', bytes.length);
      heartbeat('writing rows');
    }
  };

  if (spec) {
    for await (const input of inputs) await write(work.take(input));
  } else {
    const transform = objectTransform({ highWaterMark: 2 }, (input: Input, _, done) => done(null, work.take(input)));
    await pipeline(inputs, transform, async (batches: AsyncIterable<Iterable<Chunk>>) => {
      for await (const chunks of batches) await write(chunks);
    });
  }
  await write(work.finish());
  tellProgress();

  reportCounters(work.tally.counts);
  // On Hadoop the counts travel as counters, so notes are sent only when they hold more than that.
  const hasMore = work.packMatchCounts !== undefined || (role === 'reduce' && spec?.job.diagnose);
  if (spec?.folders ? hasMore : process.env[SIDE_FOLDER] !== undefined && !spec?.finishes) {
    const notes: Notes = { ...work.tally.toJSON(), matchCounts: work.packMatchCounts?.() };
    await sideFiles.sink(NOTES).write(Buffer.from(`${JSON.stringify(notes)}\n`));
  }
  await sideFiles.close(spec?.folders && attemptFolder(spec.folders.output));
}
