import { BATCH_ROWS } from '../../base/rows.js';
import type { Batch } from '../../expressions/batch.js';
import { evaluatorOf } from '../../expressions/evaluate.js';
import type { Evaluator } from '../../expressions/vectors.js';
import type { TreeJob } from '../job.js';
import { States } from './states.js';

/** Computes a separate partial aggregate for each row of a batch, by treating row number `n` as group number `n`. */
export class RowStates extends States {
  private readonly ordinals = new Float64Array(BATCH_ROWS);
  /** For each aggregate, the evaluator of its argument, and that of the original text that `min` or `max` outputs. */
  private readonly args: (Evaluator | undefined)[][];

  constructor(
    job: TreeJob,
    private readonly batch: Batch,
  ) {
    super(job);
    this.resize(BATCH_ROWS);
    const aggregates = job.tree.aggregation?.aggregates ?? [];
    this.args = aggregates.map(({ value, shown }) => [value, shown].map((own) => own && evaluatorOf(own, batch)));
  }

  /**
   * Computes the partial aggregates of each row of the batch that has just been loaded. `first` is the first row's
   * number in the table.
   */
  evaluate(first: number): void {
    const { ordinals } = this;
    const { all } = this.batch;
    this.clear(BATCH_ROWS);
    for (let row = 0; row < all.count; row++) ordinals[row] = first + row;
    const rows = { rows: all.rows, count: all.count, groups: all.rows, ordinals };
    for (const [at, [value, shown]] of this.args.entries())
      this.accumulators[at].add(rows, value?.evaluate(all), shown?.evaluate(all));
  }
}
