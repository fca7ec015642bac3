import type { ByteBuffer } from '../base/byte-buffer.js';
import { findByte, LF, TAB, viewOf } from '../base/bytes.js';
import { FIELD_SEPARATOR } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import type { Layout } from '../rules/layout.js';

const MISSING = -1;

const viewOfText = (text: ByteText): DataView => viewOf(Buffer.from(text, 'latin1'));

/** Returns the byte that follows each piece of a result row: a delimiter, or a line feed after the last piece. */
export const closersOf = ({ pieces, delimiter }: Layout): number[] =>
  pieces.map(({ closer = delimiter }, index) => (index === pieces.length - 1 ? LF : closer.charCodeAt(0)));

/** Writes result rows: point it at one row of each table, or at none, then call `write`. */
export class RowWriter {
  written = 0;
  private readonly views: DataView[];
  /**
   * For each table, the offset at which each field of its current row starts, and at which one more field would. A
   * field that the row lacks has MISSING.
   */
  private readonly fieldStarts: Int32Array[];
  private readonly fillers: DataView[];
  private readonly marks: (DataView[] | undefined)[];
  private readonly closers: number[];
  private readonly separator: number;

  constructor(
    private readonly layout: Layout,
    private readonly out: ByteBuffer,
  ) {
    this.views = layout.fieldCounts.map(() => viewOfText(''));
    this.fieldStarts = layout.fieldCounts.map((count) => new Int32Array(count + 1).fill(MISSING));
    this.fillers = layout.pieces.map(({ filler }) => viewOfText(filler));
    this.marks = layout.pieces.map(({ marks }) => marks?.map(viewOfText));
    this.closers = closersOf(layout);
    this.separator = layout.fieldsAreCells ? TAB : FIELD_SEPARATOR;
  }

  point(table: number, view: DataView, start: number, end: number): void {
    if (table >= this.views.length) return;
    const starts = this.fieldStarts[table];
    const last = starts.length - 1;
    const found = this.layout.fieldsAreCells ? last : last - 1;
    this.views[table] = view;
    starts[last] = end + 1;
    starts[0] = start;
    for (let field = 0; field < found; field++) {
      if (starts[field] === MISSING || starts[field] > end) starts[field + 1] = MISSING;
      else starts[field + 1] = findByte(this.separator, view, starts[field], end) + 1;
    }
  }

  pointAtNone(table: number): void {
    if (table >= this.views.length) return;
    const starts = this.fieldStarts[table];
    for (let field = 0; field < starts.length; field++) starts[field] = MISSING;
  }

  write(): void {
    const { out, fieldStarts, fillers, layout } = this;
    const { pieces } = layout;
    const rowStart = out.length;
    for (let index = 0; index < pieces.length; index++) {
      const { sources } = pieces[index];
      const closer = this.closers[index];
      if (sources.length === 0) {
        const text = this.marks[index]?.[this.hasRow(0) + 2 * this.hasRow(1) - 1] ?? fillers[index];
        out.appendClosed(text, 0, text.byteLength, closer);
        continue;
      }
      let source = 0;
      while (source < sources.length - 1 && fieldStarts[sources[source].table][0] === MISSING) source++;
      const { table, field } = sources[source];
      const next = fieldStarts[table][field + 1];
      if (next === MISSING) out.appendClosed(fillers[index], 0, fillers[index].byteLength, closer);
      else out.appendClosed(this.views[table], fieldStarts[table][field], next - 1, closer);
    }
    if (out.length === rowStart + 1 && layout.emptyRow !== undefined) {
      out.length = rowStart;
      out.appendText(`${layout.emptyRow}\n`);
    }
    this.written++;
  }

  private hasRow(table: number): number {
    return Number(this.fieldStarts[table][0] !== MISSING);
  }
}
