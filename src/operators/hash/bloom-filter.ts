import { hashBytes } from '../../base/bytes.js';
import { BLOOM_BITS_SEED, BLOOM_WORD_SEED } from '../../base/seeds.js';

const BITS_PER_KEY = 12;

/**
 * A Bloom filter, which says that a key is certainly absent or may be present. All of a key's bits lie in one word, so
 * a test costs one cache miss.
 */
export class BloomFilter {
  constructor(readonly words: Int32Array) {}

  static forKeys(count: number): BloomFilter {
    return new BloomFilter(new Int32Array(Math.max(1, Math.ceil((count * BITS_PER_KEY) / 32))));
  }

  static fromBytes({ buffer, byteOffset, length }: Uint8Array): BloomFilter {
    return new BloomFilter(new Int32Array(buffer, byteOffset, length / 4));
  }

  add(view: DataView, start: number, end: number): void {
    this.words[this.wordOf(view, start, end)] |= bitsOf(view, start, end);
  }

  mayHave(view: DataView, start: number, end: number): boolean {
    const bits = bitsOf(view, start, end);
    return (this.words[this.wordOf(view, start, end)] & bits) === bits;
  }

  private wordOf(view: DataView, start: number, end: number): number {
    return (hashBytes(view, start, end, BLOOM_WORD_SEED) >>> 2) % this.words.length;
  }
}

function bitsOf(view: DataView, start: number, end: number): number {
  const hash = hashBytes(view, start, end, BLOOM_BITS_SEED);
  return (1 << hash) | (1 << (hash >>> 5)) | (1 << (hash >>> 10)) | (1 << (hash >>> 15));
}
