// Applies a table's expressions to a batch of scanned rows. It drops the rows that fail the condition, removes the
// fields that were scanned only for the expressions to read, and adds the computed key and cells.
//
// The joins are fastest on the kernel's own batch, so that batch is changed in place, and its new bytes go into the
// kernel's memory. Any other batch that gets new bytes is copied, as a batch's keys and rows must lie in one buffer.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { TAB } from '../../base/bytes.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import { Batch } from '../../expressions/batch.js';
import { type CellWriter, pieceWriter } from '../../expressions/cell-writer.js';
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
  private readonly computed: CellWriter[];
  /** The byte ranges of each row's key as it was scanned, and of the fields that follow those the expressions read. */
  private readonly oldKeys: Ranges;
  private readonly rests: Ranges;
  /**
   * The writers of each row's key and fields. They write computed ones, or copy the scanned ones if none are computed.
   */
  private readonly keyWeaver: Weaver;
  private readonly rowWeaver: Weaver;
  /** The buffer for computed keys and cells if the batch is the kernel's. Other batches use `copies`. */
  private readonly bytes: ByteBuffer;
  private readonly copies = new ByteBuffer();
  private readonly own = new Rows();

  constructor(
    computing: Computing,
    private readonly rules: KeyRules,
    kernel: Kernel | undefined,
    capacity: number,
  ) {
    const { inputs, scanFields, where, key = [], cells = [], cellSeparator, nullCell = NULL_CELL } = computing;
    const batch = new Batch(inputs, kernel, capacity);
    this.batch = batch;
    this.filter = where && filterOf(where, batch);
    // A null part of a key is written as no bytes, which is the form that --match-nulls compares.
    this.key = key.map((part) => pieceWriter(part, batch, { spelling: CELLS, nullCell: '', emptyCell: EMPTY_PART }));
    this.cells = cells.map((cell) => pieceWriter(cell, batch, { spelling: CELLS, nullCell }));
    this.computed = [...this.key, ...this.cells];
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

  /** Returns the selected rows with their computed keys and cells. It may change `rows` in place and return it. */
  rowsOf(rows: Rows, selection: Selection): Rows {
    const { key, cells, bytes, own } = this;
    for (const cell of this.computed) cell.evaluate(selection);
    if (rows === this.batch.lists?.kernel.rows) {
      this.write(selection, rows, key.length > 0, cells.length > 0);
      if (bytes.isInGivenMemory) return this.completed(rows, selection, rows, key.length > 0, cells.length > 0);
    }
    const isCopied = this.computed.length > 0;
    if (isCopied && key.length === 0) {
      this.oldKeys.starts.set(rows.keyStarts.subarray(0, rows.count));
      this.oldKeys.ends.set(rows.keyEnds.subarray(0, rows.count));
    }
    while (own.starts.length < selection.count) own.add(0, 0, 0, 0);
    this.write(selection, own, isCopied, isCopied, this.copies);
    own.view = isCopied ? this.copies.view : rows.view;
    return this.completed(rows, selection, own, isCopied, isCopied);
  }

  /** Writes the selected rows' new keys, their new fields or both to `out`, and records their byte ranges in `into`. */
  private write(selection: Selection, into: Rows, hasKeys: boolean, hasFields: boolean, out = this.bytes): void {
    out.take();
    if (hasKeys) this.keyWeaver.write(selection, out, { starts: into.keyStarts, ends: into.keyEnds });
    if (hasFields) this.rowWeaver.write(selection, out, into);
  }

  /**
   * Completes the output batch `into`: keys or fields that were not rewritten keep the byte ranges that they had in
   * `rows`, and null keys are marked.
   */
  private completed(rows: Rows, selection: Selection, into: Rows, hasKeys: boolean, hasFields: boolean): Rows {
    const { rows: kept, count } = selection;
    const lists = into === rows ? this.batch.lists : undefined;
    lists?.select(selection);
    const gather = (to: Int32Array, from: Int32Array): void => {
      if (lists) lists.wasm.gatherSelected(to.byteOffset, from.byteOffset, count);
      else for (let at = 0; at < count; at++) to[at] = from[kept[at]];
    };
    if (!hasFields) {
      gather(into.starts, this.rests.starts);
      gather(into.ends, this.rests.ends);
    }
    if (!hasKeys) {
      gather(into.keyStarts, rows.keyStarts);
      gather(into.keyEnds, rows.keyEnds);
    }
    const { key, rules } = this;
    const nullParts = rules.matchNulls ? [] : key.map(({ vector }) => vector).filter(({ hasNulls }) => hasNulls);
    const hadNulls = key.length === 0 && rows.nullKeys > 0;
    into.count = count;
    into.nullKeys = 0;
    for (let at = 0; at < count && (hadNulls || nullParts.length > 0); at++) {
      let isNull = hadNulls && (hasKeys ? rows.keyStarts[kept[at]] : into.keyStarts[at]) === NULL_KEY;
      for (const { nulls } of nullParts) isNull ||= nulls[kept[at]] === 1;
      if (isNull) into.keyStarts[at] = NULL_KEY;
      into.nullKeys += Number(isNull);
    }
    return into;
  }
}
