// Builds output rows from pieces: fields that are copied as they are, fixed texts, and computed cells.
//
// Where the batch lies in the kernel's memory, each piece is first given a range of bytes there for every row, and the
// kernel then copies the ranges. The kernel hands back a row with a cell that needs quotes or escapes, which is written
// here.
import type { ByteBuffer } from '../base/byte-buffer.js';
import * as region from '../kernel/regions/expressions.js';
import type { Batch } from './batch.js';
import type { Ranges } from './kernel-lists.js';
import { type Piece, Placer } from './placer.js';
import type { Selection } from './vectors.js';

/** The kernel is not worth setting up for fewer rows than this. */
const FEWEST_KERNEL_ROWS = 8;

export class Weaver {
  private readonly pieces: Piece[];
  private readonly placer?: Placer;

  constructor(
    pieces: Piece[],
    private readonly batch: Batch,
  ) {
    // Every piece gets the same properties, so that V8 sees one object shape in the loop over them.
    this.pieces = pieces.map(({ ranges, cell, text = '', closer, ifEmpty = '' }) => ({
      ranges,
      cell,
      text,
      closer,
      ifEmpty,
    }));
    const placed = this.pieces.flatMap<Piece>(
      ({ cell, closer, ...piece }) =>
        cell?.parts?.map((part, index, { length }) => ({
          cell: part,
          closer: index < length - 1 ? region.NO_CLOSER : closer,
        })) ?? { ...piece, cell, closer },
    );
    if (batch.lists && placed.length <= region.MOST_PIECES) this.placer = new Placer(placed, batch.lists);
  }

  /**
   * Appends the selected rows, whose cells must have been evaluated. If `places` is given, it receives the range of
   * each written row, without its final separator, in the order of the selection. While `out` is in the kernel's
   * memory, those ranges are addresses there.
   */
  write(selection: Selection, out: ByteBuffer, places?: Ranges): void {
    const { rows, count } = selection;
    const { lists, view } = this.batch;
    const mayUseKernel = view === lists?.heap && out.bytes.buffer === view.buffer && count >= FEWEST_KERNEL_ROWS;
    const placer = mayUseKernel && this.placer?.place(selection) ? this.placer : undefined;
    const base = out.isInGivenMemory ? out.bytes.byteOffset : 0;
    for (let at = 0; at < count; at++) {
      if (placer && out.isInGivenMemory) at = placer.weave(at, count, out, places);
      if (at === count) break;
      if (places) places.starts[at] = base + out.length;
      this.writeRow(rows[at], out);
      if (places) places.ends[at] = base + out.length - 1;
    }
  }

  private writeRow(row: number, out: ByteBuffer): void {
    const { pieces } = this;
    for (let index = 0; index < pieces.length; index++) {
      const { ranges, cell, text = '', closer, ifEmpty = '' } = pieces[index];
      const { length } = out;
      if (cell) cell.write(out, row);
      else if (!ranges) out.appendText(text);
      else if (ranges.starts[row] >= 0) out.append(this.batch.view, ranges.starts[row], ranges.ends[row]);
      if (out.length === length) out.appendText(ifEmpty);
      out.appendByte(closer);
    }
  }
}
