// Picks one of each left row's partners in a range join, for --right-keep.
//
// Most left rows have few partners, so the kernel lists them and the best is taken. For a row with many, a search of
// `BestRanges` finds the best without visiting them all. A left row that is replicated, or that is joined in several
// passes, sees only some of its partners at a time. The best of those is only a candidate, which goes to the driver
// (see loose-ends.ts).
import { LOOSE, REPLICA } from '../../kernel/ordered.js';
import type { OrderedBuildSide } from './build-side.js';
import { addFlag } from './entries.js';
import { RangeMatcher } from './in-range.js';
import type { Preference } from './preference.js';
import type { Probe } from './probe.js';
import type { Results } from './results.js';

const NONE = -1;

export class KeepOneMatcher extends RangeMatcher {
  private bestRanges?: BestRanges;

  constructor(
    probe: Probe,
    private readonly prefers: Preference,
    private readonly results: Results,
  ) {
    super(true, probe);
  }

  override find(from: number): number {
    const { counts, partners, side, results } = this;
    const { batch, kernel } = this.probe;
    let to = kernel.wasm.listRanges(from, batch.count, false);
    if (to === from) this.search(to++);
    let taken = 0;
    for (let row = from, next = 0; row < to; row++) {
      if (counts[row] === 0) continue;
      const end = next + counts[row];
      let best = partners[next];
      while (++next < end) best = this.better(best, partners[next]);
      counts[row] = batch.flags[row] & (LOOSE | REPLICA) ? 0 : 1;
      if (counts[row] === 1) {
        partners[taken++] = best;
      } else {
        addFlag(side.view, side.entries[best], LOOSE);
        results.candidate(batch.ordinals[row], side.table.at(side.view, side.entries[best]));
      }
    }
    kernel.wasm.takePartners(taken);
    return to;
  }

  /** Lists the best partner of a row that the kernel has handed back. */
  private search(row: number): void {
    if (this.bestRanges?.side !== this.side) this.bestRanges = new BestRanges(this.side, (a, b) => this.better(a, b));
    this.partners[0] = this.bestRanges.find(this.turnTo(row), this.tooLate[row], (position) => this.reaches(position));
    this.counts[row] = Number(this.partners[0] !== NONE);
  }

  private better(a: number, b: number): number {
    const { view, entries } = this.side;
    return a === NONE || (b !== NONE && a !== b && this.prefers(view, entries[b], entries[a])) ? b : a;
  }
}

/**
 * The number of ranges in a leaf of the segment tree. With this many, each thread's tree takes only a byte or two for
 * each range.
 */
const LEAF_SIZE = 16;

/**
 * A segment tree over the positions. Each node knows the best range below it, and the one that ends last. A search
 * skips a node whose ranges all end too soon, or whose best is no better than what it has found, and stops at a node
 * whose best is a partner.
 */
class BestRanges {
  private readonly leaves: number;
  private readonly best: Int32Array;
  private readonly latest: Int32Array;

  constructor(
    readonly side: OrderedBuildSide,
    private readonly better: (a: number, b: number) => number,
  ) {
    const count = side.entries.length;
    const leaves = 2 ** Math.ceil(Math.log2(count / LEAF_SIZE + 1));
    const winners = (winnerOf: (a: number, b: number) => number): Int32Array => {
      const nodes = new Int32Array(2 * leaves).fill(NONE);
      for (let position = 0; position < count; position++) {
        const leaf = leaves + Math.floor(position / LEAF_SIZE);
        nodes[leaf] = winnerOf(nodes[leaf], position);
      }
      for (let node = leaves - 1; node > 0; node--) nodes[node] = winnerOf(nodes[2 * node], nodes[2 * node + 1]);
      return nodes;
    };
    this.leaves = leaves;
    this.best = winners(better);
    this.latest = winners((a, b) => side.laterOf(a, b));
  }

  /** Returns the position of the best range between `from` and `to` that satisfies `reaches`, or NONE. */
  find(from: number, to: number, reaches: (position: number) => boolean): number {
    const { leaves, best, latest, better } = this;
    let found = NONE;
    const visit = (node: number, start: number, end: number): void => {
      if (end <= from || start >= to || !reaches(latest[node])) return;
      const top = best[node];
      if (better(found, top) === found) return;
      if (top >= from && top < to && reaches(top)) {
        found = top;
      } else if (node >= leaves) {
        for (let at = Math.max(start, from); at < Math.min(end, to); at++) if (reaches(at)) found = better(found, at);
      } else {
        const middle = (start + end) / 2;
        // The half of the segment that has its best range is searched first, as it is the likelier to have the answer.
        if (top >= middle) visit(2 * node + 1, middle, end);
        visit(2 * node, start, middle);
        if (top < middle) visit(2 * node + 1, middle, end);
      }
    };
    visit(1, 0, leaves * LEAF_SIZE);
    return found;
  }
}
