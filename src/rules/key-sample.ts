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

/** These bytes, and those from 0x80 to 0x8f, make up wide spaces and invisible characters in UTF-8. */
const OF_INVISIBLES = [0x9f, 0xa0, 0xad, 0xaf, 0xbb, 0xbf, 0xc2, 0xe2, 0xe3, 0xef];

/** Punctuation, and the signs in which two spellings of one number or one time may differ. */
const OF_SPELLINGS = /[!-#%-0:;?@[-\]_`{}TtZz]/;

/**
 * The value with which each byte enters a key's hash. A letter counts as lower case. Bytes in which near misses may
 * differ, such as spaces, are 0 and are skipped.
 */
export const SIGNIFICANT = Uint8Array.from({ length: 256 }, (_, byte) => {
  const isInvisible = byte <= 0x20 || (byte >= 0x80 && byte <= 0x8f) || OF_INVISIBLES.includes(byte);
  if (isInvisible || OF_SPELLINGS.test(String.fromCharCode(byte))) return 0;
  return byte >= 0x41 && byte <= 0x5a ? byte + 0x20 : byte;
});

/** An odd factor shuffles the values of a byte, so that the sample does not favour the start of the alphabet. */
const shuffled = (byte: number): number => (SIGNIFICANT[byte] * 167) & 0xff;

/** Returns the place of the last significant byte before `end`, or a place before `start` if there is none. */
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
    // The highest bits of a key's sampling hash come from the key's last two significant bytes, so most keys are
    // rejected without being hashed.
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

  /** Adds keys whose sampling hashes are known. `lines` has a line for each. */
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
    // If the sample is still too large, several keys share the highest hash, and those that are first in byte order
    // stay.
    if (this.ranks.size > this.size) this.ranks = new Map(this.sorted().slice(0, this.size));
  }

  private sorted(): SampleData['ranks'] {
    return [...this.ranks].sort((a, b) => a[1] - b[1] || (a[0] < b[0] ? -1 : 1));
  }
}
