import { isUtf8 } from 'node:buffer';
import { LF } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import { ESCAPE, NULL_CELL, unescapeCell } from '../base/escapes.js';
import { type ByteText, fromByteText } from '../base/text.js';
import type { RowReceiver } from '../runners/execute.js';

/** Hands a running job's rows to its caller as strings. The job waits while the caller works on a batch. */
export class RowQueue implements RowReceiver {
  private nullMarker = '';
  /** Chunks need not end where rows do. */
  private partial: Buffer[] = [];
  private waiting?: Buffer;
  private ended = false;
  private wakeReader = (): void => {};
  private wakeWriter = (): void => {};

  constructor(private readonly onHeader: (names: string[] | undefined) => void) {}

  start(header: ByteText[] | undefined, nullMarker: ByteText): void {
    this.nullMarker = fromByteText(nullMarker);
    this.onHeader(header?.map(fromByteText));
  }

  async write(bytes: Uint8Array): Promise<void> {
    const end = bytes.lastIndexOf(LF) + 1;
    const rest = Buffer.from(bytes.subarray(end));
    if (end === 0) return void this.partial.push(rest);
    this.waiting = Buffer.concat([...this.partial, bytes.subarray(0, end - 1)]);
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

  /** Lets a job that has been stopped run on to its next check of the signal, closing its files on the way. */
  release(): void {
    this.wakeWriter();
  }

  async *batches(): AsyncGenerator<string[][]> {
    while (!this.ended) {
      const lines = this.waiting;
      this.waiting = undefined;
      if (lines) {
        yield this.parse(lines);
        this.wakeWriter();
      } else {
        await new Promise<void>((resolve) => {
          this.wakeReader = resolve;
        });
      }
    }
  }

  private parse(lines: Buffer): string[][] {
    if (!isUtf8(lines)) {
      throw new JoinError(
        'BAD_FILE',
        'a row has bytes that are not UTF-8, and a string cannot hold them',
        'Give the `encoding` option, or have run() write the bytes to `output` as they are.',
      );
    }
    const rows = lines
      .toString()
      .split('\n')
      .map((line) => line.split('\t'));
    if (!lines.includes(ESCAPE)) return rows;
    return rows.map((cells) => cells.map((cell) => (cell === NULL_CELL ? this.nullMarker : unescapeCell(cell))));
  }
}
