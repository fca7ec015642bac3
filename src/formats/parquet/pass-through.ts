// Writes a Parquet result whose large table is Parquet too, without turning that table's values into text.
//
// The scanner leaves the columns that only the result needs out of each row, and gives a tag with the row's number
// instead. The join runs as ever. For each block, this module then makes a row group of the result rows, column by column:
//
// - If every row of a whole row group is there once and in order, as is usual in a lookup, its chunks are copied.
// - Otherwise the values, or the dictionary's codes, are read as they are stored and picked by the rows' numbers.
// - The other columns are parsed from the rows' text, once for each distinct line (`tagged-rows.ts`).
import { ByteBuffer } from '../../base/byte-buffer.js';
import { sum } from '../../base/sum.js';
import type { RowSizes } from '../../base/tuning.js';
import type { Block } from '../blocks.js';
import { storedColumn } from '../folder/partitions.js';
import { columnsOf, type PassThrough, type Scan, type TypedSpec } from '../format.js';
import { Allocator, type Workspace } from './allocator.js';
import type { BlockDetail, Slice } from './blocks.js';
import { BOOLEAN, BYTES, CELL_BYTES, MOST_TAGGED_ROWS } from './codes.js';
import { ColumnEncoder } from './column-encoder.js';
import { copiedStatistics, copyChunk } from './copy-chunk.js';
import type { Picks, Values } from './entries.js';
import { located, Unreadable } from './faults.js';
import { appendAll, chunkHead } from './frames.js';
import { LeafReader } from './leaf-reader.js';
import { outputSchema } from './output-schema.js';
import type { PassingDetail } from './row-tags.js';
import { RowWriter, splitColumns } from './row-writer.js';
import { RowsFrame } from './rows-frame.js';
import type { Leaf, StoredColumn } from './schema.js';
import { StoredValues } from './stored-values.js';
import { TaggedRows } from './tagged-rows.js';

/**
 * `Tuning.blockBytes` divided by this number is the fewest result rows that get a row group of their own. A block that
 * gives fewer has its rows merged with those of other blocks.
 */
const BYTES_PER_LEAST_ROW = 32;
/**
 * A join may give many result rows for each input row. A row group of the result then ends once it has more than this
 * many rows, and more rows than the input block has.
 */
const USUAL_ROWS = 1 << 17;
/** Pieces shorter than this are copied together, as each piece costs a message between threads. */
const SHORT_PIECE_BYTES = 1 << 16;

/** A column of the current input block that goes to the result without being turned into text. */
interface Source extends Slice {
  shape: StoredColumn;
  /** True if the input file stores the column's values exactly as the result's column will store them. */
  isAlike: boolean;
}

export class ParquetPassThrough implements PassThrough {
  private readonly columns: StoredColumn[];
  private readonly encoders: ColumnEncoder[];
  /** Maps each result column that is just a copy of an input column to that column's number in the input files. */
  private readonly origins = new Map<number, number>();
  private readonly mostTextBytes: number;
  private readonly leastRows: number;
  private readonly allocator = new Allocator();
  private readonly rows = new TaggedRows();
  private readonly frame = new RowsFrame();
  private readonly shortPieces = new ByteBuffer();
  private readonly textWriter: RowWriter;
  private block!: { bytes: Uint8Array; detail: BlockDetail };
  /** The input columns that go to the result without being turned into text, by the number of their result column. */
  private sources = new Map<number, Source>();

  constructor(result: TypedSpec, { format, fields, width = 0 }: Scan, { tuning }: RowSizes) {
    this.columns = outputSchema(result.columns).columns;
    this.encoders = this.columns.map((column) => new ColumnEncoder(column));
    this.textWriter = new RowWriter(this.columns);
    this.mostTextBytes = (format as TypedSpec).wholeGroupBytes ?? 0;
    this.leastRows = tuning.blockBytes / BYTES_PER_LEAST_ROW;
    for (const field of fields) {
      for (const [place, column] of field.resultColumns ? columnsOf(field, width).entries() : []) {
        const stored = format.folder ? storedColumn(column, format.folder) : column;
        if (stored !== undefined) this.origins.set(field.resultColumns?.[place] ?? 0, stored);
      }
    }
  }

  open(block: Block): Block {
    const detail = block.detail as BlockDetail;
    const passing = new Set<number>();
    this.block = { bytes: block.bytes, detail };
    this.sources = new Map();
    for (const [column, origin] of detail.rows <= MOST_TAGGED_ROWS ? this.origins : []) {
      const shape = detail.shapes.get(origin);
      const [leaf] = this.columns[column].leaves;
      if (!shape || shape.generated || shape.parts.length > 0 || this.columns[column].parts.length > 0) continue;
      const [own] = shape.leaves;
      const isAlike = isStoredAlike(own, leaf);
      // A column of byte arrays that changes its type goes through the join as text, so that its values are checked.
      if (own.kind === BYTES && !isAlike) continue;
      this.sources.set(column, { shape, isAlike, ...(detail.slices.get(own.index) as Slice) });
      passing.add(origin);
    }
    this.rows.clear(detail.rows);
    return { ...block, detail: { ...detail, passing } satisfies PassingDetail };
  }

  *write(text: Buffer): Generator<Uint8Array> {
    const { rows } = this;
    if (this.sources.size === 0) {
      yield this.textWriter.write(text);
      return;
    }
    rows.add(text);
    const textBytes = rows.lines.length + CELL_BYTES * this.columns.length * rows.lineCount;
    if (rows.count <= Math.max(this.block.detail.rows, USUAL_ROWS) && textBytes <= this.mostTextBytes) return;
    yield* this.close();
    rows.clear(USUAL_ROWS);
  }

