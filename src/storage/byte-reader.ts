import { constants, createReadStream, openSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { asJoinError, failOn, JoinError, usageError } from '../base/errors.js';

/** Reads into the caller's buffer, so that blocks land where the threads can see them, and can look ahead. */
export class ByteReader {
  private ahead: Buffer = Buffer.alloc(0);
  private ended = false;
  private closing?: Promise<void>;
  onClose?: () => void;

  constructor(
    readonly name: string,
    private readonly readRaw: (into: Buffer) => Promise<number>,
    private readonly closeRaw: () => Promise<void>,
  ) {}

  readonly close = (): Promise<void> => {
    this.closing ??= this.closeRaw().finally(this.onClose);
    return this.closing;
  };

  /** The next `length` bytes, or all that are left, without consuming them. */
  async peek(length: number): Promise<Buffer> {
    if (this.ahead.length < length && !this.ended) {
      const longer = Buffer.allocUnsafe(length);
      this.ahead = longer.subarray(0, await this.fill(longer));
    }
    return this.ahead.subarray(0, length);
  }

  /** Drops bytes that were peeked at. */
  skip(length: number): void {
    this.ahead = this.ahead.subarray(length);
  }

  /** Fills `into`. A shorter count means that the input has ended. */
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

  async *chunks(): AsyncGenerator<Buffer> {
    for (;;) {
      const chunk = Buffer.allocUnsafe(1 << 16);
      const length = await this.fill(chunk);
      if (length === 0) return;
      yield chunk.subarray(0, length);
    }
  }
}

/** Closing it waits for `file`, if that is what feeds the stream. */
export function readStream(name: string, stream: Readable, file?: Readable): ByteReader {
  const chunks: AsyncIterator<Uint8Array | string> = stream[Symbol.asyncIterator]();
  // An error before the first read waits in the stream, and the iterator throws it.
  stream.on('error', () => {});
  let rest: Uint8Array = new Uint8Array(0);
  const read = async (into: Buffer): Promise<number> => {
    while (rest.length === 0) {
      const { done, value } = await chunks.next();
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
    into.set(rest.subarray(0, count));
    rest = rest.subarray(count);
    return count;
  };
  return new ByteReader(name, read, async () => {
    stream.destroy();
    if (file && !file.closed) await new Promise((resolve) => file.once('close', resolve).destroy());
  });
}

export const isGzip = (path: string): boolean => /\.gz$/i.test(path);

export async function gunzipped(stream: Readable): Promise<Readable> {
  const { createGunzip } = await import('node:zlib');
  return pipeline(stream, createGunzip({ chunkSize: 1 << 18 }), () => {});
}

/** A file on this machine. Its size is what it had when the job was planned; a pipe has none. */
export interface LocalFile {
  name: string;
  path: string;
  size?: number;
}

/** A blocking read of a pipe that has stalled cannot be called off, and would keep the process from ending. */
async function openPipe({ name, path }: LocalFile): Promise<Readable | undefined> {
  // Elsewhere, a named pipe that is opened this way may end before its writer has come.
  if (process.platform !== 'linux' || !(await stat(path).catch(failOn(name))).isFIFO()) return undefined;
  const { Socket } = await import('node:net');
  try {
    return new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  } catch (error) {
    throw asJoinError(error, name);
  }
}

export async function readFile({ name, path, size }: LocalFile): Promise<ByteReader> {
  const pipe = size === undefined ? await openPipe({ name, path }) : undefined;
  if (pipe) return readStream(name, isGzip(path) ? await gunzipped(pipe) : pipe);
  // A file of no bytes is an empty table under any name.
  if (isGzip(path) && size !== 0) {
    const file = createReadStream(path, { highWaterMark: 1 << 18 });
    return readStream(name, await gunzipped(file), file);
  }
  const handle = await open(path).catch(failOn(name));
  let position = 0;
  const read = async (into: Buffer): Promise<number> => {
    const { bytesRead } = await handle.read(into, 0, into.length, size === undefined ? null : position);
    position += bytesRead;
    if (bytesRead === 0 && position < (size ?? 0)) {
      throw new JoinError(
        'BAD_FILE',
        `the file shrank while it was being read: it had ${size} bytes`,
        'Run the join again when nothing is writing to it.',
        { file: name },
      );
    }
    return bytesRead;
  };
  return new ByteReader(name, read, () => handle.close());
}
