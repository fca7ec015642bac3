// Gives each piece of a batch's rows a range of bytes in the kernel's memory, so that the kernel can put the rows together.
import type { ByteBuffer } from '../base/byte-buffer.js';
import { bufferOf, copyShared } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import * as region from '../kernel/regions/expressions.js';
import type { CellWriter } from './cell-writer.js';
import type { KernelLists, Ranges } from './kernel-lists.js';
import { mayNeedSpelling } from './spell.js';
import type { Selection, Vector } from './vectors.js';

/** A piece has one of the first three members. Its ranges lie in the batch's bytes, and a negative start has none. */
export interface Piece {
  ranges?: Ranges;
  cell?: CellWriter;
  text?: ByteText;
  closer: number;
  /** What to write if the piece comes out empty. */
  ifEmpty?: ByteText;
}

/** Bytes up to this many are copied whole, which is quicker than finding out how many of them are used. */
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
  weave(first: number, count: number, out: ByteBuffer, places?: Ranges): number {
    const { lists, woven } = this;
    const { byteOffset, length } = out.bytes;
    const stop = lists.wasm.weaveCells(first, count, this.pieces.length, byteOffset + out.length, byteOffset + length);
    places?.starts.set(woven.starts.subarray(first, stop), first);
    places?.ends.set(woven.ends.subarray(first, stop), first);
    out.length = lists.stoppedAt - byteOffset;
    return stop;
  }

  /** Lists a piece's cells in its pair. Returns the address that their places count from, or -1 if there is no room. */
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
