/// <reference path="./bzip2-library.d.ts" />
// Reads bzip2 one block at a time, through the internals of unbzip2-stream. That library's own stream decompresses a
// megabyte of input at once, however large the resulting text is.
import bitsOf from 'unbzip2-stream/lib/bit_iterator.js';
import bzip2 from 'unbzip2-stream/lib/bzip2.js';
import { ByteBuffer } from '../base/byte-buffer.js';
import { JoinError } from '../base/errors.js';
import { type ByteReader, readChunks } from './byte-reader.js';

const BYTES_PER_LEVEL = 100_000;
/** The decoder cannot wait for input, so this many bytes are read ahead, which is more than the largest block. */
const READY_BYTES = 1 << 21;

export const decompress = (stored: ByteReader): ByteReader => readChunks(stored.name, blocks(stored), stored.close);

async function* blocks(stored: ByteReader): AsyncGenerator<Uint8Array> {
  const input = stored.chunks();
  const ready: Buffer[] = [];
  let fetched = 0;
  const hasMoreThan = async (used: number): Promise<boolean> => {
    while (fetched - used < READY_BYTES) {
      const { done, value } = await input.next();
      if (done) break;
      ready.push(value);
      fetched += value.length;
    }
    return fetched > used;
  };
  const decoded = <T>(step: () => T): T => {
    try {
      return step();
    } catch {
      const remedy = 'Copy or compress it again, or take .bz2 off its name.';
      throw new JoinError('BAD_FILE', 'the file is truncated, damaged or not bzip2', remedy, { file: stored.name });
    }
  };

  if (!(await hasMoreThan(0))) return;
  const bits = bitsOf(() => ready.shift());
  const text = new ByteBuffer();
  while (await hasMoreThan(bits.bytesRead)) {
    const work = new Int32Array(BYTES_PER_LEVEL * decoded(() => bzip2.header(bits)));
    for (let checksum: number | null = 0; checksum !== null; ) {
      const soFar: number = checksum;
      await hasMoreThan(bits.bytesRead);
      checksum = decoded(() => bzip2.decompress(bits, (byte) => text.appendByte(byte), work, work.length, soFar));
      yield text.take();
    }
  }
}
