// Scans the right table of an --agg on an equal key, and folds its rows into partial aggregates as it goes.
import { JoinError } from '../../base/errors.js';
import { BATCH_ROWS, NULL_KEY, type Rows } from '../../base/rows.js';
import type { RowSizes } from '../../base/tuning.js';
import { CellError } from '../../expressions/cell-error.js';
import { Selection } from '../../expressions/vectors.js';
import type { Block } from '../../formats/blocks.js';
import type { Scanner } from '../../formats/format.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import type { TableGrouping } from './grouping.js';
import { PartialGroups } from './partial-groups.js';
import { RIGHT } from './unmatched-groups.js';

/**
 * Wraps a scanner so that it yields partial aggregates in place of rows. Each output row has a key, and one field with
 * the partial aggregate of that key's rows.
 */
export class GroupingScanner implements Scanner {
  private readonly groups: PartialGroups;
  /** The rows of a batch whose key is not null. */
  private readonly keyed = new Selection(BATCH_ROWS);
  private readonly needsOrdinals: boolean;
  private ordinal = 0;

  constructor(
    private readonly scanner: Scanner,
    grouping: TableGrouping,
    sizes: RowSizes,
    private readonly tally: Tally,
    private readonly kernel?: Kernel,
  ) {
    this.groups = new PartialGroups(grouping, sizes, kernel);
    this.needsOrdinals = grouping.aggregates.some(({ name }) => ['first', 'last', 'string_agg'].includes(name));
  }

  get lines(): number {
    return this.scanner.lines;
  }

  get widest(): number {
    return this.scanner.widest;
  }

  *scan(block: Block & { firstRow?: number }): Generator<Rows> {
    const { groups, scanner } = this;
    // The table may still have groups, because a caller that samples the input abandons a block before its end.
    groups.table.clear();
    this.ordinal = Math.max(this.ordinal, block.firstRow ?? 0);
    const firstOrdinal = this.ordinal;
    for (const rows of scanner.scan(block)) {
      try {
        this.add(rows);
      } catch (error) {
        if (!(error instanceof CellError)) throw error;
        const line = scanner.linesOfRows?.(block)[this.ordinal - firstOrdinal + error.row];
        throw new JoinError(error.code, error.reason, error.remedy, { line });
      }
      if (groups.isFull) yield* this.takeStates();
    }
    yield* this.takeStates();
  }

  private add(rows: Rows): void {
    const { count, nullKeys, view, keyStarts, keyEnds } = rows;
    const { groups, keyed, ordinal } = this;
    const { batch, table, ordinals } = groups;
    this.tally.read(RIGHT, rows);
    batch.loadRows(rows);
    let kept = 0;
    if (nullKeys > 0) for (let row = 0; row < count; row++) if (keyStarts[row] !== NULL_KEY) keyed.rows[kept++] = row;
    if (this.needsOrdinals) for (let row = 0; row < count; row++) ordinals[row] = ordinal + row;
    const selection = nullKeys > 0 ? keyed.filled(kept, batch.all) : batch.all;
    table.keys.numberRows(view, keyStarts, keyEnds, selection);
    groups.add(selection);
    this.ordinal += count;
  }

  private *takeStates(): Generator<Rows> {
    const { table } = this.groups;
    // The caller will count these partial aggregates as input rows. The real rows are already counted, so that is
    // cancelled here.
    this.tally.counts.sides[RIGHT].rows -= table.count;
    for (const rows of table.takeStates()) {
      const kernelRows = this.kernel?.rows;
      if (rows.view !== kernelRows?.view) yield rows;
      else {
        // The kernel can partition only its own batch, so the partial aggregates are moved there. The scanner has
        // finished with that batch.
        kernelRows.clear().lists.set(rows.lists);
        kernelRows.count = rows.count;
        yield kernelRows;
      }
    }
  }
}
