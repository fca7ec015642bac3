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
    /** Without it, the ending is refused in an output's name. */
    compress?(stored: ClosableSink, name: string): ClosableSink;
  }>;
}

const CODECS: Codec[] = [
  { ending: /\.gz$/i, usualRatio: 4, load: () => import('./gzip.js') },
  { ending: /\.deflate$/i, usualRatio: 4, load: async () => (await import('./gzip.js')).deflate },
  { ending: /\.bz2$/i, usualRatio: 5, load: () => import('./bzip2.js') },
  { ending: /\.snappy$/i, usualRatio: 2.5, load: async () => (await import('./block-codecs.js')).snappy },
  { ending: /\.lz4$/i, usualRatio: 2.5, load: async () => (await import('./block-codecs.js')).lz4 },
];

export const codecOf = (path: string): Codec | undefined => CODECS.find(({ ending }) => ending.test(path));

export async function decompressed(stored: ByteReader, path: string): Promise<ByteReader> {
  const codec = codecOf(path);
  return codec ? (await codec.load()).decompress(stored) : stored;
}

export async function compressed(stored: ClosableSink, path: string): Promise<ClosableSink> {
  return (await codecOf(path)?.load())?.compress?.(stored, path) ?? stored;
}
