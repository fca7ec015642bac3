import { ByteBuffer } from '../base/byte-buffer.js';
import { LF } from '../base/bytes.js';
import { RowFormatter } from '../formats/delimited/row-formatter.js';
import type { Job } from '../rules/job.js';

export const RESULT = 0;
export const unmatchedChannel = (table: number): number => table + 1;

/** Formatted rows for the result or for an unmatched file. Valid until its generator goes on. */
export interface Chunk {
  channel: number;
  bytes: Uint8Array;
}

/** Where a join writes its rows, to be handed on in chunks so that no result has to fit in memory. */
export class Outputs {
  readonly result: ByteBuffer;
  private readonly buffers: ByteBuffer[];
  private readonly formatters: RowFormatter[];
  private readonly chunkBytes: number;
  private unmatchedBytes = 0;

  constructor({ formats, rules, tuning }: Job, result = new ByteBuffer()) {
    this.buffers = formats.map((_, channel) => (channel === RESULT ? result : new ByteBuffer()));
    this.formatters = formats.map((delimiter) => new RowFormatter(delimiter, rules.escaped ?? false));
    this.result = this.buffers[RESULT];
    this.chunkBytes = tuning.chunkBytes;
  }

  get full(): boolean {
    return this.result.length + this.unmatchedBytes >= this.chunkBytes;
  }

  saveUnmatched(table: number, view: DataView, start: number, end: number): void {
    this.buffers[unmatchedChannel(table)].appendClosed(view, start, end, LF);
    this.unmatchedBytes += end - start + 1;
  }

  *drain(): Generator<Chunk> {
    this.unmatchedBytes = 0;
    for (const [channel, buffer] of this.buffers.entries()) {
      if (buffer.length > 0) yield { channel, bytes: this.formatters[channel].format(buffer.take()) };
    }
  }
}
