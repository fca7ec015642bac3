// Folds the rows that a join writes into partial aggregates, before they reach a file or the shuffle.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import type { RowSizes } from '../../base/tuning.js';
import { evaluatorOf, filterOf } from '../../expressions/evaluate.js';
import { Selection } from '../../expressions/vectors.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Counts } from '../../rules/counts.js';
import type { Finisher } from '../computing/computing.js';
import { NUMBER_DIGITS, readSortableNumber } from '../exchange/sortable-numbers.js';
import { keyWriter } from './cell-texts.js';
import type { KeyGrouping, PairGrouping, ResultGrouping } from './grouping.js';
import { PartialGroups } from './partial-groups.js';
import { appendStateLines } from './state-lines.js';

export class GroupingFinisher implements Finisher {
  private readonly groups: PartialGroups;
  /** Finds the group of each row of the loaded batch, and returns the rows that are to be added. */
  private readonly findGroups: () => Selection;
  private readonly lines = new ByteBuffer();

  constructor(
    grouping: ResultGrouping,
    sizes: RowSizes,
    private readonly counts: Counts,
    kernel?: Kernel,
  ) {
    this.groups = new PartialGroups(grouping, sizes, kernel);
    this.findGroups = grouping.by === 'keys' ? byKeys(grouping, this.groups, counts) : byLeftRow(grouping, this.groups);
  }

  take(rows: Buffer): Buffer {
    const { groups } = this;
    const view = viewOf(rows);
    for (let at = 0; at < rows.length; ) {
      at = groups.batch.loadLines(view, at, rows.length);
      // The join has counted these rows as written, but only their groups will be, so the count is taken back.
      this.counts.written -= groups.batch.all.count;
      groups.add(this.findGroups());
      if (groups.isFull) appendStateLines(groups.table, this.lines);
    }
    return this.lines.take();
  }

  flush(): Buffer {
    appendStateLines(this.groups.table, this.lines);
    return this.lines.take();
  }
}

/**
 * Returns a function that filters the loaded rows and finds their groups for --group-by. A group's key is the cells of
 * its expressions, with field separators between them.
 */
function byKeys({ keys, where }: KeyGrouping, { batch, table, groups }: PartialGroups, counts: Counts) {
  const filter = where && filterOf(where, batch);
  const evaluators = keys.map((key) => evaluatorOf(key, batch));
  const writers = keys.map(({ type }) => keyWriter(type));
  // If the keys are just the row's first columns, their bytes serve as the group's key without a copy, unless one is
  // null.
  const isInRow = keys.every(({ op, input }, part) => op === 'column' && input === part);
  const key = new ByteBuffer();

  function groupOf(row: number): number {
    key.length = 0;
    for (let part = 0; part < evaluators.length; part++) {
      const { vector } = evaluators[part];
      if (part > 0) key.appendByte(FIELD_SEPARATOR);
      if (vector.hasNulls && vector.nulls[row]) key.appendText(NULL_CELL);
      else writers[part](key, vector, row);
    }
    return table.keys.numberOf(key.view, 0, key.length);
  }

  function findGroups(selection: Selection): void {
    const { rows, count } = selection;
    if (count === 0) return;
    if (keys.length === 0) groups.fill(groupOf(0));
    else if (isInRow && !evaluators.some(({ vector }) => vector.hasNulls))
      table.keys.numberRows(batch.view, batch.starts[0], batch.ends[keys.length - 1], selection);
    else for (let at = 0; at < count; at++) groups[rows[at]] = groupOf(rows[at]);
  }

  return (): Selection => {
    const kept = filter ? filter(batch.all) : batch.all;
    counts.filtered += batch.all.count - kept.count;
    for (const evaluator of evaluators) evaluator.evaluate(kept);
    findGroups(kept);
    return kept;
  };
}

/** The byte `b`, which starts the word `both` that --indicator writes for a row that has a partner. */
const BOTH = 0x62;

/**
 * Returns a function that groups the loaded pairs by their left row. A pair starts with its left row's sort key and its
 * right row's number. The group's key is that sort key and the left row's fields. A left row with no partner makes a
 * group too, but nothing is added to it.
 */
function byLeftRow({ leftFields }: PairGrouping, { batch, table, groups, ordinals }: PartialGroups) {
  const [key, pairs] = [new ByteBuffer(), new Selection(batch.capacity)];
  return (): Selection => {
    const { view, starts, ends } = batch;
    let count = 0;
    for (let row = 0; row < batch.all.count; row++) {
      const hasPartner = view.getUint8(starts[leftFields + 1][row]) === BOTH;
      const number = ends[0][row] - (hasPartner ? NUMBER_DIGITS : 0);
      key.length = 0;
      key.append(view, starts[0][row], number);
      key.append(view, ends[0][row], ends[leftFields][row]);
      groups[row] = table.keys.numberOf(key.view, 0, key.length);
      if (!hasPartner) continue;
      ordinals[row] = readSortableNumber(view, number);
      pairs.rows[count++] = row;
    }
    return pairs.filled(count, batch.all);
  };
}
