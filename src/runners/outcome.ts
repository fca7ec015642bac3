// What a runner is given to write to, and what it gives back.

import { bufferOf } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import { readBlocks } from '../formats/delimited/blocks.js';
import { INNER_FORM } from '../formats/delimited/dialect.js';
import { RowFormatter } from '../formats/delimited/row-formatter.js';
import { OutOfRoom } from '../operators/hash/key-index.js';
import { type Chunk, RESULT } from '../operators/outputs.js';
import type { Plan, Strategy } from '../plan/plan.js';
import type { Job } from '../rules/job.js';
import type { Tally } from '../rules/tally.js';
import type { ByteReader } from '../storage/byte-reader.js';
import type { Sink } from '../storage/sink.js';

export interface Outcome {
  tally: Tally;
  /** The keys of one cycle, from a name back to itself. */
  cycle?: ByteText[];
  rounds?: number;
}

/** By channel: the result, then each table's unmatched rows. */
export type Sinks = Sink[];

export async function writeChunks(chunks: Iterable<Chunk>, sinks: Sinks): Promise<void> {
  for (const { channel, bytes } of chunks) await sinks[channel].write(bytes);
}

export async function copyTo(sink: Sink, reader: ByteReader): Promise<void> {
  try {
    for await (const chunk of reader.chunks()) await sink.write(chunk);
  } finally {
    await reader.close();
  }
}

/** The same job with its result left in the inner form, for the driver to work on further. */
export const unformatted = <Kind extends Job>(job: Kind): Kind => ({
  ...job,
  formats: [null, ...job.formats.slice(1)],
});

/** Writes rows that are in the inner form as the job's result. */
export async function formatTo(sink: Sink, reader: ByteReader, job: Job): Promise<void> {
  const formatter = new RowFormatter(job.formats[RESULT], job.rules.escaped ?? false);
  for await (const { bytes } of readBlocks(reader, INNER_FORM, { ...job, maxRowBytes: Infinity })) {
    if (bytes.length > 0) await sink.write(formatter.format(bufferOf(bytes)));
  }
}

/** A strategy runs out of room before it has written anything, so the next one starts afresh. */
export async function tryInTurn(
  plan: Plan,
  notes: string[],
  attempt: (strategy: Strategy) => Promise<Outcome>,
): Promise<Outcome> {
  for (let index = 0; ; index++) {
    try {
      return await attempt(plan.strategies[index]);
    } catch (error) {
      if (!(error instanceof OutOfRoom)) throw error;
      notes.push(
        `The ${plan.strategies[index]} strategy outgrew its memory, so ${plan.strategies[index + 1]} took over.`,
      );
    }
  }
}
