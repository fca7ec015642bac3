// Writes a Parquet result whose large table is Parquet too, without turning that table's values into text.
//
// The scanner leaves the columns that only the result needs out of each row, and gives a tag with the row's number
// instead. The join runs as ever. For each block, this module then makes a row group of the result rows, column by column:
//
// - If every row of a whole row group is there once and in order, as is usual in a lookup, its chunks are copied.
// - Otherwise the values, or the dictionary's codes, are read as they are stored and picked by the rows' numbers.
// - The other columns are parsed from the rows' text, once for each distinct line (`tagged-rows.ts`).
import { sum } from '../../base/sum.js';
import type { RowSizes } from '../../base/tuning.js';
import type { Block } from '../blocks.js';
import { storedColumn } from '../folder/partitions.js';
import { columnsOf, type PassThrough, type Scan, type TypedSpec } from '../format.js';
import type { BlockDetail, Slice } from './blocks.js';
import { BOOLEAN, BYTES, CELL_BYTES, MOST_TAGGED_ROWS } from './codes.js';
import { ColumnEncoder } from './column-encoder.js';
import { copiedStatistics, copyChunk } from './copy-chunk.js';
import type { Picks, Values } from './entries.js';
import { located, Unreadable } from './faults.js';
import { chunkHead } from './frames.js';
import { LeafReader } from './leaf-reader.js';
import { Workshop, type Workspace } from './machine.js';
import { outputSchema } from './output-schema.js';
import type { PassingDetail } from './row-tags.js';
import { RowWriter, splitColumns } from './row-writer.js';
import { RowsFrame } from './rows-frame.js';
import type { Leaf, Shape } from './schema.js';
import { StoredValues } from './stored-values.js';
import { TaggedRows } from './tagged-rows.js';

/** For each `Tuning.blockBytes`, a row group has at least one row in this many bytes. Fewer rows are merged with others. */
const BYTES_PER_LEAST_ROW = 32;
/** Where a row has many partners, a row group ends once it has more than this many rows, and more than its block. */
const USUAL_ROWS = 1 << 17;
/** Pieces shorter than this are copied together, as each piece costs a message between threads. */
const SHORT_PIECE_BYTES = 1 << 16;

/** A column of the open block that passes through. */
interface Source extends Slice {
  shape: Shape;
  /** Its values are stored just as the result's column stores them. */
  isAlike: boolean;
}

export class ParquetPassThrough implements PassThrough {
  private readonly columns: Shape[];
  private readonly encoders: ColumnEncoder[];
  /** For each of the result's columns that only copies one of the table's, that column among those that its files store. */
  private readonly origins = new Map<number, number>();
  private readonly mostTextBytes: number;
  private readonly leastRows: number;
  private readonly workshop = new Workshop();
  private readonly rows = new TaggedRows();
  private readonly frame = new RowsFrame();
  private readonly textWriter: RowWriter;
  private block!: { bytes: Uint8Array; detail: BlockDetail };
  /** By the result's column. */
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
      // Bytes that become another type have to be checked, as the rows' text is.
      if (own.kind === BYTES && !isAlike) continue;
      this.sources.set(column, { ...(detail.slices.get(own.index) as Slice), shape, isAlike });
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
    if (this.rows.count === 0) return [];
    return withShortOnesJoined(this.workshop.run((space) => this.encoded(space)));
  }

  private encoded(space: Workspace): Uint8Array[] {
    const { rows, encoders, frame } = this;
    const { count } = rows;
    const lines = space.area();
    // Allocating may move the lines, so their room is made before they are looked at.
    lines.fit(rows.lines.length);
    const texts = splitColumns(space, lines.hold(rows.lines), rows.lines.length, encoders.length);
    const [rowNumbers, lineIndexes] = [rows.rowNumbers, rows.lineIndexes].map((list) =>
      space.area().hold(list.bytes.subarray(0, list.length)),
    );
    const leastStep = space.machine.wasm.leastStep(rowNumbers, count);
    const isEveryRowOnce = count === this.block.detail.rows && leastStep > 0;
    const isGroup = count >= this.leastRows;
    if (!isGroup) frame.start(count, count * (rows.lines.length / rows.lineCount + CELL_BYTES * this.sources.size));

    const pieces = encoders.flatMap((encoder, column) => {
      const source = this.sources.get(column);
      const copied = source && isGroup && isEveryRowOnce && this.reading(source, () => this.copied(source));
      if (copied) return copied;
      return space.briefly((own) => {
        const [values, picks]: [Values, Picks] = source
          ? this.reading(source, () => this.picked(own, source, { list: rowNumbers, count }, leastStep >= 0))
          : [texts[column], { list: lineIndexes, count }];
        if (isGroup) return encoder.chunks(own, values, picks);
        encoder.addTo(frame, own, values, picks);
        return [];
      });
    });
    return isGroup ? pieces : [frame.take()];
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
      chunkHead({ ...chunk, rows, entries: rows, codec, storedBytes, statistics: copiedStatistics(statistics, leaf) }),
      ...pieces,
    ];
  }

  /** Reads the column's values, and picks one for each of these rows. Rows that are in order need only their own stretch read. */
  private picked(space: Workspace, source: Source, rowNumbers: Picks, areInOrder: boolean): [Values, Picks] {
    const { bytes, detail } = this.block;
    const { machine } = space;
    const { list, count } = rowNumbers;
    const [first, last] = areInOrder
      ? [0, count - 1].map((row) => machine.words[list / 4 + row])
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
    machine.wasm.pickIndexes(values.indexes, first, list, count, picks);
    const { cells, areDistinct } = values;
    const form = isStored ? 'stored' : 'text';
    return [
      { cells, count: values.count, form, areDistinct, hasEscapes: false, isUtf8: true },
      { list: picks, count },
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

function* withShortOnesJoined(pieces: Uint8Array[]): Generator<Uint8Array> {
  let short: Uint8Array[] = [];
  let shortBytes = 0;
  for (const [place, piece] of pieces.entries()) {
    if (piece.length >= SHORT_PIECE_BYTES) {
      yield piece;
      continue;
    }
    short.push(piece);
    shortBytes += piece.length;
    if (shortBytes < 8 * SHORT_PIECE_BYTES && pieces[place + 1]?.length < SHORT_PIECE_BYTES) continue;
    yield Buffer.concat(short);
    [short, shortBytes] = [[], 0];
  }
}
