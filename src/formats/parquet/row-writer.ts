// A thread's half of writing: splits rows in the `cells` spelling into columns, and makes a frame of them.
import { isUtf8 } from 'node:buffer';
import { ESCAPE } from '../../base/escapes.js';
import { CELL_BYTES } from './codes.js';
import { ColumnEncoder } from './column-encoder.js';
import type { Values } from './entries.js';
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
    const columns = splitColumns(space, space.area().hold(text), text.length, encoders.length);
    frame.start(columns[0].count, text.length);
    for (const [index, encoder] of encoders.entries()) encoder.addTo(frame, space, columns[index]);
    return frame.take();
  }
}

/** Lists the cells of each column, for rows that lie in the machine's memory. */
export function splitColumns(space: Workspace, from: number, length: number, columns: number): Values[] {
  const { machine } = space;
  const count = machine.wasm.countRows(from, from + length);
  const lists = space.allocate(columns * count * CELL_BYTES);
  const padded = machine.wasm.splitRows(from, from + length, columns, count, lists);
  if (padded < 0) throw new Error(`a row for a Parquet file has more than its ${columns} cells`);
  const text = machine.bytes.subarray(from, from + length);
  const traits = {
    count,
    form: 'text',
    hasEscapes: padded > 0 || text.includes(ESCAPE),
    isUtf8: isUtf8(text),
  } as const;
  return Array.from({ length: columns }, (_, column) => ({ ...traits, cells: lists + column * count * CELL_BYTES }));
}