  close(): Iterable<Uint8Array> {
    const { count } = this.rows;
    if (count === 0) return [];
    if (count < this.leastRows) return [this.allocator.run((space) => this.frameOf(space))];
    // If memory runs out, `groupOf` is run again with more, and goes on from the column that it had reached.
    const progress = { column: 0 };
    return withShortOnesJoined(
      this.allocator.stream((space) => this.groupOf(space, progress)),
      this.shortPieces,
    );
  }

  /** Makes a frame of rows that are too few for a row group. The assembler merges it with others. */
  private frameOf(space: Workspace): Uint8Array {
    const { rows, frame, sources } = this;
    const { valuesOf } = this.load(space);
    frame.start(rows.count, rows.count * (rows.lines.length / rows.lineCount + CELL_BYTES * sources.size));
    for (const [column, encoder] of this.encoders.entries()) {
      space.briefly((own) => encoder.addTo(frame, own, ...valuesOf(own, column)));
    }
    return frame.take();
  }

  private *groupOf(space: Workspace, progress: { column: number }): Generator<Uint8Array> {
    const { encoders, sources } = this;
    const { valuesOf, isEveryRowOnce } = this.load(space);
    for (; progress.column < encoders.length; progress.column++) {
      const { column } = progress;
      const source = sources.get(column);
      const copied = source && isEveryRowOnce ? this.reading(source, () => this.copied(source)) : undefined;
      yield* copied ?? space.briefly((own) => encoders[column].chunks(own, ...valuesOf(own, column)));
    }
  }

  /**
   * Copies the gathered result rows into the workspace's memory. The returned `valuesOf` gives a column's list of
   * values, and each row's index into that list.
   */
  private load(space: Workspace) {
    const { rows, sources } = this;
    const { count } = rows;
    const lines = space.area();
    // Allocating may grow the WebAssembly's memory and invalidate a view of the lines, so it is done before the copy.
    lines.fit(rows.lines.length);
    const texts = splitColumns(space, lines.hold(rows.lines), rows.lines.length, this.columns.length);
    const [rowNumbers, lineIndexes] = [rows.rowNumbers, rows.lineIndexes].map(({ bytes, length }) => ({
      list: space.area().hold(bytes.subarray(0, length)),
      count,
      hasNulls: false,
    }));
    const leastStep = space.instance.wasm.leastStep(rowNumbers.list, count);
    const valuesOf = (own: Workspace, column: number): [Values, Picks] => {
      const source = sources.get(column);
      if (!source) return [texts(column), lineIndexes];
      return this.reading(source, () => this.picked(own, source, rowNumbers, leastStep >= 0));
    };
    return { valuesOf, isEveryRowOnce: count === this.block.detail.rows && leastStep > 0 };
  }

  private copied({ shape, isAlike, start, end, codec, statistics }: Source): Uint8Array[] | undefined {
    const { bytes, detail } = this.block;
    const { rows } = detail;
    const [leaf] = shape.leaves;
    const copy = isAlike && statistics && copyChunk(bytes.subarray(start, end), codec, leaf, rows);
    if (!copy) return undefined;
    const { pieces, ...chunk } = copy;
    const storedBytes = sum(pieces.map(({ length }) => length));
    return [
      chunkHead({ rows, entries: rows, codec, storedBytes, statistics: copiedStatistics(statistics, leaf), ...chunk }),
      ...pieces,
    ];
  }

  /**
   * Reads an input column's values, and returns them with an index into them for each of these rows. If the rows are in
   * order, only the values from the first row to the last are read.
   */
  private picked(space: Workspace, source: Source, rowNumbers: Picks, areInOrder: boolean): [Values, Picks] {
    const { bytes, detail } = this.block;
    const { instance } = space;
    const { list, count } = rowNumbers;
    const [first, last] = areInOrder
      ? [0, count - 1].map((row) => instance.words[list / 4 + row])
      : [0, detail.rows - 1];
    const [leaf] = source.shape.leaves;
    const isStored = source.isAlike && leaf.kind !== BOOLEAN;
    const values = new StoredValues(last + 1 - first, space);
    const stored = bytes.subarray(source.start, source.end);
    const reader = new LeafReader(isStored ? { ...leaf, kind: BYTES } : leaf, stored, source.codec, [values], space);
    reader.skip(source.skip + first);
    values.readAll(reader);
    if (detail.endsGroup && last === detail.rows - 1 && reader.available() > 0)
      throw new Unreadable('there are more values than rows');
    const picks = space.allocate(4 * count);
    instance.wasm.pickIndexes(values.indexes, first, list, count, picks);
    const { cells, areDistinct } = values;
    const form = isStored ? 'stored' : 'text';
    return [
      { cells, count: values.count, form, areDistinct, hasEscapes: false, isUtf8: true },
      { list: picks, count, hasNulls: values.hasNulls },
    ];
  }

  private reading<T>({ shape }: Source, read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw located(error, this.block.detail.file, shape.name);
    }
  }
}

const isStoredAlike = (own: Leaf, result: Leaf): boolean =>
  !own.legacy &&
  own.type.kind === result.type.kind &&
  (['physical', 'kind', 'width', 'scale', 'suffix'] as const).every((part) => own[part] === result[part]);

function* withShortOnesJoined(pieces: Iterable<Uint8Array>, joined: ByteBuffer): Generator<Uint8Array> {
  for (const piece of pieces) {
    const isShort = piece.length < SHORT_PIECE_BYTES;
    if (joined.length > (isShort ? 8 * SHORT_PIECE_BYTES : 0)) yield joined.take();
    if (isShort) appendAll(joined, piece);
    else yield piece;
  }
  yield joined.take();
}
