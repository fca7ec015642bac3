// Finds a row's partition in an as-of or a range join. All rows are put in one order: by their key's hash, their key
// and their value. A partition is the stretch of that order between two split points. So most keys lie whole in one
// partition, while a hot key, or a join with no key, is split by its values.
import { compareBytes, hashBytes, textAt, viewOf } from '../../base/bytes.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import type { ByteText } from '../../base/text.js';
import { type End, HIGH, LOW } from '../../rules/ordered/ranges.js';
import { difference, isInexact } from '../../values/fixed-point.js';
import type { ValueBatch } from './batch.js';
import type { CellValues } from './cell-values.js';
import { compareTexts } from './entries.js';

/**
 * A split point between two partitions, as a place in the order of key hash, key and value. `text` is text that sorts
 * as the exact value does if fixed point rounds the value, and is otherwise empty.
 */
export type Point = [hash: number, key: ByteText, millions: number, rest: number, text: ByteText];

export const comparePoints = (a: Point, b: Point): number =>
  a[0] - b[0] || compareTexts(a[1], b[1]) || difference(a[2], a[3], b[2], b[3]) || compareTexts(a[4], b[4]);

const hashOf = ({ view, keyStarts, keyEnds }: ValueBatch, row: number): number =>
  hashBytes(view, keyStarts[row], keyEnds[row], PARTITION_SEED);

export function pointOf(batch: ValueBatch, row: number, end: End, values: CellValues): Point {
  const [millions, rest] = (end === HIGH ? batch.highs : batch.lows).subarray(2 * row);
  const key = textAt(batch.view, batch.keyStarts[row], batch.keyEnds[row]);
  return [hashOf(batch, row), key, millions, rest, isInexact(rest) ? values.sortText(batch, row, end) : ''];
}

/** The sorted split points of a join. Partition `n` starts at point `n - 1`, and ends before point `n`. */
export class SplitPoints {
  /** The split points from `from` up to `to` have the key that `findKey` last looked for. */
  from = 0;
  to = 0;
  /** For each split point, the index of the first later split point that has a different key. */
  readonly keyEnds: Int32Array;
  private readonly hashes: Int32Array;
  private readonly keys: DataView[];
  private readonly values: Float64Array;

  constructor(private readonly points: Point[]) {
    this.hashes = Int32Array.from(points, ([hash]) => hash);
    this.keys = points.map(([, key]) => viewOf(Buffer.from(key, 'latin1')));
    this.values = Float64Array.from(points.flatMap(([, , millions, rest]) => [millions, rest]));
    this.keyEnds = new Int32Array(points.length);
    for (let point = points.length - 1; point >= 0; point--) {
      this.keyEnds[point] = points[point][1] === points[point + 1]?.[1] ? this.keyEnds[point + 1] : point + 1;
    }
  }

  findKey(batch: ValueBatch, row: number): void {
    const { hashes, keys, keyEnds } = this;
    const hash = hashOf(batch, row);
    let point = 0;
    for (let left = hashes.length; left > 0; left >>= 1) {
      // This binary search has no branch that could be mispredicted.
      point += (left - (left >> 1)) & -Number(hashes[point + (left >> 1)] < hash);
    }
    let order = 1;
    for (; point < hashes.length && hashes[point] === hash; point = keyEnds[point]) {
      order = compareBytes(
        keys[point],
        0,
        keys[point].byteLength,
        batch.view,
        batch.keyStarts[row],
        batch.keyEnds[row],
      );
      if (order >= 0) break;
    }
    this.from = point;
    this.to = order === 0 ? keyEnds[point] : point;
  }

  /**
   * Returns the partition that holds the low end of a row's range or, for the high end, the last partition that starts
   * before it. Call `findKey` first.
   */
  partitionOf(batch: ValueBatch, row: number, end: End, values: CellValues): number {
    let { from, to } = this;
    while (from < to) {
      const middle = (from + to) >> 1;
      const order = this.compare(middle, batch, row, end, values);
      if (order < 0 || (order === 0 && end === LOW)) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  /**
   * Compares a split point's value with the low or the high end of a row's range. The row must have the point's key.
   */
  compare(point: number, batch: ValueBatch, row: number, end: End, values: CellValues): number {
    const ends = end === HIGH ? batch.highs : batch.lows;
    const order = difference(this.values[2 * point], this.values[2 * point + 1], ends[2 * row], ends[2 * row + 1]);
    if (order !== 0 || !isInexact(ends[2 * row + 1])) return order;
    return compareTexts(this.points[point][4], values.sortText(batch, row, end));
  }
}
