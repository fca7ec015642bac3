// Encodes one column of a Parquet result, on the thread that produced its rows.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { JoinError } from '../../base/errors.js';
import { shown } from '../../base/text.js';
import type { Workspace } from './allocator.js';
import { ChunkBuilder } from './chunk-builder.js';
import { entriesOf, type Picks, type Values } from './entries.js';
import { appendAll, chunkHead } from './frames.js';
import { type AddPage, LeafEncoder } from './leaf-encoder.js';
import type { RowsFrame } from './rows-frame.js';
import type { StoredColumn } from './schema.js';
import { Misfit } from './shredder.js';

/** The buffer in which a chunk's pages are put together. All the encoders of a thread share it. */
const pages = new ByteBuffer();

export class ColumnEncoder {
  private readonly leaves: LeafEncoder[];

  constructor(private readonly column: StoredColumn) {
    this.leaves = column.leaves.map((leaf) => new LeafEncoder(leaf));
  }

  /** Encodes the column of a whole row group, and returns a frame with the finished chunk of each leaf. */
  chunks(space: Workspace, values: Values, picks?: Picks): Uint8Array[] {
    const own = space.lend();
    try {
      return entriesOf(own, this.column, values, picks).map((entries, index) => {
        const encoder = this.leaves[index];
        const chunk = new ChunkBuilder(encoder.leaf);
        const add: AddPage = (page) => {
          chunk.count(page);
          appendAll(pages, page.bytes);
        };
        pages.length = 0;
        if (!encoder.addCodedPages(own, entries, add)) encoder.addPlainPages(own, entries, add);
        return Buffer.concat([chunkHead(chunk.finish((picks ?? values).count)), pages.take()]);
      });
    } catch (error) {
      throw this.explained(error);
    }
  }

  /** Adds this column's values for some rows to their frame. The assembler later merges such frames into row groups. */
  addTo(frame: RowsFrame, space: Workspace, values: Values, picks?: Picks): void {
    const own = space.lend();
    try {
      const all = entriesOf(own, this.column, values, picks);
      for (let leaf = 0; leaf < all.length; leaf++) frame.add(own.lend(), this.leaves[leaf], all[leaf]);
    } catch (error) {
      throw this.explained(error);
    }
  }

  private explained(error: unknown): unknown {
    if (!(error instanceof Misfit)) return error;
    const { name, type } = this.column;
    const reason = `column ${shown(name)} has ${shown(error.text)}, which its ${type.kind} type can't hold`;
    return new JoinError('BAD_ROW', reason, 'Write CSV or JSON Lines, which hold any value, or leave the column out.');
  }
}
