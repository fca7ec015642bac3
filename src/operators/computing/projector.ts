// Finishes the rows that a join wrote: it drops those that fail --where, and puts each other row together from its
// fields and from computed cells.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { Batch } from '../../expressions/batch.js';
import { CellError } from '../../expressions/cell-error.js';
import { type CellWriter, cellWriter } from '../../expressions/cell-writer.js';
import { type Filter, filterOf } from '../../expressions/evaluate.js';
import { withInputs } from '../../expressions/expression.js';
import type { Selection } from '../../expressions/vectors.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Counts } from '../../rules/tally.js';
import type { Finish, Finisher, FinishPiece } from './computing.js';
import { updateWriter } from './updates.js';

/** A piece of a row is a field of the batch, a computed cell, or a fixed text. */
interface Piece {
  field: number;
  writer: CellWriter | undefined;
  text: string;
  closer: number;
}

export class Projector implements Finisher {
  private projection?: Projection;

  constructor(
    private readonly finish: Finish,
    private readonly counts: Counts,
    private readonly kernel?: Kernel,
  ) {}

  take(rows: Buffer): Buffer {
    if (rows.length === 0) return rows;
    // One finisher's rows all have a sort key, or none has.
    this.projection ??= new Projection(this.finish, hasSortKey(rows, this.finish), this.counts, this.kernel);
    return this.projection.apply(rows);
  }

  flush(): Buffer {
    return Buffer.alloc(0);
  }
}

function hasSortKey(rows: Buffer, { fields }: Finish): boolean {
  const separators = rows.subarray(0, rows.indexOf(LF)).filter((byte) => byte === FIELD_SEPARATOR);
  return separators.length >= Math.max(fields, 1);
}

class Projection {
  private readonly batch: Batch;
  private readonly filter?: Filter;
  private readonly pieces: Piece[];
  /** The number of fields before the first one that `finish` counts. */
  private readonly shift: number;
  private readonly out = new ByteBuffer();

  constructor(
    private readonly finish: Finish,
    isSorted: boolean,
    private readonly counts: Counts,
    kernel?: Kernel,
  ) {
    this.shift = Number(isSorted);
    this.batch = new Batch(finish.fields + this.shift, kernel);
    this.filter =
      finish.where &&
      filterOf(
        withInputs(finish.where, (input) => input + this.shift),
        this.batch,
      );
    this.pieces = finish.pieces.map((piece, index) => ({
      field: 'field' in piece ? piece.field + this.shift : -1,
      writer: this.writerOf(piece),
      text: 'text' in piece ? piece.text : '',
      closer: index === finish.pieces.length - 1 ? LF : (piece.closer ?? finish.delimiter).charCodeAt(0),
    }));
  }

  apply(rows: Buffer): Buffer {
    const { batch, counts } = this;
    const view = viewOf(rows);
    for (let at = 0; at < rows.length; ) {
      at = batch.loadLines(view, at, rows.length);
      const kept = this.evaluated();
      counts.filtered += batch.all.count - kept.count;
      counts.written -= batch.all.count - kept.count;
      this.write(kept);
    }
    return this.out.take();
  }

  private writerOf(piece: FinishPiece): CellWriter | undefined {
    const { batch, shift } = this;
    if ('expression' in piece)
      return cellWriter(
        withInputs(piece.expression, (input) => input + shift),
        batch,
        piece,
      );
    if (!('update' in piece)) return undefined;
    const { left, right } = piece.update;
    return updateWriter({ ...piece.update, left: left + shift, right: right + shift }, piece, batch, this.counts);
  }

  private evaluated(): Selection {
    try {
      const kept = this.filter?.(this.batch.all) ?? this.batch.all;
      for (const { writer } of this.pieces) writer?.evaluate(kept);
      return kept;
    } catch (error) {
      if (!(error instanceof CellError) || error.input === undefined) throw error;
      throw new CellError(error.reason, error.remedy, error.row, error.input - this.shift, error.cell);
    }
  }

  private write({ rows, count }: Selection): void {
    const { out, pieces, shift } = this;
    const { view, starts, ends } = this.batch;
    const { emptyRow } = this.finish;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if (shift === 1) out.appendClosed(view, starts[0][row], ends[0][row], FIELD_SEPARATOR);
      const rowStart = out.length;
      for (let index = 0; index < pieces.length; index++) {
        const { field, writer, text, closer } = pieces[index];
        if (field >= 0) out.append(view, starts[field][row], ends[field][row]);
        else if (writer) writer.write(out, row);
        else out.appendText(text);
        out.appendByte(closer);
      }
      if (out.length === rowStart + 1 && emptyRow !== undefined) {
        out.length = rowStart;
        out.appendText(`${emptyRow}\n`);
      }
    }
  }
}
