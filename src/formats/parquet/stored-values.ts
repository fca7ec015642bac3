// Reads some rows of a leaf as a list of values, and an index into that list for each row. A dictionary's values are
// listed once, however many rows have them.

import type { Workspace } from './allocator.js';
import { CELL_BYTES } from './codes.js';
import { Unreadable } from './faults.js';
import type { LeafReader, ValueList } from './leaf-reader.js';

export class StoredValues implements ValueList {
  cells: number;
  count = 0;
  /** True while all the values so far come from one dictionary, and so are distinct. */
  areDistinct = true;
  hasNulls = false;
  readonly indexes: number;
  private room: number;
  private row = 0;
  private dictionary = { first: 0, size: 0 };

  constructor(
    private readonly rows: number,
    private readonly space: Workspace,
  ) {
    this.room = rows;
    this.cells = space.allocate(rows * CELL_BYTES);
    this.indexes = space.allocate(4 * rows);
  }

  /** Reads all the rows from a leaf's reader, which must have been created with this object as its only list. */
  readAll(reader: LeafReader): void {
    const { wasm } = this.space.instance;
    while (this.row < this.rows) {
      const count = Math.min(reader.available(), this.rows - this.row);
      if (count === 0) throw new Unreadable('there are fewer values than rows');
      const present = reader.read(count);
      if (present < count) wasm.spreadIndexes(this.nextIndex, present, reader.levels, count, reader.leaf.level);
      this.hasNulls ||= present < count;
      this.row += count;
    }
  }

  /** Appends a dictionary's values to the list. A block of several small row groups has a dictionary for each group. */
  setDictionary(values: number, size: number): void {
    const { cells, count, space } = this;
    const needed = count + size + this.rows - this.row;
    if (needed > this.room) {
      this.room = needed + count;
      this.cells = space.allocate(this.room * CELL_BYTES);
      space.instance.bytes.copyWithin(this.cells, cells, cells + count * CELL_BYTES);
    }
    space.instance.bytes.copyWithin(this.cells + count * CELL_BYTES, values, values + size * CELL_BYTES);
    this.dictionary = { first: count, size };
    this.areDistinct = count === 0;
    this.count += size;
  }

  lookUp(codes: number, count: number): void {
    const { first, size } = this.dictionary;
    this.space.instance.wasm.appendCodes(codes, count, size, first, this.nextIndex);
  }

  /** Appends the values of a plain page, which lie end to end. They are copied, as the reader reuses their memory. */
  take(values: number, count: number): void {
    if (count === 0) return;
    const { instance } = this.space;
    const [start] = instance.cell(values, 0);
    const [last, length] = instance.cell(values, count - 1);
    const copy = this.space.allocate(last + length - start);
    instance.bytes.copyWithin(copy, start, last + length);
    instance.wasm.appendCells(values, count, copy - start, this.cells, this.count, this.nextIndex);
    this.count += count;
    this.areDistinct = false;
  }

  private get nextIndex(): number {
    return this.indexes + 4 * this.row;
  }
}
