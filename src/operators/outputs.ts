import { ByteBuffer } from '../base/byte-buffer.js';
import { findByte, LF } from '../base/bytes.js';
import { FIELD_SEPARATOR } from '../base/escapes.js';
import { formatOf } from '../formats/formats.js';
import type { Kernel } from '../kernel/kernel.js';
import type { RowSample } from '../rules/row-sample.js';
import type { Tally } from '../rules/tally.js';
import { countUnmatchedGroup } from './aggregate/unmatched-groups.js';
import type { Finisher } from './computing/computing.js';
import type { Job } from './job.js';

/**
 * The number of the result's channel. A channel is one output of a job, and the next ones hold each table's unmatched
 * rows.
 */
export const RESULT = 0;

/**
 * Some rows for one channel, in that output's format. The bytes are valid only until the generator that yielded them is
 * resumed.
 */
export interface Chunk {
  channel: number;
  bytes: Uint8Array;
}

export const NO_CHUNKS: readonly Chunk[] = [];

/**
 * The buffers into which a join writes its rows. They are drained in chunks, so that no result has to fit in memory.
 */
export class Outputs {
  /**
   * The buffer to which the join appends its result rows. If there is a kernel, this is the kernel's own output buffer.
   */
  readonly result: ByteBuffer;
  private readonly buffers: ByteBuffer[];
  private readonly writers: ((rows: Buffer) => Buffer)[];
  private readonly rowSamples: RowSample[];
  /**
   * The steps that filter, compute or group the result's rows. They run one after another, before the writer gets them.
   */
  private readonly finishers: Finisher[];
  private unmatchedBytes = 0;

  constructor(
    private readonly job: Job,
    private readonly tally: Tally,
    kernel?: Kernel,
  ) {
    const result = kernel?.output ?? new ByteBuffer();
    this.result = result;
    const { counts, rowSamples } = tally;
    const spellings = [job.spelling, ...job.tables.map(({ fields }) => fields.at(-1)?.spelling ?? job.spelling)];
    this.rowSamples = rowSamples;
    this.buffers = job.outputs.map((_, channel) => (channel === RESULT ? result : new ByteBuffer()));
    const isFinished = job.update ?? job.finish ?? job.groupings?.[0];
    this.finishers = isFinished
      ? (require('./finishers.js') as typeof import('./finishers.js')).finishersOf(job, counts, kernel)
      : [];
    this.writers = job.outputs.map((format, channel) =>
      formatOf(format).writer(spellings[channel], counts.escapes[channel]),
    );
  }

  get full(): boolean {
    return this.result.length + this.unmatchedBytes >= this.job.tuning.chunkBytes;
  }

  saveUnmatched(table: number, view: DataView, start: number, end: number): void {
    let from = start;
    for (let field = this.job.tables[table].fields.length; field > 1; field--) {
      from = findByte(FIELD_SEPARATOR, view, from, end) + 1;
    }
    const { samplesUnmatched, grouping } = this.job.tables[table];
    if (grouping) {
      countUnmatchedGroup(this.tally, view, from, end);
      return;
    }
    if (samplesUnmatched) this.rowSamples[table].offer(view, from, end);
    if (samplesUnmatched === 'only') return;
    this.buffers[table + 1].appendClosed(view, from, end, LF);
    this.unmatchedBytes += end - from + 1;
  }

  /**
   * Yields the rows that have been gathered. With `isMidway`, the caller promises to call again, so a step that groups
   * the rows may keep its partial groups till then.
   */
  *drain(isMidway = false): Generator<Chunk> {
    this.unmatchedBytes = 0;
    for (const [channel, buffer] of this.buffers.entries()) {
      if (buffer.length === 0) continue;
      let rows = buffer.take();
      if (channel === RESULT) for (const finisher of this.finishers) rows = finisher.take(rows);
      if (rows.length > 0) yield { channel, bytes: this.writers[channel](rows) };
    }
    const held = isMidway ? undefined : this.finishers.at(-1)?.flush();
    if (held?.length) yield { channel: RESULT, bytes: this.writers[RESULT](held) };
  }
}
