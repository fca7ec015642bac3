import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf, CR, grown, LF, nextControl, SPACE, TAB, textAt, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { Rows } from '../../base/rows.js';
import { counted, shown } from '../../base/text.js';
import type { Reading, Table } from '../../rules/job.js';
import { type Block, LineCounter } from './blocks.js';
import { isCsv } from './dialect.js';
import { toInnerForm } from './inner-form.js';
import { KeyBuilder } from './key-builder.js';
import { type RowFault, tooLong } from './record-ends.js';
import { Reshaper } from './reshaper.js';

/** Picks one table's rows, by their number of cells, out of a stream that mixes several. */
export type Accepts = (cells: number, line: number) => boolean;

/** A block whose lines are empty or all have one number of cells, above one, with text in some of them. */
export interface RegularBlock {
  /** With the key column's cells as their keys. */
  rows: Rows;
  keyCells: Int32Array;
  cells: number;
  lines: number;
}

/** A faster way to find rows, which may turn any block down. */
export type RegularScan = (inner: Buffer, keyColumn: number) => RegularBlock | undefined;

/** Finds and checks the rows and keys of one table's blocks. Its errors have a line within the block. */
export class RowScanner {
  /** The lines of the last block, blank ones included. */
  lines = 0;
  /** The most cells that any row has had. */
  widest = 0;
  /** The last block in the inner form. */
  inner: Buffer = Buffer.alloc(0);

  private readonly rows = new Rows();
  private readonly scratch = new ByteBuffer();
  private readonly keys: KeyBuilder;
  private readonly reshaper: Reshaper;
  private readonly key: Int32Array;
  private readonly cellsNeeded: number;
  private readonly width: number;
  /** Rows with at least this many cells get their shape by being cut short; the others need copying. */
  private readonly cutAt: number;
  /** Where the current row's first cells start, and where the one after them would. */
  private readonly cellStarts: Int32Array;
  /** For each row, the start and the end of each key cell. */
  private keyCells: Int32Array = new Int32Array(1024);
  private misshapen = false;

  constructor(
    private readonly table: Table,
    private readonly reading: Reading,
    private readonly accepts?: Accepts,
    private readonly regularScan?: RegularScan,
  ) {
    const { key, keep, width, filler } = table;
    this.keys = new KeyBuilder(table, reading.rules);
    this.reshaper = new Reshaper(table);
    this.key = Int32Array.from(key);
    this.cellsNeeded = Math.max(...key) + 1;
    this.width = width ?? 2 ** 30;
    const keepsPrefix = keep?.length !== 0 && keep?.every((column, index) => column === index);
    this.cutAt = keep ? (keepsPrefix ? keep.length : 2 ** 30) : filler === undefined ? 0 : this.width;
    const tracked = Math.max(this.cellsNeeded, width ?? 0, keepsPrefix ? this.cutAt : 0);
    this.cellStarts = new Int32Array(tracked + 1);
  }

  /** The result is valid until the next call, and while the block's bytes are. */
  scan({ bytes, fault }: Block): Rows {
    const { rows, table, reading } = this;
    const inner = toInnerForm(bufferOf(bytes), table.dialect, reading.rules.escaped ?? false, this.scratch);
    this.inner = inner;
    const regular = fault ? undefined : this.regularRows(inner);
    if (regular) return regular;
    rows.reset(viewOf(inner));
    this.lines = 0;
    this.misshapen = false;
    this.findRows(rows.view, inner.length);
    if (fault) throw this.errorAt(this.lines + 1, fault);
    this.keys.build(rows, this.keyCells);
    if (this.misshapen) this.reshaper.reshape(rows);
    return rows;
  }

  /** Undefined unless the block's rows are right as they stand. */
  private regularRows(inner: Buffer): Rows | undefined {
    const { key, table, cutAt } = this;
    if (key.length > 1 || table.keep || inner.length > this.reading.maxRowBytes) return undefined;
    const block = this.regularScan?.(inner, key[0]);
    if (!block || block.cells < Math.max(this.cellsNeeded, cutAt) || block.cells > this.width) return undefined;
    this.lines = block.lines;
    this.widest = Math.max(this.widest, block.cells);
    this.keys.build(block.rows, block.keyCells);
    return block.rows;
  }

