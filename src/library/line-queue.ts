import { LF } from '../base/bytes.js';
import type { RowReceiver } from '../runners/execute.js';

/**
 * The size of a batch of lines. The objects made from a batch this small are freed by V8's quick young-generation
 * collections, while those of a larger batch would pile up in its old space.
 */
const BATCH_BYTES = 1 << 14;

/** Hands a running job's result to its caller in batches of whole lines. The job waits while the caller works on one. */
export class LineQueue implements RowReceiver {
  /** The start of a row that the last chunks left unfinished, since a chunk need not end where a row does. */
  private partial: Buffer[] = [];
  private waiting?: Buffer;
  private ended = false;
  private wakeReader = (): void => {};
  private wakeWriter = (): void => {};

  constructor(
    readonly takesJson: boolean,
    readonly start: RowReceiver['start'],
  ) {}

  async write(bytes: Uint8Array): Promise<void> {
    const end = bytes.lastIndexOf(LF) + 1;
    const rest = Buffer.from(bytes.subarray(end));
    if (end === 0) return void this.partial.push(rest);
    this.waiting = Buffer.concat([...this.partial, bytes.subarray(0, end)]);
    this.partial = [rest];
    await new Promise<void>((resolve) => {
      this.wakeWriter = resolve;
      this.wakeReader();
    });
  }

  readonly end = (): void => {
    this.ended = true;
    this.wakeReader();
  };

  /** Unblocks the writer of an aborted job, so that the job can notice the abort and close its files. */
  release(): void {
    this.wakeWriter();
  }

  async *batches(): AsyncGenerator<Buffer> {
    while (!this.ended) {
      const lines = this.waiting;
      this.waiting = undefined;
      if (lines) {
        for (let start = 0, end = 0; start < lines.length; start = end) {
          end = lines.indexOf(LF, Math.min(start + BATCH_BYTES, lines.length - 1)) + 1;
          yield lines.subarray(start, end);
        }
        this.wakeWriter();
      } else {
        await new Promise<void>((resolve) => {
          this.wakeReader = resolve;
        });
      }
    }
  }
}
