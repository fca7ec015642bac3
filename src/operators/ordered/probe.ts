import { BATCH_ROWS } from '../../base/rows.js';
import { GROUPS } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { JUST_ABOVE, NO_GROUP } from '../../kernel/ordered.js';
import { type End, HIGH, LOW } from '../../rules/ordered/ranges.js';
import { isInexact } from '../../values/fixed-point.js';
import type { Value } from '../../values/values.js';
import { ValueBatch } from './batch.js';
import type { OrderedBuildSide } from './build-side.js';
import type { CellValues } from './cell-values.js';

/** The batch of probe rows that is being looked up. Its lists lie in a kernel that shares the build side's heap. */
export class Probe {
  side!: OrderedBuildSide;
  batch: ValueBatch;
  /** For each row, the number of its key in the build side, or NO_GROUP. */
  readonly groups: Int32Array;
  private readonly copy: ValueBatch;

  constructor(
    readonly kernel: Kernel,
    readonly values: CellValues,
    private readonly hashMask: number,
  ) {
    this.groups = kernel.words(GROUPS);
    this.copy = new ValueBatch(BATCH_ROWS, kernel);
    this.batch = this.copy;
  }

  /**
   * Looks up a batch's keys in the build side. Returns the batch in the kernel's lists, copying it there if need be.
   */
  load(side: OrderedBuildSide, rows: ValueBatch): ValueBatch {
    const { kernel } = this;
    const batch = rows.home === kernel ? rows : this.copy.copyOf(rows);
    this.side = side;
    this.batch = batch;
    side.showTo(kernel);
    if (batch.kernel) kernel.wasm.findGroups(batch.count, this.hashMask);
    else side.groups.find(batch, this.groups);
    return batch;
  }

  /** The batch's values in fixed point. */
  get lows(): Float64Array {
    return this.batch.lows;
  }

  fullValue(row: number): Value {
    return this.values.rangeOf(this.batch, row).low as Value;
  }

  /**
   * Finds, for each row whose key is in the build side, the first position whose low end is not below the row's given
   * end.
   */
  search(end: End, found: Int32Array): void {
    const { batch, groups } = this;
    const isValue = this.values.reader.role === 'value';
    const ends = end === HIGH && !isValue ? batch.highs : batch.lows;
    const raise = end === HIGH && isValue ? JUST_ABOVE : 0;
    this.kernel.wasm.searchValues(ends.byteOffset, raise, found.byteOffset, batch.count);
    for (let row = 0; row < batch.count; row++) {
      if (isInexact(ends[2 * row + 1]) && groups[row] !== NO_GROUP)
        found[row] = this.breakTie(row, end, ends, found[row]);
    }
  }

  /**
   * Finishes the search for a value that was rounded in fixed point. The kernel stops at the first position that ties
   * with it, and the ties are then compared by their full text.
   */
  private breakTie(row: number, end: End, ends: Float64Array, first: number): number {
    const { side } = this;
    const ties = (at: number): boolean =>
      side.lows[2 * at] === ends[2 * row] && side.lows[2 * at + 1] === ends[2 * row + 1];
    let [from, to] = [first, side.starts[this.groups[row] + 1]];
    if (from === to || !ties(from)) return from;
    const text = this.values.sortText(this.batch, row, end);
    while (from < to) {
      const middle = (from + to) >> 1;
      if (ties(middle) && side.sortText(middle, LOW) < text) from = middle + 1;
      else to = middle;
    }
    return from;
  }
}
