// Samples a table's distinct keys, so that the report can show unmatched keys and find near misses.
//
// It is a bottom-k sample: each key gets a rank from a hash, and the keys of lowest rank are kept. The samples of
// several threads or tasks therefore merge into the sample of the whole, however the work was divided. The hash ignores
// letter case, spaces and punctuation, so two keys that nearly match are both in their tables' samples, or neither is.
import { LF } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import { LONGEST_SAMPLED } from '../kernel/area.js';

export const SAMPLE_SIZE = 1000;
const WAITING_BYTES = 4096;

/** The UTF-8 encodings of wide spaces and invisible characters consist of these bytes and of 0x80 to 0x8f. */
const OF_INVISIBLES = [0x9f, 0xa0, 0xad, 0xaf, 0xbb, 0xbf, 0xc2, 0xe2, 0xe3, 0xef];

/** Matches punctuation, and the characters in which two spellings of one number or time may differ, such as 0 and T. */
const OF_SPELLINGS = /[!-#%-0:;?@[-\]_`{}TtZz]/;

/**
 * Maps each byte to the value that is hashed for it when keys are sampled. Upper-case letters map to lower case. Bytes
 * in which two nearly equal keys may differ, such as spaces, map to 0, and the hash skips them.
 */
export const SIGNIFICANT = Uint8Array.from({ length: 256 }, (_, byte) => {
  const isInvisible = byte <= 0x20 || (byte >= 0x80 && byte <= 0x8f) || OF_INVISIBLES.includes(byte);
  if (isInvisible || OF_SPELLINGS.test(String.fromCharCode(byte))) return 0;
  return byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
});

/**
 * Permutes a byte's value by multiplying it by an odd number modulo 256. The sample keeps the keys with the lowest
 * hashes, and would otherwise favour letters from the start of the alphabet.
 */
const shuffled = (byte: number): number => (SIGNIFICANT[byte] * 167) & 0xff;

/**
 * Returns the index of a key's last byte before `end` that the sampling hash does not skip, or an index below `start`
 * if there is none.
 */
function significantBefore(view: DataView, start: number, end: number): number {
  let at = end - 1;
  while (at >= start && SIGNIFICANT[view.getUint8(at)] === 0) at--;
  return at;
}

export interface SampleData {
  ranks: [ByteText, number][];
  partial: boolean;
}

/** A bottom-k sample, which keeps the distinct keys whose hashes rank lowest. */
export class KeySample {
  private ranks = new Map<ByteText, number>();
  /** The highest hash that a key can have and still enter the sample. */
  highest = 1 << 30;
  private partial = false;
  /**
   * A buffer of accepted keys, one on each line. They are added to the sample in bulk, so that the code which runs for
   * every row stays small.
   */
  private readonly waiting = new Uint8Array(WAITING_BYTES + LONGEST_SAMPLED + 1);
  private waitingBytes = 0;
  private readonly waitingRanks: number[] = [];

  constructor(private readonly size = SAMPLE_SIZE) {}

  offer(view: DataView, start: number, end: number): void {
    // The sample keeps the keys with the lowest hashes. A hash's top bits come from the last two bytes of the key that
    // it does not skip, so most keys can be rejected from those bytes, without computing the whole hash.
    const last = significantBefore(view, start, end);
    const high = last < start ? 0 : shuffled(view.getUint8(last)) << 22;
    if (high > this.highest) return;
    const previous = significantBefore(view, start, last);
    const middle = previous < start ? 0 : (shuffled(view.getUint8(previous)) >> 2) << 16;
    if ((high | middle) > this.highest) return;
    let hash = 0;
    for (let at = start; at < last; at++) {
      const byte = SIGNIFICANT[view.getUint8(at)];
      if (byte !== 0) hash = Math.imul(hash ^ byte, 0x9e3779b1);
    }
    const rank = high | middle | (hash >>> 16);
    if (rank > this.highest || end - start > LONGEST_SAMPLED) return;
    for (let at = start; at < end; at++) this.waiting[this.waitingBytes++] = view.getUint8(at);
    this.waiting[this.waitingBytes++] = LF;
    this.waitingRanks.push(rank);
    if (this.waitingBytes >= WAITING_BYTES) this.addWaiting();
  }

  merge(other: SampleData): void {
    this.partial ||= other.partial;
    for (const [key, rank] of other.ranks) if (rank <= this.highest) this.ranks.set(key, rank);
    if (this.ranks.size >= 2 * this.size) this.prune();
  }

  toJSON(): SampleData {
    this.addWaiting();
    this.prune();
    return { ranks: this.sorted(), partial: this.partial };
  }

  /** Adds keys to the sample. `lines` has one key on each line, and `ranks` has their hashes in the same order. */
  addLines(lines: ByteText, ranks: ArrayLike<number>): void {
    const keys = lines.split('\n');
    for (let at = 0; at < ranks.length; at++) this.ranks.set(keys[at], ranks[at]);
    if (this.ranks.size >= 2 * this.size) this.prune();
  }

  private addWaiting(): void {
    this.addLines(
      Buffer.from(this.waiting.buffer).toString('latin1', 0, this.waitingBytes),
      this.waitingRanks.splice(0),
    );
    this.waitingBytes = 0;
  }

  private prune(): void {
    if (this.ranks.size <= this.size) return;
    this.partial = true;
    this.highest = Int32Array.from(this.ranks.values()).sort()[this.size - 1];
    this.ranks.forEach((rank, key) => {
      if (rank > this.highest) this.ranks.delete(key);
    });
    // If the sample is still too large, several keys are tied for the highest hash. Of those, the keys that come first
    // in byte order are kept.
    if (this.ranks.size > this.size) this.ranks = new Map(this.sorted().slice(0, this.size));
  }

  private sorted(): SampleData['ranks'] {
    return [...this.ranks].sort((a, b) => a[1] - b[1] || (a[0] < b[0] ? -1 : 1));
  }
}
