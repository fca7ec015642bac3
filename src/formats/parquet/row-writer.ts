// This module is a thread's part in writing Parquet. It splits rows in the internal tab-separated `cells` format into
// columns, and encodes them as a frame for the file's assembler.
import { isUtf8 } from 'node:buffer';
import { ESCAPE } from '../../base/escapes.js';
import { Allocator, type Workspace } from './allocator.js';
import { CELL_BYTES } from './codes.js';
import { ColumnEncoder } from './column-encoder.js';
import type { Values } from './entries.js';
import { RowsFrame } from './rows-frame.js';
import type { StoredColumn } from './schema.js';

export class RowWriter {
  private readonly allocator = new Allocator();
  private readonly frame = new RowsFrame();
  private readonly encoders: ColumnEncoder[];

  constructor(columns: StoredColumn[]) {
    this.encoders = columns.map((column) => new ColumnEncoder(column));
  }

  write(text: Buffer): Buffer {
    return text.length === 0 ? text : this.allocator.run((space) => this.frameOf(space, text));
  }

  private frameOf(space: Workspace, text: Buffer): Buffer {
    const { frame, encoders } = this;
    const valuesOf = splitColumns(space, space.area().hold(text), text.length, encoders.length);
    frame.start(valuesOf(0).count, text.length);
    for (let column = 0; column < encoders.length; column++) encoders[column].addTo(frame, space, valuesOf(column));
    return frame.take();
  }
}

/** Splits rows that lie in the WebAssembly's memory, and returns a function that gives the cells of any column. */
export function splitColumns(
  space: Workspace,
  from: number,
  length: number,
  columns: number,
): (column: number) => Values {
  const { instance } = space;
  const count = instance.wasm.countRows(from, from + length);
  const lists = space.allocate(columns * count * CELL_BYTES);
  const padded = instance.wasm.splitRows(from, from + length, columns, count, lists);
  if (padded < 0) throw new Error(`a row for a Parquet file has more than its ${columns} cells`);
  const text = instance.bytes.subarray(from, from + length);
  const [hasEscapes, isText] = [padded > 0 || text.includes(ESCAPE), isUtf8(text)];
  return (column) => ({ cells: lists + column * count * CELL_BYTES, count, form: 'text', hasEscapes, isUtf8: isText });
}
