// Makes the batches of rows that the join takes from each column's list of cells. The batches lie in the memory of the
// WebAssembly kernel, if the join uses it.
import { bufferOf, copyShared, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import { INPUT, INPUT_BYTES } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Area, Workspace } from './allocator.js';
import { SLOT_BYTES } from './codes.js';

/** One position in a row: the address of the list that has its cells, and the byte that follows each cell. */
export type Slot = [list: number, closer: number];

const USUAL_ROOM = 1 << 19;
/**
 * A short cell is copied without checking for room, so a row may overrun its buffer by this many bytes for each cell.
 */
const OVERRUN = 17;

export class RowWeaver {
  private readonly slots: Slot[];
  private readonly table: number;
  private readonly lists: number;
  private readonly text: Area;
  private readonly own = new Rows();
  private ownBytes = Buffer.alloc(0);

  constructor(
    private readonly key: Slot[],
    private readonly cells: Slot[],
    private readonly maxRowBytes: number,
    private readonly space: Workspace,
    private readonly kernel?: Kernel,
  ) {
    this.slots = [...key, ...cells];
    this.table = space.allocate(this.slots.length * SLOT_BYTES);
    this.lists = space.allocate(4 * (4 * BATCH_ROWS + 1));
    this.text = space.area();
    space.instance.words.set(this.slots.flat(), this.table / 4);
  }

  /** Yields the lists' first `count` rows in batches. `line` is the number of the first row, for error messages. */
  *weave(count: number, line: number): Generator<Rows> {
    for (let from = 0; from < count; ) {
      let rows = this.batch(from, count - from, USUAL_ROOM);
      if (rows.count === 0) rows = this.batch(from, 1, this.roomFor(from, line + from));
      from += rows.count;
      yield rows;
    }
  }

  private roomFor(row: number, line: number): number {
    const sizeOf = (slots: Slot[]) =>
      slots.reduce((size, [list]) => size + this.space.instance.cell(list, row)[1] + 1, 0);
    if (sizeOf(this.cells) - 1 <= this.maxRowBytes) return sizeOf(this.slots) + this.key.length;
    throw new JoinError('BAD_ROW', `this row is longer than ${this.maxRowBytes} bytes`, 'Raise --max-row-size.', {
      line,
    });
  }

  private batch(from: number, most: number, room: number): Rows {
    const { slots, lists, table, key, maxRowBytes } = this;
    const { instance } = this.space;
    const size = room + OVERRUN * slots.length;
    const text = this.text.fit(size);
    const kernel = size <= INPUT_BYTES ? this.kernel : undefined;
    const base = kernel ? kernel.address + INPUT : 0;
    const longest = Math.min(maxRowBytes, 2 ** 30);
    const count = instance.wasm.weaveRows(
      table,
      key.length,
      slots.length,
      from,
      most,
      text,
      room,
      longest,
      lists,
      base,
    );
    const rows = kernel ? kernel.rows : this.own;
    const { words, bytes } = instance;
    copyShared(bytes.subarray(lists, lists + rows.lists.byteLength), bufferOf(rows.lists));
    rows.count = count;
    rows.nullKeys = words[lists / 4 + 4 * BATCH_ROWS];
    if (count === 0) return rows;
    // The rows are copied even without a kernel, as the WebAssembly's memory may move while the batch is in use.
    const length = rows.ends[count - 1] - base + 1;
    (kernel ? kernel.region(INPUT, length) : this.ownRoom(length)).fill(bytes.subarray(text, text + length), 0, length);
    return rows;
  }

  private ownRoom(length: number): Buffer {
    if (this.ownBytes.length < length) {
      this.ownBytes = Buffer.allocUnsafeSlow(length + (length >> 2));
      this.own.view = viewOf(this.ownBytes);
    }
    return this.ownBytes;
  }
}
