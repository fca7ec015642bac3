// The kinds of compression, each of which is recognised by the ending of a file's name. A codec works on bytes from any
// file system.
import type { Scope } from '../base/scope.js';
import type { ByteReader } from './byte-reader.js';
import type { ClosableSink } from './sink.js';

export interface Codec {
  ending: RegExp;
  /**
   * The usual compression ratio, from which the size of a file's text is estimated. A wrong estimate may cost a change
   * of join strategy, but never gives a wrong result.
   */
  usualRatio: number;
  /** Loads the decompressor. Closing the reader that it returns also closes the stored file. */
  load(): Promise<{ decompress(stored: ByteReader): ByteReader }>;
}

export const CODECS: Codec[] = [
  { ending: /\.b?gz$/i, usualRatio: 4, load: () => import('./gzip.js') },
  { ending: /\.zstd?$/i, usualRatio: 4, load: () => import('./zstd.js') },
  { ending: /\.deflate$/i, usualRatio: 4, load: async () => (await import('./gzip.js')).deflate },
  { ending: /\.bz2$/i, usualRatio: 5, load: () => import('./bzip2.js') },
  { ending: /\.snappy$/i, usualRatio: 2.5, load: async () => (await import('./block-codecs.js')).snappy },
  { ending: /\.lz4$/i, usualRatio: 2.5, load: async () => (await import('./block-codecs.js')).lz4 },
];

interface Compressor {
  ending: RegExp;
  load(): Promise<{ compress(stored: ClosableSink, name: string, scope: Scope): ClosableSink | Promise<ClosableSink> }>;
}

/**
 * The compressions that mrjoin can write. They are listed apart from `CODECS`, which it can read, so that the bundles
 * of the mapper and the reducer can leave them out.
 */
export const COMPRESSORS: Compressor[] = [
  { ending: /\.gz$/i, load: () => import('./gzip-writer.js') },
  { ending: /\.zst$/i, load: () => import('./zstd-writer.js') },
];

export const codecOf = (path: string): Codec | undefined => CODECS.find(({ ending }) => ending.test(path));

/** Returns the name without the ending of its compression. */
export const withoutCodec = (path: string): string => path.replace(codecOf(path)?.ending ?? '', '');

/** Says whether a file's name ends in a kind of compression that mrjoin can write. */
export const canCompress = (path: string): boolean => COMPRESSORS.some(({ ending }) => ending.test(path));

export async function decompressed(stored: ByteReader, path: string): Promise<ByteReader> {
  const codec = codecOf(path);
  try {
    return codec ? (await codec.load()).decompress(stored) : stored;
  } catch (error) {
    await stored.close();
    throw error;
  }
}

export async function compressed(stored: ClosableSink, path: string, scope: Scope): Promise<ClosableSink> {
  const compressor = COMPRESSORS.find(({ ending }) => ending.test(path));
  return compressor ? (await compressor.load()).compress(stored, path, scope) : stored;
}