  private findRows(view: DataView, length: number): void {
    const { cellStarts } = this;
    const tracked = cellStarts.length;
    for (let at = 0; at < length; at++) {
      // `cat` leaves the byte-order mark of each file in place.
      if (view.getUint8(at) === 0xef && at + 3 < length && view.getUint16(at + 1) === 0xbbbf) at += 3;
      const start = at;
      let cells = 1;
      cellStarts[0] = start;
      let byte = 0;
      for (; ; at++) {
        at = nextControl(view, at, length);
        byte = view.getUint8(at);
        if (byte === LF || byte === CR) break;
        if (byte !== TAB) continue;
        if (cells < tracked) cellStarts[cells] = at + 1;
        cells++;
      }
      if (cells < tracked) cellStarts[cells] = at + 1;
      this.lines++;
      if (at - start >= cells && (cells > 1 || !isSpaces(view, start, at))) this.addRow(view, start, at, cells);
      if (byte === CR && at + 1 < length && view.getUint8(at + 1) === LF) at++;
    }
  }

  private addRow(view: DataView, start: number, lineEnd: number, cells: number): void {
    const { cellStarts, key, rows, width, cutAt } = this;
    if (this.accepts !== undefined && !this.accepts(cells, this.lines)) return;
    if (cells < this.cellsNeeded || cells > width || lineEnd - start > this.reading.maxRowBytes) {
      this.check(view, start, lineEnd, cells);
    }
    if (cells > this.widest) this.widest = cells;

    let end = cells > width ? cellStarts[width] - 1 : lineEnd;
    if (cells < cutAt) this.misshapen = true;
    else if (cutAt > 0) end = cellStarts[cutAt] - 1;

    let slot = rows.count * key.length * 2;
    if (slot + key.length * 2 > this.keyCells.length) this.keyCells = grown(this.keyCells, 2 * slot + key.length * 2);
    for (let part = 0; part < key.length; part++) {
      this.keyCells[slot++] = cellStarts[key[part]];
      this.keyCells[slot++] = cellStarts[key[part] + 1] - 1;
    }
    rows.add(start, end, cellStarts[key[0]], cellStarts[key[key.length - 1] + 1] - 1);
  }

  private check(view: DataView, start: number, end: number, cells: number): void {
    const { dialect } = this.table;
    const { maxRowBytes } = this.reading;
    const row = () => shown(textAt(view, start, Math.min(end, start + 500)));
    if (end - start > maxRowBytes) throw this.errorAt(this.lines, tooLong(maxRowBytes, isCsv(dialect.delimiter)));
    if (cells < this.cellsNeeded) {
      throw this.errorAt(this.lines, {
        reason: `the row has ${counted(cells, 'cell')}, so it has no key column ${this.cellsNeeded}: ${row()}`,
        remedy: 'Check the key columns and the separator, or mend the row. Titles go with --skip or --comment.',
      });
    }
    const onlyEmptyBeyond = end - this.cellStarts[this.width] === cells - this.width - 1;
    if (onlyEmptyBeyond) return;
    const remedy = isCsv(dialect.delimiter)
      ? 'Put quotes round a cell that holds the separator.'
      : dialect.delimiter === ' '
        ? 'Separate names that hold spaces with tabs, or pick the columns with --child and --parent.'
        : 'Look for a tab inside a cell, or a name missing from the header.';
    throw this.errorAt(this.lines, {
      reason: `the row has ${cells} cells, but its table has ${this.width}: ${row()}`,
      remedy,
    });
  }

  private errorAt(line: number, { reason, remedy }: RowFault): JoinError {
    return new JoinError('BAD_ROW', reason, remedy, { line });
  }
}

/** A scanner that is given every block in order, so that its errors have their file and line. */
export class FileScanner extends RowScanner {
  private readonly counter = new LineCounter();

  override scan(block: Block): Rows {
    this.counter.enter(block);
    try {
      const rows = super.scan(block);
      this.counter.leave(this.lines);
      return rows;
    } catch (error) {
      throw this.counter.locate(error);
    }
  }
}

function isSpaces(view: DataView, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (view.getUint8(at) !== SPACE) return false;
  return true;
}
