// Chooses split points from a sample of the rows, drawn from the whole of each table, as a file may well be sorted.
import { UNMATCHABLE } from '../../kernel/ordered.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import type { ValueBatch } from './batch.js';
import type { Entries } from './entries.js';
import { comparePoints, type Point, pointOf } from './split-points.js';

/**
 * A sampled row. Its `draw` is a hash of its ordinal between 0 and 1, and a row is sampled if that is below the rate.
 */
export interface Sampled {
  draw: number;
  bytes: number;
  low: Point;
  high?: Point;
}

/** The number of rows that are sampled from each table, for each partition. */
const ROWS_SAMPLED = 16;
const FEWEST_SAMPLED = 256;

const sampleSize = (partitions: number): number => Math.max(ROWS_SAMPLED * partitions, FEWEST_SAMPLED);

function drawOf(ordinal: number, salt: number): number {
  let hash = Math.imul((ordinal >>> 0) ^ Math.imul((ordinal / 2 ** 32 + salt) | 0, 0x9e3779b1), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 13), 0x85ebca6b);
  return ((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32;
}

/** A sample as plain data. The samples of a table's parts merge into the same whole, however the work was divided. */
export interface SampleData {
  rate: number;
  rows: Sampled[];
}

export class Sample implements SampleData {
  rate: number;
  rows: Sampled[] = [];
  private readonly most: number;

  /**
   * Creates an empty sample, whose rate falls if more rows come than were expected. A different `salt` picks different
   * rows.
   */
  constructor(
    partitions: number,
    expectedRows: number,
    private readonly salt = 0,
  ) {
    this.most = 2 * sampleSize(partitions);
    this.rate =
      expectedRows > 0 && Number.isFinite(expectedRows) ? Math.min(1, sampleSize(partitions) / expectedRows) : 1;
  }

  offer(batch: ValueBatch, table: Entries): void {
    for (let row = 0; row < batch.count; row++) {
      const draw = drawOf(batch.ordinals[row], this.salt);
      if (draw >= this.rate || batch.flags[row] & UNMATCHABLE) continue;
      const high = table.hasHighs ? pointOf(batch, row, HIGH, table.values) : undefined;
      this.rows.push({ draw, bytes: table.sizeOf(batch, row), low: pointOf(batch, row, LOW, table.values), high });
    }
    this.thin();
  }

  /** Returns the rows that have been sampled, and starts afresh. */
  take(): SampleData {
    return { rate: this.rate, rows: this.rows.splice(0) };
  }

  merge({ rate, rows }: SampleData): void {
    if (rate < this.rate) this.lower(rate);
    for (const row of rows) if (row.draw < this.rate) this.rows.push(row);
    this.thin();
  }

  private thin(): void {
    while (this.rows.length > this.most) this.lower(this.rate / 2);
  }

  private lower(rate: number): void {
    this.rate = rate;
    this.rows = this.rows.filter(({ draw }) => draw < rate);
  }
}

/**
 * Returns split points that divide the bytes of the `sized` samples evenly. A range is replicated to each partition
 * that it reaches, so no point is made where more ranges would cross it than have started since the last point. The
 * replicas then at most double the rows.
 */
export function chooseSplitPoints(partitions: number, sized: SampleData[], others: SampleData[] = []): Point[] {
  const rows = [...sized, ...others].flatMap(({ rate, rows }, table) =>
    rows.map(({ low, high, bytes }) => ({
      low,
      high,
      weight: bytes / rate,
      size: table < sized.length ? bytes / rate : 0,
    })),
  );
  rows.sort((a, b) => comparePoints(a.low, b.low));
  const ends = rows.flatMap(({ high, weight }) => (high ? [{ high, weight }] : []));
  ends.sort((a, b) => comparePoints(a.high, b.high));
  const share = rows.reduce((sum, { size }) => sum + size, 0) / partitions;

  const points: Point[] = [];
  let [size, started, crossing, ended] = [0, 0, 0, 0];
  for (let from = 0, to = 0; from < rows.length && points.length < partitions - 1; from = to) {
    const { low } = rows[from];
    while (to < rows.length && comparePoints(rows[to].low, low) === 0) to++;
    while (ended < ends.length && comparePoints(ends[ended].high, low) <= 0) crossing -= ends[ended++].weight;
    const equal = rows.slice(from, to);
    const equalSize = equal.reduce((sum, row) => sum + row.size, 0);
    // A value whose rows fill a partition by themselves becomes a split point too. An as-of join then keeps only the
    // first and the last of those rows.
    if (Math.max(size, equalSize) >= share && crossing <= started * 1.001) {
      points.push(low);
      [size, started] = [0, 0];
    }
    size += equalSize;
    for (const { high, weight } of equal) {
      started += weight;
      if (high) crossing += weight;
    }
  }
  return points;
}
