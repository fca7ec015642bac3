// The kinds of compression, by a name's ending. A codec works on any file system's bytes.
import type { ByteReader } from './byte-reader.js';
import type { ClosableSink } from './sink.js';

export interface Codec {
  ending: RegExp;
  /** What text usually shrinks by. A wrong guess costs a change of strategy, never a wrong result. */
  usualRatio: number;
  /** Closing the result closes what it wraps. */
  load(): Promise<{
    decompress(stored: ByteReader): ByteReader;
    compress(stored: ClosableSink, name: string): ClosableSink;
  }>;
}

const CODECS: Codec[] = [{ ending: /\.gz$/i, usualRatio: 4, load: () => import('./gzip.js') }];

export const codecOf = (path: string): Codec | undefined => CODECS.find(({ ending }) => ending.test(path));

export async function decompressed(stored: ByteReader, path: string): Promise<ByteReader> {
  const codec = codecOf(path);
  return codec ? (await codec.load()).decompress(stored) : stored;
}

export async function compressed(stored: ClosableSink, path: string): Promise<ClosableSink> {
  const codec = codecOf(path);
  return codec ? (await codec.load()).compress(stored, path) : stored;
}
