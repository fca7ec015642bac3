// Turns a block's Parquet pages into the rows that the join takes, a batch at a time. Each wanted column is decoded
// into a list of cells, and `RowWeaver` then builds each row from one cell of every list.
import { TAB } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import { BATCH_ROWS, type Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Kernel } from '../../kernel/kernel.js';
import { EMPTY_PART } from '../../rules/keys.js';
import type { Block } from '../blocks.js';
import { columnsOf, type Reading, type Scan, type Scanner } from '../format.js';
import { CELLS, type Spelling, unspellableFault } from '../spelling.js';
import { Allocator, type Workspace } from './allocator.js';
import type { BlockDetail, Slice } from './blocks.js';
import { CellList, type ColumnReader } from './cell-list.js';
import { BYTES } from './codes.js';
import { located, Unreadable } from './faults.js';
import { generatedReader } from './generated-reader.js';
import type { Instance } from './instance.js';
import { LeafReader } from './leaf-reader.js';
import { NestedReader, type OpenLeaf } from './nested-reader.js';
import { type PassingDetail, RowTags } from './row-tags.js';
import { RowWeaver, type Slot } from './row-weaver.js';
import type { StoredColumn } from './schema.js';

/** Matches a delimiter that cannot occur in a number, a date or a time, so that such values never need quotes. */
const IN_NO_NUMBER = /[^\w+.:-]/;

/** A batch of a wide table has fewer rows, so that its lists hold about this many cells in all. */
const BATCH_CELLS = 1 << 16;
const LEAST_BATCH_ROWS = 16;

const isText = (shape?: StoredColumn): boolean =>
  !shape || shape.parts.length > 0 || (shape.leaves[0]?.kind ?? BYTES) === BYTES;

/**
 * The lists of cells that one block is decoded into. A column has a list for each style of quoting in which it is
 * wanted.
 */
class Lists {
  readonly byColumn = new Map<number, CellList[]>();
  private readonly byName = new Map<string, CellList>();

  constructor(
    private readonly shapes: BlockDetail['shapes'],
    private readonly space: Workspace,
  ) {}

  of(column: number, wanted: Spelling | undefined, nullText: ByteText | null, emptyText = ''): CellList {
    const isPlain = wanted && !isText(this.shapes.get(column)) && IN_NO_NUMBER.test(wanted.delimiter);
    const spelling = isPlain ? undefined : wanted;
    const name = JSON.stringify([column, spelling?.style, spelling?.delimiter, nullText, spelling && emptyText]);
    let list = this.byName.get(name);
    if (list) return list;
    list = new CellList(spelling, nullText, this.space, emptyText);
    this.byName.set(name, list);
    this.byColumn.set(column, [...(this.byColumn.get(column) ?? []), list]);
    return list;
  }
}

export class ParquetScanner implements Scanner {
  lines = 0;
  readonly widest: number;
  private readonly allocator = new Allocator();

  constructor(
    private readonly spec: Scan,
    private readonly reading: Reading,
    private readonly kernel?: Kernel,
  ) {
    this.widest = spec.width ?? 0;
  }

  linesOfRows({ detail }: Block): number[] {
    return Array.from({ length: (detail as BlockDetail).rows }, (_, row) => row + 1);
  }

  *scan(block: Block): Generator<Rows> {
    const detail = block.detail as BlockDetail;
    this.lines = 0;
    try {
      yield* this.allocator.stream((space) => this.batches(block.bytes, detail, space));
    } catch (error) {
      throw located(error, detail.file);
    }
  }

  /**
   * Yields a block's batches, starting at its row `this.lines`. That is not zero if an earlier try ran out of memory.
   */
  private *batches(bytes: Uint8Array, detail: BlockDetail, space: Workspace): Generator<Rows> {
    const { readers, weaver, readBatch } = this.open(bytes, detail, space);
    while (this.lines < detail.rows) {
      for (const batch of weaver.weave(readBatch(), this.lines + 1)) {
        this.lines += batch.count;
        yield batch;
      }
    }
    if (detail.endsGroup) for (const reader of readers) reader.checkEnded();
  }

