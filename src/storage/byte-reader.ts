import type { Readable } from 'node:stream';
import { failOn, JoinError, streamError, usageError } from '../base/errors.js';

const NO_BYTES = Buffer.alloc(0);

/**
 * Reads a file or a stream, and can look ahead without consuming bytes. It reads into the caller's buffer, so that
 * blocks can land straight in memory that threads share.
 */
export class ByteReader {
  private ahead: Buffer = NO_BYTES;
  private ended = false;
  private closing?: Promise<void>;
  onClose?: () => void;

  constructor(
    readonly name: string,
    private readonly readRaw: (into: Buffer) => Promise<number>,
    private readonly closeRaw: () => Promise<void>,
  ) {}

  /** Makes a reader of bytes that are already in memory. */
  static of(name: string, bytes: Buffer): ByteReader {
    const reader = new ByteReader(
      name,
      async () => 0,
      async () => {},
    );
    reader.ahead = bytes;
    reader.ended = true;
    return reader;
  }

  readonly close = (): Promise<void> => {
    this.closing ??= this.closeRaw().finally(this.onClose);
    return this.closing;
  };

  /** The number of bytes that are left to read. It is undefined until the end of the input has been seen. */
  get left(): number | undefined {
    return this.ended ? this.ahead.length : undefined;
  }

  /** Returns the next `length` bytes, or all that are left, without consuming them. */
  async peek(length: number): Promise<Buffer> {
    if (this.ahead.length < length && !this.ended) {
      const longer = Buffer.allocUnsafe(length);
      this.ahead = longer.subarray(0, await this.fill(longer));
    }
    return this.ahead.subarray(0, length);
  }

  /** Consumes bytes that `peek` has already returned. */
  skip(length: number): void {
    // Once the look-ahead buffer is used up, it is dropped. Even an empty view of it would keep all of it in memory.
    this.ahead = length < this.ahead.length ? this.ahead.subarray(length) : NO_BYTES;
  }

  /**
   * Fills a buffer, and returns the number of bytes read. That is less than the buffer's length only at the end of the
   * input.
   */
  async fill(into: Buffer): Promise<number> {
    let filled = this.ahead.copy(into);
    this.skip(filled);
    while (filled < into.length && !this.ended) {
      const count = await this.readRaw(into.subarray(filled)).catch(failOn(this.name));
      this.ended = count === 0;
      filled += count;
    }
    return filled;
  }

  /**
   * Yields the rest of the input in chunks. If `into` is given, every chunk is read into that buffer, and is valid only
   * until the next.
   */
  async *chunks(into?: Buffer): AsyncGenerator<Buffer> {
    for (;;) {
      const chunk = into ?? Buffer.allocUnsafe(1 << 16);
      const length = await this.fill(chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  }
}

export function readStream(name: string, stream: Readable): ByteReader {
  // This listener keeps an early error from crashing the process. The stream remembers the error, and the first read
  // throws it.
  stream.on('error', () => {});
  return readChunks(name, stream, async () => void stream.destroy());
}

export function readChunks(
  name: string,
  source: AsyncIterable<Uint8Array | string>,
  close: () => Promise<void>,
): ByteReader {
  const chunks = source[Symbol.asyncIterator]();
  const fail = (error: unknown): never => {
    const known = streamError(error, name);
    // A broken pipe ends a run quietly only if it is an output. On an input, it is reported as an error.
    if (known.code !== 'CLOSED_PIPE') throw known;
    throw new JoinError(
      'IO',
      'the stream broke off',
      'Check what is at the other end of the stream.',
      { file: name },
      error,
    );
  };
  let rest: Uint8Array = new Uint8Array(0);
  const read = async (into: Buffer): Promise<number> => {
    while (rest.length === 0) {
      const { done, value } = await chunks.next().catch(fail);
      if (done) return 0;
      rest = typeof value === 'string' ? Buffer.from(value) : value;
      if (!ArrayBuffer.isView(rest)) {
        throw usageError(
          `${name} gives values that are not text`,
          "Have it give the table's text, as strings or bytes.",
        );
      }
    }
    const count = Math.min(rest.length, into.length);
    into.fill(rest.subarray(0, count), 0, count);
    rest = rest.subarray(count);
    return count;
  };
  return new ByteReader(name, read, () => {
    // Closing the iterator is not awaited, as it would wait for any read that has stalled.
    chunks.return?.().catch(() => {});
    return close();
  });
}
