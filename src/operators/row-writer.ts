import type { ByteBuffer } from '../base/byte-buffer.js';
import { find, LF, TAB, viewOf } from '../base/bytes.js';
import type { Layout, ResultColumn } from '../rules/layout.js';

/** To restore the input's order after a shuffle, each row is led by its number, in this many digits. */
export const ORDINAL_DIGITS = 12;

const MISSING = -1;
const LAST_ORDINAL = viewOf(Buffer.alloc(ORDINAL_DIGITS, '9'));
const viewOfText = (text: string): DataView => viewOf(Buffer.from(text, 'latin1'));

/** Writes result rows: point it at one row of each table, or at none, then call `write`. */
export class RowWriter {
  written = 0;
  private readonly views: DataView[];
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private readonly marker: DataView;
  private readonly missingRows: DataView[];
  private readonly columns?: ResultColumn[];
  /** For each table, where its cells start; one more entry than the columns in use. */
  private readonly cellStarts: Int32Array[];

  constructor(
    layout: Layout,
    tableCount: number,
    private readonly out: ByteBuffer,
    private readonly numbered = false,
  ) {
    this.marker = viewOfText(layout.marker);
    this.views = Array.from({ length: tableCount }, () => this.marker);
    this.starts = new Int32Array(tableCount).fill(MISSING);
    this.ends = new Int32Array(tableCount);
    this.missingRows = layout.widths.map((width) => viewOfText(Array(width).fill(layout.marker).join('\t')));
    this.columns = layout.columns;
    const used = layout.widths.map(() => 0);
    for (const { table, column } of layout.columns?.flat() ?? []) used[table] = Math.max(used[table], column + 1);
    this.cellStarts = used.map((count) => new Int32Array(count + 1));
  }

  point(table: number, view: DataView, start: number, end: number): void {
    this.views[table] = view;
    this.starts[table] = this.numbered ? start + ORDINAL_DIGITS : start;
    this.ends[table] = end;
  }

  pointAtNone(table: number): void {
    this.starts[table] = MISSING;
  }

  write(): void {
    if (this.numbered) this.writeOrdinals();
    if (this.columns === undefined) this.writeWholeRows();
    else this.writeColumns(this.columns);
    this.written++;
  }

  private writeOrdinals(): void {
    for (let table = 0; table < this.missingRows.length; table++) {
      const start = this.starts[table];
      if (start === MISSING) this.out.append(LAST_ORDINAL, 0, ORDINAL_DIGITS);
      else this.out.append(this.views[table], start - ORDINAL_DIGITS, start);
    }
  }

  private writeWholeRows(): void {
    const { out, missingRows, starts } = this;
    const last = missingRows.length - 1;
    for (let table = 0; table <= last; table++) {
      const closer = table === last ? LF : TAB;
      if (starts[table] === MISSING) out.appendClosed(missingRows[table], 0, missingRows[table].byteLength, closer);
      else out.appendClosed(this.views[table], starts[table], this.ends[table], closer);
    }
  }

  private writeColumns(columns: ResultColumn[]): void {
    const { out, starts, marker } = this;
    for (let table = 0; table < this.cellStarts.length; table++) if (starts[table] !== MISSING) this.findCells(table);
    for (let index = 0; index < columns.length; index++) {
      const sources = columns[index];
      const closer = index === columns.length - 1 ? LF : TAB;
      let source = 0;
      while (source < sources.length - 1 && starts[sources[source].table] === MISSING) source++;
      const { table, column } = sources[source];
      const cells = this.cellStarts[table];
      if (starts[table] === MISSING || cells[column] > this.ends[table]) {
        out.appendClosed(marker, 0, marker.byteLength, closer);
      } else {
        out.appendClosed(this.views[table], cells[column], cells[column + 1] - 1, closer);
      }
    }
  }

  /** Cells that a short row lacks start beyond its end. */
  private findCells(table: number): void {
    const cells = this.cellStarts[table];
    const end = this.ends[table];
    cells[0] = this.starts[table];
    for (let column = 1; column < cells.length; column++) {
      cells[column] = cells[column - 1] > end ? end + 1 : find(TAB, this.views[table], cells[column - 1], end) + 1;
    }
  }
}
