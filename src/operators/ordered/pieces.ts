import { ByteBuffer } from '../../base/byte-buffer.js';
import type { ScratchFile } from '../../storage/scratch-file.js';
import type { Bag, EntryBlock } from './entries.js';

/** Where the partitions that a router gave at one time lie in a file. */
export interface Spill {
  file: number;
  position: number;
  offsets: Int32Array;
  rowCounts: Int32Array;
}

/** One partition's part of each spill, as four numbers: file, position, length and rows. */
export function piecesOf(spills: Spill[], partition: number): Float64Array {
  const pieces = new Float64Array(4 * spills.length);
  let at = 0;
  for (const { file, position, offsets, rowCounts } of spills) {
    if (rowCounts[partition] === 0) continue;
    pieces[at++] = file;
    pieces[at++] = position + offsets[partition];
    pieces[at++] = offsets[partition + 1] - offsets[partition];
    pieces[at++] = rowCounts[partition];
  }
  return pieces.slice(0, at);
}

/** Pieces may be small, so a block has as many as make `blockBytes`. */
export class PieceBag implements Bag {
  bytes = 0;
  rows = 0;

  constructor(
    private readonly files: ScratchFile[],
    private readonly pieces: Float64Array,
    private readonly blockBytes: number,
    private readonly block = new ByteBuffer(),
  ) {
    for (let at = 0; at < pieces.length; at += 4) {
      this.bytes += pieces[at + 2];
      this.rows += pieces[at + 3];
    }
  }

  *[Symbol.iterator](): Generator<EntryBlock> {
    const { files, pieces, block } = this;
    for (let at = 0; at < pieces.length; ) {
      let rows = 0;
      for (; at < pieces.length && block.length < this.blockBytes; at += 4) {
        block.reserve(pieces[at + 2]);
        files[pieces[at]].read(pieces[at + 1], pieces[at + 2], block.bytes, block.length);
        block.length += pieces[at + 2];
        rows += pieces[at + 3];
      }
      yield { bytes: block.take(), rows };
    }
  }
}
