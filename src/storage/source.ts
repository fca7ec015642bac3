import { pipeline, Readable } from 'node:stream';
import { JoinError, usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { type ByteReader, readStream } from './byte-reader.js';
import { type Codec, codecOf, decompressed } from './codecs.js';
import type { ByteRange, FileSystem, StoredFile } from './file-system.js';
import { type LocalFile, openStored } from './local/read.js';
import { isHadoopPath } from './schemes.js';

/** A file or a stream from which a table's bytes are read, before they are decompressed or decoded. */
export interface Origin {
  name: string;
  /** The stored size in bytes. A pipe has no size, can be read only once, and cannot be read by ranges. */
  size?: number;
  /** The file that holds the bytes, if it is on this machine. */
  file?: LocalFile;
  open(range?: ByteRange): Promise<ByteReader>;
}

export const fileOrigin = (file: StoredFile, fileSystem: Pick<FileSystem, 'open'>): Origin => ({
  name: file.name,
  size: file.size,
  file: isHadoopPath(file.path) ? undefined : file,
  open: (range) => fileSystem.open(file, range),
});

/** A file's byte-order mark overrides --encoding, which may have been meant for the other table. */
const BYTE_ORDER_MARKS: [start: RegExp, encoding: string][] = [
  [/^efbbbf/, 'utf-8'],
  [/^fffe(?!0000)/, 'utf-16le'],
  [/^feff/, 'utf-16be'],
];

/** One file or stream of a table, as text: decompressed and decoded. */
export class Source {
  private pipe?: ByteReader;
  /** The readers that are open. The set is made late, as a table may have a million files that only tasks open. */
  private readers?: Set<ByteReader>;
  private pipeSize?: number;
  private released = false;
  /** Whether the source's bytes have to be decoded from another encoding. This is known once it has been opened. */
  decoded = false;

  constructor(
    public origin: Origin,
    public encoding?: string,
  ) {}

  get name(): string {
    return this.origin.name;
  }

  get storedSize(): number | undefined {
    return this.origin.size ?? this.pipeSize;
  }

  get repeatable(): boolean {
    return this.origin.size !== undefined;
  }

  /** Whether the source is a file that only Hadoop's client can open. */
  get remote(): boolean {
    return this.repeatable && this.origin.file === undefined;
  }

  get codec(): Codec | undefined {
    return codecOf(this.path);
  }

  private get path(): string {
    return this.origin.file?.path ?? this.name;
  }

  /**
   * The size of the source's text: exact for a plain file, a guess for a compressed one, and infinite for a long pipe.
   */
  get expectedSize(): number {
    return this.pipeSize ?? (this.origin.size ?? Infinity) * (this.codec?.usualRatio ?? 1);
  }

  /** Finds a pipe's size by reading ahead, if it ends within `limit` bytes. */
  async sizeUp(limit: number): Promise<void> {
    if (this.repeatable) return;
    const { length } = await (await this.open()).peek(limit);
    if (length < limit) this.pipeSize = length;
  }

  /**
   * Opens the source's text. A pipe returns the same reader each time, so that what one caller peeked at is still there
   * for the next.
   */
  async open(): Promise<ByteReader> {
    if (this.pipe) return this.pipe;
    const raw = await this.track(await decompressed(await this.origin.open(), this.path));
    const encoding = this.encodingOf(await raw.peek(4));
    const reader = encoding === undefined ? raw : await this.track(await this.decode(raw, encoding));
    if (!this.repeatable) this.pipe = reader;
    return reader;
  }

  /** Calls `look` with a reader of the source, which it may peek at but not consume. */
  async peekAt<T>(look: (reader: ByteReader) => Promise<T>): Promise<T> {
    const reader = await this.open();
    try {
      return await look(reader);
    } finally {
      if (this.repeatable) await reader.close();
    }
  }

  /**
   * Returns a file that another process can read any number of times. If the source is not such a file, `copy` is
   * called to save its text to one.
   */
  async asFile(copy: (text: ByteReader) => Promise<LocalFile>): Promise<LocalFile> {
    const { file } = this.origin;
    await this.peekAt(async () => {});
    // A path such as /dev/stdin cannot be handed to another process, where it would name a different file.
    if (file && this.repeatable && !this.decoded && !/^\/(dev|proc)\/(fd|std|self)/.test(file.path)) return file;
    const copied = await copy(await this.open());
    this.origin = fileOrigin(copied, { open: openStored });
    this.pipe = undefined;
    this.pipeSize = undefined;
    this.encoding = undefined;
    this.decoded = false;
    return copied;
  }

  /** Closes the source's open readers. It does not wait for a pipe to close, as a read of it may have stalled. */
  async release(): Promise<void> {
    this.released = true;
    if (!this.readers) return;
    const closing = Promise.allSettled([...this.readers].map((reader) => reader.close()));
    if (this.repeatable) await closing;
  }

  private async track(reader: ByteReader): Promise<ByteReader> {
    this.readers ??= new Set();
    this.readers.add(reader);
    reader.onClose = () => this.readers?.delete(reader);
    if (this.released) await this.release();
    return reader;
  }

  private encodingOf(start: Buffer): string | undefined {
    const marked =
      start[0] >= 0xef ? BYTE_ORDER_MARKS.find(([mark]) => mark.test(start.toString('hex')))?.[1] : undefined;
    return marked === 'utf-8' && this.encoding === undefined ? undefined : (marked ?? this.encoding);
  }

  private async decode(raw: ByteReader, encoding: string): Promise<ByteReader> {
    this.decoded = true;
    const { default: iconv } = await import('iconv-lite');
    // iconv-lite also accepts base64 and hex, which are not encodings of characters.
    if (!iconv.encodingExists(encoding) || /^(base64|hex)$/i.test(encoding)) {
      throw usageError(`unknown encoding ${quoted(encoding)}`, 'Give a name such as windows-1252, gbk or utf-16le.');
    }
    const decoder = iconv.decodeStream(encoding, { fatal: true });
    const text = pipeline(Readable.from(raw.chunks()), decoder, () => void raw.close().catch(() => {}));
    const name = this.name;
    async function* withCause(): AsyncGenerator<string> {
      try {
        yield* text;
      } catch (error) {
        if (error instanceof JoinError) throw error;
        const remedy = 'Give the encoding that the file was saved in, or none to leave its bytes as they are.';
        throw new JoinError('BAD_FILE', `the file has bytes that are not ${encoding}`, remedy, { file: name }, error);
      }
    }
    return readStream(name, Readable.from(withCause()));
  }
}
