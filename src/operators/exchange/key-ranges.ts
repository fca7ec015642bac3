// Partitions rows by ranges of their keys, so that sorting each partition sorts the whole table.
//
// The split points between the ranges are evenly spaced keys of a sample. The sample is weighted by the rows' bytes, so
// that the partitions get about the same size. Each row then finds its range by a binary search of the split points.
import { textAt } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { POINT_BYTES, POINT_KEY, POINT_LENGTH } from '../../kernel/entries.js';
import { type Partitioner, POINTS_BYTES } from './partitioner.js';

/**
 * Returns text that JavaScript compares in the key's sort order, in which the tab between two parts of a key comes
 * before every other byte.
 */
const rankedText = (key: ByteText): ByteText =>
  key.replace(/[\0-\t]/g, (byte) => (byte === '\t' ? '\0' : String.fromCharCode(byte.charCodeAt(0) + 1)));

export function sortedKeys(keys: ByteText[]): ByteText[] {
  const ranked = keys.map((key) => [rankedText(key), key]);
  return ranked.sort(([a], [b]) => (a < b ? -1 : Number(a > b))).map(([, key]) => key);
}

/**
 * Returns the number of partitions for some split points: one before the first point, one from each point on, and a
 * last one for null keys.
 */
export const rangeCount = (splitPoints: unknown[]): number => splitPoints.length + 2;

export class KeyRanges {
  private readonly ranked: ByteText[];
  /**
   * The length of the prefix that all split points share. It is undefined if the points are too long to be copied into
   * the kernel.
   */
  private readonly shared?: number;

  /**
   * Copies the split points into the partitioner's kernel, in place of any earlier ones. They must be distinct and
   * sorted.
   */
  constructor(
    splitPoints: ByteText[],
    private readonly partitioner: Partitioner,
  ) {
    const { bytes, wasm } = partitioner.kernel;
    this.ranked = splitPoints.map(rankedText);
    let address = POINT_BYTES * splitPoints.length;
    for (const [number, key] of splitPoints.entries()) {
      if (address + key.length > POINTS_BYTES) return;
      bytes.writeInt32LE(address, POINT_BYTES * number + POINT_KEY);
      bytes.writeInt32LE(key.length, POINT_BYTES * number + POINT_LENGTH);
      address += bytes.write(key, address, 'latin1');
    }
    this.shared = wasm.preparePoints(0, splitPoints.length);
  }

  choose(rows: Rows): Int32Array {
    const { ranked, shared, partitioner } = this;
    const { count, view, keyStarts, keyEnds } = rows;
    const choices = partitioner.choicesFor(rows);
    if (rows === partitioner.kernel.rows && shared !== undefined) {
      partitioner.kernel.wasm.rangePartitions(count, 0, ranked.length, shared);
      return choices;
    }
    for (let row = 0; row < count; row++) {
      const isNull = keyStarts[row] === NULL_KEY;
      choices[row] = isNull ? ranked.length + 1 : this.rangeOf(rankedText(textAt(view, keyStarts[row], keyEnds[row])));
    }
    return choices;
  }

  private rangeOf(key: ByteText): number {
    let low = 0;
    for (let high = this.ranked.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (key >= this.ranked[middle]) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

const SAMPLES_PER_RANGE = 32;
const MOST_SAMPLED_BYTES = 8 << 20;

/**
 * A sample of keys that takes one key for every `step` bytes of rows. Whenever the sample grows too large, every second
 * key is dropped and the step is raised to match.
 */
export class RangeSample {
  private keys: ByteText[] = [];
  private keyBytes = 0;
  private step = 1;
  private passed = 0;
  private total = 0;

  constructor(private readonly ranges: number) {}

  /** Counts a row of the given size, and says whether its key should be added to the sample. */
  wants(bytes: number): boolean {
    this.passed += bytes;
    this.total += bytes;
    if (this.passed < this.step) return false;
    this.passed %= this.step;
    return true;
  }

  add(key: ByteText): void {
    this.keyBytes += key.length;
    if (this.keys.push(key) < 2 * SAMPLES_PER_RANGE * this.ranges && this.keyBytes < MOST_SAMPLED_BYTES) return;
    this.keys = this.keys.filter((_, index) => index % 2 === 0);
    this.keyBytes = this.keys.reduce((bytes, { length }) => bytes + length, 0);
    this.step = this.total / this.keys.length;
  }

  /**
   * Returns the keys that divide the sample into even ranges. There are fewer of them than the number of ranges asked
   * for.
   */
  splitPoints(): ByteText[] {
    const each = Math.ceil(this.keys.length / this.ranges);
    return [...new Set(sortedKeys(this.keys).filter((_, index) => index > 0 && index % each === 0))];
  }
}
