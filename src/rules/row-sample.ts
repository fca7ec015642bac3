import { hashBytes, textAt } from '../base/bytes.js';
import { SHARE_SEED } from '../base/seeds.js';
import type { ByteText } from '../base/text.js';

const SAMPLED_ROWS = 8;
/** The most bytes that are kept of a sampled row. */
const LONGEST_ROW = 1 << 13;

export type RankedRow = [row: ByteText, rank: number];

/**
 * A sample of a few different rows, for the report's page. It keeps the rows whose hashes are lowest, so the samples of
 * parts merge into the sample of the whole, however the work was divided.
 */
export class RowSample {
  rows: RankedRow[] = [];

  offer(view: DataView, start: number, rowEnd: number): void {
    const end = Math.min(rowEnd, start + LONGEST_ROW);
    const rank = hashBytes(view, start, end, SHARE_SEED);
    const { rows } = this;
    if (rows.length === SAMPLED_ROWS && rank > rows[SAMPLED_ROWS - 1][1]) return;
    this.add([textAt(view, start, end), rank]);
  }

  add(ranked: RankedRow): void {
    if (this.rows.some(([row]) => row === ranked[0])) return;
    this.rows = [...this.rows, ranked].sort((a, b) => a[1] - b[1] || (a[0] < b[0] ? -1 : 1)).slice(0, SAMPLED_ROWS);
  }
}
