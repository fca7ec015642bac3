// Puts rows together from pieces: fields that are copied as they are, fixed texts, and computed cells.
//
// Where the batch lies in the kernel's memory, each piece is first given a range of bytes there for every row, and the
// kernel then copies the ranges. It hands back a row with a cell that needs quotes or escapes, which is written here.
import type { ByteBuffer } from '../base/byte-buffer.js';
import { bufferOf, copyShared } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import * as region from '../kernel/regions/expressions.js';
import type { Batch } from './batch.js';
import type { CellWriter } from './cell-writer.js';
import type { KernelLists, Ranges } from './kernel-lists.js';
import { mayNeedSpelling } from './spell.js';
import type { Selection } from './vectors.js';

/** A piece has one of the first three members. Its ranges lie in the batch's bytes, and a negative start has none. */
export interface Piece {
  ranges?: Ranges;
  cell?: CellWriter;
  text?: ByteText;
  closer: number;
  /** What to write if the piece comes out empty. */
  ifEmpty?: ByteText;
}

/** The kernel is not worth setting up for fewer rows than this. */
const FEWEST_KERNEL_ROWS = 8;

export class Weaver {
  /** Where each row that was last written ends in its buffer, after its last closer. */
  readonly ends: Int32Array;
  private readonly pieces: Piece[];
  private readonly placer?: Placer;

  constructor(
    pieces: Piece[],
    private readonly batch: Batch,
  ) {
    // One shape for all pieces keeps the loop over them fast.
    this.pieces = pieces.map(({ ranges, cell, text = '', closer, ifEmpty = '' }) => ({
      ranges,
      cell,
      text,
      closer,
      ifEmpty,
    }));
    this.ends = new Int32Array(batch.capacity);
    if (batch.lists && pieces.length <= region.MOST_PIECES) this.placer = new Placer(this.pieces, batch.lists);
  }

  /** Appends the selected rows. Their cells must have been evaluated. */
  write(selection: Selection, out: ByteBuffer): void {
    const { rows, count } = selection;
    const { lists, view } = this.batch;
    const mayUseKernel = view === lists?.heap && out.bytes.buffer === view.buffer && count >= FEWEST_KERNEL_ROWS;
    const placer = mayUseKernel && this.placer?.place(selection) ? this.placer : undefined;
    for (let at = 0; at < count; at++) {
      if (placer && out.isHome) at = placer.weave(at, count, out, this.ends);
      if (at === count) break;
      this.writeRow(rows[at], out);
      this.ends[at] = out.length;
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

/** Lays out the pieces of a batch's rows for the kernel. */
class Placer {
  private readonly text: ByteBuffer;
  private readonly pairs: Ranges[];
  private readonly entries: Int32Array;
  private readonly wovenEnds: Int32Array;

  constructor(
    private readonly pieces: Piece[],
    private readonly lists: KernelLists,
  ) {
    this.text = lists.buffer(region.PIECE_TEXT);
    this.pairs = pieces.map((_, index) => lists.pair(region.PIECE_PAIRS, index));
    this.entries = lists.words(region.PIECES, (pieces.length * region.PIECE_BYTES) / 4);
    this.wovenEnds = lists.words(region.WOVEN_ENDS);
  }

  /** Returns false if the cells do not fit in the kernel's memory. */
  place(selection: Selection): boolean {
    const { text, lists } = this;
    text.take();
    lists.select(selection);
    const address = text.bytes.byteOffset;
    const placed = (fixed: ByteText = ''): number[] => {
      text.appendText(fixed);
      return [address + text.length - fixed.length, address + text.length];
    };
    for (const [index, { ranges, cell, text: fixed, closer, ifEmpty }] of this.pieces.entries()) {
      const own = this.pairs[index];
      const pair = ranges && lists.holds(ranges) ? ranges : own;
      if (ranges && pair === own) copyRanges(own, ranges);
      if (!ranges && !cell) own.starts.fill(region.NULL_START);
      const base = cell ? this.placeCells(cell, own, selection) : 0;
      if (base < 0 || !text.isHome) return false;
      const delimiter = cell?.vector.kind === 'text' ? cell.delimiter : region.ALREADY_SPELLED;
      const words = [
        pair.starts.byteOffset,
        base,
        closer,
        delimiter,
        ...placed(cell?.nullCell || fixed || ifEmpty),
        ...placed(cell?.emptyCell || ifEmpty),
      ];
      this.entries.set(words, (index * region.PIECE_BYTES) / 4);
    }
    return text.isHome;
  }

  /** Returns the place in the selection at which the kernel stopped. */
  weave(first: number, count: number, out: ByteBuffer, ends: Int32Array): number {
    const { lists, wovenEnds } = this;
    const { byteOffset, length } = out.bytes;
    const stop = lists.wasm.weaveCells(first, count, this.pieces.length, byteOffset + out.length, byteOffset + length);
    for (let at = first; at < stop; at++) ends[at] = wovenEnds[at] - byteOffset;
    out.length = lists.stoppedAt - byteOffset;
    return stop;
  }

  /** Lists a piece's cells in its pair. Returns the address that their places count from, or -1 if there is no room. */
  private placeCells(cell: CellWriter, pair: Ranges, { rows, count }: Selection): number {
    const { text, lists } = this;
    const { vector } = cell;
    const [address, room] = [text.bytes.byteOffset, region.TEXT_BYTES - text.length];
    let base = 0;
    if (vector.kind === 'text') {
      copyRanges(pair, vector);
      if (vector.view !== lists.heap) {
        let used = 0;
        for (let at = 0; at < count; at++)
          if (vector.nulls[rows[at]] === 0) used = Math.max(used, vector.ends[rows[at]]);
        if (used > room) return -1;
        base = address + text.length;
        copyShared(bufferOf(vector.view).subarray(0, used), text.bytes, text.length);
        text.length += used;
      }
    } else if (vector.kind === 'decimal' && !mayNeedSpelling(cell.delimiter) && count * region.DECIMAL_ROOM < room) {
      lists.values.set(vector.values);
      lists.scales.set(vector.scales);
      text.length = lists.wasm.spellDecimalCells(pair.starts.byteOffset, count, address + text.length) - address;
    } else {
      base = address;
      for (let at = 0; at < count; at++) {
        pair.starts[rows[at]] = text.length;
        cell.write(text, rows[at]);
        pair.ends[rows[at]] = text.length;
      }
    }
    for (let at = 0; vector.hasNulls && at < count; at++) {
      if (vector.nulls[rows[at]] === 1) pair.starts[rows[at]] = region.NULL_START;
    }
    return base;
  }
}

function copyRanges(to: Ranges, from: Ranges): void {
  to.starts.set(from.starts);
  to.ends.set(from.ends);
}
