// Holds the sampled cells of one column, dictionary-encoded, and estimates the whole column's distinct values from
// them.
import type { ByteText } from '../../base/text.js';

export const NULL_CODE = -1;

/** How a sample was drawn from its table. */
export interface Draw {
  /** The share of the table's rows that are in the sample. */
  share: number;
  /** A sample consists of runs of rows that are adjacent in the table. These are the indexes at which the runs end. */
  runEnds: number[];
  /** Whether the sample has only rows from near the table's start, because its end was not reached. */
  isFromStart?: boolean;
}

export class ColumnSample {
  /** The sampled column's distinct values. A value's index in this list is its dictionary code. */
  readonly values: ByteText[] = [];
  /** For each distinct value, by its dictionary code, the number of sampled rows that have it. */
  readonly counts: number[] = [];
  readonly codeOf = new Map<ByteText, number>();
  /** The dictionary code of each row's value, or NULL_CODE for a null. */
  readonly codes: number[] = [];
  /** The number of sampled rows in which this column is not null. */
  filled = 0;
  private knownCoverage?: number;

  constructor(readonly draw: Draw) {}

  add(value: ByteText | null): void {
    this.addCode(value === null ? NULL_CODE : this.encode(value));
  }

  /**
   * Returns a copy of the sampled column with `change` applied to each value, or the column itself if no value changes.
   */
  map(change: (value: ByteText) => ByteText): ColumnSample {
    const changed = this.values.map(change);
    if (changed.every((value, code) => value === this.values[code])) return this;
    const column = new ColumnSample(this.draw);
    const newCodes = changed.map((value) => column.encode(value));
    for (const code of this.codes) column.addCode(code === NULL_CODE ? code : newCodes[code]);
    return column;
  }

  /** Combines two sampled columns of one table into a sample of their two-column key, which is null where either is. */
  pairedWith(other: ColumnSample): ColumnSample {
    const column = new ColumnSample(this.draw);
    for (const [row, code] of this.codes.entries()) {
      const second = other.codes[row];
      column.add(code === NULL_CODE || second === NULL_CODE ? null : `${this.values[code]}\t${other.values[second]}`);
    }
    return column;
  }

  get isUnique(): boolean {
    return this.values.length === this.filled;
  }

  /** Estimates the whole column's distinct values as a share of its rows that are not null. */
  get uniqueness(): number {
    return Math.min(1, (this.values.length * this.draw.share) / (this.coverage * Math.max(this.filled, 1)));
  }

  /**
   * Estimates the share of the whole column's distinct values that are in the sample. The more values were seen in just
   * one run of rows, and the fewer in two, the more there are still to see. This is Chao and Lin's estimator for
   * sampling without replacement. It counts runs and not rows, because a sorted table keeps a value's rows together.
   */
  get coverage(): number {
    this.knownCoverage ??= this.draw.share < 1 ? this.estimateCoverage() : 1;
    return this.knownCoverage;
  }

  private estimateCoverage(): number {
    const { share, runEnds } = this.draw;
    const distinct = this.values.length;
    const runs = new Int32Array(distinct);
    const lastRunEnd = new Int32Array(distinct);
    let row = 0;
    for (const end of runEnds) {
      for (; row < end; row++) {
        const code = this.codes[row];
        if (code === NULL_CODE || lastRunEnd[code] === end) continue;
        lastRunEnd[code] = end;
        runs[code]++;
      }
    }
    const [once, twice] = [1, 2].map((times) => runs.reduce((total, own) => total + Number(own === times), 0));
    return once === 0 ? 1 : distinct / (distinct + once ** 2 / (2 * twice + (once * share) / (1 - share)));
  }

  private encode(value: ByteText): number {
    let code = this.codeOf.get(value);
    if (code === undefined) {
      code = this.values.push(value) - 1;
      this.counts.push(0);
      this.codeOf.set(value, code);
    }
    return code;
  }

  private addCode(code: number): void {
    this.codes.push(code);
    if (code === NULL_CODE) return;
    this.counts[code]++;
    this.filled++;
  }
}

/**
 * Returns at most `most` items from all over the list. The gaps between them are uneven, so that they do not follow a
 * pattern in the data.
 */
export function spread<Item>(items: Item[], most: number): Item[] {
  if (items.length <= most) return items;
  const step = items.length / most;
  return Array.from({ length: most }, (_, index) => items[Math.floor((index + ((index * 0.618034) % 1)) * step)]);
}
