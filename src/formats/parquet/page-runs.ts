// Cuts a row group that is too large for one block into runs of rows, each with the pages that hold those rows.

import type { CompressionCodec } from 'hyparquet';
import type { ByteRange } from '../../storage/file-system.js';
import type { Allocate } from '../blocks.js';
import type { ChunkStatistics } from './chunk-statistics.js';
import { ChunkWindow, inColumn } from './chunk-window.js';
import type { PageSource } from './footer.js';
import { type Group, sizeOf } from './groups.js';
import type { Leaf } from './schema.js';

/** Where in a block a leaf's pages lie. */
export interface Slice extends ByteRange {
  codec: CompressionCodec;
  /** How many rows in these pages come before the block's first. */
  skip: number;
  /** Set only under `wholeGroupBytes`, and only if the slice is exactly one chunk of the file. */
  statistics?: ChunkStatistics;
}

export interface Cut {
  bytes: Buffer;
  rows: number;
  /** How many of the file's rows come before the block's. */
  firstRow: number;
  /** True if the block's last row ends a row group, so that no leaf may have entries after it. */
  endsGroup: boolean;
  /** The slice of each wanted leaf, by the leaf's index. */
  slices: Map<number, Slice>;
}

/** Estimates the work of scanning some pages, in bytes. A value that takes no room in the file still takes time. */
export const workOf = (bytes: number, values: number): number => bytes + values;

export class PageRuns {
  private readonly windows: ChunkWindow[];

  constructor(
    leaves: Leaf[],
    private readonly blockBytes: number,
    private readonly allocate: Allocate,
  ) {
    this.windows = leaves.map((leaf) => new ChunkWindow(leaf));
  }

  /** The group has a chunk for each of the leaves, in their order. */
  async *cut(file: PageSource, { rows, chunks }: Group, firstRow: number): AsyncGenerator<Cut> {
    const { windows } = this;
    const stored = chunks.reduce((total, chunk) => total + sizeOf(chunk), 1);
    for (const [place, chunk] of chunks.entries()) {
      windows[place].open(file, chunk, Math.ceil((this.blockBytes * sizeOf(chunk)) / stored));
    }
    for (let start = 0; start < rows; ) {
      const end = await this.runEnd(start, rows, file.name);
      const endsGroup = end === rows;
      const parts = windows.map((window) => window.slice(start, endsGroup ? Infinity : end));
      const bytes = this.allocate(parts.flatMap((part) => part.pieces).reduce((size, piece) => size + piece.length, 0));
      const slices = new Map<number, Slice>();
      let filled = 0;
      for (const [place, { pieces, skip }] of parts.entries()) {
        const from = filled;
        for (const piece of pieces) {
          // `copy` into shared memory goes a word at a time; `fill` is a plain memcpy.
          if (piece.length > 0) bytes.fill(piece, filled, filled + piece.length);
          filled += piece.length;
        }
        slices.set(windows[place].leaf.index, { start: from, end: filled, codec: chunks[place].codec, skip });
      }
      yield { bytes, rows: end - start, firstRow: firstRow + start, endsGroup, slices };
      start = end;
      for (const window of windows) window.dropBefore(start);
    }
  }

  /**
   * Takes pages until there is enough to do. Columns end their pages at different rows, and a page that a run ends in is
   * decompressed again for the next, so a run also goes on until it has enough work of its own beside that.
   */
  private async runEnd(start: number, rows: number, file: string): Promise<number> {
    const { windows } = this;
    for (;;) {
      const end = windows.reduce((least, window) => Math.min(least, window.wholeRows), Infinity);
      if (end === Infinity) return rows;
      if (end > start && end < rows && this.isEnough(start, end)) return end;
      // Going on by an eighth at least keeps the steps few, even if thousands of columns each end their pages elsewhere.
      const goal = end + Math.max((end - start) >> 3, 0);
      for (const window of windows) {
        try {
          while (window.wholeRows <= goal) await window.takePage();
        } catch (error) {
          throw inColumn(error, file, window.leaf);
        }
      }
    }
  }

  private isEnough(start: number, end: number): boolean {
    let finished = 0;
    let carried = 0;
    for (const { pages } of this.windows) {
      for (const { bytes, endRow } of pages) {
        if (endRow > end) carried += bytes;
        else finished += bytes;
      }
    }
    const work = workOf(finished, (end - start) * this.windows.length);
    return work >= this.blockBytes / 2 && work >= carried / 4;
  }
}
