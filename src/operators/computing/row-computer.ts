// Filters a batch of scanned rows, takes the expressions' cells off them, and gives them their computed key and cells.
//
// The joins are fastest on the kernel's own batch, so that batch is changed in place, and its new bytes go into the
// kernel's memory. Any other rows that get new bytes are copied together with them.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { TAB } from '../../base/bytes.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import { Batch } from '../../expressions/batch.js';
import { type CellWriter, cellWriter } from '../../expressions/cell-writer.js';
import { type Filter, filterOf } from '../../expressions/evaluate.js';
import type { Ranges } from '../../expressions/kernel-lists.js';
import type { Selection } from '../../expressions/vectors.js';
import { Weaver } from '../../expressions/weaver.js';
import { CELLS } from '../../formats/spelling.js';
import type { Kernel } from '../../kernel/kernel.js';
import { COMPUTED_TEXT } from '../../kernel/regions/expressions.js';
import { EMPTY_PART, type KeyRules } from '../../rules/keys.js';
import type { Computing } from './computing.js';

export class RowComputer {
  readonly batch: Batch;
  private readonly filter?: Filter;
  private readonly key: CellWriter[];
  private readonly cells: CellWriter[];
  /** The scanner's keys, and the rest of each row after the expressions' cells. */
  private readonly oldKeys: Ranges;
  private readonly rests: Ranges;
  /** These two write new keys and rows, or else copy the old ones. */
  private readonly keyWeaver: Weaver;
  private readonly rowWeaver: Weaver;
  private readonly bytes: ByteBuffer;
  private readonly own = new Rows();

  constructor(
    computing: Computing,
    private readonly rules: KeyRules,
    private readonly kernel: Kernel | undefined,
    capacity: number,
  ) {
    const { inputs, scanFields, where, key = [], cells = [], cellSeparator, nullCell = NULL_CELL } = computing;
    const batch = new Batch(inputs, kernel, capacity);
    this.batch = batch;
    this.filter = where && filterOf(where, batch);
    // Under --match-nulls, a null is a part with no bytes.
    this.key = key.map((part) => cellWriter(part, batch, { spelling: CELLS, nullCell: '', emptyCell: EMPTY_PART }));
    this.cells = cells.map((cell) => cellWriter(cell, batch, { spelling: CELLS, nullCell }));
    this.oldKeys = { starts: new Int32Array(capacity), ends: new Int32Array(capacity) };
    this.rests = batch.rangesOf(inputs);
    this.bytes = batch.lists?.buffer(COMPUTED_TEXT) ?? new ByteBuffer();

    const parts = this.key.map((cell) => ({ cell, closer: TAB }));
    this.keyWeaver = new Weaver(key.length > 0 ? parts : [{ ranges: this.oldKeys, closer: TAB }], batch);
    const separator = cellSeparator?.charCodeAt(0) ?? FIELD_SEPARATOR;
    const fields = this.cells.map((cell, index) => ({
      cell,
      closer: index < cells.length - 1 ? separator : FIELD_SEPARATOR,
    }));
    const rest =
      scanFields.length > inputs || cells.length === 0 ? [{ ranges: this.rests, closer: FIELD_SEPARATOR }] : [];
    this.rowWeaver = new Weaver([...fields, ...rest], batch);
  }

  /** Loads the rows, and returns those that the condition keeps. */
  select(rows: Rows): Selection {
    this.batch.loadRows(rows);
    return this.filter?.(this.batch.all) ?? this.batch.all;
  }

  /** Returns the selected rows as they come out. It may change `rows` and return it. */
  rowsOf(rows: Rows, selection: Selection): Rows {
    const { key, cells, bytes } = this;
    for (const cell of [...key, ...cells]) cell.evaluate(selection);
    const isInKernel = rows === this.kernel?.rows;
    if (key.length + cells.length === 0)
      return this.listed(rows, selection, isInKernel ? rows : this.own, false, false);
    if (isInKernel && this.batch.lists) {
      this.write(rows, selection, key.length > 0, cells.length > 0);
      if (bytes.isHome) return this.listed(rows, selection, rows, key.length > 0, cells.length > 0);
    }
    this.write(rows, selection, true, true);
    return this.listed(rows, selection, this.own, true, true);
  }

  private write(rows: Rows, selection: Selection, hasKeys: boolean, hasRows: boolean): void {
    this.bytes.take();
    if (hasKeys && this.key.length === 0) {
      this.oldKeys.starts.set(rows.keyStarts.subarray(0, rows.count));
      this.oldKeys.ends.set(rows.keyEnds.subarray(0, rows.count));
    }
    if (hasKeys) this.keyWeaver.write(selection, this.bytes);
    if (hasRows) this.rowWeaver.write(selection, this.bytes);
  }

  /** Lists the selected rows in `into`, with the keys and the rows that were written, or else with the old ones. */
  private listed(rows: Rows, { rows: kept, count }: Selection, into: Rows, hasKeys: boolean, hasRows: boolean): Rows {
    const { rests, bytes } = this;
    const [keyEnds, rowEnds] = [this.keyWeaver.ends, this.rowWeaver.ends];
    const base = into === rows ? bytes.bytes.byteOffset : 0;
    const isKeyComputed = this.key.length > 0;
    const nullParts = this.rules.matchNulls
      ? []
      : this.key.map(({ vector }) => vector).filter(({ hasNulls }) => hasNulls);
    into.clear().view = into !== rows && hasRows ? bytes.view : rows.view;
    let keyStart = base;
    let start = base + (hasKeys && count > 0 ? keyEnds[count - 1] : 0);
    for (let at = 0; at < count; at++) {
      const row = kept[at];
      let isNull = !isKeyComputed && rows.keyStarts[row] === NULL_KEY;
      for (let part = 0; part < nullParts.length; part++) isNull ||= nullParts[part].nulls[row] === 1;
      into.add(
        hasRows ? start : rests.starts[row],
        hasRows ? base + rowEnds[at] - 1 : rests.ends[row],
        isNull ? NULL_KEY : hasKeys ? keyStart : rows.keyStarts[row],
        hasKeys ? base + keyEnds[at] - 1 : rows.keyEnds[row],
      );
      keyStart = base + keyEnds[at];
      start = base + rowEnds[at];
    }
    return into;
  }
}
