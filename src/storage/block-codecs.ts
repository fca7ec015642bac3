// Reads Hadoop's .snappy and .lz4. A file is a series of blocks. Each block has the length of its text, and then
// compressed chunks that each follow their own length.
import { decompressBlock } from 'lz4js';
import { uncompress } from 'snappyjs';
import { JoinError } from '../base/errors.js';
import { type ByteReader, readChunks } from './byte-reader.js';

/**
 * Hadoop's chunks are 256 KB by default. A far larger length shows that the file has another format with the same
 * ending.
 */
const LARGEST_CHUNK = 1 << 26;
const LZ4_MOST_RATIO = 255;

/** Decompresses one chunk, whose text is at most `most` bytes long. */
type Expand = (chunk: Buffer, most: number) => Uint8Array;

function expandLz4(chunk: Buffer, most: number): Uint8Array {
  const text = Buffer.alloc(Math.min(most, LZ4_MOST_RATIO * chunk.length));
  const length = decompressBlock(chunk, text, 0, chunk.length, 0);
  if (!(length <= text.length)) throw new RangeError('the chunk is longer than its block');
  return text.subarray(0, length);
}

const codec = (name: string, expand: Expand, remedy: string) => ({
  decompress(stored: ByteReader): ByteReader {
    const reason = `the file is truncated, damaged, or not ${name} as Hadoop writes it`;
    const damaged = new JoinError('BAD_FILE', reason, remedy, { file: stored.name });
    return readChunks(stored.name, chunks(stored, expand, damaged), stored.close);
  },
});

export const snappy = codec('snappy', uncompress, 'Copy it again, or decompress it with the program that wrote it.');
export const lz4 = codec('lz4', expandLz4, 'Copy it again or, if the lz4 command wrote it, run lz4 -d on it.');

async function* chunks(stored: ByteReader, expand: Expand, damaged: JoinError): AsyncGenerator<Uint8Array> {
  const take = async (length: number): Promise<Buffer> => {
    if (length > LARGEST_CHUNK) throw damaged;
    const bytes = Buffer.allocUnsafe(length);
    if ((await stored.fill(bytes)) < length) throw damaged;
    return bytes;
  };
  const takeLength = async (): Promise<number> => (await take(4)).readUInt32BE();
  while ((await stored.peek(1)).length > 0) {
    let left = await takeLength();
    if (left > LARGEST_CHUNK) throw damaged;
    while (left > 0) {
      const chunk = await take(await takeLength());
      let text: Uint8Array;
      try {
        text = expand(chunk, left);
      } catch {
        throw damaged;
      }
      left -= text.length;
      yield text;
    }
  }
}
