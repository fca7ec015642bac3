// A thread's half of writing: splits rows in the `cells` spelling into columns, and makes a frame of them.
import { isUtf8 } from 'node:buffer';
import { ESCAPE } from '../../base/escapes.js';
import { CELL_BYTES } from './codes.js';
import { ColumnEncoder } from './column-encoder.js';
import { Workshop, type Workspace } from './machine.js';
import { RowsFrame } from './rows-frame.js';
import type { Shape } from './schema.js';

export class RowWriter {
  private readonly workshop = new Workshop();
  private readonly frame = new RowsFrame();
  private readonly encoders: ColumnEncoder[];

  constructor(columns: Shape[]) {
    this.encoders = columns.map((column) => new ColumnEncoder(column));
  }

  write(text: Buffer): Buffer {
    return text.length === 0 ? text : this.workshop.run((space) => this.frameOf(space, text));
  }

  private frameOf(space: Workspace, text: Buffer): Buffer {
    const { frame, encoders } = this;
    const { wasm } = space.machine;
    const from = space.area().hold(text);
    const count = wasm.countRows(from, from + text.length);
    const lists = space.allocate(encoders.length * count * CELL_BYTES);
    const padded = wasm.splitRows(from, from + text.length, encoders.length, count, lists);
    if (padded < 0) throw new Error(`a row for a Parquet file has more than its ${encoders.length} cells`);
    const [hasEscapes, isAllUtf8] = [padded > 0 || text.includes(ESCAPE), isUtf8(text)];
    frame.start(count, text.length);
    for (const [index, encoder] of encoders.entries()) {
      const cells = lists + index * count * CELL_BYTES;
      encoder.addTo(frame, space, { cells, count, form: 'text', hasEscapes, isUtf8: isAllUtf8 });
    }
    return frame.take();
  }
}
