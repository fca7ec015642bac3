// Encodes a column of the result, on a thread.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { JoinError } from '../../base/errors.js';
import { shown } from '../../base/text.js';
import { ChunkBuilder } from './chunk-builder.js';
import { type Entries, entriesOf, type Picks, type Values } from './entries.js';
import { appendAll, chunkHead } from './frames.js';
import { type AddPage, LeafEncoder } from './leaf-encoder.js';
import type { Workspace } from './machine.js';
import type { RowsFrame } from './rows-frame.js';
import type { Shape } from './schema.js';
import { Misfit } from './shredder.js';

/** All encoders of a thread put a chunk's pages together here. */
const pages = new ByteBuffer();

export class ColumnEncoder {
  private readonly leaves: LeafEncoder[];

  constructor(private readonly column: Shape) {
    this.leaves = column.leaves.map((leaf) => new LeafEncoder(leaf));
  }

  /** Encodes the column of a whole row group, and returns a frame with the finished chunk of each leaf. */
  chunks(space: Workspace, values: Values, picks?: Picks): Uint8Array[] {
    return this.eachLeaf(space, values, picks, (own, encoder, entries) => {
      const chunk = new ChunkBuilder(encoder.leaf);
      const add: AddPage = (page) => {
        chunk.count(page);
        appendAll(pages, page.bytes);
      };
      pages.length = 0;
      if (!encoder.addCodedPages(own, entries, add)) encoder.addPlainPages(own, entries, add);
      return Buffer.concat([chunkHead(chunk.finish((picks ?? values).count)), pages.take()]);
    });
  }

  /** Adds the column of some rows to their frame. The assembler makes row groups of such frames. */
  addTo(frame: RowsFrame, space: Workspace, values: Values, picks?: Picks): void {
    this.eachLeaf(space, values, picks, (own, encoder, entries) => frame.add(own, encoder, entries));
  }

  private eachLeaf<T>(
    space: Workspace,
    values: Values,
    picks: Picks | undefined,
    encode: (space: Workspace, encoder: LeafEncoder, entries: Entries) => T,
  ): T[] {
    const { column, leaves } = this;
    try {
      return space.briefly((own) =>
        entriesOf(own, column, values, picks).map((entries, index) => encode(own, leaves[index], entries)),
      );
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      const reason = `column ${shown(column.name)} has ${shown(error.text)}, which its ${column.type.kind} type can't hold`;
      throw new JoinError('BAD_ROW', reason, 'Write CSV or JSON Lines, which hold any value, or leave the column out.');
    }
  }
}