  /**
   * Sets up the readers of a block. This is kept out of the scanning loop, as V8 is slow to compile the two together.
   */
  private open(bytes: Uint8Array, detail: BlockDetail, space: Workspace) {
    const { shapes, rows, file } = detail;
    space.batchRows = Math.min(Math.max(Math.floor(BATCH_CELLS / shapes.size), LEAST_BATCH_ROWS), BATCH_ROWS);
    const lists = new Lists(shapes, space);
    const nullPart = this.reading.rules.matchNulls ? '' : null;
    const keySlots = this.spec.key.map((column): Slot => [lists.of(column, CELLS, nullPart, EMPTY_PART).cells, TAB]);
    const tags = new RowTags(space);
    const cellSlots = this.cellSlots(lists, tags, detail, space);
    const weaver = new RowWeaver(keySlots, cellSlots, this.reading.maxRowBytes, space, this.kernel);
    const readers = [...lists.byColumn].map(([column, own]) => {
      const shape = shapes.get(column);
      return new CheckedReader(file, shape, () => this.readerOf(shape, own, bytes, detail, space));
    });
    const every = [...lists.byColumn.values()].flat();
    const readBatch = (): number => {
      const count = readers.reduce((most, reader) => reader.ready(most), Math.min(rows - this.lines, space.batchRows));
      for (const reader of readers) reader.read(count);
      tags.number(this.lines, count);
      for (const list of every) if (list.isDoubtful) this.checkSpelled(list, count, space.instance);
      return count;
    };
    return { readers, weaver, readBatch };
  }

  private cellSlots(lists: Lists, tags: RowTags, { passing }: PassingDetail, space: Workspace): Slot[] {
    return this.spec.fields.flatMap((field) => {
      const { spelling, nullCell = NULL_CELL } = field;
      // An empty string is quoted to tell it from a null, as Postgres and DuckDB do.
      const empty = spelling.style === 'csv' ? '""' : '';
      const listOf = (column: number) =>
        field.resultColumns && passing?.has(column) ? null : lists.of(column, spelling, nullCell, empty).cells;
      const own = tags.filledIn(columnsOf(field, this.widest).map(listOf));
      if (own.length === 0) own.push(new CellList(undefined, '', space).fillWithNulls().cells);
      const delimiter = spelling.delimiter.charCodeAt(0);
      return own.map((cells, place): Slot => [cells, place === own.length - 1 ? FIELD_SEPARATOR : delimiter]);
    });
  }

  private readerOf(
    shape: StoredColumn | undefined,
    lists: CellList[],
    bytes: Uint8Array,
    detail: BlockDetail,
    space: Workspace,
  ) {
    if (!shape) {
      for (const list of lists) list.fillWithNulls();
      return undefined;
    }
    if (shape.generated) {
      const rows = { first: detail.firstRow + this.lines, count: detail.rows - this.lines };
      return generatedReader(shape.generated, rows, lists, space);
    }
    const open: OpenLeaf = (leaf, own) => {
      const { start, end, codec, skip } = detail.slices.get(leaf.index) as Slice;
      return { reader: new LeafReader(leaf, bytes.subarray(start, end), codec, own, space), skip: skip + this.lines };
    };
    if (shape.parts.length > 0) return new NestedReader(shape, open, lists, this.reading.maxRowBytes, space);
    const { reader, skip } = open(shape.leaves[0], lists);
    reader.skip(skip);
    return {
      ready: (most: number) => Math.min(most, reader.available()),
      read(count: number) {
        const present = reader.read(count);
        for (const list of lists) list.spread(present, reader.levels, count, reader.leaf.level);
      },
    };
  }

  private checkSpelled({ cells, spelling = CELLS }: CellList, count: number, instance: Instance): void {
    for (let row = 0; row < count; row++) {
      if (instance.cell(cells, row)[0] !== 0) continue;
      throw JoinError.from({ code: 'BAD_ROW', ...unspellableFault(spelling), line: this.lines + row + 1 });
    }
  }
}

/** Wraps a column's reader to check that it has one value for each row, and to add the column's name to its errors. */
class CheckedReader {
  private readonly reader?: ColumnReader;

  constructor(
    private readonly file: string,
    private readonly shape: StoredColumn | undefined,
    open: () => ColumnReader | undefined,
  ) {
    this.reader = this.named(open);
  }

  ready(most: number): number {
    return this.named(() => (this.reader?.ready(most) ?? most) || fail('there are fewer values than rows'));
  }

  read(count: number): void {
    this.named(() => this.reader?.read(count));
  }

  checkEnded(): void {
    this.named(() => this.reader?.ready(1) && fail('there are more values than rows'));
  }

  private named<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw located(error, this.file, this.shape?.name);
    }
  }
}

function fail(reason: string): never {
  throw new Unreadable(reason);
}
