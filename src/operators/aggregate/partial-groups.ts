// The first phase of aggregation, which folds the rows of one thread or mapper into partial aggregates.
import { BATCH_ROWS } from '../../base/rows.js';
import type { RowSizes } from '../../base/tuning.js';
import { Batch } from '../../expressions/batch.js';
import { evaluatorOf } from '../../expressions/evaluate.js';
import type { Evaluator, Selection, Vector } from '../../expressions/vectors.js';
import { AGGREGATES_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { ADDED_SCALES, ADDED_UNITS } from '../../kernel/regions/aggregates.js';
import type { Accumulator } from './accumulator.js';
import { DistinctCount } from './distinct-count.js';
import { Extreme, RECORDS_IN_KERNEL } from './extreme.js';
import { GroupTable } from './group-table.js';
import type { Aggregation } from './grouping.js';

/** The most groups for which the states of a typical aggregation fit in the kernel's memory. */
const MOST_GROUPS = 2 ** 17;

export class PartialGroups {
  readonly batch: Batch;
  readonly table: GroupTable;
  /** Each loaded row's group and row number. The caller fills both lists before it calls `add`. */
  readonly groups: Int32Array;
  readonly ordinals = new Float64Array(BATCH_ROWS);
  /** For each aggregate, the evaluator of its argument, and that of the original text that `min` or `max` outputs. */
  private readonly args: (Evaluator | undefined)[][];
  private readonly mostGroups: number;

  constructor(
    { aggregates, fields }: Aggregation,
    private readonly sizes: RowSizes,
    kernel?: Kernel,
  ) {
    this.batch = new Batch(fields, kernel);
    this.table = new GroupTable(aggregates, sizes, kernel);
    this.groups = this.table.memory.rowGroups;
    this.args = aggregates.map(({ value, shown }) => [value, shown].map((own) => own && evaluatorOf(own, this.batch)));
    const hasExtremes = this.table.accumulators.some((own) => own instanceof Extreme);
    // The limit leaves a margin of two batches, as the table's size is checked only between batches and it reserves one
    // batch ahead.
    this.mostGroups = (hasExtremes ? RECORDS_IN_KERNEL : MOST_GROUPS) - 2 * BATCH_ROWS;
  }

  /**
   * Whether the table has reached its limit, so that its partial aggregates should be passed on and the table cleared.
   */
  get isFull(): boolean {
    return this.table.count >= this.mostGroups || this.table.bytes >= this.sizes.tuning.spillBytes;
  }

  add(selection: Selection): void {
    const { groups, ordinals, table } = this;
    const { rows, count } = selection;
    table.makeRoom();
    table.memory.chosenRows.set(rows);
    for (const [at, [value, shown]] of this.args.entries()) {
      const [accumulator, vector] = [table.accumulators[at], value?.evaluate(selection)];
      if (accumulator instanceof Extreme && vector) {
        this.addExtremes(accumulator, selection, vector, shown?.evaluate(selection) ?? vector);
        continue;
      }
      const added = this.addInKernel(accumulator, count, vector);
      if (added === count) continue;
      accumulator.add({ rows: rows.subarray(added), count: count - added, groups, ordinals }, vector);
    }
  }

  /**
   * Tells whether a vector is text that still lies in its rows, where it is already in the internal tab-separated
   * `cells` format.
   */
  private isInRows(vector: Vector): boolean {
    const { lists, starts } = this.batch;
    return vector.view === lists?.heap && lists.holds(vector) && starts.includes(vector.starts);
  }

  private addExtremes(extreme: Extreme, { rows, count }: Selection, value: Vector, shown: Vector): void {
    const { groups, ordinals } = this;
    const { memory } = this.table;
    const { kernel } = memory;
    const chosen = { rows, count, groups, ordinals };
    const [records, , , sign] = memory.addressesOf(extreme.lane('add')) ?? [];
    if (!kernel || !records || !this.isInRows(shown) || value.hasNulls) {
      extreme.add(chosen, value, shown);
      return;
    }
    const majors = kernel.floats(AGGREGATES_REGION + ADDED_UNITS, BATCH_ROWS);
    extreme.rank(chosen, value, majors, memory.words(ADDED_SCALES, BATCH_ROWS));
    for (let at = 0; at < count; at++) {
      at = kernel.wasm.addExtremes(at, count, records, sign, shown.starts.byteOffset, shown.ends.byteOffset);
      if (at < count) extreme.addRow(rows[at], chosen, value, shown);
    }
  }

  /**
   * Has the kernel add the selected rows to one aggregate, and returns how many it added. The caller must add the rest.
   */
  private addInKernel(accumulator: Accumulator, count: number, value?: Vector): number {
    const { memory } = this.table;
    const [counts, units, scales] = memory.addressesOf(accumulator.lane?.('add')) ?? [];
    if (!memory.kernel || !counts || value?.hasNulls) return 0;
    const { wasm } = memory.kernel;
    if (accumulator instanceof DistinctCount) {
      if (!value || !this.isInRows(value)) return 0;
      return (
        accumulator.inKernel((set) => wasm.addDistinct(count, set, value.starts.byteOffset, value.ends.byteOffset)) ?? 0
      );
    }
    if (units && value) {
      memory.kernel.floats(AGGREGATES_REGION + ADDED_UNITS, BATCH_ROWS).set(value.values);
      memory.words(ADDED_SCALES, BATCH_ROWS).set(value.scales);
    }
    return wasm.addToLane(count, counts, units, scales);
  }
}
