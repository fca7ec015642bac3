// Picks each left row's one partner in an as-of join.
//
// A search gives the right rows just before and just after the left row's value. `Gaps` then says which of them is
// nearer, and whether it is within the limit of --within.
import { BATCH_ROWS } from '../../base/rows.js';
import { FOUND, PARTNER_COUNTS, PARTNERS } from '../../kernel/area.js';
import { HAS_SPLIT_KEY, NO_GROUP, UNMATCHABLE } from '../../kernel/ordered.js';
import type { AsOf } from '../../rules/ordered/condition.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import type { Tally } from '../../rules/tally.js';
import { Gaps } from './gaps.js';
import type { Matcher } from './matcher.js';
import type { OrderedJob } from './ordering.js';
import type { Probe } from './probe.js';

const NONE = -1;

export class AsOfMatcher implements Matcher {
  readonly counts: Int32Array;
  /** The partners' positions in the build side, until the kernel replaces them with the addresses of their entries. */
  readonly partners: Int32Array;
  /**
   * For each left row, the first position in the build side whose value is above the row's, and the first whose value
   * is not below it.
   */
  private readonly above: Int32Array;
  private readonly notBelow: Int32Array;
  /** The distances of the batch's matches, in the values' own unit. */
  private readonly distances = new Float64Array(BATCH_ROWS);
  private readonly hasDistances: boolean;
  private readonly hasKey: boolean;

  constructor(
    job: OrderedJob,
    private readonly condition: AsOf,
    private readonly tally: Tally,
    private readonly probe: Probe,
  ) {
    const { kernel } = probe;
    this.counts = kernel.words(PARTNER_COUNTS);
    this.partners = kernel.words(PARTNERS);
    this.above = kernel.words(FOUND);
    this.notBelow = kernel.words(FOUND + 4 * BATCH_ROWS);
    this.hasDistances = job.ordering.scale.kind !== 'text';
    this.hasKey = job.tables[0].key.length > 0;
  }

  prepare(): void {
    const { above, notBelow, probe } = this;
    const { direction, strict } = this.condition;
    const looksBack = direction !== 'forward';
    if (direction === 'nearest' || looksBack !== strict) probe.search(HIGH, above);
    if (looksBack === strict) probe.search(LOW, notBelow);
    const count = this.pick(strict ? notBelow : above, strict || looksBack ? above : notBelow);
    if (this.hasDistances) this.tally.distances.addAll(this.distances, count);
    probe.kernel.wasm.takePartners(count);
  }

  find(): number {
    return this.probe.batch.count;
  }

  /**
   * Chooses each left row's partner from two candidates: the position just before `afterEarlier[row]`, and
   * `later[row]`. Returns how many rows have a partner.
   */
  private pick(afterEarlier: Int32Array, later: Int32Array): number {
    const { partners, counts, distances, hasDistances, probe } = this;
    const gaps = new Gaps(this.condition, probe, probe.side);
    const { groups } = probe;
    const { count, flags } = probe.batch;
    const { starts } = probe.side;
    const looksBack = this.condition.direction !== 'forward';
    const looksForward = this.condition.direction !== 'backward';
    const tallied = this.tally.counts.ordered;
    let picked = 0;
    for (let row = 0; row < count; row++) {
      const group = groups[row];
      let pick = NONE;
      counts[row] = 0;
      if (group !== NO_GROUP) {
        if (looksBack && afterEarlier[row] > starts[group]) pick = afterEarlier[row] - 1;
        if (looksForward && later[row] < starts[group + 1]) {
          if (pick === NONE || gaps.compare(row, later[row], row, pick) < 0) pick = later[row];
        }
      }
      if (pick === NONE) {
        if (!(flags[row] & UNMATCHABLE)) tallied.noCandidate++;
        if (this.hasKey && group === NO_GROUP && !(flags[row] & (UNMATCHABLE | HAS_SPLIT_KEY))) tallied.missingKey++;
        continue;
      }
      if (!gaps.isWithin(row, pick)) {
        tallied.beyondWithin++;
        continue;
      }
      if (hasDistances) distances[picked] = gaps.distance(row, pick);
      counts[row] = 1;
      partners[picked++] = pick;
    }
    return picked;
  }
}
