// An Avro container file is a header and then blocks. Each block has its number of rows, its size, its compressed rows
// and the file's own random marker of 16 bytes. A split of the file finds its first block by searching for that marker.
import { pipeline, Readable } from 'node:stream';
import { crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { JoinError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { ByteReader, readChunks } from '../../storage/byte-reader.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin } from '../../storage/source.js';
import { CutShort, damaged, Input, Unreadable } from './input.js';
import type { Schema } from './schema.js';

const MAGIC = 'Obj\x01';
const MARKER_BYTES = 16;
const LARGEST_HEADER = 16 << 20;
/** Snappy cannot be unpacked as a stream, so such a block has to fit in memory. */
const LARGEST_SNAPPY_BLOCK = 256 << 20;
/** Files are read in pieces of this size, and a block that is no larger is read at once. */
const PIECE_BYTES = 1 << 20;

export interface Header {
  schema: Schema;
  codec: string;
  marker: Buffer;
  /** The offset in the file at which the header ends and the first block of rows starts. */
  end: number;
}

export interface StoredBlock {
  rows: number;
  storedBytes: number;
  /** The rows, decompressed. They must be read to their end before the next block is asked for. */
  data: ByteReader;
}

export async function readHeader(file: Origin): Promise<Header> {
  for (let length = 1 << 12; length <= LARGEST_HEADER; length *= 16) {
    const reader = await file.open({ start: 0, end: Math.min(length, file.size ?? 0) });
    const bytes = await reader.peek(length).finally(reader.close);
    try {
      return parseHeader(new Input(bytes));
    } catch (error) {
      if (!(error instanceof CutShort) || bytes.length < length) throw error;
    }
  }
  throw new Unreadable(`the Avro header is larger than the limit of ${LARGEST_HEADER >> 20} MB`);
}

function parseHeader(input: Input): Header {
  if (input.bytes.toString('latin1', 0, MAGIC.length) !== MAGIC) {
    throw new Unreadable('this is not an Avro container file', 'Give the file the ending of its format.');
  }
  input.take(MAGIC.length);
  const entries = new Map<string, string>();
  for (let left = input.run(); left > 0; left = left - 1 || input.run()) {
    entries.set(String(input.slice()), String(input.slice()));
  }
  const sparkVersion = Number.parseInt(entries.get('org.apache.spark.version') ?? '', 10);
  const hasOldCalendar = sparkVersion < 3 || entries.has('org.apache.spark.legacyDateTime');
  const codec = entries.get('avro.codec') ?? 'null';
  if (!Object.hasOwn(CODECS, codec)) {
    const reason = `the Avro file is compressed with ${quoted(codec)}, which mrjoin can't read`;
    throw new Unreadable(reason, 'Write it again with deflate, snappy or zstandard.');
  }
  const marker = input.slice(MARKER_BYTES);
  return { schema: { text: entries.get('avro.schema') ?? '', hasOldCalendar }, codec, marker, end: input.at };
}

/** Gives the blocks that start in this range of the file. */
export async function* storedBlocks(file: Origin, header: Header, range?: ByteRange): AsyncGenerator<StoredBlock> {
  const { size = 0 } = file;
  const start = Math.max(range?.start ?? 0, header.end) - MARKER_BYTES;
  const window = new Window(await file.open({ start, end: size }), start);
  try {
    await window.passMarker(header.marker);
    while (window.position < Math.min(range?.end ?? size, size)) {
      const head = new Input(await window.peek(2 * MARKER_BYTES));
      const [rows, storedBytes] = [head.count(), head.count()];
      window.skip(head.at);
      if (window.position + storedBytes + MARKER_BYTES > size) throw new CutShort();
      const data = await CODECS[header.codec](await window.section(storedBytes), storedBytes);
      try {
        yield { rows, storedBytes, data };
      } finally {
        await data.close();
      }
      const marker = await window.peek(MARKER_BYTES);
      if (!marker.equals(header.marker)) throw damaged("a block does not end with the file's marker");
      window.skip(MARKER_BYTES);
    }
  } finally {
    await window.reader.close();
  }
}

/** Reads a file ahead in large pieces, as most blocks are small. The bytes that it gives out are never overwritten. */
class Window {
  private ahead: Buffer = Buffer.alloc(0);

  constructor(
    readonly reader: ByteReader,
    public position: number,
  ) {}

  async peek(length: number): Promise<Buffer> {
    if (this.ahead.length < length) this.ahead = await this.reader.peek(Math.max(length, PIECE_BYTES));
    return this.ahead.subarray(0, length);
  }

  skip(length: number): void {
    this.reader.skip(length);
    this.ahead = this.ahead.subarray(length);
    this.position += length;
  }

  /** Skips past the next sync marker, which ends each block of an Avro file, or to the file's end if there is none. */
  async passMarker(marker: Buffer): Promise<void> {
    for (;;) {
      const bytes = await this.peek(PIECE_BYTES);
      const at = bytes.indexOf(marker);
      if (at >= 0 || bytes.length < PIECE_BYTES) return this.skip(at >= 0 ? at + marker.length : bytes.length);
      this.skip(bytes.length - marker.length);
    }
  }

  /** Gives a reader of the next `length` bytes. */
  async section(length: number): Promise<ByteReader> {
    const { name } = this.reader;
    const next = async (most: number): Promise<Buffer> => {
      const bytes = await this.peek(most);
      if (bytes.length < most) throw new CutShort();
      this.skip(most);
      return bytes;
    };
    if (length <= PIECE_BYTES) return ByteReader.of(name, await next(length));
    async function* pieces(): AsyncGenerator<Buffer> {
      for (let left = length; left > 0; left -= PIECE_BYTES) yield await next(Math.min(left, PIECE_BYTES));
    }
    return readChunks(name, pieces(), async () => {});
  }
}

const UNPACKING_FAILED = 'a block does not decompress';

const CODECS: Record<string, (stored: ByteReader, size: number) => Promise<ByteReader>> = {
  null: async (stored) => stored,
  deflate: inflated,
  snappy: fromSnappy,
  zstandard: async (stored) => (await import('../../storage/zstd.js')).decompress(stored),
  bzip2: async (stored) => (await import('../../storage/bzip2.js')).decompress(stored),
};

async function inflated(stored: ByteReader, size: number): Promise<ByteReader> {
  const { name } = stored;
  try {
    const options = { maxOutputLength: 8 * PIECE_BYTES, chunkSize: Math.max(4 * size, 1024) };
    if (size <= PIECE_BYTES) return ByteReader.of(name, inflateRawSync(await stored.peek(size), options));
  } catch {
    // The block is either too large to inflate in one call, or damaged. Inflating it as a stream, below, handles the
    // first case and reports the second.
  }
  async function* pieces(): AsyncGenerator<Buffer> {
    const chunks = stored.chunks();
    // Python's Avro writers leave part of a checksum after the deflated data, so inflating may finish before all of the
    // block's bytes have been read.
    const fed = Readable.from({ [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) });
    try {
      yield* pipeline(fed, createInflateRaw({ chunkSize: PIECE_BYTES / 4 }), () => {});
      for await (const _ of chunks);
    } catch (error) {
      if (error instanceof JoinError) throw error;
      const { message, remedy } = damaged(UNPACKING_FAILED);
      throw new JoinError('BAD_FILE', message, remedy, { file: name });
    }
  }
  return readChunks(name, pieces(), async () => {});
}

/** Decompresses a Snappy block, whose data is followed by the checksum of the decompressed bytes. */
async function fromSnappy(stored: ByteReader, size: number): Promise<ByteReader> {
  const { uncompress } = await import('snappyjs');
  const tooLarge = () =>
    new Unreadable('a block of Snappy is larger than the limit of 256 MB', 'Write the file again with deflate.');
  if (size > LARGEST_SNAPPY_BLOCK) throw tooLarge();
  const bytes = await stored.peek(size);
  let rows: Buffer;
  try {
    rows = uncompress(bytes.subarray(0, -4), LARGEST_SNAPPY_BLOCK);
  } catch (error) {
    throw /too big/.test(String(error)) ? tooLarge() : damaged(UNPACKING_FAILED);
  }
  if (crc32(rows) !== bytes.readUInt32BE(size - 4)) throw damaged('a block fails its checksum');
  return ByteReader.of(stored.name, rows);
}
