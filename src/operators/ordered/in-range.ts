import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { FOUND, PARTNER_COUNTS, PARTNERS } from '../../kernel/area.js';
import { FEW_PARTNERS, NO_GROUP, NO_LINK } from '../../kernel/held.js';
import type { Kernel } from '../../kernel/kernel.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import { ordinalAt } from './entries.js';
import { difference, isInexact } from './fixed-point.js';
import type { HeldSide, Probe } from './held-side.js';
import { listIn, type Matcher } from './matcher.js';
import { Unmarked } from './unmarked.js';

/** Finds the held ranges that start before a row's high end, and end after its low end. */
export class RangeMatcher implements Matcher {
  readonly counts: Int32Array;
  partners: Int32Array;
  /** `partners` leaves it for a row that has too many. */
  private readonly home: Int32Array;
  private largest: Int32Array;
  /** For each row, the first position that starts too late. */
  private readonly tooLate: Int32Array;
  private side!: HeldSide;
  private probe!: Probe;
  private unmarked?: Unmarked;
  private row = 0;
  private listed = 0;
  private lowText?: ByteText;

  /** Unless it `listsAll`, it stops at a few partners, and only marks the others. */
  constructor(
    private readonly listsAll: boolean,
    kernel?: Kernel,
  ) {
    this.counts = listIn(kernel, PARTNER_COUNTS);
    this.home = listIn(kernel, PARTNERS, 2 * BATCH_ROWS);
    this.partners = this.home;
    this.largest = this.home;
    this.tooLate = listIn(kernel, FOUND);
  }

  prepare(side: HeldSide, probe: Probe): void {
    if (side !== this.side) this.unmarked = undefined;
    this.side = side;
    this.probe = probe;
    const { tooLate } = this;
    const { count } = probe.batch;
    side.search(probe, HIGH, tooLate);
    if (probe.kernel) {
      probe.kernel.wasm.prefetchRanges(count);
      return;
    }
    // The last two ranges that start in time are nearly always looked at.
    side.prefetch(side.highs.byteOffset - 8, 16, tooLate, count);
    side.prefetch(side.highs.byteOffset - 32, 16, tooLate, count);
    side.prefetch(side.links.byteOffset - 8, 8, tooLate, count);
    side.prefetch(side.entries.byteOffset - 4, 4, tooLate, count);
    side.prefetch(side.marks.byteOffset - 1, 1, tooLate, count);
  }

  find(from: number): number {
    const { batch, kernel } = this.probe;
    this.partners = this.home;
    const to = kernel ? kernel.wasm.listRanges(from, batch.count) : from;
    return to > from ? to : this.listRanges(from, kernel ? from + 1 : batch.count);
  }

  private listRanges(from: number, count: number): number {
    const { counts } = this;
    let to = from;
    for (this.listed = 0; to < count && this.listed < BATCH_ROWS; to++) {
      const before = this.listed;
      this.list(to);
      counts[to] = this.listed - before;
    }
    if (!this.listsAll) return to;
    this.side.prefetchEntries(this.partners, this.listed);
    for (let row = from, start = 0; row < to; start += counts[row++]) {
      if (counts[row] > 1) this.inFileOrder(start, start + counts[row]);
    }
    return to;
  }

  private list(row: number): void {
    const group = this.probe.groups[row];
    if (group === NO_GROUP) return;
    const { side } = this;
    const { links, entries } = side;
    const start = side.starts[group];
    const enough = this.listsAll ? -1 : this.listed + FEW_PARTNERS;
    this.row = row;
    this.lowText = undefined;
    for (let position = this.tooLate[row] - 1; position >= start; ) {
      if (!this.reaches(position)) {
        const far = links[2 * position + 1];
        position = far !== NO_LINK && !this.reaches(far) ? far : links[2 * position];
      } else if (this.listed === enough) {
        this.markRest(start, position + 1);
        return;
      } else {
        if (this.listed === this.partners.length) this.grow();
        side.mark(position);
        this.partners[this.listed++] = entries[position--];
      }
    }
  }

  private grow(): void {
    if (this.largest === this.partners) this.largest = new Int32Array(2 * this.listed);
    this.largest.set(this.partners);
    this.partners = this.largest;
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

  private markRest(from: number, to: number): void {
    this.unmarked ??= new Unmarked(this.side);
    this.unmarked.markWhile(from, to, (position) => this.reaches(position));
  }

  private inFileOrder(from: number, to: number): void {
    const { partners } = this;
    const { view } = this.side;
    if (to - from > FEW_PARTNERS) {
      partners.subarray(from, to).sort((a, b) => ordinalAt(view, a) - ordinalAt(view, b));
      return;
    }
    for (let at = from + 1; at < to; at++) {
      const entry = partners[at];
      const ordinal = ordinalAt(view, entry);
      let place = at;
      for (; place > from && ordinalAt(view, partners[place - 1]) > ordinal; place--)
        partners[place] = partners[place - 1];
      partners[place] = entry;
    }
  }
}
