import { grown } from '../../base/bytes.js';
import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import { ordinalAt } from './entries.js';
import { difference, isInexact } from './fixed-point.js';
import type { HeldSide, Probe } from './held-side.js';
import { NO_GROUP } from './key-groups.js';
import type { Matcher } from './matcher.js';
import { NO_LINK } from './range-links.js';
import { Unmarked } from './unmarked.js';

const FEW = 16;

/** Finds the held ranges that start before a row's high end, and end after its low end. */
export class RangeMatcher implements Matcher {
  partners: Int32Array = new Int32Array(FEW);
  /** For each row, the first position that starts too late. */
  private readonly tooLate = new Int32Array(BATCH_ROWS);
  private readonly limits = new Int32Array(BATCH_ROWS);
  private side!: HeldSide;
  private probe!: Probe;
  private unmarked?: Unmarked;
  private row = 0;
  private lowText?: ByteText;

  /** Unless it `listsAll`, it stops at a few partners, and only marks the others. */
  constructor(private readonly listsAll: boolean) {}

  prepare(side: HeldSide, probe: Probe): void {
    if (side !== this.side) this.unmarked = undefined;
    this.side = side;
    this.probe = probe;
    const { tooLate, limits } = this;
    const { highs, links, entries, view, table } = side;
    const { count } = probe.batch;
    side.search(probe, HIGH, tooLate, limits);
    if (entries.length === 0) return;
    // The last range that starts in time is the likeliest partner.
    let touched = 0;
    for (let row = 0; row < count; row++) {
      const last = tooLate[row] === 0 ? 0 : tooLate[row] - 1;
      limits[row] = entries[last];
      touched += highs[2 * last] + links[2 * last];
    }
    let bytes = 0;
    for (let row = 0; row < count; row++) bytes ^= table.touch(view, limits[row]);
    side.touched = bytes ^ Number(touched > 0);
  }

  find(row: number): number {
    const group = this.probe.groups[row];
    if (group === NO_GROUP) return 0;
    const { side } = this;
    const { links, entries } = side;
    const start = side.starts[group];
    this.row = row;
    this.lowText = undefined;
    let count = 0;
    for (let position = this.tooLate[row] - 1; position >= start; ) {
      if (!this.reaches(position)) {
        const far = links[2 * position + 1];
        position = far !== NO_LINK && !this.reaches(far) ? far : links[2 * position];
        continue;
      }
      if (count === this.partners.length) {
        if (!this.listsAll) return this.markRest(start, position + 1);
        this.partners = grown(this.partners, 2 * count);
      }
      side.mark(position);
      this.partners[count++] = entries[position--];
    }
    if (count > 1) this.inFileOrder(count);
    return count;
  }

  /** Whether the range ends after the row starts. */
  private reaches(position: number): boolean {
    const { row, side, probe } = this;
    const { lows } = probe.batch;
    const order = difference(side.highs[2 * position], side.highs[2 * position + 1], lows[2 * row], lows[2 * row + 1]);
    if (order !== 0 || !isInexact(lows[2 * row + 1])) return order > 0;
    this.lowText ??= probe.values.sortText(probe.batch, row, LOW);
    return side.sortText(position, HIGH) > this.lowText;
  }

  private markRest(from: number, to: number): number {
    this.unmarked ??= new Unmarked(this.side);
    this.unmarked.markWhile(from, to, (position) => this.reaches(position));
    return FEW;
  }

  private inFileOrder(count: number): void {
    const { partners } = this;
    const { view } = this.side;
    if (count > FEW) {
      partners.subarray(0, count).sort((a, b) => ordinalAt(view, a) - ordinalAt(view, b));
      return;
    }
    for (let at = 1; at < count; at++) {
      const entry = partners[at];
      const ordinal = ordinalAt(view, entry);
      let place = at;
      for (; place > 0 && ordinalAt(view, partners[place - 1]) > ordinal; place--)
        partners[place] = partners[place - 1];
      partners[place] = entry;
    }
  }
}
