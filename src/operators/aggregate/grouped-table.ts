// Scans the right table of an --agg on an equal key, and folds its rows into partial states as it goes.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { JoinError } from '../../base/errors.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import type { RowSizes } from '../../base/tuning.js';
import { CellError } from '../../expressions/cell-error.js';
import { Selection } from '../../expressions/vectors.js';
import type { Block } from '../../formats/blocks.js';
import type { Scanner } from '../../formats/format.js';
import { INPUT, INPUT_BYTES } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import type { TableGrouping } from './grouping.js';
import { PartialGroups } from './partial-groups.js';
import { RIGHT } from './unmatched-groups.js';

/** Gives a row for each key of each block, whose one field is the partial state of the key's rows there. */
export class GroupingScanner implements Scanner {
  private readonly groups: PartialGroups;
  private readonly states = new ByteBuffer();
  private readonly stateRows = new Rows();
  /** The rows of a batch whose key is not null. */
  private readonly keyed = new Selection(BATCH_ROWS);
  private ordinal = 0;

  constructor(
    private readonly scanner: Scanner,
    grouping: TableGrouping,
    sizes: RowSizes,
    private readonly tally: Tally,
    private readonly kernel?: Kernel,
  ) {
    this.groups = new PartialGroups(grouping, sizes, kernel);
  }

  get lines(): number {
    return this.scanner.lines;
  }

  get widest(): number {
    return this.scanner.widest;
  }

  *scan(block: Block & { firstRow?: number }): Generator<Rows> {
    const { groups, scanner } = this;
    // A caller that samples the table leaves a block before its end.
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
    // The scanner is done with the kernel's input, so the states can lie there, where a partitioner takes them faster.
    yield* this.takeStates(this.kernel);
  }

  private add(rows: Rows): void {
    const { count, view, keyStarts, keyEnds } = rows;
    const { batch, table, groups, ordinals } = this.groups;
    const selected = this.keyed.rows;
    const { ordinal } = this;
    let kept = 0;
    for (let row = 0; row < count; row++) {
      if (keyStarts[row] === NULL_KEY) continue;
      ordinals[row] = ordinal + row;
      selected[kept++] = row;
    }
    table.keys.numberRows(view, keyStarts, keyEnds, selected, kept, groups);
    this.tally.read(RIGHT, rows);
    batch.loadRows(rows);
    this.groups.add(kept === count ? batch.all : this.keyed.filled(kept, batch.all));
    this.ordinal += count;
  }

  private *takeStates(kernel?: Kernel): Generator<Rows> {
    const { table } = this.groups;
    const states = kernel ? new ByteBuffer(kernel.region(INPUT, INPUT_BYTES)) : this.states;
    // The caller counts these rows as it gets them, but the user's rows have been counted already.
    this.tally.counts.sides[RIGHT].rows -= table.count;
    for (let group = 0; group < table.count; group += BATCH_ROWS) {
      states.take();
      yield this.statesFrom(group, states, kernel);
    }
    table.clear();
  }

  private statesFrom(first: number, states: ByteBuffer, kernel?: Kernel): Rows {
    const { table } = this.groups;
    const { keyEnds, ends } = this.stateRows;
    const count = Math.min(table.count - first, BATCH_ROWS);
    for (let row = 0; row < count; row++) {
      table.appendKey(first + row, states);
      keyEnds[row] = states.length;
      table.appendState(first + row, states);
      ends[row] = states.length;
    }
    const [rows, base] = kernel && states.isHome ? [kernel.rows, states.bytes.byteOffset] : [this.stateRows, 0];
    this.stateRows.view = states.view;
    rows.clear();
    for (let row = 0, start = base; row < count; start = base + ends[row++])
      rows.add(base + keyEnds[row], base + ends[row], start, base + keyEnds[row]);
    return rows;
  }
}
