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
import type { Selection } from '../../expressions/vectors.js';
import { CELLS } from '../../formats/spelling.js';
import type { Kernel } from '../../kernel/kernel.js';
import { EMPTY_PART, type KeyRules } from '../../rules/keys.js';
import type { Computing } from './computing.js';

export class RowComputer {
  readonly batch: Batch;
  private readonly filter?: Filter;
  private readonly key?: CellWriter[];
  private readonly cells: CellWriter[];
  /** The byte after each computed cell. */
  private readonly closers: number[];
  private readonly hasOtherFields: boolean;
  private readonly bytes: ByteBuffer;
  private readonly own = new Rows();

  constructor(
    { inputs, scanFields, where, key, cells = [], cellSeparator, nullCell = NULL_CELL }: Computing,
    private readonly rules: KeyRules,
    private readonly kernel: Kernel | undefined,
    capacity: number,
  ) {
    const batch = new Batch(inputs, kernel, capacity);
    this.batch = batch;
    this.filter = where && filterOf(where, batch);
    this.key = key?.map((part) => cellWriter(part, batch, { spelling: CELLS, nullCell: '', emptyCell: EMPTY_PART }));
    this.cells = cells.map((cell) => cellWriter(cell, batch, { spelling: CELLS, nullCell }));
    const separator = cellSeparator?.charCodeAt(0) ?? FIELD_SEPARATOR;
    this.closers = cells.map((_, index) => (index < cells.length - 1 ? separator : FIELD_SEPARATOR));
    this.hasOtherFields = scanFields.length > inputs;
    this.bytes = new ByteBuffer();
  }

  /** Loads the rows, and returns those that the condition keeps. */
  select(rows: Rows): Selection {
    this.batch.loadRows(rows);
    return this.filter?.(this.batch.all) ?? this.batch.all;
  }

  /** Returns the selected rows as they come out. It may change `rows` and return it. */
  rowsOf(rows: Rows, selection: Selection): Rows {
    const isInKernel = rows === this.kernel?.rows;
    if (!this.key && this.cells.length === 0) return this.compacted(rows, selection, isInKernel ? rows : this.own);
    for (const writer of [...(this.key ?? []), ...this.cells]) writer.evaluate(selection);
    return this.copied(rows, selection);
  }

  /** Returns where a row goes on after the expressions' cells. */
  private restOf(rows: Rows, row: number): number {
    const { fields, ends } = this.batch;
    return fields === 0 ? rows.starts[row] : Math.min(ends[fields - 1][row] + 1, rows.ends[row]);
  }

  private compacted(rows: Rows, { rows: kept, count }: Selection, into: Rows): Rows {
    const { ends, keyStarts, keyEnds } = rows;
    into.clear().view = rows.view;
    for (let at = 0; at < count; at++) {
      const row = kept[at];
      into.add(this.restOf(rows, row), ends[row], keyStarts[row], keyEnds[row]);
    }
    return into;
  }

  private copied(rows: Rows, { rows: kept, count }: Selection): Rows {
    const { bytes, own } = this;
    bytes.take();
    own.clear();
    for (let at = 0; at < count; at++) {
      const row = kept[at];
      const keyStart = bytes.length;
      const isMatchable = this.key ? this.appendKey(this.key, row) : rows.keyStarts[row] !== NULL_KEY;
      if (!this.key && isMatchable) bytes.append(rows.view, rows.keyStarts[row], rows.keyEnds[row]);
      const start = bytes.length;
      this.appendFields(rows, row);
      own.add(start, bytes.length, isMatchable ? keyStart : NULL_KEY, start);
    }
    own.view = bytes.view;
    return own;
  }

  /** Returns false if the key matches nothing. Under --match-nulls, a null is a part with no bytes. */
  private appendKey(parts: CellWriter[], row: number): boolean {
    for (let index = 0; index < parts.length; index++) {
      if (parts[index].vector.nulls[row] === 1 && !this.rules.matchNulls) return false;
      if (index > 0) this.bytes.appendByte(TAB);
      parts[index].write(this.bytes, row);
    }
    return true;
  }

  private appendFields(rows: Rows, row: number): void {
    const { bytes, cells } = this;
    for (let index = 0; index < cells.length; index++) {
      cells[index].write(bytes, row);
      if (index < cells.length - 1 || this.hasOtherFields) bytes.appendByte(this.closers[index]);
    }
    bytes.append(rows.view, this.restOf(rows, row), rows.ends[row]);
  }
}
