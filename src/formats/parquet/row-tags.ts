// Makes the placeholder cells that a scanner gives for the columns that pass through from Parquet to Parquet.
//
// The placeholders are empty, so that a row keeps its number of cells. The first of them holds the row's tag, by which
// `pass-through.ts` later finds the row's values.
import { ESCAPE } from '../../base/escapes.js';
import type { Workspace } from './allocator.js';
import type { BlockDetail } from './blocks.js';
import { CELL_BYTES, TAG_BYTES, TAG_LETTER } from './codes.js';

export interface PassingDetail extends BlockDetail {
  /** The table's columns that this block copies straight to the Parquet result, and that the scanner leaves empty. */
  passing?: Set<number>;
}

export class RowTags {
  private tags?: { address: number; stride: number };

  constructor(private readonly space: Workspace) {}

  /**
   * Takes the address of each column's list of cells, or null for a column that is copied straight to the result.
   * Returns the addresses with each run of nulls replaced by one list of placeholder cells.
   */
  filledIn(lists: (number | null)[]): number[] {
    let blanks = 0;
    return lists.flatMap((list, place) => {
      blanks = list === null ? blanks + 1 : 0;
      return list ?? (lists[place + 1] === null ? [] : this.blankCells(blanks));
    });
  }

  /** Writes the row numbers of the next batch into its row tags, the placeholders for cells that bypass the join. */
  number(firstRow: number, count: number): void {
    const { tags, space } = this;
    if (tags) space.instance.wasm.numberTags(tags.address, tags.stride, firstRow, count);
  }

  private blankCells(columns: number): number {
    const { space } = this;
    const tag = this.tags ? '' : String.fromCharCode(ESCAPE, TAG_LETTER).padEnd(TAG_BYTES);
    const text = tag + '\t'.repeat(columns - 1);
    const stride = tag ? text.length : 0;
    const size = Math.max(space.batchRows * stride, text.length);
    const [list, address] = [space.allocate(space.batchRows * CELL_BYTES), space.allocate(size)];
    const { bytes, words } = space.instance;
    bytes.fill(text, address, address + size, 'latin1');
    for (let row = 0; row < space.batchRows; row++) {
      words[list / 4 + 2 * row] = address + row * stride;
      words[list / 4 + 2 * row + 1] = text.length;
    }
    this.tags ??= { address, stride };
    return list;
  }
}
