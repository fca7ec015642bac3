// Prepares a batch so that the kernel can assemble its output rows for a `Weaver`. The kernel can only copy ranges of
// its own memory. So computed cells and fixed texts are first written there, and each piece of the row is described by
// an array of ranges, with one range for each row.
import type { ByteBuffer } from '../base/byte-buffer.js';
import { bufferOf, copyShared } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import * as region from '../kernel/regions/expressions.js';
import type { CellWriter } from './cell-writer.js';
import type { KernelLists, Ranges } from './kernel-lists.js';
import { mayNeedSpelling } from './spell.js';
import type { Selection, Vector } from './vectors.js';

/**
 * One piece of every output row, which is given by one of `ranges`, `cell` and `text`. `ranges` are copied from the
 * batch's bytes, and a negative start means that the row has none. `closer` is the byte that is written after the
 * piece.
 */
export interface Piece {
  ranges?: Ranges;
  cell?: CellWriter;
  text?: ByteText;
  closer: number;
  /** The text to write if the piece comes out empty. */
  ifEmpty?: ByteText;
}

/** A buffer of up to this size is copied whole, which is quicker than finding out how much of it is used. */
const SHORT_VIEW = 1 << 14;

export class Placer {
  private readonly text: ByteBuffer;
  private readonly pairs: Ranges[];
  private readonly entries: Int32Array;
  private readonly woven: Ranges;

  constructor(
    private readonly pieces: Piece[],
    private readonly lists: KernelLists,
  ) {
    this.text = lists.buffer(region.PIECE_TEXT);
    this.pairs = pieces.map((_, index) => lists.pair(region.PIECE_PAIRS, index));
    this.entries = lists.words(region.PIECES, (pieces.length * region.PIECE_BYTES) / 4);
    this.woven = lists.pair(region.WOVEN_PAIR, 0);
  }

  /** Describes the selected rows' pieces to the kernel. Returns false if the cells do not fit in its memory. */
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
      if (base < 0 || !text.isInGivenMemory) return false;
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
    return text.isInGivenMemory;
  }

  /** Has the kernel append rows from the index `first` of the selection on. Returns the index at which it stopped. */
  weave(first: number, count: number, out: ByteBuffer, places?: Ranges): number {
    const { lists, woven } = this;
    const { byteOffset, length } = out.bytes;
    const stop = lists.wasm.weaveCells(first, count, this.pieces.length, byteOffset + out.length, byteOffset + length);
    places?.starts.set(woven.starts.subarray(first, stop), first);
    places?.ends.set(woven.ends.subarray(first, stop), first);
    out.length = lists.stoppedAt - byteOffset;
    return stop;
  }

  /**
   * Copies the computed cells of one output column into the kernel's memory, and lists their start and end offsets in
   * `pair`. Returns the address that those offsets are relative to, or -1 if there is no room.
   */
  private placeCells(cell: CellWriter, pair: Ranges, selection: Selection): number {
    const { rows, count } = selection;
    const { text, lists } = this;
    const { vector } = cell;
    const [address, room] = [text.bytes.byteOffset, region.TEXT_BYTES - text.length];
    let base = 0;
    if (vector.kind === 'text') {
      copyRanges(pair, vector);
      if (vector.view !== lists.heap) {
        const used = bytesUsedBy(vector, selection);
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
      if (vector.nulls[rows[at]] === 1)
        pair.starts[rows[at]] = cell.isPart ? region.HANDED_BACK_START : region.NULL_START;
    }
    return base;
  }
}

/** Returns how many bytes from the start of a text vector's view hold its selected rows. */
function bytesUsedBy({ view, ends, nulls }: Vector, { rows, count }: Selection): number {
  if (view.byteLength <= SHORT_VIEW) return view.byteLength;
  let used = 0;
  for (let at = 0; at < count; at++) if (nulls[rows[at]] === 0) used = Math.max(used, ends[rows[at]]);
  return used;
}

function copyRanges(to: Ranges, from: Ranges): void {
  to.starts.set(from.starts);
  to.ends.set(from.ends);
}
