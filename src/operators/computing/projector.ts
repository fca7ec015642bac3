// Filters and projects the rows that a join wrote: it drops those that fail --where, and puts each other row together
// from its fields and from computed cells.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { Batch } from '../../expressions/batch.js';
import { CellError } from '../../expressions/cell-error.js';
import { pieceWriter } from '../../expressions/cell-writer.js';
import { type Filter, filterOf } from '../../expressions/evaluate.js';
import { withInputs } from '../../expressions/expression.js';
import type { Piece } from '../../expressions/placer.js';
import type { Selection } from '../../expressions/vectors.js';
import { Weaver } from '../../expressions/weaver.js';
import type { Kernel } from '../../kernel/kernel.js';
import { FINISHED_TEXT, OTHER_FINISHED_TEXT } from '../../kernel/regions/expressions.js';
import type { Counts } from '../../rules/counts.js';
import type { Finish, Finisher, FinishPiece } from './computing.js';
import { updatedCells } from './updates.js';

export class Projector implements Finisher {
  private projection?: Projection;

  constructor(
    private readonly finish: Finish,
    private readonly counts: Counts,
    private readonly kernel?: Kernel,
  ) {}

  take(rows: Buffer): Buffer {
    if (rows.length === 0) return rows;
    // The first row shows whether rows start with a sort key, because either all of them do or none does.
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
  private readonly computed: { evaluate(selection: Selection): void }[] = [];
  private readonly weaver: Weaver;
  /**
   * The number of sort keys before each row's fields, which is 0 or 1. The field numbers in `Finish` do not count a
   * sort key.
   */
  private readonly shift: number;
  private readonly buffers: ByteBuffer[];

  constructor(
    { fields, where, pieces, delimiter, emptyRow }: Finish,
    isSorted: boolean,
    private readonly counts: Counts,
    kernel?: Kernel,
  ) {
    const shift = Number(isSorted);
    const batch = new Batch(fields + shift, kernel);
    this.shift = shift;
    this.batch = batch;
    this.filter =
      where &&
      filterOf(
        withInputs(where, (input) => input + shift),
        batch,
      );
    const woven: Piece[] = pieces.map((piece, index) => ({
      ...this.contentOf(piece),
      closer: index === pieces.length - 1 ? LF : (piece.closer ?? delimiter).charCodeAt(0),
      ifEmpty: pieces.length === 1 ? emptyRow : undefined,
    }));
    this.weaver = new Weaver(
      isSorted ? [{ ranges: batch.rangesOf(0), closer: FIELD_SEPARATOR }, ...woven] : woven,
      batch,
    );
    this.buffers = [FINISHED_TEXT, OTHER_FINISHED_TEXT].map((place) => batch.lists?.buffer(place) ?? new ByteBuffer());
  }

  apply(rows: Buffer): Buffer {
    const { batch, counts } = this;
    const view = viewOf(rows);
    // The input may be the output of an earlier step that filtered or computed rows, and so lie in the first output
    // buffer. This step then writes to the second, so that it does not overwrite its input.
    const out = this.buffers[Number(rows.byteOffset === this.buffers[0].bytes.byteOffset)];
    for (let at = 0; at < rows.length; ) {
      at = batch.loadLines(view, at, rows.length);
      const kept = this.evaluated();
      counts.filtered += batch.all.count - kept.count;
      counts.written -= batch.all.count - kept.count;
      this.weaver.write(kept, out);
    }
    return out.take();
  }

  private contentOf(piece: FinishPiece): Omit<Piece, 'closer'> {
    const { batch, shift, computed } = this;
    if ('text' in piece) return { text: piece.text };
    if ('field' in piece) return { ranges: batch.rangesOf(piece.field + shift) };
    if ('update' in piece) {
      const ranges = updatedCells(piece.update, shift, batch, this.counts);
      computed.push(ranges);
      return { ranges };
    }
    const cell = pieceWriter(
      withInputs(piece.expression, (input) => input + shift),
      batch,
      piece,
    );
    computed.push(cell);
    return { cell };
  }

  private evaluated(): Selection {
    try {
      const kept = this.filter?.(this.batch.all) ?? this.batch.all;
      for (const cell of this.computed) cell.evaluate(kept);
      return kept;
    } catch (error) {
      if (!(error instanceof CellError) || error.input === undefined) throw error;
      throw new CellError(error.reason, error.remedy, error.row, error.input - this.shift, error.cell);
    }
  }
}
