// Reassembles the values of a list, a map or a struct column as JSON. Parquet stores each leaf of such a column apart,
// with a definition and a repetition level for every entry. A cursor walks each leaf, and a tree of functions that
// mirrors the column's type reads the levels to tell where a value is null, and where a list goes on or ends.
import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Area, Workspace } from './allocator.js';
import { CellList, type ColumnReader, LIST_BYTES } from './cell-list.js';
import { LEAVE_OUT, Unreadable } from './faults.js';
import { jsonSpeller, jsonString } from './json-text.js';
import type { LeafReader } from './leaf-reader.js';
import type { Leaf, StoredColumn } from './schema.js';

const BATCH_BYTES = 1 << 18;
const AT_END = -1;

const disagree = (): Unreadable => new Unreadable('the repetition or definition levels of its nested fields disagree');

/** Steps through the entries of one leaf column, one at a time. */
class Cursor {
  /** The definition level and the repetition level of the current entry. */
  level = AT_END;
  repeat = 0;
  private readonly list: CellList;
  private readonly reader: LeafReader;
  private index = 0;
  private count = 0;
  private values = 0;

  constructor(
    open: (lists: CellList[]) => LeafReader,
    private readonly space: Workspace,
  ) {
    this.list = new CellList(undefined, null, space);
    this.reader = open([this.list]);
    this.look();
  }

  take(): ByteText {
    const text = this.space.instance.text(this.list.cells, this.values);
    this.pass();
    return text;
  }

  pass(): void {
    if (this.level === AT_END) throw disagree();
    if (this.level === this.reader.leaf.level) this.values++;
    this.index++;
    this.look();
  }

  /** Skips some rows. The leaf's pages may start in the middle of a row, and the rest of that row is not counted. */
  skipRows(rows: number): void {
    for (let left = rows; left > 0 || this.repeat > 0; this.pass()) if (this.repeat === 0) left--;
  }

  private look(): void {
    const { reader } = this;
    const { leaf } = reader;
    if (this.index === this.count) {
      this.count = reader.available();
      this.index = 0;
      this.values = 0;
      if (this.count > 0) reader.read(this.count);
    }
    const { words } = this.space.instance;
    const isOver = this.count === 0;
    this.level = isOver ? AT_END : leaf.level > 0 ? words[reader.levels / 4 + this.index] : 0;
    this.repeat = isOver || leaf.repeat === 0 ? 0 : words[reader.repeats / 4 + this.index];
  }
}

/** A function that opens a leaf's pages, and says how many rows in them come before the block's first row. */
export type OpenLeaf = (leaf: Leaf, lists: CellList[]) => { reader: LeafReader; skip: number };

export class NestedReader implements ColumnReader {
  private readonly cursors = new Map<Leaf, Cursor>();
  private readonly first: Cursor;
  private readonly json: () => ByteText;
  private readonly values: number;
  private readonly levels: number;
  private readonly text: Area;
  private readonly waiting: (ByteText | null)[] = [];
  private waitingBytes = 0;
  /** The bytes of JSON made so far for the current row, which are checked against --max-row-size. */
  private rowBytes = 0;

  constructor(
    private readonly shape: StoredColumn,
    open: OpenLeaf,
    private readonly lists: CellList[],
    private readonly maxRowBytes: number,
    private readonly space: Workspace,
  ) {
    for (const leaf of shape.leaves) {
      let rows = 0;
      const cursor = new Cursor((own) => {
        const { reader, skip } = open(leaf, own);
        if (leaf.repeat === 0) reader.skip(skip);
        else rows = skip;
        return reader;
      }, space);
      cursor.skipRows(rows);
      this.cursors.set(leaf, cursor);
    }
    [this.first] = this.cursors.values();
    this.json = this.readerOf(shape);
    this.values = space.allocate(LIST_BYTES);
    this.levels = space.allocate(4 * BATCH_ROWS);
    this.text = space.area();
  }

  ready(most: number): number {
    const { waiting, first } = this;
    while (waiting.length < most && this.waitingBytes < BATCH_BYTES && first.level !== AT_END) {
      const isNull = first.level < this.shape.level;
      this.rowBytes = 0;
      const json = this.json();
      for (const cursor of this.cursors.values()) if (cursor.repeat > 0) throw disagree();
      waiting.push(isNull ? null : json);
      this.waitingBytes += isNull ? 0 : json.length;
    }
    return Math.min(waiting.length, most);
  }

  read(count: number): void {
    const rows = this.waiting.splice(0, count);
    const present = rows.filter((row) => row !== null);
    for (const row of present) this.waitingBytes -= row.length;
    this.text.holdTexts(present, this.values);
    this.space.instance.words.set(
      rows.map((row) => Number(row !== null)),
      this.levels / 4,
    );
    for (const list of this.lists) {
      list.take(this.values, present.length);
      list.spread(present.length, this.levels, count, 1);
    }
  }

  private readerOf(shape: StoredColumn): () => ByteText {
    // A field that only other files of the table have is null here.
    if (shape.leaves.length === 0) return () => this.counted('null');
    const cursors = shape.leaves.map((leaf) => this.cursors.get(leaf) as Cursor);
    const [first] = cursors;
    const { level } = shape;
    /**
     * Consumes a null or an empty collection, which has exactly one entry in each of its leaves, and returns its JSON.
     */
    const nothing = (json: ByteText): ByteText => {
      const found = first.level;
      for (const cursor of cursors) {
        if (cursor.level !== found) throw disagree();
        cursor.pass();
      }
      return this.counted(json);
    };
    const read = this.presentReaderOf(shape, first, nothing);
    return () => (first.level < level ? nothing('null') : read());
  }

  private presentReaderOf(
    { type, parts, level, repeat }: StoredColumn,
    first: Cursor,
    nothing: (json: ByteText) => ByteText,
  ) {
    const readers = parts.map((part) => this.readerOf(part));
    if (parts.length === 0) {
      const spell = jsonSpeller(type);
      return () => this.counted(spell(first.take()));
    }
    if (type.kind === 'struct') {
      const names = parts.map(({ name }, index) => `${index === 0 ? '{' : ','}${jsonString(name)}:`);
      return () => `${readers.reduce((json, read, index) => json + this.counted(names[index]) + read(), '')}}`;
    }
    const [open, close] = type.kind === 'map' ? '{}' : '[]';
    const item = type.kind === 'map' ? () => `${asKey(readers[0]())}:${readers[1]()}` : readers[0];
    return () => {
      if (first.level === level) return nothing(open + close);
      const items = [item()];
      while (first.repeat === repeat) items.push(item());
      return open + items.join() + close;
    };
  }

  private counted(json: ByteText): ByteText {
    this.rowBytes += json.length;
    if (this.rowBytes <= this.maxRowBytes) return json;
    throw new Unreadable(`a value is longer than ${this.maxRowBytes} bytes`, 'Raise --max-row-size.');
  }
}

function asKey(json: ByteText): ByteText {
  if (json === 'null') throw new Unreadable('a map has a null key', `${LEAVE_OUT}.`);
  return json.startsWith('"') ? json : jsonString(json);
}
