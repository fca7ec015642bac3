// Finds the right ranges that start before a left row's high end, and end after its low end.
//
// A search gives the last right range that starts before the left row ends. From there a walk goes back through the
// ranges, and uses the links of range-links.ts to skip those that end before the left row starts. The kernel does this
// for most rows. It hands back a row that has many partners, or whose low end ties with a range's high end in fixed
// point.
//
// Two replicas are never paired with each other, because the same two rows also meet in the home partition of the one
// that starts later. Each pair is therefore found in exactly one partition.
import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { FOUND, PARTNER_COUNTS, PARTNERS } from '../../kernel/area.js';
import { FEW_PARTNERS, NO_LINK, REPLICA } from '../../kernel/ordered.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import { difference, isInexact } from '../../values/fixed-point.js';
import type { OrderedBuildSide } from './build-side.js';
import { ordinalAt } from './entries.js';
import type { Matcher } from './matcher.js';
import type { Probe } from './probe.js';
import { Unmarked } from './unmarked.js';

export class RangeMatcher implements Matcher {
  readonly counts: Int32Array;
  partners: Int32Array;
  /** The kernel's list of partners. `partners` moves to a longer list for a row that has too many for it. */
  private readonly kernelPartners: Int32Array;
  private largest: Int32Array;
  /** For each left row, the position of the first right range that starts too late to overlap it. */
  protected readonly tooLate: Int32Array;
  protected side!: OrderedBuildSide;
  private unmarked?: Unmarked;
  // The next three properties describe the left row that the kernel last left to the TypeScript fallback.
  private row = 0;
  private listed = 0;
  private lowText?: ByteText;

  /**
   * Creates a matcher. Semi and anti joins write no pairs, so they pass false for `listsAll`, and the matcher then
   * lists a few partners and only marks the rest as matched.
   */
  constructor(
    private readonly listsAll: boolean,
    protected readonly probe: Probe,
  ) {
    this.counts = probe.kernel.words(PARTNER_COUNTS);
    this.kernelPartners = probe.kernel.words(PARTNERS, 2 * BATCH_ROWS);
    this.partners = this.kernelPartners;
    this.largest = this.kernelPartners;
    this.tooLate = probe.kernel.words(FOUND);
  }

  prepare(): void {
    const { probe } = this;
    if (probe.side !== this.side) this.unmarked = undefined;
    this.side = probe.side;
    probe.search(HIGH, this.tooLate);
    probe.kernel.wasm.prefetchRanges(probe.batch.count);
  }

  find(from: number): number {
    const { batch, kernel } = this.probe;
    this.partners = this.kernelPartners;
    const to = kernel.wasm.listRanges(from, batch.count, true);
    if (to > from) return to;
    this.list(from);
    this.counts[from] = this.listed;
    if (this.listsAll) this.inFileOrder();
    return from + 1;
  }

  /** Makes `row` the current left row, and returns the first position in the build side that may be its partner. */
  protected turnTo(row: number): number {
    const { groups, batch } = this.probe;
    this.row = row;
    this.lowText = undefined;
    return batch.flags[row] & REPLICA ? this.side.afterReplicas(groups[row]) : this.side.starts[groups[row]];
  }

  private list(row: number): void {
    const { side } = this;
    const { links, entries } = side;
    const start = this.turnTo(row);
    const enough = this.listsAll ? -1 : FEW_PARTNERS;
    this.listed = 0;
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

  /** Returns whether the right range at `position` ends after the current left row starts. */
  protected reaches(position: number): boolean {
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

  private inFileOrder(): void {
    const { view } = this.side;
    this.partners.subarray(0, this.listed).sort((a, b) => ordinalAt(view, a) - ordinalAt(view, b));
  }
}
