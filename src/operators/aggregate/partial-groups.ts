// The first phase of aggregation, which folds the rows of one thread or mapper into partial states.
import { BATCH_ROWS } from '../../base/rows.js';
import type { RowSizes } from '../../base/tuning.js';
import { Batch } from '../../expressions/batch.js';
import { evaluatorOf } from '../../expressions/evaluate.js';
import type { Evaluator, Selection } from '../../expressions/vectors.js';
import type { Kernel } from '../../kernel/kernel.js';
import { GroupTable } from './group-table.js';
import type { Aggregation } from './grouping.js';

/** With no more groups than this, and another batch, the usual lists still fit in the kernel's memory. */
const MOST_GROUPS = 2 ** 17 - 2 * BATCH_ROWS;

export class PartialGroups {
  readonly batch: Batch;
  readonly table: GroupTable;
  /** The caller fills these for the rows of the loaded batch, before it calls `add`. */
  readonly groups: Int32Array;
  readonly ordinals = new Float64Array(BATCH_ROWS);
  /** For each aggregate, the evaluators of its value and of the text that shows it. */
  private readonly args: (Evaluator | undefined)[][];

  constructor(
    { aggregates, fields }: Aggregation,
    private readonly sizes: RowSizes,
    kernel?: Kernel,
  ) {
    this.batch = new Batch(fields, kernel);
    this.table = new GroupTable(aggregates, sizes, kernel);
    this.groups = this.table.memory.rowGroups;
    this.args = aggregates.map(({ value, shown }) => [value, shown].map((own) => own && evaluatorOf(own, this.batch)));
  }

  /** Once this is true, the states should be handed on and the table cleared. */
  get isFull(): boolean {
    return this.table.count >= MOST_GROUPS || this.table.bytes >= this.sizes.tuning.spillBytes;
  }

  add(selection: Selection): void {
    const { groups, ordinals, table } = this;
    const rows = { rows: selection.rows, count: selection.count, groups, ordinals };
    table.makeRoom();
    for (const [at, [value, shown]] of this.args.entries())
      table.accumulators[at].add(rows, value?.evaluate(selection), shown?.evaluate(selection));
  }
}
