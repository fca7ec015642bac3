// Writes the sort key that precedes each result row of an as-of or a range join whose result is sorted afterwards.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, textAt } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { VALUES_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { HAS_NULL_KEY, OPEN } from '../../kernel/ordered.js';
import { RANK_TEXT } from '../../kernel/regions/values.js';
import { HANDED_BACK } from '../../kernel/scales.js';
import { LOW } from '../../rules/ordered/ranges.js';
import { sortableText } from '../../values/values.js';
import { appendSortableNumber } from '../exchange/sortable-numbers.js';
import type { ValueBatch } from './batch.js';
import { CellValues } from './cell-values.js';
import { LEFT, type OrderedJob, RIGHT } from './ordering.js';

const [SPACE, EXCLAMATION_MARK, ZERO, ONE] = [0x20, 0x21, 0x30, 0x31];

export class SortKey {
  private readonly text = new ByteBuffer();
  private readonly values: CellValues[];

  constructor(
    private readonly job: OrderedJob,
    private readonly kernel: Kernel,
  ) {
    this.values = [LEFT, RIGHT].map((table) => new CellValues(job, table, kernel));
  }

  /**
   * Makes the sort key of a row. Under --sorted it starts with the row's key and value, and it always ends with the
   * row's table and ordinal.
   */
  pointAt(table: number, batch: ValueBatch, row: number): void {
    const { text } = this;
    text.length = 0;
    if (this.job.ordering.sortsBy === 'key') {
      const hasKey = !(batch.flags[row] & HAS_NULL_KEY);
      text.appendByte(hasKey ? ZERO : ONE);
      if (hasKey) {
        this.appendKey(batch.view, batch.keyStarts[row], batch.keyEnds[row]);
        this.appendValue(this.values[table], batch, row);
      }
    }
    text.appendByte(ZERO + table);
    appendSortableNumber(text, batch.ordinals[row]);
  }

  /** Writes the current sort key as a field. The partner's ordinal is added, to order the pairs of one left row. */
  write(out: ByteBuffer, partnerOrdinal?: number): void {
    out.append(this.text.view, 0, this.text.length);
    if (partnerOrdinal !== undefined) appendSortableNumber(out, partnerOrdinal);
    out.appendByte(FIELD_SEPARATOR);
  }

  /** Appends a join key as `sortableText` spells it, which for most keys is their own bytes and a space. */
  private appendKey(view: DataView, start: number, end: number): void {
    const { text } = this;
    let at = start;
    while (at < end && view.getUint8(at) > EXCLAMATION_MARK) at++;
    text.append(view, start, at);
    if (at === end) text.appendByte(SPACE);
    else text.appendText(sortableText(textAt(view, at, end)));
  }

  private appendValue(values: CellValues, batch: ValueBatch, row: number): void {
    const { text, kernel } = this;
    const { view, cellStarts, starts, lows } = batch;
    const hasValue = cellStarts[row] < starts[row];
    text.appendByte(hasValue ? ZERO : ONE);
    if (!hasValue) return;
    const { scale, kernelScale } = values.reader.values;
    const rank = kernel.address + VALUES_REGION + RANK_TEXT;
    const isForKernel = view === kernel.rows.view && !scale.shifted && lows[2 * row] !== -OPEN;
    const cellEnd = findByte(FIELD_SEPARATOR, view, cellStarts[row], starts[row]);
    const end = isForKernel ? kernel.wasm.writeRank(cellStarts[row], cellEnd, rank, kernelScale) : HANDED_BACK;
    if (end === HANDED_BACK) text.appendText(values.sortText(batch, row, LOW) || ' ');
    else {
      text.append(view, rank, end);
      text.appendByte(SPACE);
    }
  }
}
