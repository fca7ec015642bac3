// Cuts a row group that is too large for one block into runs of rows, each with the pages that hold those rows.

import type { CompressionCodec } from 'hyparquet';
import type { ByteRange } from '../../storage/file-system.js';
import type { Allocate } from '../blocks.js';
import type { ChunkStatistics } from './chunk-statistics.js';
import { ChunkWindow, inColumn } from './chunk-window.js';
import type { PageSource } from './footer.js';
import { type Group, sizeOf } from './groups.js';
import type { Leaf } from './schema.js';

/** The range of a block's bytes that holds the pages of one leaf column. */
export interface Slice extends ByteRange {
  codec: CompressionCodec;
  /** The number of rows in these pages that come before the block's first row. */
  skip: number;
  /** The chunk's statistics. They are present only if `wholeGroupBytes` is set and the slice is exactly one chunk. */
  statistics?: ChunkStatistics;
}

export interface Cut {
  bytes: Buffer;
  rows: number;
  /** The number of the file's rows that come before the block's first row. */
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

  /** Yields the blocks of one large row group, which must have a chunk for each wanted leaf, in the leaves' order. */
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
          // `fill` is used because it is a plain memcpy, while `copy` into shared memory goes a word at a time.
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
   * Reads pages until they make enough work for a block, and returns the row at which the block ends. Columns end their
   * pages at different rows, and a page that spans two blocks is decompressed twice. So a block also grows until its
   * own work is large enough beside that repeated work.
   */
  private async runEnd(start: number, rows: number, file: string): Promise<number> {
    const { windows } = this;
    for (;;) {
      const end = windows.reduce((least, window) => Math.min(least, window.wholeRows), Infinity);
      if (end === Infinity) return rows;
      if (end > start && end < rows && this.isEnough(start, end)) return end;
      // The block's range of rows grows by at least an eighth each time. That keeps this loop short, even if thousands
      // of columns end their pages at different rows.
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
