import { ByteBuffer } from '../../base/byte-buffer.js';
import { find, TAB, viewOf } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import type { Table } from '../../rules/job.js';

/** Copies rows into the shape that their table asks for: only the kept columns, or every column, none missing. */
export class Reshaper {
  private readonly columns: number[];
  private readonly filler: DataView;
  private readonly cellStarts: Int32Array;
  private readonly copies = new ByteBuffer();

  constructor({ keep, width = 0, filler = '' }: Table) {
    this.columns = keep ?? Array.from({ length: width }, (_, column) => column);
    this.filler = viewOf(Buffer.from(filler, 'latin1'));
    this.cellStarts = new Int32Array(this.columns.reduce((most, column) => Math.max(most, column + 2), 1));
  }

  reshape(rows: Rows): void {
    const { copies, columns, cellStarts, filler } = this;
    const { view, starts, ends } = rows;
    copies.length = 0;
    for (let row = 0; row < rows.count; row++) {
      const end = ends[row];
      let cells = 0;
      cellStarts[0] = starts[row];
      for (; cells + 1 < cellStarts.length && cellStarts[cells] <= end; cells++) {
        cellStarts[cells + 1] = find(TAB, view, cellStarts[cells], end) + 1;
      }
      starts[row] = copies.length;
      for (const column of columns) {
        if (column < cells) copies.appendClosed(view, cellStarts[column], cellStarts[column + 1] - 1, TAB);
        else copies.appendClosed(filler, 0, filler.byteLength, TAB);
      }
      ends[row] = Math.max(starts[row], copies.length - 1);
    }
    rows.view = copies.view;
  }
}
