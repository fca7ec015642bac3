import { PARTNER_COUNTS, PARTNERS } from '../../kernel/area.js';
import { NO_GROUP, UNMATCHABLE } from '../../kernel/ordered.js';
import type { Tally } from '../../rules/tally.js';
import type { OrderedBuildSide } from '../ordered/build-side.js';
import type { Matcher } from '../ordered/matcher.js';
import { hasValues, LEFT, type OrderedJob } from '../ordered/ordering.js';
import type { Probe } from '../ordered/probe.js';
import { NO_PARTNER } from './left-values.js';

/**
 * Gives each left row its one partner under --one-to-one. In an as-of join it looks up the partner that pairing chose.
 * Under an equal key alone it hands out each key's right rows in turn, so it must see all left rows, in their order.
 */
export class OneToOneMatcher implements Matcher {
  readonly counts: Int32Array;
  /**
   * The position of each partner in the build side, until the kernel replaces it by the address of the partner's entry.
   */
  readonly partners: Int32Array;
  /** In an as-of join, the partners that were chosen for the rows that come next. */
  chosen: Int32Array = new Int32Array(0);
  /**
   * In a join on equal keys alone, the position of each key's next unpaired right row, and the build side to which
   * those positions belong.
   */
  private free = new Int32Array(0);
  private side?: OrderedBuildSide;

  constructor(
    private readonly job: OrderedJob,
    private readonly tally: Tally,
    private readonly probe: Probe,
  ) {
    this.counts = probe.kernel.words(PARTNER_COUNTS);
    this.partners = probe.kernel.words(PARTNERS);
  }

  prepare(): void {
    this.probe.kernel.wasm.takePartners(hasValues(this.job) ? this.pickChosen() : this.pickInTurn());
  }

  find(): number {
    return this.probe.batch.count;
  }

  /**
   * Takes the partners that were chosen for the batch's rows, and returns how many rows have one. It counts only the
   * unmatched rows whose key the right table lacks, as the others were counted during pairing.
   */
  private pickChosen(): number {
    const { counts, partners, chosen } = this;
    const { groups } = this.probe;
    const { count, flags } = this.probe.batch;
    let [picked, missing] = [0, 0];
    for (let row = 0; row < count; row++) {
      counts[row] = 0;
      if (groups[row] === NO_GROUP) missing += flags[row] & UNMATCHABLE ? 0 : 1;
      else if (chosen[row] !== NO_PARTNER) {
        counts[row] = 1;
        partners[picked++] = chosen[row];
      }
    }
    this.chosen = chosen.subarray(count);
    const { ordered } = this.tally.counts;
    ordered.noCandidate += missing;
    if (this.job.tables[LEFT].key.length > 0) ordered.missingKey += missing;
    return picked;
  }

  private pickInTurn(): number {
    const { groups, side, batch } = this.probe;
    if (side !== this.side) [this.side, this.free] = [side, side.starts.slice()];
    const { counts, partners, free } = this;
    const { starts } = side;
    let [picked, taken] = [0, 0];
    for (let row = 0; row < batch.count; row++) {
      const group = groups[row];
      counts[row] = 0;
      if (group === NO_GROUP) continue;
      if (free[group] === starts[group + 1]) taken++;
      else {
        counts[row] = 1;
        partners[picked++] = free[group]++;
      }
    }
    this.tally.counts.ordered.partnersTaken += taken;
    return picked;
  }
}
